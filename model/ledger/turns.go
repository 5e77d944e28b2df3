package ledger

import (
	"cmp"
	"slices"

	"magmux/model/session"
	"magmux/panel"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/sockapi"
)

// A delivery links a send's entry to the turn that it started.
type delivery struct {
	entry sockapi.EntryID
	turn  agent.TurnID
}

func (l *Ledger) recordDelivery(entry sockapi.EntryID, result *sockapi.SendResult) {
	deliveries, turn := l.deliveries[result.Pane], agent.TurnID(result.Turn)
	if last := len(deliveries) - 1; last >= 0 && deliveries[last].turn == turn {
		deliveries[last].entry = max(deliveries[last].entry, entry)
	} else if turn != 0 {
		l.deliveries[result.Pane] = append(deliveries, delivery{entry, turn})
	}
	l.updateRoute(l.session.FindPane(result.Pane))
}

func (l *Ledger) recordTurnEnd(p *session.Pane, turn agent.Turn) {
	const noEntry = -1
	observation := panel.Observation{
		Pane: p.ID, Outcome: panes.GetWireOutcome(turn), Response: cmp.Or(turn.Error, turn.Response), Tool: turn.Tool,
		LastRequestID: noEntry,
	}
	isAnswered := func(d delivery) bool { return d.turn <= turn.ID }
	for _, d := range l.deliveries[p.ID] {
		if isAnswered(d) {
			observation.LastRequestID = max(observation.LastRequestID, d.entry)
		}
	}
	if turn.Outcome == agent.TurnBlocked {
		observation.Response = turn.Question
	} else {
		l.deliveries[p.ID] = slices.DeleteFunc(l.deliveries[p.ID], isAnswered)
	}
	if !p.Public().IsRedacted() {
		l.panel.RecordObservation(l.session.Now(), observation)
	}
}

// recordMove keeps an open turn from being recorded as interrupted: it continues in the other session.
func (l *Ledger) recordMove(p *session.Pane) {
	if p.HasOpenTurn() {
		l.panel.RecordObservation(l.session.Now(), panel.Observation{
			Pane: p.ID, Outcome: sockapi.TurnLost, Response: "the turn continues in session " + *p.MovedTo,
		})
	}
}

// updateRoute shows the current state of p, if any request has named it.
func (l *Ledger) updateRoute(p *session.Pane) {
	state, tool := sockapi.RouteAwaiting, p.Agent.CurrentTurn().Tool
	isRedacted := p.Public().IsRedacted()
	switch status := p.Agent.Status(); {
	case !p.Running():
		state = sockapi.RouteGone
	case isRedacted:
		state = sockapi.RoutePrivate
	case status == agent.Blocked:
		state = sockapi.RouteBlocked
	case status == agent.Errored:
		state = sockapi.RouteErrored
	case status == agent.Starting || status == agent.Working || p.HasOpenTurn():
		state = sockapi.RouteWorking
	}
	if isRedacted {
		tool = ""
	}
	l.panel.SetRouteState(l.session.Now(), p.ID, state, tool)
	l.markChanged()
}
