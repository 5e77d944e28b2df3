package panel

import (
	"fmt"
	"testing"
	"time"

	"magmux/sockapi"
)

func TestRouteThatEndsAndRestartsIsCountedOnce(t *testing.T) {
	var p Panel
	var now time.Time
	p.RecordRequest(now, Request{Pane: 3, OpensTurn: true})
	p.RecordObservation(now, Observation{Pane: 3, Outcome: sockapi.TurnFinished})
	p.RecordRequest(now, Request{Pane: 3, OpensTurn: true})
	for _, state := range []sockapi.RouteState{sockapi.RouteGone, sockapi.RouteGone, sockapi.RouteBlocked} {
		p.SetRouteState(now, 3, state, "")
		if actual, expected := p.sumCounts(), (sockapi.LedgerCounts{Sent: 2, Done: 1, Failed: 1}); actual != expected {
			t.Errorf("%s: actual %+v, expected %+v", state, actual, expected)
		}
	}
	p.RecordRequest(now, Request{Pane: 4, OpensTurn: true})
	if actual := p.Summary(now).Route; actual != "p3 blocked" {
		t.Errorf("the summary's route is %q, expected \"p3 blocked\"", actual)
	}
}

// The status bar requests the summary in every frame, so its cost must not depend on the number of closed panes.
func BenchmarkSummaryAfterPanesHaveClosed(b *testing.B) {
	for _, closed := range []int{10, 100_000} {
		b.Run(fmt.Sprint(closed), func(b *testing.B) {
			var p Panel
			var now time.Time
			for pane := range sockapi.PaneID(closed) {
				p.RecordRequest(now, Request{Pane: pane, Verb: "close_pane"})
				p.SetRouteState(now, pane, sockapi.RouteGone, "")
			}
			for b.Loop() {
				p.Summary(now)
			}
		})
	}
}

func TestOnlyTheLatestRoutesOfEndedPanesAreKept(t *testing.T) {
	var p Panel
	var now time.Time
	for pane := range sockapi.PaneID(1000) {
		if pane%2 == 0 {
			p.RecordRequest(now, Request{Pane: pane, Text: "secret", OpensTurn: true})
		}
		p.SetRouteState(now, pane, sockapi.RouteGone, "")
		p.HandleKey("2")
	}
	ledger := p.Ledger(0)
	actual := fmt.Sprint(len(ledger.Routes), len(p.routesByPane), ledger.Routes[0].Pane, ledger.Sent, p.filter == nil)
	if actual != "256 256 488 500 true" {
		t.Errorf("routes, known, the first route, sent, unfiltered: %s", actual)
	}
	p.RedactPane(now, 0)
	if text := p.Ledger(0).Entries[0].Text; text != "" {
		t.Errorf("an evicted route's entry still has the text %q", text)
	}
}
