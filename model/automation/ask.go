package automation

import (
	"slices"
	"strings"
	"time"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/sockapi"
)

const (
	// turnStartTimeout is how long ask gives a program that is not a known agent to start a turn.
	turnStartTimeout = 8 * time.Second
	// Where the system does not report it, a program counts as reading after this long without output.
	promptQuietDuration, noPromptQuietDuration = time.Second, 10 * time.Second
)

func (a *Automation) handleAsk(c *command.Context, args *sockapi.AskArgs) (*sockapi.AskResult, error) {
	if strings.TrimSpace(args.Text) == "" {
		return nil, sockapi.BadRequest.Errorf("text is empty")
	}
	return nil, a.startWait(c.Origin, args.TimeoutArgs, &askCondition{text: args.Text, isForced: args.Force}, c.Pane.ID)
}

// An askCondition waits for the pane to settle, sends its text, and waits for the turn that this starts.
type askCondition struct {
	text               string
	isForced, isQueued bool
	turn               agent.TurnID
	sentAt             time.Time

	// isInspecting is set while effect.InspectInput is pending. The next is due at inspectAt, after inspectDelay.
	isInspecting bool
	inspectAt    time.Time
	inspectDelay time.Duration
}

func (c *askCondition) check(w *wait, p pane) {
	switch {
	case c.turn != 0:
		c.checkTurn(w, p)
	case c.isQueued || !p.Running() || !p.isSettled(w):
	case p.Agent.Status() == agent.Exited:
		p.automation.failWait(w, p.newAgentExitedError())
	case p.Agent.Status().IsPresent():
		c.queueSend(w, p)
	case p.now().Before(c.inspectAt):
		p.scheduleCheck(w, c.inspectAt.Sub(p.now()))
	case !c.isInspecting:
		c.isInspecting = true
		p.session.Emit(effect.InspectInput{Run: p.Run})
	}
}

func (c *askCondition) queueSend(w *wait, p pane) {
	c.isQueued = true
	p.sendForWait(w, c.text, c.isForced)
}

func (c *askCondition) handleSent(w *wait, p pane, result *sockapi.SendResult) {
	c.turn, c.sentAt = agent.TurnID(result.Turn), p.now()
	if c.turn == 0 {
		err := sockapi.NoTurn.Errorf("the text went to a dialog in pane %d, and started no turn", p.ID)
		p.automation.failWait(w, err)
	} else {
		p.scheduleCheck(w, 0)
	}
}

func (c *askCondition) checkTurn(w *wait, p pane) {
	turn, _ := p.Agent.FindTurn(c.turn)
	timeout := turnStartTimeout
	if p.Agent.Adapter() != nil { // a known agent was seen to accept the text, and may be slow on a loaded machine
		timeout = agent.TurnStartTimeout
	}
	switch remaining := c.sentAt.Add(timeout).Sub(p.now()); {
	case turn.StartedAt.IsZero() && turn.Outcome == agent.TurnOpen && remaining > 0:
		p.scheduleCheck(w, remaining)
	case turn.StartedAt.IsZero() && turn.Outcome != agent.TurnBlocked && p.Running():
		err := sockapi.NoTurn.Errorf("the text was sent, but no turn started; %s", p.describeActivity())
		p.automation.failWait(w, err)
	case p.isReportable(w, turn):
		report, err := p.buildTurnReport(turn)
		p.automation.finishTurnWait(w, &sockapi.AskResult{Pane: p.ID, State: p.getWireState(), TurnReport: report}, err)
	}
}

// handleFailure adds to err the turn to wait for, or that nothing was sent.
func (c *askCondition) handleFailure(_ pane, err *sockapi.Error) {
	err.Turn = int(c.turn)
	if !c.isQueued {
		err.Message += " (nothing was sent)"
	}
}

// askReadinessKnown continues after effect.InputInspected, once the monitor has handled what that found.
type askReadinessKnown struct {
	event.PaneEvent
	isReady bool
}

func (p pane) handleInputInspected(inspected effect.InputInspected) {
	if !p.Running() {
		return
	}
	if inspected.HasUnread {
		p.Agent.RecordUnreadInput(p.now())
	}
	p.Agent.HandleForegroundJob(p.now(), inspected.Job)
	p.Agent.Tick(p.now())
	isReady := p.isReadyToRead(inspected.InputState)
	if isReady {
		p.Agent.RecordTerminalReader()
	}
	p.publishTrackerUpdate()
	p.session.Publish(askReadinessKnown{Pane: p.ID, isReady: isReady})
}

// continueAsks sends to a pane without an agent once a program there reads, and otherwise inspects it again later.
func (p pane) continueAsks(isReady bool) {
	if p.sends.isHeld && p.Agent.IsWaitingForLauncher() {
		p.setTimer(launcherPollInterval, launcherPollDue)
	}
	for _, w := range slices.Clone(p.waits) {
		c, isAsk := w.condition.(*askCondition)
		if !isAsk || !c.isInspecting || !p.automation.isPending(w) {
			continue
		}
		c.isInspecting = false
		if isReady && !c.isQueued && p.Agent.Status() == agent.Absent && p.isSettled(w) {
			c.queueSend(w, p)
			continue
		}
		c.inspectDelay = min(max(2*c.inspectDelay, minReaderPollDelay), maxReaderPollDelay)
		c.inspectAt = p.now().Add(c.inspectDelay)
		c.check(w, p)
	}
}

// isReadyToRead reports whether a program that is not an agent would read a line now.
func (p pane) isReadyToRead(state program.InputState) bool {
	quietDuration := min(p.now().Sub(p.StartedAt), p.now().Sub(p.PrintedAt))
	// Terminal modes are no evidence: an agent sets them seconds before it draws its input box.
	showsPrompt := strings.TrimSpace(p.Term.OpenLine()) != "" || p.Term.IsAlternateScreen() && p.Term.TextEnd() > 0
	isPrompting := showsPrompt && (quietDuration >= promptQuietDuration || p.Agent.CurrentTurn().ID != 0)
	switch {
	case state.IsRelayed:
		return isPrompting
	case state.HasReader:
		return true
	}
	return state.IsOpaque && (isPrompting || quietDuration >= noPromptQuietDuration)
}
