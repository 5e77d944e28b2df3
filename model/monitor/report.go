package monitor

import (
	"slices"
	"time"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/model/settings"
	"magmux/panes"
	"magmux/sockapi"
)

// broadcastInterval is the minimum time between two snapshots that report only a new title or command.
const broadcastInterval = 250 * time.Millisecond

// broadcastState is what socket clients were last sent about a pane.
type broadcastState struct {
	agent          sockapi.AgentState
	title, command string
	sentAt         time.Time
	isScheduled    bool
}

// ListPaneStates is the one source of list, the first snapshot and the results.
func (m *Monitor) ListPaneStates() []sockapi.PaneState {
	states := make([]sockapi.PaneState, len(m.session.Panes()))
	for i, p := range m.session.Panes() {
		states[i] = m.GetPaneState(p)
	}
	return states
}

// GetPaneState returns p as socket clients and hooks see it.
func (m *Monitor) GetPaneState(p *session.Pane) sockapi.PaneState {
	w := m.session.Window()
	state := p.Public().State(p.ID == w.Focus())
	if p.Closed() {
		return state
	}
	switch p.Kind {
	case panes.Panel:
		state.Hidden = new(!w.IsPanelShown())
	case panes.Drawer:
		state.Hidden = new(p.ID != w.Focus())
	}
	if !p.Public().IsRedacted() {
		state.Slot, state.PaneActivity = w.GetSlotNumber(p.ID), m.attachState(p).describeAlerts()
	}
	if m.sends.IsSubmitting(p) { // the last response is stale
		state.State, state.InputSignal, state.Response, state.CompletedAt = sockapi.Running, "", "", time.Time{}
	}
	return state
}

func (m *Monitor) broadcastState(p pane) {
	s, public, sent := m.session, p.Public(), &p.broadcast
	if p.Closed() {
		return
	}
	sent.agent, sent.title, sent.command, sent.sentAt = public.AgentState(), public.Title(), public.Command(), s.Now()
	s.Broadcast(sockapi.PaneSnapshot{PaneState: m.GetPaneState(p.Pane)})
	s.Publish(event.StateBroadcast{Pane: p.ID})
}

// broadcastIfAgentChanged ignores text that is typed into a shell.
func (m *Monitor) broadcastIfAgentChanged(p pane) {
	if p.Public().IsRedacted() {
		m.session.Redraw() // only its public state is compared, but the user sees all of it
	}
	if !p.Running() {
		return
	}
	sent, state := p.broadcast.agent, p.Public().AgentState()
	if state != sent && (state.Agent != "" || sent.Agent != "" || state.InputSignal != sent.InputSignal) {
		m.broadcastState(p)
		m.session.Redraw()
	}
}

// broadcastIfTitleChanged reports a new title or command, now or once broadcastInterval has passed.
func (m *Monitor) broadcastIfTitleChanged(p pane) {
	public, sent := p.Public(), &p.broadcast
	if sent.isScheduled || sent.title == public.Title() && sent.command == public.Command() {
		return
	}
	if delay := sent.sentAt.Add(broadcastInterval).Sub(m.session.Now()); delay > 0 {
		sent.isScheduled = true
		m.session.SetTimer(delay, Timer{kind: broadcastDue, run: p.Run})
	} else {
		m.broadcastState(p)
	}
}

func (m *Monitor) broadcastExit(p pane) {
	exit := sockapi.Exit{
		Pane: p.ID, ExitCode: p.ExitCode, Duration: p.EndedAt.Sub(p.StartedAt).Round(time.Millisecond).String(),
		LastLine: p.Public().LastLine(), TurnDetails: p.Public().AgentState().TurnDetails,
	}
	m.broadcastState(p)
	m.session.Broadcast(exit)
	m.runHook(settings.OnExit, p)
}

// runHook runs the user's command for hook, with the state that a socket client would get.
func (m *Monitor) runHook(hook settings.Hook, p pane) {
	config := &m.session.Config
	if line := config.Settings.Hooks[hook]; line != "" {
		m.session.Emit(effect.RunHook{
			Command: line, Event: effect.HookEvent{Event: hook, PaneState: m.GetPaneState(p.Pane)},
			Env: append(slices.Clip(config.Env), "MAGMUX_SOCK="+config.Sock), Dir: config.Dir,
		})
	}
}

func (m *Monitor) handleList(*command.Context, *sockapi.None) (*sockapi.ListResult, error) {
	for _, p := range m.session.OpenPanes() {
		// A shell or a script may have started its next command without output. The next list will have it.
		if p.Foreground.PID != p.PID && !p.IsMirror() {
			m.scheduleForegroundPoll(m.attachState(p))
		}
	}
	return &sockapi.ListResult{Panes: m.ListPaneStates()}, nil
}

func (m *Monitor) handleCapabilities(*command.Context, *sockapi.None) (*sockapi.CapabilitiesResult, error) {
	config := &m.session.Config
	result := &sockapi.CapabilitiesResult{
		Protocol: sockapi.Protocol, Version: config.Version, Commit: config.Commit, PID: config.PID, Sock: config.Sock,
		Name: config.Name(), SessionInfo: config.Describe(m.terminals.IsAttached()),
		GridMode: len(config.Commands) > 0, Scrollback: config.Scrollback, Events: []string{"reply"},
	}
	result.Cols, result.Rows = m.session.Window().Size()
	for _, verb := range sockapi.Verbs {
		result.Verbs = append(result.Verbs, verb.Name)
	}
	for _, wireEvent := range sockapi.Events {
		if name, _ := wireEvent.Describe(); !slices.Contains(result.Events, name) {
			result.Events = append(result.Events, name)
		}
	}
	return result, nil
}
