// Package ledger records what drivers requested beside the turns that were observed, and shows both in the
// control panel. The two sides are never derived from each other.
package ledger

import (
	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panel"
	"magmux/panes/theme"
	"magmux/sockapi"
)

// Display is what the ledger needs to draw the control panel.
type Display interface {
	IsAttached() bool
	Theme() theme.Theme
	Keymaps() *command.Keymaps
}

// A Ledger is the submodel.
type Ledger struct {
	session *session.Session
	display Display

	panel panel.Panel
	// deliveries has, for each pane, the sends whose turns have not ended.
	deliveries map[sockapi.PaneID][]delivery

	// version counts the visible changes. They need only the panel and the status bar to be redrawn.
	version uint64
	// renderedChromeVersion is the session's ChromeVersion when the panel was last rendered, or 0 if it is outdated.
	renderedChromeVersion uint64
	isClockTimerSet       bool
}

// New returns an empty ledger.
func New(s *session.Session, display Display) Ledger {
	return Ledger{session: s, display: display, deliveries: map[sockapi.PaneID][]delivery{}}
}

// Commands returns the ledger's entries of the command table.
func (l *Ledger) Commands() []command.Command {
	return []command.Command{
		{Handler: command.Serve(sockapi.Pilot, l.handlePilot)},
		{Handler: command.Serve(sockapi.Ledger, l.handleLedger)},
	}
}

// Export returns all entries.
func (l *Ledger) Export() sockapi.LedgerResult { return l.panel.Ledger(0) }

func (l *Ledger) handleLedger(_ *command.Context, args *sockapi.LedgerArgs) (*sockapi.LedgerResult, error) {
	return new(l.panel.Ledger(args.Since)), nil
}

// A Timer is the message of one of the ledger's timers.
type Timer uint8

const (
	clockDue Timer = iota
	countdownExpired
)

// Update handles the ledger's timers, and effect.FrameDue.
func (l *Ledger) Update(msg tea.Msg) {
	switch msg {
	case effect.FrameDue{}:
		if l.renderedChromeVersion != l.session.ChromeVersion() && l.session.Window().IsPanelShown() {
			l.RefreshPanel()
		}
	case clockDue:
		l.isClockTimerSet = false
		l.markChanged()
	case countdownExpired:
		if _, isCounting := l.panel.Countdown(); isCounting {
			l.session.Publish(command.NewShutdown(event.Origin{}))
		}
	}
}

// HandleEvent implements the root model's subscriber.
func (l *Ledger) HandleEvent(e event.Event, p *session.Pane) {
	switch e := e.(type) {
	case event.Replied:
		l.acknowledge(e.Origin.Entry, e.Result, e.Err)
	case event.PaneOpened:
		l.recordOpen(p, e)
	case event.TurnEnded:
		l.recordTurnEnd(p, e.Turn)
	case event.ProcessStarted, event.AgentChanged, event.ProcessEnded:
		l.updateRoute(p)
	case event.PrivacyChanged:
		if e.Err != nil {
			delete(l.deliveries, p.ID)
			l.panel.RedactPane(l.session.Now(), p.ID)
		}
		l.updateRoute(p)
	case event.PaneMoved:
		l.recordMove(p)
	case event.PaneRenamed:
		l.panel.SetPaneLabel(p.ID, p.Label)
		l.markChanged()
	case event.PaneReleased:
		delete(l.deliveries, p.ID)
	case event.LayoutChanged:
		l.panel.Resize(l.session.Panel().Term.Size())
		l.markChanged()
	case event.FocusChanged, event.TerminalAttached:
		l.markChanged()
	case event.KeyPressed:
		l.cancelCountdown()
	case event.PanelInput:
		l.handlePanelInput(e)
	}
}
