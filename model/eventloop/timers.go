package eventloop

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
)

// A timer sends itself to the loop, which can then discard one that was stopped or replaced after it expired.
type timer struct {
	*time.Timer
	msg tea.Msg
}

// A timerSet holds the model's timers, at most one for each message.
type timerSet struct {
	dispatcher *dispatcher
	byMsg      map[tea.Msg]*timer
}

func (s *timerSet) setTimer(e effect.SetTimer) {
	s.stopTimer(e.Msg)
	t := &timer{msg: e.Msg}
	t.Timer = time.AfterFunc(e.After, func() { s.dispatcher.Send(t) })
	s.byMsg[e.Msg] = t
}

func (s *timerSet) stopTimer(msg tea.Msg) {
	if t := s.byMsg[msg]; t != nil {
		t.Stop()
		delete(s.byMsg, msg)
	}
}

func (s *timerSet) stopAll() {
	for msg := range s.byMsg {
		s.stopTimer(msg)
	}
}

// removeExpired removes t, and returns false if it was already stopped or replaced.
func (s *timerSet) removeExpired(t *timer) bool {
	if s.byMsg[t.msg] != t {
		return false
	}
	delete(s.byMsg, t.msg)
	return true
}
