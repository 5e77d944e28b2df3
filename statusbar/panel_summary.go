package statusbar

import (
	"fmt"
	"image/color"

	"magmux/panes/theme"
)

// A PanelSummary is the control panel's state in one line. The zero value shows nothing.
type PanelSummary struct {
	// Sent counts the turns that a driver requested, and Done those that magmux observed to finish.
	Sent, Done int
	// Route is the state of a driven pane, and Signal is the newest entry of the ledger.
	Route, Signal string
	// Working and HasProblem select the colour of Route.
	Working, HasProblem bool
}

func (s PanelSummary) makeParts(t theme.Theme, colorize func(color.Color, string) string) []Part {
	if s == (PanelSummary{}) {
		return nil
	}
	counters := colorize(t.Accent, fmt.Sprint("▶", s.Sent)) + colorize(t.Success, fmt.Sprint(" ◀", s.Done))
	parts := []Part{{Text: counters, Priority: priorityLedger}}
	if s.Route != "" {
		routeColor := t.Text
		if s.HasProblem {
			routeColor = t.Failure
		} else if s.Working {
			routeColor = t.Warning
		}
		parts = append(parts, Part{Text: colorize(routeColor, s.Route), Priority: priorityRoute})
	}
	if s.Signal != "" {
		parts = append(parts, Part{Text: colorize(t.Muted, s.Signal), Priority: prioritySignal})
	}
	return parts
}
