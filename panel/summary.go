package panel

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"magmux/sockapi"
)

// A Summary is the panel's state in one line. It converts to statusbar.PanelSummary, which documents the fields.
type Summary struct {
	Sent, Done          int
	Route, Signal       string
	Working, HasProblem bool
}

// Summary returns the panel's state in one line. It is zero while the ledger is empty.
func (p *Panel) Summary(now time.Time) Summary {
	if len(p.entries) == 0 {
		return Summary{}
	}
	counts := p.sumCounts()
	summary := Summary{Sent: counts.Sent, Done: counts.Done, Signal: p.entries.last().formatSummary()}
	if r := p.selectSummaryRoute(); r != nil {
		summary.Route = r.formatSummary(now)
		summary.Working = r.State == sockapi.RouteWorking
		summary.HasProblem = r.State == sockapi.RouteBlocked || r.State == sockapi.RouteErrored
	}
	if closesAt, running := p.Countdown(); running {
		summary.Route = "closing in " + formatCountdown(closesAt.Sub(now))
		summary.Working, summary.HasProblem = true, false
	}
	return summary
}

// selectSummaryRoute returns a blocked route, else one with an open turn, else the active one.
func (p *Panel) selectSummaryRoute() *route {
	best := p.activeRoute
	for _, r := range p.liveRoutes {
		if r.State == sockapi.RouteBlocked {
			return r
		}
		if best.InFlight == 0 && r.InFlight > 0 {
			best = r
		}
	}
	return best
}

func (r *route) formatSummary(now time.Time) string {
	text := strings.TrimSpace(fmt.Sprintf("p%d %s", r.Pane, r.State))
	if len(r.openSteps) == 0 {
		return text
	}
	const toolWidth = 16
	step := r.openSteps[0]
	tool := truncate(step.header().tool, toolWidth)
	return text + " · " + strings.TrimSpace(tool+" "+formatSeconds(step.getDuration(now)))
}

func (e *entry) formatSummary() string {
	const tagWidth, quoteWidth = 16, 24
	h := e.header()
	signal := "• run " + string(h.event)
	switch {
	case h.isRefused():
		return "⇦ " + h.ack
	case h.direction == sockapi.DirOut:
		signal = "▶ " + truncate(cmp.Or(h.verb, h.label), tagWidth)
	case h.direction == sockapi.DirIn:
		signal = "◀ " + string(h.outcome)
	}
	if text := cleanLine(string(e.body)); text != "" {
		signal += ` "` + truncate(text, quoteWidth) + `"`
	}
	return signal
}
