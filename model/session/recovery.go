package session

import (
	"fmt"
	"runtime/debug"
	"strings"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/panes/term"
	"magmux/sockapi"
)

// A panic during work on one pane resets that pane, and does not end the session.
// Every entry point that has a pane therefore goes through one of the methods in this file.

// WithRun calls work with the pane of run, if there is one, and recovers a panic.
func (s *Session) WithRun(run effect.RunID, work func(*Pane)) {
	if p := s.FindRun(run); p != nil {
		defer s.RecoverPane(p)
		work(p)
	}
}

// WithPane calls work with the pane id, if it is open, and recovers a panic.
func (s *Session) WithPane(id sockapi.PaneID, work func(*Pane)) {
	if p := s.FindPane(id); p != nil && !p.Closed() {
		defer s.RecoverPane(p)
		work(p)
	}
}

// Protect calls work. If that panics, it resets p and returns the error for the caller. p may be nil.
func (s *Session) Protect(p *Pane, work func()) (err error) {
	if p != nil {
		defer func() {
			if panicValue := recover(); panicValue != nil {
				err = s.handlePanic(p, panicValue, false)
			}
		}()
	}
	work()
	return nil
}

// RecoverPane recovers a panic, and replaces the emulator of p. Call it with defer.
func (s *Session) RecoverPane(p *Pane) {
	if panicValue := recover(); panicValue != nil {
		_ = s.handlePanic(p, panicValue, false) // there is no request to return the error to
	}
}

// RecoverTracker is RecoverPane for work on the agent's tracker, which it replaces too.
func (s *Session) RecoverTracker(p *Pane) {
	if panicValue := recover(); panicValue != nil {
		_ = s.handlePanic(p, panicValue, true) // there is no request to return the error to
	}
}

func (s *Session) handlePanic(p *Pane, panicValue any, resetsTracker bool) error {
	if p.Closed() {
		panic(panicValue) // a tombstone has nothing to reset, so the fault is elsewhere
	}
	return s.resetPane(p, FormatPanic(panicValue), resetsTracker)
}

// FormatPanic returns panicValue and the current stack.
func FormatPanic(panicValue any) string { return fmt.Sprintf("%v\n%s", panicValue, debug.Stack()) }

func (s *Session) resetPane(p *Pane, report string, resetsTracker bool) error {
	if s.faultReport == nil && !p.Public().IsRedacted() { // a panic's value may quote the pane's text
		report = fmt.Sprintf("pane %d was reset after a fault in magmux: %s", p.ID, report)
		s.faultReport = strings.Split(strings.TrimSpace(report), "\n")
	}
	s.parser = term.Parser{}
	// A second panic suggests that the emulator was not the cause of the first.
	resetsTracker = resetsTracker || p.hasPanicked
	p.hasPanicked = true
	if resetsTracker {
		p.Agent = agent.Tracker{}
		if p.Running() {
			p.Agent.HandleStart(s.Now(), p.CommandLine())
		}
	}
	s.replaceEmulator(p, nil)
	p.Overlay = panes.Notice{Text: "internal error: magmux cleared this screen", Tone: panes.Failure}
	err := sockapi.Internal.Errorf("internal error in pane %d: magmux cleared its screen", p.ID)
	s.Publish(event.PaneReset{Pane: p.ID, Err: err, WasTrackerReset: resetsTracker})
	if p.Running() {
		s.RequestRedraw(p)
	}
	s.Redraw()
	return err
}

// FaultReport returns the value and the stack of the first recovered panic, as lines for stderr.
func (s *Session) FaultReport() []string { return s.faultReport }
