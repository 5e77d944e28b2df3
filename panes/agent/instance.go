package agent

import "time"

const (
	// detectionTimeout is how long to wait for the process of an agent that the command line names.
	detectionTimeout = 5 * time.Second
	// readyTimeout is how long to wait for a ready signal once the agent shows its input box.
	readyTimeout = 15 * time.Second
)

// HandleStart resets the tracker for a new process. If command starts an agent, prompts wait until it is ready.
func (t *Tracker) HandleStart(now time.Time, command string) {
	t.now = now
	t.agentInstance = agentInstance{}
	t.lastTurn = Turn{}
	t.isAtShellPrompt = false
	t.suspension = nil
	t.revision++
	t.isWaitingForLauncher = mentionsAgent(command)
	if a := detectAgentInCommand(command); a != nil {
		t.beginInstance(a, Process)
	}
}

// HandleExit handles the exit of the pane's process. If success is true, a driver's open command ends as finished.
func (t *Tracker) HandleExit(now time.Time, success bool) {
	t.now = now
	if t.status.IsPresent() {
		t.endInstance(Process)
	} else if t.turn != nil && t.turn.plain.unreadAt.After(t.outputAt) {
		t.turn.Error = "the program exited, and no read of the text was observed"
		t.endTurn(TurnInterrupted, Process)
	} else if t.turn != nil && success {
		t.endTurn(TurnFinished, Process)
	} else if t.turn != nil {
		t.endTurn(TurnInterrupted, Process)
	}
}

// HandleForegroundJob updates the tracker from the programs of the foreground job, listed parents first.
func (t *Tracker) HandleForegroundJob(now time.Time, programs []Program) {
	t.now, t.isAtShellPrompt = now, len(programs) > 0 && programs[0].IsInteractiveShell
	a, program := findAgent(programs, t.adapter)
	pid := program.PID
	if a != nil && pid == t.pid && t.status == Exited && t.authority == Process {
		t.status, t.authority, t.signal = Ready, NoSignal, Process
		t.logSignal(Process, "%s is back in the foreground", a.Name)
	}
	switch present := t.status.IsPresent(); {
	case a != nil && pid == t.pid: // the process may outlive its exit report briefly
	case a != nil:
		if present && t.pid != 0 {
			t.endInstance(Process)
		}
		if !t.status.IsPresent() {
			t.beginInstance(a, Process)
		}
		t.adapter, t.pid = a, pid
		t.title = ""
		t.transcript.isExpected = a.Store != nil
		t.invocation.args = program.Args
		t.restoreSuspendedTranscript(pid)
		t.logSignal(Process, "%s is process %d", a.Name, pid)
		t.readScreen()
	case present && (t.pid != 0 || t.isAtShellPrompt):
		t.endInstance(Process)
	}
	if inForeground := a != nil && pid == t.pid; inForeground != t.inForeground {
		t.inForeground = inForeground
		t.revision++
	}
}

func (t *Tracker) beginInstance(a *Adapter, signal Signal) {
	// A shell that has just started may not have been polled at its prompt yet.
	if t.turn != nil && (t.turn.plain.atShellPrompt || a != nil && detectAgentInCommand(t.turn.Prompt) == a) {
		t.endTurn(TurnFinished, signal) // the driver's command launched the agent
	} else if t.turn != nil {
		t.turn.StartedAt = time.Time{} // the prompt was sent before the agent was detected
	}
	t.agentInstance = agentInstance{adapter: a, status: Starting, detectedAt: t.now, hasReceivedPrompt: t.turn != nil}
	t.lastTurn = Turn{}
	if t.turn != nil { // text that is read during startup may stay in the input box
		t.residualInput = residualInput{text: t.turn.Prompt, isCertain: true}
	}
	t.logSignal(signal, "an agent is starting")
}

func (t *Tracker) endInstance(signal Signal) {
	t.editor = editor{}
	if t.dialog.hasResponse {
		t.closeDialog()
	}
	for t.IsTurnClosing() {
		t.finishClosing()
	}
	// A program that reports the end of its turn and then exits still counts as finished.
	if t.pid != 0 || t.turn != nil || t.status != Finished && t.status != Errored {
		t.signal = NoSignal
	}
	t.status, t.authority = Exited, signal
	t.question, t.dialog = "", dialog{}
	t.hasBackgroundWork = false
	t.logSignal(signal, "the agent has left")
	if t.turn != nil {
		t.turn.Error = "the agent has left"
		t.endTurn(TurnInterrupted, signal)
	}
}

func (t *Tracker) getStartupDeadline() time.Time {
	switch {
	case t.pid == 0:
		return t.detectedAt.Add(detectionTimeout)
	case !t.canDetectInputBox():
		return t.detectedAt.Add(readyTimeout)
	case t.editor.current.isInputBox():
		return t.editor.changedAt.Add(readyTimeout)
	}
	return time.Time{}
}

func (t *Tracker) handleStartupTimeout() {
	if t.pid == 0 {
		t.agentInstance = agentInstance{}
		t.logSignal(Silence, "no agent appeared")
	} else {
		t.status, t.signal = Ready, Silence
		t.logSignal(Silence, "assumed to be ready")
	}
}
