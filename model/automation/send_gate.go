package automation

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/panes/agent"
	"magmux/sockapi"
)

const (
	// These limit how long a step of a send waits for evidence of where it would go.
	inputBoxTimeout   = 20 * time.Second
	agentStartTimeout = 2 * time.Minute
	// launcherPollInterval is how often a send that waits for a launcher checks for a program that reads.
	launcherPollInterval = 100 * time.Millisecond
)

func (p pane) classifyNextStep(s *send) agent.Input {
	startsWithEnter := len(s.keyGroups) > 0 && s.keyGroups[0][0].Code == tea.KeyEnter
	switch {
	case s.text != "" && s.isForced:
		return agent.ForcedText
	case s.text != "":
		return agent.DriverText
	case s.hasDefaultEnter && len(s.keyGroups) == 1: // empty text, as from an unset variable, must not answer a dialog
		return agent.SubmitKeys
	case s.hasText, p.sends.unsubmitted.Len() > 0 && startsWithEnter:
		return agent.SubmitKeys
	}
	return agent.DriverKeys
}

// checkGate decides on the next step of s. A step that is neither held nor refused may be written.
func (p pane) checkGate(s *send) (isHeld bool, err error) {
	step := p.classifyNextStep(s)
	decision := p.Agent.CheckInput(step)
	switch {
	case s.hasText && s.isForAgent && p.Agent.Status() == agent.Exited:
		return false, p.newAgentExitedError()
	case decision.Action == agent.Refuse:
		return false, sockapi.Blocked.Errorf("pane %d %s", p.ID, decision.Reason)
	case s.hasText && !s.isForced && p.HasDraft(p.now()):
		return false, sockapi.Busy.Errorf("the user is typing in pane %d: try again later, or use force", p.ID)
	case decision.Action == agent.Write:
		return false, nil
	}
	isStarting, timeout := p.Agent.Status() == agent.Starting || p.Agent.IsWaitingForLauncher(), inputBoxTimeout
	if isStarting {
		timeout = agentStartTimeout
	}
	if s.deadline.IsZero() || s.isHeldForStart && !isStarting {
		s.deadline, s.isHeldForStart = p.now().Add(timeout), isStarting
		p.setTimer(timeout, sendHoldExpired)
		p.pollLauncher()
	}
	if p.now().Before(s.deadline) {
		return true, nil
	}
	p.Agent.CancelEchoWait()
	outcome := "nothing was typed"
	if step == agent.SubmitKeys {
		outcome = "the text was typed, and Enter was not pressed"
	}
	return false, sockapi.Timeout.Errorf("after %v, pane %d %s (%s)", timeout, p.ID, decision.Reason, outcome)
}

// retryHeldSend follows any change to the screen or the tracker.
func (p pane) retryHeldSend() {
	if p.sends.isHeld && p.Running() {
		p.sends.isHeld = false
		p.continueSends()
	}
}

func (p pane) stopHoldTimer(s *send) {
	if !s.deadline.IsZero() {
		s.deadline = time.Time{}
		p.session.StopTimer(Timer{kind: sendHoldExpired, run: p.Run})
	}
}

func (p pane) pollLauncher() {
	if p.Agent.IsWaitingForLauncher() {
		p.session.Emit(effect.InspectInput{Run: p.Run})
	}
}

func (p pane) newAgentExitedError() error {
	return sockapi.PaneDead.Errorf("the agent in pane %d has exited", p.ID)
}
