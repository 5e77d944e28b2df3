package session

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/panes/grid/codec"
	"magmux/panes/input"
	"magmux/panes/program"
)

// RecordedInputSize is how many bytes from the end of a paste or a send are needed to recognize an exit command.
const RecordedInputSize = 32

// Write queues input that needs no result. For a mirror, the event loop sends it over the link.
func (s *Session) Write(p *Pane, source program.Source, data []byte) {
	if len(data) == 0 || !p.Running() {
		return
	}
	if source != program.SourceReply && s.HasProcess(p) {
		p.Term.RecordInput(data) // the program may echo it
	}
	s.EmitWrite(effect.Write{Run: p.Run, Data: data, Source: source})
}

// WriteUserInput queues the user's input, which also clears the overlay and the selection in that terminal.
func (s *Session) WriteUserInput(p *Pane, terminal event.TerminalID, data []byte) {
	s.Write(p, program.SourceUser, data)
	if view := p.Viewport(int(terminal)); view.IsSelecting() || p.Overlay.Text != "" {
		view.ClearSelection()
		p.Overlay = panes.Notice{}
		s.Redraw()
	}
}

// reportLostInput follows a failed write of the user's input. The run may be a mirror's link.
func (s *Session) reportLostInput(delivered effect.Delivered) {
	for _, p := range s.openPanes {
		if p.Run == delivered.Run {
			s.ShowNotice(panes.Failure, fmt.Sprintf("cannot write to pane %d: %v", p.ID, delivered.Err))
		}
	}
}

// RecordKey records a key that the user typed into p, here or in a mirror.
func (s *Session) RecordKey(p *Pane, key tea.KeyPressMsg, name string) {
	p.RecordKey(name, key.Text, s.Now())
	s.recordUserInput(p, input.AppendKey(nil, key, input.Modes{}), name == "enter")
}

// RecordPaste is RecordKey for a paste.
func (s *Session) RecordPaste(p *Pane, text string) {
	p.RecordPaste(text, s.Now())
	s.recordUserInput(p, []byte(text[max(0, len(text)-RecordedInputSize):]), false)
}

func (s *Session) recordUserInput(p *Pane, data []byte, isEnter bool) {
	p.RecordUserInput()
	for _, keystroke := range p.TakeKeystrokes() { // the owner of a mirror tracks its draft and its turns
		var encoder codec.Codec
		effect.CodeKeystroke(&encoder, &keystroke)
		s.SendPacket(p.Run, effect.KeystrokePacket, encoder.Data)
	}
	s.Publish(event.UserTyped{Pane: p.ID, Data: data, IsEnter: isEnter})
}

// SendPacket sends data to the other end of link.
func (s *Session) SendPacket(link effect.RunID, kind effect.PacketKind, data []byte) {
	s.Emit(effect.SendPacket{Link: link, Kind: kind, Data: data})
}

// An InputClass is the effect of the user's input on the line that they are typing.
type InputClass byte

// The classes. Their values are sent over links.
const (
	OtherInput InputClass = iota
	TextInput
	LineEndInput
)

// AdmitSyncedInput reports whether sync may copy input of that class to p, which must not be a mirror.
// Once text has been dropped, so is the rest of its line, so that no fragment is submitted.
func (p *Pane) AdmitSyncedInput(class InputClass) bool {
	isAdmitted := !p.skipsSyncedLine && p.Agent.CheckInput(agent.SyncedInput).Action == agent.Write
	if class != OtherInput {
		p.skipsSyncedLine = !isAdmitted && class == TextInput
	}
	return isAdmitted
}
