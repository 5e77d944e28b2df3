package panel

import (
	"cmp"
	"slices"
	"time"

	"magmux/sockapi"
)

// sparklineLength is the number of turns in a route's sparkline.
const sparklineLength = 8

// An Observation is the end of a turn, or a block in one, as observed by magmux.
type Observation struct {
	Pane sockapi.PaneID
	// Outcome is TurnFinished, TurnErrored, TurnInterrupted or TurnBlocked.
	Outcome sockapi.Outcome
	// Response is the answer, the error or the question.
	Response, Tool string
	// LastRequestID, if set, is the last request that the turn can have received. Later ones stay in flight.
	LastRequestID sockapi.EntryID
}

// RecordObservation records a turn on a route, and ends the steps that it answers. A block leaves them open. A turn
// that answers no step is shown but not counted.
func (p *Panel) RecordObservation(now time.Time, observation Observation) {
	i, found := p.findRoute(observation.Pane)
	if !found {
		return
	}
	r := p.routes[i]
	p.activeRoute = r
	tool := cleanLine(observation.Tool)
	header := entryHeader{direction: sockapi.DirIn, outcome: observation.Outcome, tool: tool}
	e := p.addEntry(now, r, header, observation.Response, nil)
	r.Tool = cmp.Or(tool, r.Tool)
	answered := r.openSteps[:r.openSteps.indexAfter(cmp.Or(observation.LastRequestID, e.id))]
	if len(answered) == 0 {
		return
	}
	e.duration = answered[0].getDuration(now)
	for _, step := range answered {
		step.updateStep(observation.Outcome, tool)
		if !step.isOpen() {
			step.answerOffset, step.duration = int32(e.id-step.id), max(0, now.Sub(step.at))
		}
	}
	if !answered[0].isOpen() {
		r.endTurn(observation.Outcome, e.duration, len(answered))
	}
}

// updateStep sets a step's outcome and tool, and reports whether that changed it. An empty argument is ignored.
func (e *entry) updateStep(outcome sockapi.Outcome, tool string) (changed bool) {
	h := e.header()
	h.outcome, h.tool = cmp.Or(outcome, h.outcome), cmp.Or(tool, h.tool)
	changed = h != e.header()
	if changed {
		e.setHeader(h)
	}
	return changed
}

func (r *route) endTurn(outcome sockapi.Outcome, duration time.Duration, steps int) {
	r.openSteps = slices.Delete(r.openSteps, 0, steps)
	r.InFlight -= steps
	if outcome == sockapi.TurnFinished {
		r.Done++
	} else {
		r.Failed++
	}
	r.maxDuration = max(r.maxDuration, duration)
	r.recentDurations = append(r.recentDurations[max(0, len(r.recentDurations)-sparklineLength+1):], duration)
}

// SetRouteState records a pane's current state. An empty tool keeps the previous one. It does not make the pane a
// route. RouteGone ends the pane's open turn as TurnLost.
func (p *Panel) SetRouteState(now time.Time, pane sockapi.PaneID, state sockapi.RouteState, tool string) {
	r, tool := p.getOrCreateRoute(pane), cleanLine(tool)
	var outcome sockapi.Outcome
	if state == sockapi.RouteWorking {
		outcome = sockapi.TurnInFlight
	}
	// This runs after each send, so it visits all open steps only if the oldest one changed.
	if len(r.openSteps) > 0 && r.openSteps[0].updateStep(outcome, tool) {
		for _, step := range r.openSteps {
			step.updateStep(outcome, tool)
		}
	} else if len(r.openSteps) > 1 {
		r.openSteps.last().updateStep(outcome, tool)
	}
	r.State, r.Tool = state, cmp.Or(tool, r.Tool)
	if state == sockapi.RouteGone && len(r.openSteps) > 0 {
		const reason = "the pane ended before its turn did"
		p.RecordObservation(now, Observation{Pane: pane, Outcome: sockapi.TurnLost, Response: reason})
	}
	if _, isRoute := p.findRoute(pane); isRoute {
		p.setRouteLive(r, state != sockapi.RouteGone)
	} else if state == sockapi.RouteGone {
		delete(p.routesByPane, pane)
	}
}
