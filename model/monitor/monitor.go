// Package monitor derives the state of each pane from its output, its processes and its agent's files.
// It reports that state to socket clients and hooks, and alerts the user.
package monitor

import (
	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panes/term"
	"magmux/sockapi"
)

// Sends provides the state of drivers' input.
type Sends interface {
	// HasPendingSend reports whether any send is queued for the pane.
	HasPendingSend(sockapi.PaneID) bool
	// IsSubmitting reports whether a driver's prompt is on its way to the agent in p.
	IsSubmitting(p *session.Pane) bool
}

// Terminals provides the state of the user's terminals.
type Terminals interface {
	IsAttached() bool
	// HasUserFocus reports whether the pane is focused, and its terminal's window is not in the background.
	HasUserFocus(sockapi.PaneID) bool
}

// Pilot reports whether a driver has started a run and not finished it.
type Pilot interface{ IsRunOpen() bool }

// A Monitor is the submodel.
type Monitor struct {
	session   *session.Session
	sends     Sends
	terminals Terminals
	pilot     Pilot

	states session.PaneMap[paneState]
	// transcriptCalls has the transcript requests that wait for their files.
	transcriptCalls  map[int]transcriptCall
	lastTranscriptID int
}

type paneState struct {
	tracking  agentTracking
	polling   foregroundPolling
	broadcast broadcastState
	alerts    alerts
}

// A pane joins a pane with the monitor's state for it.
type pane struct {
	*session.Pane
	*paneState
}

// New returns a monitor for the panes of s.
func New(s *session.Session, sends Sends, terminals Terminals, pilot Pilot) Monitor {
	return Monitor{
		session: s, sends: sends, terminals: terminals, pilot: pilot,
		states: session.PaneMap[paneState]{}, transcriptCalls: map[int]transcriptCall{},
	}
}

func (m *Monitor) attachState(p *session.Pane) pane { return pane{p, m.states.GetOrCreate(p.ID)} }

// Commands returns the monitor's entries of the command table.
func (m *Monitor) Commands() []command.Command {
	return []command.Command{
		{Handler: command.Serve(sockapi.Capabilities, m.handleCapabilities)},
		{Handler: command.Serve(sockapi.List, m.handleList)},
		{Target: command.OwnPane, Handler: command.Serve(sockapi.Transcript, m.handleTranscript)},
		{Target: command.OwnPane, Handler: command.Serve(sockapi.Explain, m.handleExplain)},
		{Handler: command.Serve(sockapi.Agent, handleAgentHook)},
		{
			Name: "silence", Words: "silence", Help: "Alert when the pane's output stops",
			Argument: command.Argument{
				Usage: "[30|30s|2m|off]", Choices: []string{"30s", "2m", "off"},
				Check: command.CheckWith(parseSilenceTimeout),
			},
			Section: command.PaneSection, Position: 8,
			Target: command.ProcessPane, Handler: command.Do(m.setSilenceTimeout),
		},
		{
			Name: "focus_waiting", Words: "waiting", Keys: "u", Help: "The next agent that waits for you",
			Section: command.FocusSection, Position: 7, Handler: command.Do(m.focusWaitingAgent),
		},
	}
}

// A Timer is the message of one of the monitor's timers.
type Timer struct {
	kind timerKind
	run  effect.RunID
	pane sockapi.PaneID
}

type timerKind uint8

const (
	trackerDue timerKind = iota
	idleDue
	pollDue
	broadcastDue
	// silenceDue is keyed by pane, as it also applies to mirrors and outlives a respawn.
	silenceDue
)

// Update handles the monitor's timers and the results of its effects.
func (m *Monitor) Update(msg tea.Msg) {
	s := m.session
	switch msg := msg.(type) {
	case sockapi.Connected:
		s.Emit(effect.SendSnapshot{Client: msg.Client, Snapshot: sockapi.Snapshot{Panes: m.ListPaneStates()}})
		s.Publish(event.ClientConnected{Client: msg.Client})
	case effect.Inspected:
		m.withTracker(msg.Run, func(p pane) { m.applyInspection(p, msg) })
		s.Publish(event.InspectionFinished{Run: msg.Run})
	case effect.TranscriptUpdated:
		m.withTracker(msg.Run, func(p pane) { m.applyTranscriptUpdate(p, msg) })
	case effect.TranscriptRead:
		m.finishTranscriptCall(msg)
	case effect.CallerVerified:
		m.applyAgentHook(msg)
	case Timer:
		if msg.kind == silenceDue {
			s.WithPane(msg.pane, func(p *session.Pane) { m.checkSilence(m.attachState(p)) })
		} else {
			m.withTracker(msg.run, func(p pane) { m.handleTimer(p, msg.kind) })
		}
	}
}

