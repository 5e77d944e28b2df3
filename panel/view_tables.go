package panel

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"magmux/sockapi"
)

// renderStepTable renders the only route's newest steps, or those from the top of a scrolled viewport.
func (v view) renderStepTable(height int, w viewport) (rows []string) {
	const minLabelWidth, minBarWidth, maxBarWidth, toolWidth = 10, 4, 24, 8
	r := v.routes[0]
	first := len(r.steps) - height
	if !w.isFollowing && len(w.rows) > 0 {
		first = max(0, min(first, r.steps.indexAfter(w.rows[0].id)-1))
	}
	steps := r.steps[first : first+height]
	maxDuration := r.maxDuration
	if len(r.openSteps) > 0 {
		maxDuration = max(maxDuration, r.openSteps[0].getDuration(v.now))
	}

	numberWidth, labelWidth := len(fmt.Sprint(r.stepCount)), minLabelWidth
	for _, step := range steps {
		labelWidth = max(labelWidth, min(ansi.StringWidth(step.getTag()), v.innerWidth/4))
	}
	available := v.innerWidth - numberWidth - len(" x ") - 1 - durationWidth
	labelWidth = min(labelWidth, available)
	available -= labelWidth + 1
	showTool := available > 2*minBarWidth+toolWidth
	if showTool {
		available -= toolWidth + 1
	}
	barWidth := min(maxBarWidth, available)

	for _, step := range steps {
		h := step.header()
		outcome, duration := v.getOutcomeIndicator(h.outcome), step.getDuration(v.now)
		row := colorize(v.Muted, padLeft(fmt.Sprint(step.step), numberWidth)) +
			colorize(outcome.color, " "+outcome.glyph+" ") +
			colorize(v.Text, padRight(step.getTag(), labelWidth)) + " "
		if h.outcome == sockapi.TurnRefused {
			rows = append(rows, row+colorize(v.Failure, h.ack))
			continue
		}
		if barWidth >= minBarWidth {
			row += v.renderBar(outcome.color, scaleToCells(duration, maxDuration, barWidth), barWidth) + " "
		}
		row += colorize(v.Text, padLeft(formatDuration(duration), durationWidth))
		if showTool {
			row += " " + colorize(v.Muted, h.tool)
		}
		rows = append(rows, row)
	}
	return rows
}

// renderRouteTable renders one row per route. If not all fit, it keeps the filtered or active route visible.
func (v view) renderRouteTable(height int) (rows []string) {
	const stateWidth = len("x AWAITING")
	routes := v.routes
	if len(routes) > height {
		at, _ := v.findRoute(cmp.Or(v.filter, v.activeRoute).Pane)
		first := max(0, at-(height-2))
		routes = routes[first : first+height-1]
	}
	labelWidth, countWidth := 0, 0
	for _, r := range routes {
		labelWidth = max(labelWidth, min(ansi.StringWidth(r.Label), v.innerWidth/6))
		countWidth = max(countWidth, len(r.formatCounts()))
	}
	for _, r := range routes {
		state, label := v.getStateIndicator(r.State), colorize(v.Text, padRight(r.Label, labelWidth))
		if r == v.filter {
			label = colorizeBold(v.Accent, padRight(r.Label, labelWidth))
		}
		duration := makeSpaces(durationWidth + 1)
		if len(r.openSteps) > 0 {
			elapsed := formatSeconds(r.openSteps[0].getDuration(v.now))
			duration = colorize(v.Warning, padLeft("‹"+elapsed, durationWidth+1))
		} else if len(r.recentDurations) > 0 {
			latest := r.recentDurations[len(r.recentDurations)-1]
			duration = colorize(v.Text, padLeft(formatDuration(latest), durationWidth+1))
		}
		left := v.renderPaneNumber(r.Pane, v.getPaneColumnWidth()) + "  " + label + "  " +
			colorize(state.color, padRight(state.glyph+" "+state.word, stateWidth)) +
			"  " + colorize(v.Text, padLeft(r.formatCounts(), countWidth))
		toolWidth := v.innerWidth / 8
		sparkline := colorize(v.Accent, padRight(formatSparkline(r.recentDurations), sparklineLength))
		detail := duration + " " + sparkline + " " + colorize(v.Muted, padRight(r.Tool, toolWidth))
		right := selectFirstFit(v.innerWidth-ansi.StringWidth(left)-1, detail, duration)
		rows = append(rows, justify(left, right, v.innerWidth))
	}
	if hidden := len(v.routes) - len(routes); hidden > 0 {
		rows = append(rows, colorize(v.Muted, fmt.Sprintf(" +%d more · [ ] to reach them", hidden)))
	}
	return rows
}

// renderCollapsedRoutes renders the route table on one row, in the most detailed form that fits.
func (v view) renderCollapsedRoutes() string {
	var named, counted, compact []string
	for _, r := range v.routes[:min(len(v.routes), v.innerWidth)] {
		state := v.getStateIndicator(r.State)
		number := strings.TrimLeft(v.renderPaneNumber(r.Pane, 0), " ")
		glyph := colorize(state.color, state.glyph)
		counts := colorize(v.Muted, r.formatCounts())
		named = append(named, number+colorize(v.Text, strings.TrimRight(" "+r.Label, " "))+" "+glyph+" "+counts)
		counted = append(counted, number+" "+glyph+" "+counts)
		compact = append(compact, number+glyph)
	}
	return selectFirstFit(v.innerWidth,
		strings.Join(named, "  "), strings.Join(counted, "  "), strings.Join(compact, " "))
}

func (r *route) formatCounts() string { return fmt.Sprintf("%d/%d", r.Sent, r.Done) }

// getPaneColumnWidth returns the width of the highest pane number and the focus marker.
func (p *Panel) getPaneColumnWidth() int { return 1 + len(fmt.Sprint(p.routes[len(p.routes)-1].Pane)) }

func (v view) renderPaneNumber(pane sockapi.PaneID, width int) string {
	switch pane {
	case sockapi.NoPane:
		return makeSpaces(width)
	case v.focused:
		return colorizeBold(v.Accent, padLeft(fmt.Sprint("▸", pane), width))
	}
	return colorize(v.Text, padLeft(fmt.Sprint(pane), width))
}
