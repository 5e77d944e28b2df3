// Package statusbar draws the line at the bottom of the window.
package statusbar

import (
	"cmp"
	"fmt"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/theme"
)

// A Bar is the content of the status bar. Its strings must not contain control characters.
type Bar struct {
	// Chips start the line, and replace magmux's name.
	Chips []Chip
	// Session is a background session's name, and Layout how its panes are arranged.
	Session, Layout string
	Counts
	// Alerts are the panes that need attention.
	Alerts []Chip
	// Focus is the name of the focused pane, and Text is a caller's status message.
	Focus, Text string
	// PanelSummary is shown while the control panel is hidden. The first hint then has a higher priority than the
	// summary's route and signal, and should be the key that shows the panel.
	PanelSummary PanelSummary
	// Keys are the keys that were just pressed.
	Keys string
	// Hints are the relevant key bindings, the most useful first. Prompting raises their priority.
	Hints     []Hint
	Prompting bool
}

// Counts has the number of panes in each state. The rest of Total are idle.
type Counts struct {
	Total, Done, Failed, Blocked, Running int
	// OnlyShells is true if no pane runs a command that can finish. Total is then shown without Done.
	OnlyShells bool
}

// A Chip is a short label with a colour.
type Chip struct {
	Text  string
	Color color.Color
}

// View renders the label with its colour as the background.
func (c Chip) View(t *theme.Theme) string {
	return theme.Style{Fg: t.OnFill, Bg: c.Color, Bold: true}.Render(" " + c.Text + " ")
}

// A Hint is a key and a description of its action.
type Hint struct{ Key, Action string }

// A section is one of the line's three regions.
type section uint8

const (
	sectionMiddle section = iota
	sectionStart
	sectionEnd
)

const (
	priorityHint = iota
	priorityFocus
	prioritySignal
	priorityRoute
	priorityPanelHint
	priorityName
	priorityLayout
	priorityText
	priorityPrompt
	priorityAlerts
	priorityCounter
	priorityLedger
	priorityKeys
	priorityChip
)

const (
	// minTextWidth is the width to which a caller's status is truncated before other parts are dropped.
	minTextWidth = 24
	// maxAlerts and maxSessionWidth leave space for the other parts.
	maxAlerts, maxSessionWidth = 8, 28
	separator, hintGap         = " │ ", "  "
	separatorWidth             = 3
	typicalPartCount           = 16
)

// View returns the line, exactly width columns wide.
func (b Bar) View(t theme.Theme, width int) string {
	colorize := func(c color.Color, text string) string { return theme.Style{Fg: c, Bg: t.Surface}.Render(text) }

	parts := make([]Part, 0, typicalPartCount)
	for _, c := range b.Chips {
		parts = append(parts, Part{Text: c.View(&t), Priority: priorityChip, section: sectionStart})
	}
	if name := Truncate(b.Session, maxSessionWidth); name != "" || b.Chips == nil {
		style := theme.Style{Fg: t.Accent, Bg: t.Surface, Bold: true}
		parts = append(parts, Part{Text: style.Render("* " + cmp.Or(name, "magmux")), Priority: priorityName})
	}
	add := func(show bool, priority int, c color.Color, text string) {
		if show {
			parts = append(parts, Part{Text: colorize(c, text), Priority: priority})
		}
	}
	doneColor := t.Text
	if b.Done > 0 {
		doneColor = t.Success
	}
	add(b.Layout != "", priorityLayout, t.Text, b.Layout)
	add(b.OnlyShells, priorityCounter, t.Muted, fmt.Sprint(b.Total, " ", pluralize("pane", b.Total)))
	add(!b.OnlyShells, priorityCounter, doneColor, fmt.Sprintf("%d/%d done", b.Done, b.Total))
	add(b.Failed > 0, priorityCounter, t.Failure, fmt.Sprintf("%d failed", b.Failed))
	add(b.Blocked > 0, priorityCounter, t.Warning, fmt.Sprintf("%d blocked", b.Blocked))
	add(b.Running > 0, priorityCounter, t.Warning, fmt.Sprintf("%d running", b.Running))
	if len(b.Alerts) > 0 {
		var alerts strings.Builder
		alerts.WriteString(colorize(t.Muted, "alerts"))
		for _, alert := range b.Alerts[:min(len(b.Alerts), maxAlerts)] {
			alerts.WriteString(colorize(alert.Color, " "+alert.Text))
		}
		if more := len(b.Alerts) - maxAlerts; more > 0 {
			alerts.WriteString(colorize(t.Muted, fmt.Sprint(" +", more)))
		}
		parts = append(parts, Part{Text: alerts.String(), Priority: priorityAlerts})
	}
	parts = append(parts, b.PanelSummary.makeParts(t, colorize)...)
	add(b.Focus != "", priorityFocus, t.Muted, b.Focus)
	if b.Text != "" {
		available := width - measureLine(measureParts(parts)) - separatorWidth
		add(true, priorityText, t.Text, Truncate(b.Text, max(minTextWidth, available)))
	}
	for i, h := range b.Hints {
		text := colorize(t.Accent, h.Key) + colorize(t.Muted, " "+h.Action)
		parts = append(parts, Part{Text: text, Priority: b.getHintPriority(i), section: sectionEnd})
	}
	if b.Keys != "" {
		parts = append(parts, Part{Text: Chip{b.Keys, t.Accent}.View(&t), Priority: priorityKeys, section: sectionEnd})
	}

	parts = dropPartsToFit(parts, width, measureLine)
	left := joinSection(parts, sectionStart, "") + colorize(nil, " ") +
		joinSection(parts, sectionMiddle, colorize(t.Border, separator))
	right := joinSection(parts, sectionEnd, colorize(t.Muted, hintGap))
	gap := width - measureSection(parts, sectionStart, 0) - len(" ") -
		measureSection(parts, sectionMiddle, separatorWidth)
	if right != "" {
		right, gap = right+colorize(t.Muted, " "), gap-measureSection(parts, sectionEnd, len(hintGap))-len(" ")
	}
	if gap < 0 {
		return ansi.Truncate(left+right, width, "")
	}
	return left + colorize(nil, strings.Repeat(" ", gap)) + right
}

func pluralize(noun string, count int) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

func (b Bar) getHintPriority(i int) int {
	if b.Prompting {
		return priorityPrompt
	}
	if i == 0 && b.PanelSummary != (PanelSummary{}) {
		return priorityPanelHint
	}
	return priorityHint
}

// measureLine returns the minimum width of a line, including a space on each side of its middle and end sections.
func measureLine(parts []Part) int {
	const padding = 2
	width := measureSection(parts, sectionStart, 0) + padding + measureSection(parts, sectionMiddle, separatorWidth)
	if hints := measureSection(parts, sectionEnd, len(hintGap)); hints > 0 {
		width += padding + hints
	}
	return width
}
