package model

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/automation"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/ledger"
	"magmux/model/monitor"
	"magmux/model/persist"
	"magmux/model/remote"
	"magmux/model/session"
	"magmux/model/termination"
	"magmux/model/ui"
	"magmux/panes/program"
	"magmux/sockapi"
)

// At is a message with its arrival time, which is the model's only clock.
type At struct {
	Time time.Time
	// Terminal is the source of a message from a terminal.
	Terminal event.TerminalID
	Msg      tea.Msg
}

// Init implements tea.Model.
func (m *Model) Init() tea.Cmd { return nil }

// Update implements tea.Model. Its only command is tea.Quit: see TakeEffects.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	at, hasTime := msg.(At)
	if !hasTime {
		at = At{Time: m.session.Now(), Msg: msg}
	}
	m.session.BeginMessage(at.Time, classifyCause(at.Msg))
	if !m.session.UpdateDetachedLogs(at.Msg) && !m.termination.IsFinished() {
		m.routeMessage(at.Terminal, at.Msg)
		m.drainEvents()
	}
	if m.termination.IsFinished() {
		return m, tea.Quit
	}
	return m, nil
}

// routeMessage passes msg to the one submodel that owns it.
func (m *Model) routeMessage(terminal event.TerminalID, msg tea.Msg) {
	switch typed := msg.(type) {
	case effect.Output:
		m.routeOutput(typed)
	case sockapi.Request:
		m.dispatcher.HandleRequest(typed)
	case sockapi.Left:
		m.session.Publish(event.ClientDisconnected{Client: typed.Client})
	case effect.CallerVerified:
		if typed.Request != nil {
			m.dispatcher.HandleVerifiedRequest(typed)
		} else {
			m.monitor.Update(msg)
		}
	case effect.Delivered:
		if typed.Source == program.SourceUser {
			m.session.Update(msg)
		} else {
			m.automation.Update(msg)
		}
	case session.Timer, effect.Started, effect.Exited, effect.Terminated, effect.OutputClosed,
		effect.SettingsLoaded, effect.RenderFailed:
		m.session.Update(msg)
	case monitor.Timer, sockapi.Connected, effect.Inspected, effect.TranscriptUpdated, effect.TranscriptRead:
		m.monitor.Update(msg)
	case ledger.Timer, effect.FrameDue:
		m.ledger.Update(msg)
	case automation.Timer, effect.Scanned, effect.ReaderFound, effect.InputInspected:
		m.automation.Update(msg)
	case remote.Timer, effect.Fetched, effect.PaneAccepted, effect.Frozen, effect.TransferEnded,
		effect.PacketsReceived, effect.LinkDrained, effect.LinkClosed:
		m.remote.Update(msg)
	case persist.Timer, effect.Saved:
		m.persist.Update(msg)
	case termination.Timer, effect.Stop:
		m.termination.Update(msg)
	case ui.Timer:
		m.clients.Get(typed.Terminal).Update(msg)
	default:
		m.clients.Get(terminal).Update(msg)
	}
}

// routeOutput is the hot path, so it calls the consumers directly. Only a change of state publishes an event.
func (m *Model) routeOutput(output effect.Output) {
	p := m.session.FindRun(output.Run)
	if p == nil {
		return
	}
	defer m.session.RecoverPane(p)
	data, terminalEvents := m.session.ApplyOutput(p, output)
	m.remote.HandleOutput(p, data)
	m.clients.HandleOutput(p)
	m.monitor.HandleOutput(p, terminalEvents)
	m.deliverPendingEvents()
	m.automation.HandleOutput(p, data)
}

func classifyCause(msg tea.Msg) event.Cause {
	switch msg.(type) {
	case tea.KeyPressMsg:
		return event.ByKey
	case sockapi.Request, effect.CallerVerified, effect.Started, effect.Fetched:
		return event.ByRequest
	case effect.TransferEnded:
		return event.ByTransfer
	}
	return event.ByOther
}

// drainEvents delivers the published events and then the deferred ones, until the queue is empty.
func (m *Model) drainEvents() {
	m.deliverPendingEvents()
	for !m.termination.IsFinished() && m.session.PublishDeferred() {
		m.deliverPendingEvents()
	}
}

// maxDeliveryAttempts repeats an event after a panic has reset its pane, since it may carry a result such as an exit.
const maxDeliveryAttempts = 3

// deliverPendingEvents works depth first: the events that one subscriber publishes are delivered before the
// next subscriber runs. Consequences thus occur in the order of plain calls, but no subscriber is re-entered.
func (m *Model) deliverPendingEvents() {
	for _, e := range m.session.TakePending() {
		p := m.session.FindPane(e.Subject())
		for _, s := range m.subscribers {
			for range maxDeliveryAttempts {
				err := m.session.Protect(p, func() { s.HandleEvent(e, p) })
				m.deliverPendingEvents()
				if err == nil {
					break
				}
			}
		}
	}
}
