package agent

// A suspension is the saved state of an agent that has cleared its status report and may resume in the same process, as
// it does after an external editor or Ctrl-Z.
type suspension struct {
	agentInstance agentInstance
	lastTurn      Turn
}

// handleReportCleared handles a cleared status report, which does not indicate whether the process is exiting.
func (t *Tracker) handleReportCleared() {
	for t.IsTurnClosing() {
		t.finishClosing()
	}
	t.suspension = nil
	if t.pid != 0 && t.turn == nil {
		t.suspension = &suspension{t.agentInstance, t.lastTurn}
	}
	t.endInstance(Report)
}

// repeatsSuspendedOutcome reports whether reported repeats the end of the suspended agent's last turn. A new process
// has no turn whose end it could report.
func (t *Tracker) repeatsSuspendedOutcome(reported state) bool {
	isFirstReport := !t.status.IsPresent() || t.reportedState == stateUnknown
	return isFirstReport && t.suspension != nil && reported == t.suspension.agentInstance.reportedState &&
		(reported == stateDone || reported == stateFailed)
}

// restoreSuspended restores the suspended agent. It returns false if there is none with adapter a.
func (t *Tracker) restoreSuspended(a *Adapter) bool {
	s := t.suspension
	if s == nil || s.agentInstance.adapter != a {
		return false
	}
	t.agentInstance, t.lastTurn, t.suspension = s.agentInstance, s.lastTurn, nil
	t.logSignal(Report, "%s has regained the terminal", a.Name)
	return true
}

// restoreSuspendedTranscript restores the suspended agent's transcript state if pid shows that the agent detected as
// new is the same process.
func (t *Tracker) restoreSuspendedTranscript(pid int) {
	switch s := t.suspension; {
	case s == nil || s.agentInstance.pid != pid:
		t.suspension = nil
	case t.transcript.reportedSession == "":
		t.transcript, t.invocation = s.agentInstance.transcript, s.agentInstance.invocation
	}
}
