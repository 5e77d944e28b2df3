package session

import (
	"fmt"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/panes/term"
)

// A detachedLog keeps a closed pane's emulator, to log what its processes print as they exit.
type detachedLog struct {
	emulator *term.Terminal
	// entry has the fields that all of its effects share.
	entry effect.WriteLog
}

func (p *Pane) newLogEntry(text []byte) effect.WriteLog {
	return effect.WriteLog{Run: p.Run, Pane: p.ID, Label: p.Label, Text: text}
}

// openLog creates the log of a pane whose process has started, so a pane without output has a log too.
func (s *Session) openLog(p *Pane) {
	p.isLogOpen = s.Config.Log
	if p.isLogOpen {
		s.Emit(p.newLogEntry(nil))
	}
}

func (s *Session) writeLog(p *Pane, text []byte) {
	if len(text) > 0 && s.HasProcess(p) && !p.Public().IsRedacted() {
		s.Emit(p.newLogEntry(text))
	}
}

// finishLog follows the last output that the emulator of p will get.
func (s *Session) finishLog(p *Pane) {
	if p.isLogOpen {
		p.isLogOpen = false
		s.writeLog(p, p.Term.FinishLog())
	}
}

// detachLog is called as p closes, or as the session ends.
func (s *Session) detachLog(p *Pane) {
	if !s.Config.Log || !s.HasProcess(p) {
		return
	}
	entry := p.newLogEntry(nil)
	if p.isLogOpen && !p.Public().IsRedacted() {
		p.Term.SetWatching(false)
		s.detachedLogs[p.Run] = detachedLog{emulator: p.Term, entry: entry}
	} else {
		entry.Last = true
		s.Emit(entry)
	}
	p.isLogOpen = false
}

// UpdateDetachedLogs handles msg if it is for the log of a closed pane, and reports whether it was.
func (s *Session) UpdateDetachedLogs(msg tea.Msg) bool {
	if len(s.detachedLogs) == 0 {
		return false
	}
	switch msg := msg.(type) {
	case effect.Output:
		return s.writeDetachedLog(msg.Run, msg.Data, false)
	case effect.OutputClosed:
		return s.writeDetachedLog(msg.Run, nil, true)
	case effect.CloseLogs:
		for _, run := range slices.Sorted(maps.Keys(s.detachedLogs)) {
			s.writeDetachedLog(run, nil, true)
		}
		return true
	}
	return false
}

func (s *Session) writeDetachedLog(run effect.RunID, data []byte, isLast bool) (found bool) {
	log, found := s.detachedLogs[run]
	if !found {
		return false
	}
	text, err := log.convertOutput(data, isLast)
	if err != nil { // as for an open pane, a fault in the emulator must not end the session
		s.parser = term.Parser{}
		s.faultReport = append(s.faultReport, err.Error())
	}
	log.entry.Text, log.entry.Last = text, isLast || err != nil
	if log.entry.Last {
		delete(s.detachedLogs, run)
	}
	if len(text) > 0 || log.entry.Last {
		s.Emit(log.entry)
	}
	return true
}

// convertOutput returns the text that data adds to the log.
func (log detachedLog) convertOutput(data []byte, isLast bool) (text []byte, err error) {
	defer func() {
		if panicValue := recover(); panicValue != nil {
			err = fmt.Errorf("the log of pane %d is incomplete after a fault in magmux: %v", log.entry.Pane, panicValue)
		}
	}()
	if isLast {
		return log.emulator.FinishLog(), nil
	}
	log.emulator.Write(data)
	log.emulator.TakeReplies()
	log.emulator.TakeEvents()
	return log.emulator.TakeLog(), nil
}
