package monitor

import (
	"time"

	"magmux/model/event"
)

// idleTimeout is how long an agent must be idle after a turn before its pane is done.
const idleTimeout = 2 * time.Second

// An idleState is a pane's progress towards being done without exiting.
type idleState uint8

const (
	active idleState = iota
	awaitingTimeout
	// awaitingInspection checks that the agent has not exited without any output.
	awaitingInspection
	confirmedIdle
)

// reconcileIdleState starts the idle timer of p, or marks p as active.
func (m *Monitor) reconcileIdleState(p pane) {
	isIdle := !m.session.Config.NoIdleDone && p.Running() && !p.IsMirror() && p.Agent.IsIdle() &&
		!m.sends.HasPendingSend(p.ID) && !m.pilot.IsRunOpen()
	if !isIdle {
		m.setIdleState(p, active)
	} else if p.tracking.idleState == active {
		m.setIdleState(p, awaitingTimeout)
		m.session.SetTimer(idleTimeout, Timer{kind: idleDue, run: p.Run})
	}
	m.session.Publish(event.ActivityChanged{})
}

func (m *Monitor) setIdleState(p pane, state idleState) {
	if p.tracking.idleState == awaitingTimeout && state == active {
		m.session.StopTimer(Timer{kind: idleDue, run: p.Run})
	}
	p.tracking.idleState = state
	if isIdle := state == confirmedIdle; p.IsAgentIdle != isIdle {
		p.IsAgentIdle = isIdle
		m.session.Redraw()
	}
}

func (m *Monitor) beginIdleConfirmation(p pane) {
	if p.tracking.idleState == awaitingTimeout && !p.HasDraft(m.session.Now()) {
		m.setIdleState(p, awaitingInspection)
		m.session.Inspect(p.Pane)
	}
}

// confirmIdleState follows each inspection.
func (m *Monitor) confirmIdleState(p pane) {
	if p.tracking.idleState == awaitingInspection {
		m.setIdleState(p, confirmedIdle)
		m.session.Defer(event.CompletionChanged{})
	}
}
