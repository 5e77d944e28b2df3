package panel

import (
	"time"

	"magmux/sockapi"
)

// RedactPane erases the text of a pane's entries, which still count. Its open turn ends as TurnLost.
func (p *Panel) RedactPane(now time.Time, pane sockapi.PaneID) {
	r := p.getOrCreateRoute(pane)
	if len(r.openSteps) > 0 {
		p.RecordObservation(now, Observation{Pane: pane, Outcome: sockapi.TurnLost})
	}
	r.State, r.Tool = sockapi.RoutePrivate, ""
	p.top = position{}
	for _, e := range p.entries { // some may belong to an evicted route
		if e.paneID() == pane {
			h := e.header()
			p.storedBytes -= len(e.body)
			e.body, e.textSize, e.detail = "", 0, ""
			h.tool, h.omitted = "", 0
			e.setHeader(h)
		}
	}
}
