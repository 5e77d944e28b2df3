package monitor

import (
	"path"
	"time"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/panes/agent"
	"magmux/panes/program"
)

const (
	// pollDelay gives a command that was just entered the time to start.
	pollDelay = 50 * time.Millisecond
	// pollInterval is the minimum time between two polls of a busy pane.
	pollInterval = 500 * time.Millisecond
)

// foregroundPolling looks up a pane's foreground program with one-shot timers, so an idle pane costs nothing.
type foregroundPolling struct {
	// pendingCount is the number of polls that are due. A timer runs while it is not 0.
	pendingCount int
	polledAt     time.Time
}

func (m *Monitor) scheduleForegroundPoll(p pane) {
	if p.polling.pendingCount == 0 && p.Running() {
		p.polling.pendingCount = 1
		delay := max(pollDelay, p.polling.polledAt.Add(pollInterval).Sub(m.session.Now()))
		m.session.SetTimer(delay, Timer{kind: pollDue, run: p.Run})
	}
}

// scheduleCommandPolls follows a start or an Enter. It polls twice, as the command may start slowly and print nothing.
func (m *Monitor) scheduleCommandPolls(p pane) {
	m.scheduleForegroundPoll(p)
	if p.Running() {
		p.polling.pendingCount = 2
	}
}

func (m *Monitor) pollForeground(p pane) {
	if !p.Running() {
		return
	}
	m.session.Inspect(p.Pane)
	p.polling.polledAt = m.session.Now()
	p.polling.pendingCount--
	if p.polling.pendingCount > 0 {
		m.session.SetTimer(pollInterval, Timer{kind: pollDue, run: p.Run})
	}
}

func (m *Monitor) applyInspection(p pane, inspected effect.Inspected) {
	if !p.Running() {
		return
	}
	s, hasJob := m.session, len(inspected.Job) > 0
	isAtPrompt := hasJob && m.isShellAtPrompt(p, inspected.Job[0])
	hasChanged := p.ObserveJob(inspected.Job, isAtPrompt) || p.Foreground != inspected.Foreground
	if hasChanged {
		p.Foreground = inspected.Foreground
		s.Redraw()
	}
	p.Agent.HandleForegroundJob(s.Now(), inspected.Job)
	m.reconcileAgent(p)
	m.broadcastIfTitleChanged(p)
	m.confirmIdleState(p)
	s.Publish(event.TrackerUpdated{Pane: p.ID})
	s.Publish(event.ProcessInspected{
		Pane: p.ID, HasJob: hasJob, IsAtPrompt: isAtPrompt, HasForegroundChanged: hasChanged,
	})
}

// isShellAtPrompt also recognizes the pane's own shell if that is of an unknown type, or has helper processes.
func (m *Monitor) isShellAtPrompt(p pane, leader agent.Program) bool {
	return leader.IsInteractiveShell ||
		p.CommandLine() == "" && leader.PID == p.PID && leader.Name == path.Base(program.GetShell(m.session.Config.Env))
}
