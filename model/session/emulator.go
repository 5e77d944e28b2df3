package session

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/panes"
	"magmux/panes/program"
	"magmux/panes/term"
)

// synchronizedUpdateTimeout is how long a pane shows its old screen while a synchronized update is open.
const synchronizedUpdateTimeout = 500 * time.Millisecond

// Parser returns the parser that all emulators share. It holds no state between two writes.
func (s *Session) Parser() *term.Parser { return &s.parser }

func (s *Session) getEmulatorOptions() term.Options {
	return term.Options{Scrollback: s.Config.Scrollback, Version: "magmux " + s.Config.Version}
}

// createEmulator gives p a new emulator. The lines of previous stay readable, unless it is nil.
func (s *Session) createEmulator(p *Pane, cols, rows int, previous *term.Terminal) {
	options := s.getEmulatorOptions()
	options.Cols, options.Rows, options.Previous = cols, rows, previous
	if directory := s.Config.ImageDir; directory != "" { // lastRun makes the prefix unique to the next process
		options.ImagePrefix = filepath.Join(directory, fmt.Sprintf("%s-%d-%d-", s.Config.UID, p.ID, s.lastRun))
	}
	if p.Term != nil {
		options.InitialLineCount = p.Term.LineCount() // so that read cursors stay valid after a respawn
	}
	p.Term = term.New(&s.parser, options)
	if s.Config.Log && p.Kind != panes.Panel {
		p.Term.StartLog()
	}
	p.Agent.SetScreen(p.Term)
	s.applyColors(p.Term)
}

// replaceEmulator replaces the screen of p with an empty one. previous is as for createEmulator.
func (s *Session) replaceEmulator(p *Pane, previous *term.Terminal) {
	cols, rows := p.Term.Size()
	s.createEmulator(p, cols, rows, previous)
	p.ResetViewports()
	p.timedUpdate, p.Overlay = 0, panes.Notice{}
	s.Publish(event.EmulatorReplaced{Pane: p.ID})
}

// RestoreEmulator returns an emulator from a snapshot that another session made.
func (s *Session) RestoreEmulator(snapshot []byte) (*term.Terminal, error) {
	emulator, err := term.Restore(&s.parser, snapshot, s.getEmulatorOptions())
	if err == nil {
		s.applyColors(emulator)
	}
	return emulator, err
}

// ApplyOutput writes output to the emulator of p. It returns the part of the data that was
// written, and the emulator's events, which are valid until the next write.
func (s *Session) ApplyOutput(p *Pane, output effect.Output) (data []byte, terminalEvents []term.Event) {
	data = output.Data
	if output.Bounded {
		data = data[:p.Term.WriteBounded(data)]
	} else {
		p.Term.Write(data)
	}
	if len(data) < len(output.Data) {
		s.Emit(effect.Redeliver{Size: len(output.Data) - len(data)})
	}
	s.writeReplies(p)
	terminalEvents = p.Term.TakeEvents()
	for _, terminalEvent := range terminalEvents {
		switch terminalEvent.Kind {
		case term.CopyEvent:
			s.Publish(event.TextCopied{Text: terminalEvent.Text})
		case term.ImageEvent:
			s.Emit(effect.SaveImage{Run: p.Run, Dir: s.Config.ImageDir, Image: terminalEvent.Image})
		}
	}
	s.recordOutput(p)
	s.writeLog(p, p.Term.TakeLog())
	return data, terminalEvents
}

// ApplyMirrorOutput writes the owner's output to the mirror p. Only the owner replies, copies and saves images.
func (s *Session) ApplyMirrorOutput(p *Pane, data []byte) {
	p.Term.Write(data)
	p.Term.DiscardReplies()
	hasBell := slices.ContainsFunc(p.Term.TakeEvents(), func(e term.Event) bool { return e.Kind == term.BellEvent })
	s.recordOutput(p)
	s.Publish(event.MirrorUpdated{Pane: p.ID, HasBell: hasBell})
}

// ApplyMirrorSnapshot replaces the emulator of the mirror p.
func (s *Session) ApplyMirrorSnapshot(p *Pane, snapshot []byte) error {
	emulator, err := s.RestoreEmulator(snapshot)
	if err != nil {
		return err
	}
	p.ReplaceTerminal(emulator)
	s.timeSynchronizedUpdate(p)
	s.Publish(event.PaneResized{Pane: p.ID})
	s.Redraw()
	return nil
}

func (s *Session) recordOutput(p *Pane) {
	p.PrintedAt = s.Now()
	s.timeSynchronizedUpdate(p)
	for terminal := range s.terminalCount {
		if view := p.Viewport(terminal); view.IsScrolling() || view.IsSelecting() {
			s.Redraw()
		}
	}
}

func (s *Session) timeSynchronizedUpdate(p *Pane) {
	update := p.Term.SyncUpdateID()
	if update == p.timedUpdate {
		return
	}
	p.timedUpdate = update
	if timer := (Timer{kind: synchronizedUpdateExpired, pane: p.ID}); update == 0 {
		s.StopTimer(timer)
	} else {
		s.SetTimer(synchronizedUpdateTimeout, timer)
	}
}

// writeReplies sends the emulator's answers to the program's queries.
func (s *Session) writeReplies(p *Pane) { s.Write(p, program.SourceReply, p.Term.TakeReplies()) }

// InvalidateColors makes programs' color queries wait until the next SetColors.
func (s *Session) InvalidateColors() {
	s.colors = nil
	for _, p := range s.listEmulatedPanes() {
		p.Term.InvalidateColors()
	}
}

// SetColors gives every emulator the colors, and answers the queries that waited for them.
// If hasChanged is set, it also notifies the programs that have asked for that.
func (s *Session) SetColors(colors term.Colors, hasChanged bool) {
	s.colors = &colors
	for _, p := range s.listEmulatedPanes() {
		if p.IsMirror() {
			continue // the session that owns the pane answers it
		}
		s.applyColors(p.Term)
		if hasChanged {
			s.reportColorScheme(p)
		}
		s.writeReplies(p)
	}
}

func (s *Session) applyColors(emulator *term.Terminal) {
	if s.colors != nil {
		emulator.SetColors(*s.colors)
	}
}

// reportColorScheme notifies a program that has set mode 2031.
func (s *Session) reportColorScheme(p *Pane) {
	if p.Term.InputModes().ColorSchemeReports && s.colors != nil {
		s.Write(p, program.SourceReply, []byte(ansi.LightDarkReport(s.colors.IsDark)))
	}
}
