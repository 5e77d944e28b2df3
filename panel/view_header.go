package panel

import (
	"cmp"
	"fmt"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	title      = "CONTROL PLANE"
	goalLabel  = "goal "
	goalIndent = len(goalLabel)
)

func (v view) renderHeader(l layout) (rows []string) {
	add := func(height int, row string) {
		if height > 0 {
			rows = append(rows, row)
		}
	}
	clock := colorize(v.Muted, formatSeconds(v.getElapsed(v.now)))
	if v.isMultiRoute() {
		add(l.link, v.renderMultiRouteLink(clock))
		add(l.titleRule, v.renderRule(v.innerWidth))
	} else {
		add(l.title, justify(colorizeBold(v.Accent, title), clock, v.innerWidth))
		add(l.titleRule, v.renderRule(v.innerWidth))
		add(l.link, v.renderSingleRouteLink())
		add(l.driver, v.renderDriverRow())
	}
	add(l.counters, v.renderCounters())
	label := colorize(v.Muted, goalLabel)
	for _, text := range v.wrapNote(v.run.Goal, goalIndent, l.goal) {
		rows = append(rows, label+colorize(v.Text, text))
		label = makeSpaces(goalIndent)
	}
	return rows
}

func (v view) renderLink(from, to string) string {
	return colorizeBold(v.Text, from) + colorize(v.Accent, " ══▶ ") + colorizeBold(v.Text, to)
}

func (v view) renderSingleRouteLink() string {
	link := v.renderLink("PILOT", "SESSION")
	if v.activeRoute == nil {
		return link
	}
	state := v.getStateIndicator(v.activeRoute.State)
	badge := colorizeBold(state.color, "[ "+state.word+" ]")
	if ansi.StringWidth(link+badge) >= v.innerWidth {
		return badge
	}
	return justify(link, badge, v.innerWidth)
}

func (v view) renderMultiRouteLink(clock string) string {
	panes := fmt.Sprintf("%d PANES", len(v.routes))
	link := selectFirstFit(v.innerWidth, v.renderLink("CONTROLLER", panes), colorizeBold(v.Text, panes))
	named := colorize(v.Muted, cmp.Or(v.run.Client, v.run.Model)) + "  " + clock
	return justify(link, selectFirstFit(v.innerWidth-ansi.StringWidth(link)-2, named, clock), v.innerWidth)
}

func (p *Panel) formatDriverName() string {
	if p.run.Model != "" && p.run.Client != "" {
		return p.run.Model + " · " + p.run.Client
	}
	return p.run.Model + p.run.Client
}

func (v view) renderDriverRow() string {
	pane := ""
	if r := v.activeRoute; r != nil {
		pane = strings.TrimSpace(fmt.Sprintf("pane %d %s", r.Pane, truncate(r.Label, v.innerWidth/4)))
	}
	driver := truncate(v.formatDriverName(), v.innerWidth-ansi.StringWidth(pane)-2)
	return colorize(v.Muted, justify(driver, pane, v.innerWidth))
}

func (v view) renderCounters() string {
	const minBarWidth, maxBarWidth = 5, 13
	counts := v.sumCounts()
	inFlightColor := v.Muted
	if counts.InFlight > 0 {
		inFlightColor = v.Warning
	}
	var words, glyphs []string
	addCounter := func(c color.Color, glyph string, count int, label string) {
		words = append(words, colorizeBold(c, fmt.Sprint(count))+colorize(v.Text, " "+label))
		glyphs = append(glyphs, colorize(c, fmt.Sprint(glyph, count)))
	}
	addCounter(v.Accent, "▶", counts.Sent, "sent")
	addCounter(v.Success, "◀", counts.Done, "done")
	if counts.Failed > 0 {
		addCounter(v.Failure, "✗", counts.Failed, "failed")
	}
	addCounter(inFlightColor, "◐", counts.InFlight, "in flight")

	row := selectFirstFit(v.innerWidth, strings.Join(words, colorize(v.Border, " │ ")), strings.Join(glyphs, " "))
	cells := min(maxBarWidth, v.innerWidth-ansi.StringWidth(row)-2)
	if v.run.Steps == 0 || cells < minBarWidth {
		return row
	}
	done := counts.Done - v.doneBeforeRun
	filled := scaleToCells(done, v.run.Steps, cells)
	if done < v.run.Steps {
		filled = min(filled, cells-1) // rounding must not fill the bar early
	}
	return justify(row, v.renderBar(v.Success, filled, cells), v.innerWidth)
}
