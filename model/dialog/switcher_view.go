package dialog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"magmux/model/finder"
	"magmux/model/style"
	"magmux/panes"
)

// listSwitcherColumns matches buildSwitcherCells.
func listSwitcherColumns() []column {
	return []column{
		{minWidth: 14, maxWidth: 44, priority: 9, suffixWidth: len(":255")}, // SESSION:PANE
		{minWidth: 4, maxWidth: 4, priority: 2},                             // slot
		{minWidth: 8, maxWidth: 24, priority: 7},                            // label
		{minWidth: 8, maxWidth: 20, priority: 4},                            // program
		{minWidth: 13, maxWidth: 13, priority: 8},                           // status and alert
		{minWidth: 13, maxWidth: 80, priority: 6, widthWeight: 3},           // summary
		{minWidth: 28, maxWidth: 40, priority: 1, suffixWidth: 40},          // directory
		{minWidth: 4, maxWidth: 4, priority: 3, alignment: lipgloss.Right},  // age
	}
}

func buildSwitcherCells(env *Environment, p *finder.Pane) []cell {
	t, notice := env.Theme, formatPaneStatus(p)
	textColor, summary := t.Text, cell{text: p.Summary(), color: t.Muted}
	if isCurrentPane(p) {
		textColor = t.Normal
		summary = cell{text: style.JoinNonEmpty(" · ", "this pane", summary.text), color: t.Normal}
	} else if env.checkPaneReachable(p) != nil {
		textColor = t.Muted
	}
	statusText := strings.TrimRight(notice.Text+" "+p.AlertMarker(), " ")
	status := cell{text: statusText, color: style.GetToneColor(t, notice.Tone)}
	switch {
	case p.Status == finder.Blocked || p.Status == finder.Errored:
		summary.color = status.color
	case p.Status == finder.Private:
		status.color = t.Select
	case p.Bell && notice.Tone == panes.Quiet:
		status.color = t.Failure
	}
	var slot string
	if p.Slot > 0 {
		slot = fmt.Sprint("#", p.Slot)
	}
	return []cell{
		{text: p.Target, color: textColor}, {text: slot, color: t.Muted},
		{text: p.Label, color: textColor, isBold: true}, {text: p.Program(), color: textColor}, status, summary,
		{text: p.DisplayDirectory, color: t.Muted}, {text: p.Age, color: t.Muted},
	}
}

func (s *switcher) View(env *Environment) View {
	size := env.getMaxBoxSize()
	width := min(size.W, max(minBoxWidth, s.list.getPreferredWidth()))
	inputLine, cursor := env.renderInput(&s.editor, "filter, as in cmd:claude -is:busy", width)
	above := []string{inputLine, env.renderSeparator(width)}
	below := []string{env.renderSeparator(width), env.renderHint(s.formatHint(env), width)}
	problem := finder.DescribeUnresponsiveSessions(s.query.Sessions)
	if s.query.Err != nil {
		problem = s.query.Err.Error()
	}
	if problem != "" {
		below = append(below, env.renderHint(panes.Notice{Text: problem, Tone: panes.Failure}, width))
	}
	title := fmt.Sprintf("Panes · %d", len(s.list.allRows))
	if len(s.list.visibleRows) < len(s.list.allRows) {
		title = fmt.Sprintf("Panes · %d of %d", len(s.list.visibleRows), len(s.list.allRows))
	}
	maxHeight := size.H - len(above) - len(below)
	lines := slices.Concat(above, s.list.render(env, width, maxHeight), below)
	view, content := env.drawBox(title, lines, "↑↓ select · Enter opens · ^R refreshes · Esc closes")
	view.Cursor = env.getBoxCursor(content, cursor)
	s.list.markClickable(&view, content, len(above), maxHeight)
	return view
}

// formatHint returns the line below the list, which has the selected row's text in full.
func (s *switcher) formatHint(env *Environment) panes.Notice {
	row, found := s.list.getSelected()
	switch p := row.value; {
	case s.err != nil:
		return panes.Notice{Text: s.err.Error(), Tone: panes.Failure}
	case !found && s.query.Done:
		return panes.Notice{Text: cmp.Or(s.filter.Warning, "no pane matches"), Tone: panes.Quiet}
	case !found:
		return panes.Notice{Text: "querying the other sessions…", Tone: panes.Quiet}
	case env.checkPaneReachable(p) != nil:
		return panes.Notice{Text: env.checkPaneReachable(p).Error(), Tone: panes.Warning}
	case p.Status == finder.Blocked || p.Status == finder.Errored:
		return panes.Notice{Text: p.Summary(), Tone: formatPaneStatus(p).Tone}
	default:
		text := style.JoinNonEmpty(" · ", p.Program(), p.DisplayDirectory, p.Summary())
		return panes.Notice{Text: text, Tone: panes.Quiet}
	}
}
