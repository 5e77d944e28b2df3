package panel

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/theme"
	"magmux/sockapi"
)

// A view is the context for rendering one frame of a panel.
type view struct {
	*Panel
	theme.Theme
	now     time.Time
	focused sockapi.PaneID
	// innerWidth is the width inside the margins.
	innerWidth int
}

// View draws the panel in at most the size given to Resize, with "
// " between rows. Its cost depends on that size, not on the length of the ledger.
func (p *Panel) View(t theme.Theme, now time.Time, focused sockapi.PaneID) string {
	if p.width < 1 || p.height < 1 {
		return ""
	}
	v := view{Panel: p, Theme: t, now: now, focused: focused, innerWidth: p.getInnerWidth()}
	var rows []string
	if len(p.entries) == 0 {
		rows = v.renderEmptyState()
	} else {
		rows = v.renderRows()
	}
	rows = rows[:min(len(rows), p.height)]
	for i, row := range rows {
		if row != "" {
			rows[i] = makeSpaces(p.getMargin()) + truncate(row, v.innerWidth)
		}
	}
	return strings.Join(rows, "\n")
}

func (v view) renderRows() []string {
	l := v.computeLayout()
	t := v.makeTranscript(l.body)
	w := t.getViewport(v.top)
	rows := v.renderHeader(l)
	if l.tableRule > 0 {
		rows = append(rows, v.renderRule(v.innerWidth))
	}
	switch {
	case l.table == 0:
	case l.isTableCollapsed:
		rows = append(rows, v.renderCollapsedRoutes())
	case v.isMultiRoute():
		rows = append(rows, v.renderRouteTable(l.table)...)
	default:
		rows = append(rows, v.renderStepTable(l.table, w)...)
	}
	if l.scrollRule > 0 {
		rows = append(rows, v.renderScrollRule(w))
	}
	for _, r := range w.rows {
		rows = append(rows, v.renderTranscriptRow(t, r))
	}
	if l.banner > 0 {
		rows = append(rows, make([]string, l.body-len(w.rows))...)
		if l.bannerRule > 0 {
			rows = append(rows, v.renderRule(v.innerWidth))
		}
		rows = append(rows, v.renderBanner())
		for _, text := range v.wrapNote(v.run.Summary, summaryIndent, l.summary) {
			rows = append(rows, makeSpaces(summaryIndent)+colorize(v.Text, text))
		}
	}
	return rows
}

// renderScrollRule renders the rule above the transcript, which shows the scroll position and the filter.
func (v view) renderScrollRule(w viewport) string {
	const ruleEndWidth = 2
	var positionLabel, filterLabel string
	switch {
	case !w.isFollowing:
		back := fmt.Sprintf(" ▲ %d back ", w.laterCount)
		positionLabel = colorize(v.Warning, selectFirstFit(v.innerWidth-ruleEndWidth, back+"· End to follow ", back))
	case w.earlierCount > 0:
		positionLabel = colorize(v.Muted, fmt.Sprintf(" ▲ %d earlier ", w.earlierCount))
	}
	available := v.innerWidth - ansi.StringWidth(positionLabel) - 2*ruleEndWidth
	switch {
	case v.droppedCount > 0 && w.earlierCount == 0:
		filterLabel = colorize(v.Warning, fmt.Sprintf(" %d older not kept ", v.droppedCount))
	case v.filter != nil:
		only := fmt.Sprintf(" pane %d only ", v.filter.Pane)
		short := fmt.Sprintf(" p%d ", v.filter.Pane)
		filterLabel = colorize(v.Accent, selectFirstFit(available, only+"· 0 for all ", only, short))
	case v.isMultiRoute():
		filterLabel = colorize(v.Muted, selectFirstFit(available-ruleEndWidth, " [ ] one pane, in full ", ""))
	}
	middle := v.renderRule(available - ansi.StringWidth(filterLabel))
	start := v.renderRule(min(ruleEndWidth, available+ruleEndWidth))
	return start + filterLabel + middle + positionLabel + v.renderRule(ruleEndWidth)
}

const summaryIndent = 2

func (v view) renderBanner() string {
	badge := v.renderBadge(v.Success, " FINISHED ")
	if v.run.Failed {
		badge = v.renderBadge(v.Failure, selectFirstFit(v.innerWidth/2, " FINISHED · FAILED ", " FAILED "))
	}
	available := v.innerWidth - ansi.StringWidth(badge) - 1
	if closesAt, running := v.Countdown(); running {
		left := formatCountdown(closesAt.Sub(v.now))
		closing := "closing in " + left
		return badge + " " + colorize(v.Warning, selectFirstFit(available, closing+" · any key cancels", closing, left))
	}
	return badge + " " + colorize(v.Text, selectFirstFit(available, "press q to close", "q closes"))
}

func (v view) renderEmptyState() []string {
	rows := []string{colorizeBold(v.Accent, title), v.renderRule(v.innerWidth)}
	appendWrapped := func(style func(string) string, text string) {
		for _, row := range wrapText(text, v.innerWidth, 0) {
			rows = append(rows, style(row))
		}
	}
	plain := func(text string) string { return colorize(v.Text, text) }
	muted := func(text string) string { return colorize(v.Muted, text) }
	appendWrapped(plain, "Nothing is driving this session yet.")
	rows = append(rows, "",
		colorize(v.Accent, "▶ ")+muted("what a driver asks for"),
		colorize(v.Success, "◀ ")+muted("what magmux sees happen"), "")
	appendWrapped(muted, "Both appear here when a script or an MCP client drives a pane. From a shell, try:")
	rows = append(rows, "")
	appendWrapped(plain, `  magmux send 0 "echo hello"`)
	rows = append(rows, "")
	appendWrapped(muted, v.Hint)
	return rows
}
