// Package model is a magmux session as one Bubble Tea model.
//
// Model only wires its submodels together and routes messages to them. Update is pure: the time and the
// results of I/O arrive as messages, and requests for I/O leave as ordered effects, which package eventloop
// executes. The same messages always give the same frames and effects. See docs/architecture.md.
package model

import (
	"slices"
	"sync"

	"magmux/model/automation"
	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/ledger"
	"magmux/model/monitor"
	"magmux/model/persist"
	"magmux/model/remote"
	"magmux/model/session"
	"magmux/model/termination"
	"magmux/model/ui"
	"magmux/sockapi"
)

// Model is the whole state of a session.
type Model struct {
	session    *session.Session
	dispatcher *command.Dispatcher
	clients    ui.Clients

	monitor     monitor.Monitor
	ledger      ledger.Ledger
	automation  automation.Automation
	remote      remote.Remote
	persist     persist.Persist
	termination termination.Termination

	// subscribers get every event, in this order.
	subscribers []subscriber
}

// A subscriber is a submodel that handles events. p is the subject of e, or nil if e is not about a pane.
type subscriber interface {
	HandleEvent(e event.Event, p *session.Pane)
}

// New lays out the first panes. Their Spawn effects wait in the outbox.
func New(config session.Config) (*Model, error) {
	s := session.New(config)
	m := &Model{session: s}
	table := m.buildCommandTable()
	m.dispatcher = command.NewDispatcher(s, table, &m.ledger)
	m.clients.Init(s, table, &m.monitor)
	m.monitor = monitor.New(s, &m.automation, &m.clients, &m.ledger)
	m.ledger = ledger.New(s, &m.clients)
	m.automation = automation.New(s, &m.monitor)
	m.remote = remote.New(s, &m.persist, &m.automation, &m.termination)
	m.persist = persist.New(s, &m.remote)
	m.termination = termination.New(s, &m.clients, &m.monitor)
	// The monitor derives the state that the others read. Automation fails the requests for a pane that has
	// ended before the ledger would count them as lost. Termination is last, so Finish is the last effect.
	m.subscribers = []subscriber{
		&m.monitor, &m.automation, &m.ledger, &m.remote, &m.persist, &m.clients, m.dispatcher, s, &m.termination,
	}

	createPanes := s.CreateInitialPanes
	if config.Saving.Restore != nil {
		createPanes = m.persist.Restore
	}
	if err := createPanes(); err != nil {
		return nil, err
	}
	s.Start()
	m.termination.Start()
	m.clients.Start()
	m.drainEvents()
	return m, nil
}

func (m *Model) buildCommandTable() *command.Table {
	return command.NewTable(slices.Concat(
		command.List(), m.clients.Commands(), m.monitor.Commands(), m.ledger.Commands(), m.automation.Commands(),
		m.remote.Commands(), m.persist.Commands(), m.termination.Commands()))
}

// getParsingTable returns a table for parsing only: its handlers belong to no session.
var getParsingTable = sync.OnceValue(func() *command.Table { return new(Model).buildCommandTable() })

// CheckBinding returns an error if text, such as "set_layout:tall" or ":silence 30", cannot be bound to a key.
func CheckBinding(text string) error {
	_, err := getParsingTable().ParseBinding(text)
	return err
}

// TakeEffects appends the pending effects to destination in order, and empties the outbox.
func (m *Model) TakeEffects(destination []effect.Effect) []effect.Effect {
	return m.session.Take(destination)
}

// Ledger returns all of the ledger, for the results file.
func (m *Model) Ledger() sockapi.LedgerResult { return m.ledger.Export() }

// IsAttached reports whether the model accepts the input of terminal id.
func (m *Model) IsAttached(id event.TerminalID) bool { return m.clients.Get(id).IsAttached() }

// GetFocusedRun returns the process that gets the keys of terminal id, or 0.
func (m *Model) GetFocusedRun(id event.TerminalID) effect.RunID {
	if p := m.clients.Get(id).FocusedPane(); p != nil {
		return p.Run
	}
	return 0
}
