package monitor

import (
	"cmp"
	"time"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/settings"
	"magmux/panes/agent"
	"magmux/panes/term"
	"magmux/sockapi"
)

// agentTracking is the monitor's side of a pane's agent.Tracker.
type agentTracking struct {
	// revision is the tracker's revision at the last reconcileAgent.
	revision int
	// deadline is when the tracker's timer fires, or zero.
	deadline time.Time
	// followedPID is the process whose files are watched, and hint is what the watcher was last given.
	followedPID int
	hint        agent.TranscriptHint
	idleState   idleState
	// isUnseen is set if a turn ended or blocked while the pane did not have the user's focus.
	isUnseen bool
}

// startTracking follows the start of a process, or its arrival from another session.
func (m *Monitor) startTracking(p pane) {
	p.alerts.ignoreRedraw(m.session.Now())
	p.tracking = agentTracking{revision: -1}
	p.polling = foregroundPolling{}
	p.broadcast = broadcastState{agent: p.Public().AgentState()}
	m.scheduleCommandPolls(p)
	m.session.Publish(event.TrackerUpdated{Pane: p.ID})
}

// reconcileAgent publishes whatever has changed in the tracker of p. With no change it only compares.
func (m *Monitor) reconcileAgent(p pane) {
	s, tracking := m.session, &p.tracking
	if p.IsMirror() {
		return
	}
	defer s.RecoverTracker(p.Pane)
	if tracking.revision != p.Agent.Revision() {
		tracking.revision = p.Agent.Revision()
		m.followTranscript(p)
		m.broadcastIfAgentChanged(p)
		for _, change := range p.Agent.TakeEvents() {
			if change.Turn.ID != 0 {
				m.reportTurnEnd(p, change.Turn)
			}
			if change.StatusChanged {
				m.notifyUser(p)
				s.Publish(event.AgentStatusChanged{Pane: p.ID})
			}
		}
		s.Publish(event.AgentChanged{Pane: p.ID})
		m.reconcileIdleState(p)
	}
	// A deadline that has moved later is rescheduled when the timer fires, so a flood sets no timers.
	deadline := p.Agent.Deadline()
	if !deadline.IsZero() && (tracking.deadline.IsZero() || deadline.Before(tracking.deadline)) {
		tracking.deadline = deadline
		s.SetTimer(deadline.Sub(s.Now()), Timer{kind: trackerDue, run: p.Run})
	}
}

func (m *Monitor) reportTurnEnd(p pane, turn agent.Turn) {
	m.session.Publish(event.TurnEnded{Pane: p.ID, Turn: turn})
	if turn.Outcome == agent.TurnBlocked {
		m.runHook(settings.OnBlocked, p)
	} else if p.Agent.Status() != agent.Absent { // a driver's command in a shell is a turn too
		m.runHook(settings.OnTurn, p)
	}
}

func (m *Monitor) advanceTracker(p pane) {
	s := m.session
	p.tracking.deadline = time.Time{}
	if p.Running() && p.Agent.IsEndingBySilence(s.Now()) {
		s.Emit(effect.InspectInput{Run: p.Run}) // its result ends the turn, unless the text is still unread
		return
	}
	p.Agent.Tick(s.Now())
	s.Publish(event.TrackerUpdated{Pane: p.ID})
}

// applyTerminalEvent handles an escape sequence that does not change the screen.
func (m *Monitor) applyTerminalEvent(p pane, e term.Event) {
	s := m.session
	p.alerts.recordTerminalEvent(e)
	switch {
	case e.Kind == term.BellEvent:
		m.ringBell(p)
		m.runHook(settings.OnBell, p)
	case !p.Running():
	case e.Kind == term.StatusEvent:
		// An agent that the command line names is present before its process has been seen.
		wasKnown := p.Agent.Status().IsPresent() && (p.Agent.Status() != agent.Starting || p.Agent.PID() != 0)
		p.Agent.HandleStatusReport(s.Now(), e.Text)
		if !wasKnown && p.Agent.Adapter() != nil && p.Agent.Status().IsPresent() {
			s.Inspect(p.Pane) // at once, because its first turn needs its files
		}
	case e.Kind == term.ResumeCommandEvent:
		p.Agent.HandleResumeReport(s.Now(), e.Text)
	case e.Kind == term.PromptEvent:
		p.Agent.HandlePromptMark(s.Now())
	case e.Kind == term.NotificationEvent:
		p.Agent.HandlePromptMark(s.Now())
		s.Emit(effect.Notify{Sequence: e.Text})
	}
}

// handleAgentHook has the caller verified first, so that a driver cannot fake a turn.
func handleAgentHook(c *command.Context, args *sockapi.AgentArgs) (*sockapi.None, error) {
	p, err := c.Session.Lookup(args.Pane) // the caller is inside the pane, so it may be private
	if err != nil {
		return nil, err
	}
	if args.Event == "" {
		err = sockapi.BadRequest.Errorf("event is missing")
	}
	// During a move the tracker has already been sent, so the hook must try again at the destination.
	err = cmp.Or(p.CheckNotPanel(), err, p.CheckRunning(), p.CheckNotMoving())
	if err != nil {
		return nil, err
	}
	c.Session.Emit(effect.VerifyCaller{Run: p.Run, Call: c.Origin.Call, Hook: agent.HookCall{
		Event: args.Event, Prompt: args.Prompt, Response: args.Response, Tool: args.Tool, Model: args.Model,
		Message: args.Message, TranscriptPath: args.Transcript, Background: args.Background,
	}})
	return nil, command.ErrReplyDeferred
}

func (m *Monitor) applyAgentHook(verified effect.CallerVerified) {
	s, origin := m.session, event.FromSocket(verified.Call)
	p := s.FindRun(verified.Run)
	if p == nil || !p.Running() || !verified.Inside {
		s.Reply(origin, nil, sockapi.BadRequest.Errorf("cannot report agent state from outside the pane"))
		return
	}
	s.Reply(origin, &sockapi.None{}, s.Protect(p, func() { p.Agent.HandleHook(s.Now(), verified.Hook) }))
	s.Publish(event.TrackerUpdated{Pane: p.ID})
	m.scheduleForegroundPoll(m.attachState(p))
}

func (m *Monitor) handleExplain(c *command.Context, _ *sockapi.PaneArgs) (*sockapi.ExplainResult, error) {
	p := c.Pane
	result := &sockapi.ExplainResult{
		Pane: p.ID, State: m.GetPaneState(p).State, Controller: p.Agent.Name(), Why: p.Agent.ExplainStatus(),
		Transcript: p.Agent.TranscriptPath(), Signals: []sockapi.Signal{},
	}
	if err := p.CheckRunning(); err != nil {
		result.Why = err.Error()
	}
	for _, record := range p.Agent.SignalHistory() {
		signal := sockapi.Signal{At: record.At, Source: record.Signal.String(), Text: record.Text}
		result.Signals = append(result.Signals, signal)
	}
	return result, nil
}