// withTracker calls work with the pane of run, if there is one. A panic replaces the pane's tracker.
func (m *Monitor) withTracker(run effect.RunID, work func(pane)) {
	if p := m.session.FindRun(run); p != nil {
		defer m.session.RecoverTracker(p)
		work(m.attachState(p))
	}
}

func (m *Monitor) handleTimer(p pane, kind timerKind) {
	switch kind {
	case trackerDue:
		m.advanceTracker(p)
	case idleDue:
		m.beginIdleConfirmation(p)
	case pollDue:
		m.pollForeground(p)
	case broadcastDue:
		p.broadcast.isScheduled = false
		m.broadcastIfTitleChanged(p)
	}
}

// HandleOutput follows each batch of output. terminalEvents are the emulator's events for that batch.
func (m *Monitor) HandleOutput(sessionPane *session.Pane, terminalEvents []term.Event) {
	defer m.session.RecoverTracker(sessionPane)
	p := m.attachState(sessionPane)
	for _, e := range terminalEvents {
		m.applyTerminalEvent(p, e)
	}
	m.recordActivity(p)
	p.Agent.HandleOutput(m.session.Now())
	m.reconcileAgent(p)
	m.scheduleForegroundPoll(p)
	m.broadcastIfTitleChanged(p)
}

// HandleEvent implements the root model's subscriber.
func (m *Monitor) HandleEvent(e event.Event, p *session.Pane) {
	if p != nil {
		m.handlePaneEvent(e, p)
		return
	}
	switch e := e.(type) {
	case event.FocusChanged:
		m.clearAlerts(e.To)
	case event.TerminalAttached, event.TerminalFocused:
		m.clearAlerts(m.session.Window().Focus())
	case event.PilotRunChanged:
		for _, p := range m.session.OpenPanes() {
			m.reconcileIdleState(m.attachState(p))
		}
	case event.SessionEnding:
		m.failTranscriptCalls(sockapi.NoPane, session.NewEndingError(sockapi.PaneDead))
	}
}

func (m *Monitor) handlePaneEvent(e event.Event, sessionPane *session.Pane) {
	s, p := m.session, m.attachState(sessionPane)
	switch e := e.(type) {
	case event.ProcessStarted:
		m.startTracking(p)
	case event.PaneReceived:
		p.alerts.ignoreRedraw(s.Now())
		if !p.IsMirror() {
			m.restartSilenceTimer(p)
			m.startTracking(p)
		}
	case event.TrackerUpdated:
		m.reconcileAgent(p)
	case event.StateChanged:
		m.broadcastState(p)
	case event.ProcessExited:
		m.broadcastExit(p)
	case event.PaneResized:
		p.alerts.ignoreRedraw(s.Now())
	case event.MirrorUpdated:
		if e.HasBell {
			m.ringBell(p)
		}
		m.recordActivity(p)
	case event.UserTyped:
		m.setIdleState(p, active)
		m.reconcileAgent(p)
		m.reconcileIdleState(p)
		if e.IsEnter {
			m.scheduleCommandPolls(p)
		}
	case event.CommandTyped:
		m.scheduleCommandPolls(p)
	case event.SendWritten:
		if e.IsKeys {
			m.scheduleCommandPolls(p)
		}
	case event.SendQueued:
		m.setIdleState(p, active)
	case event.SendQueueEmptied:
		m.reconcileIdleState(p)
	case event.PrivacyChanged:
		if e.Err != nil {
			m.failTranscriptCalls(p.ID, e.Err)
		}
	case event.PaneReset:
		if e.WasTrackerReset {
			m.setIdleState(p, active)
			p.tracking = agentTracking{}
			s.Emit(effect.FollowTranscript{Run: p.Run})
		}
	case event.PaneReleased:
		if p.alerts.isSilenceTimerSet {
			s.StopTimer(Timer{kind: silenceDue, pane: p.ID})
		}
		delete(m.states, p.ID)
	}
}
