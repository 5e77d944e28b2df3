// Package termination decides when the session ends, and computes its exit status.
package termination

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/sockapi"
)

// Terminals reports whether any terminal shows the session.
type Terminals interface{ IsAttached() bool }

// PaneStates provides the panes of the final results.
type PaneStates interface{ ListPaneStates() []sockapi.PaneState }

// A Termination is the submodel.
type Termination struct {
	session    *session.Session
	terminals  Terminals
	paneStates PaneStates

	// records outlive their panes, so they are kept only where the exit status needs them.
	records session.PaneMap[paneRecord]
	stall   stallDetector
	// finish is prepared when the session begins to end, and isFinished is set once it has been emitted.
	finish     effect.Finish
	isFinished bool
}

// New returns the submodel for s.
func New(s *session.Session, terminals Terminals, paneStates PaneStates) Termination {
	return Termination{
		session: s, terminals: terminals, paneStates: paneStates, records: session.PaneMap[paneRecord]{},
		stall: stallDetector{clients: map[sockapi.ClientID]time.Time{}},
	}
}

// Commands returns the submodel's entries of the command table.
func (t *Termination) Commands() []command.Command {
	return []command.Command{{Handler: command.Serve(sockapi.Shutdown, t.handleShutdown)}}
}

// Start sets the timer for --timeout.
func (t *Termination) Start() {
	if timeout := t.session.Config.Timeout; timeout > 0 {
		t.session.SetTimer(timeout, timedOut)
	}
}

// IsFinished reports whether effect.Finish has been emitted.
func (t *Termination) IsFinished() bool { return t.isFinished }

// A Timer is the message of one of the submodel's timers, and also the reason for ending the session.
type Timer uint8

const (
	noTimer Timer = iota
	timedOut
	stalled
)

// Update handles effect.Stop and the submodel's timers.
func (t *Termination) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case effect.Stop:
		t.endSession(noTimer, msg.Signal)
	case Timer:
		t.endSession(msg, 0)
	}
}

// HandleEvent implements the root model's subscriber.
func (t *Termination) HandleEvent(e event.Event, p *session.Pane) {
	s := t.session
	switch e := e.(type) {
	case event.PaneRenamed, event.RespawnStarted, event.PaneClosed:
		if s.Config.HasExitStatus() {
			t.updateRecord(p, e)
		}
	case event.PaneReleased:
		if e.EndsEmptySession && len(s.Window().Slots()) == 0 {
			t.endSession(noTimer, 0)
		}
	case event.CompletionChanged:
		t.endIfDone()
	case event.ClientConnected:
		t.stall.addClient(e.Client, s.Now())
		t.reconcileStall()
	case event.RequestReceived:
		t.stall.recordRequest(e)
	case event.ClientDisconnected:
		t.stall.removeClient(e.Client, s.Now())
		t.reconcileStall()
	case event.ActivityChanged, event.TerminalAttached, event.TerminalDetached:
		t.reconcileStall()
	case event.SessionEnded:
		t.emitFinish()
	}
}

func (t *Termination) handleShutdown(c *command.Context, _ *sockapi.None) (*sockapi.None, error) {
	t.session.Reply(c.Origin, &sockapi.None{}, nil) // before the replies to the calls that the end interrupts
	t.endSession(noTimer, 0)
	return nil, command.ErrReplyDeferred
}

// endIfDone implements -w.
func (t *Termination) endIfDone() {
	s := t.session
	if !s.Config.EndsWhenDone() || s.HasQueuedOpens() {
		return
	}
	if !slices.ContainsFunc(s.OpenPanes(), t.isPending) {
		t.endSession(noTimer, 0)
	}
	t.reconcileStall()
}

// endSession computes the exit status before any process is signaled, so the teardown never affects it.
func (t *Termination) endSession(reason Timer, signal int) {
	s := t.session
	if s.IsEnding() {
		return
	}
	if s.Config.Wait || reason == timedOut {
		t.finish.Status, t.finish.Report = t.computeExitStatus(reason, signal)
	}
	s.BeginShutdown()
}

func (t *Termination) emitFinish() {
	s := t.session
	t.finish.Results = sockapi.Results{Panes: t.paneStates.ListPaneStates(), EndedAt: s.Now().Truncate(time.Second)}
	t.finish.Report = append(t.finish.Report, s.FaultReport()...)
	s.Emit(t.finish)
	t.isFinished = true
}
