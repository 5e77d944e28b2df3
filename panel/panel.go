// Package panel keeps the ledger of a controlled session and draws it.
//
// The ledger keeps requests and observations separate. StartRun, FinishRun, RecordRequest and RecordReply record
// requests. RecordObservation and SetRouteState record what magmux observed, and only they can end a turn. The package
// does no I/O and reads no clock.
package panel

import (
	"cmp"
	"time"

	"magmux/sockapi"
)

// A Panel is a ledger and its scroll position. The zero Panel is empty and ready to use.
type Panel struct {
	journal
	// Hint is the last line of an empty panel.
	Hint string
	// routes has the panes that a driver has addressed, sorted by id.
	routes []*route
	// liveRoutes omits the routes of ended panes, whose counts are summed in endedCounts, so that the work per frame
	// does not grow with the number of panes ever closed.
	liveRoutes  []*route
	endedCounts sockapi.LedgerCounts
	// endedRoutes has the rest of routes, in the order in which they ended.
	endedRoutes []*route
	// routesByPane also has panes that no driver has addressed, so that a route has a state from its first request.
	routesByPane map[sockapi.PaneID]*route
	// activeRoute is the route of the latest request or observation.
	activeRoute *route

	run sockapi.LedgerRun
	// doneBeforeRun counts the turns of earlier runs, which the progress bar excludes.
	doneBeforeRun int
	isRunFinished bool
	closesAt      time.Time

	width, height int
	// filter is the one route shown, or nil for all.
	filter *route
	// top is the first row shown. It is zero while the view follows the newest entry.
	top position
}

// IsRunOpen reports whether a driver has started a run and not finished it.
func (p *Panel) IsRunOpen() bool { return !p.run.StartedAt.IsZero() && p.run.FinishedAt.IsZero() }

// HasOpenTurn reports whether a turn is open. View and Summary depend on the time only then, or during a countdown.
func (p *Panel) HasOpenTurn() bool { return p.sumCounts().InFlight > 0 }

// SetCountdown shows that the finished session closes at closesAt. The zero time cancels the countdown.
func (p *Panel) SetCountdown(closesAt time.Time) { p.closesAt = closesAt }

// Countdown returns when the session closes. A key, a new run or a new instruction cancels it.
func (p *Panel) Countdown() (closesAt time.Time, running bool) {
	return p.closesAt, p.isRunFinished && !p.closesAt.IsZero()
}

// Ledger returns the counters, the routes, and the entries after since. The result shares no mutable state with the
// panel.
func (p *Panel) Ledger(since sockapi.EntryID) sockapi.LedgerResult {
	entries := p.entries[p.entries.indexAfter(since):]
	result := sockapi.LedgerResult{
		LedgerCounts: p.sumCounts(), Dropped: p.droppedCount,
		Routes: make([]sockapi.LedgerRoute, len(p.routes)), Entries: make([]sockapi.LedgerEntry, len(entries)),
	}
	if run := p.run; run != (sockapi.LedgerRun{}) {
		result.Run = &run
	}
	for i, r := range p.routes {
		result.Routes[i] = r.LedgerRoute
	}
	for i, e := range entries {
		result.Entries[i] = e.toWire()
	}
	return result
}

// getElapsed returns the age of the run. Between turns it stops at the last entry, so that an idle panel needs no
// timer.
func (p *Panel) getElapsed(now time.Time) time.Duration {
	if !p.HasOpenTurn() {
		now = p.entries.last().at
	}
	return now.Sub(cmp.Or(p.run.StartedAt, p.firstEntryAt))
}
