package panel

import (
	"cmp"
	"slices"
	"time"

	"magmux/sockapi"
)

// A route is the part of the ledger that concerns one pane.
type route struct {
	sockapi.LedgerRoute
	// steps has the instructions among entries, and openSteps those still in flight.
	entries, steps, openSteps entryList
	stepCount                 int32
	maxDuration               time.Duration
	recentDurations           []time.Duration
}

func (p *Panel) getOrCreateRoute(pane sockapi.PaneID) *route {
	if p.routesByPane == nil {
		p.routesByPane = map[sockapi.PaneID]*route{}
	}
	if p.routesByPane[pane] == nil {
		p.routesByPane[pane] = &route{Pane: pane}
	}
	return p.routesByPane[pane]
}

func (p *Panel) findRoute(pane sockapi.PaneID) (index int, found bool) {
	return searchRoutes(p.routes, pane)
}

func searchRoutes(routes []*route, pane sockapi.PaneID) (index int, found bool) {
	comparePane := func(r *route, pane sockapi.PaneID) int { return cmp.Compare(r.Pane, pane) }
	return slices.BinarySearchFunc(routes, pane, comparePane)
}

// activateRoute makes pane a route, and the active one. It returns nil for sockapi.NoPane.
func (p *Panel) activateRoute(pane sockapi.PaneID, label string) *route {
	if pane < 0 {
		return nil
	}
	r := p.getOrCreateRoute(pane)
	if i, found := p.findRoute(pane); !found {
		p.routes = slices.Insert(p.routes, i, r)
	}
	p.setRouteLive(r, true)
	if label != r.Label {
		r.Label = cmp.Or(cleanLine(label), r.Label)
	}
	p.activeRoute = r
	return r
}

// SetPaneLabel updates a pane's label.
func (p *Panel) SetPaneLabel(pane sockapi.PaneID, label string) {
	p.getOrCreateRoute(pane).Label = cleanLine(label)
}

func (p *Panel) sumCounts() sockapi.LedgerCounts {
	total := p.endedCounts
	for _, r := range p.liveRoutes {
		r.addCountsTo(&total, 1)
	}
	return total
}

func (r *route) addCountsTo(total *sockapi.LedgerCounts, factor int) {
	total.Sent += factor * r.Sent
	total.Done += factor * r.Done
	total.Failed += factor * r.Failed
	total.InFlight += factor * r.InFlight
}

// setRouteLive adds r to liveRoutes or removes it. A route that is removed must have no open turn.
func (p *Panel) setRouteLive(r *route, isLive bool) {
	switch i, found := searchRoutes(p.liveRoutes, r.Pane); {
	case isLive && !found:
		p.liveRoutes = slices.Insert(p.liveRoutes, i, r)
		p.endedRoutes = slices.DeleteFunc(p.endedRoutes, func(other *route) bool { return other == r })
		r.addCountsTo(&p.endedCounts, -1)
	case !isLive && found:
		p.liveRoutes = slices.Delete(p.liveRoutes, i, i+1)
		r.addCountsTo(&p.endedCounts, 1)
		p.endedRoutes = append(p.endedRoutes, r)
		if len(p.endedRoutes) > maxEndedRoutes {
			p.evictOldestRoute()
		}
	}
}

// maxEndedRoutes bounds the routes that are kept after their panes have ended.
const maxEndedRoutes = 256

// evictOldestRoute drops the route that ended first. Its entries remain, and so do its counts in endedCounts.
func (p *Panel) evictOldestRoute() {
	r := p.endedRoutes[0]
	i, _ := p.findRoute(r.Pane)
	p.routes, p.endedRoutes = slices.Delete(p.routes, i, i+1), slices.Delete(p.endedRoutes, 0, 1)
	delete(p.routesByPane, r.Pane)
	if p.filter == r {
		p.setFilter(nil)
	}
	if p.activeRoute == r {
		p.activeRoute = p.endedRoutes[len(p.endedRoutes)-1]
	}
}
