package panel

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"

	"magmux/sockapi"
)

func colorize(c color.Color, text string) string {
	if text == "" {
		return ""
	}
	return lipgloss.NewStyle().Foreground(c).Render(text)
}

func colorizeBold(c color.Color, text string) string {
	return lipgloss.NewStyle().Foreground(c).Bold(true).Render(text)
}

// An indicator displays a state or an outcome. Its glyph and word are sufficient without its colour.
type indicator struct {
	glyph, word string
	color       color.Color
}

func (v view) getStateIndicator(state sockapi.RouteState) indicator {
	switch state {
	case sockapi.RouteWorking:
		return indicator{"◐", "WORKING", v.Warning}
	case sockapi.RouteAwaiting:
		return indicator{"✓", "AWAITING", v.Success}
	case sockapi.RouteBlocked:
		return indicator{"⚠", "BLOCKED", v.Failure}
	case sockapi.RouteErrored:
		return indicator{"✗", "ERROR", v.Failure}
	case sockapi.RoutePrivate:
		return indicator{"·", "PRIVATE", v.Muted}
	case sockapi.RouteGone:
		return indicator{"✗", "GONE", v.Muted}
	}
	return indicator{"·", "UNKNOWN", v.Muted}
}

func (v view) getOutcomeIndicator(outcome sockapi.Outcome) indicator {
	switch outcome {
	case sockapi.TurnInFlight:
		return indicator{"◐", formatOutcome(outcome), v.Warning}
	case sockapi.TurnFinished:
		return indicator{"✓", formatOutcome(outcome), v.Success}
	case sockapi.TurnBlocked:
		return indicator{"⚠", formatOutcome(outcome), v.Failure}
	}
	return indicator{"✗", formatOutcome(outcome), v.Failure}
}

// formatOutcome names an outcome by the state in which it leaves its pane.
func formatOutcome(outcome sockapi.Outcome) string {
	switch outcome {
	case sockapi.TurnFinished:
		return "AWAITING"
	case sockapi.TurnErrored:
		return "ERROR"
	case sockapi.TurnLost:
		return "GONE"
	}
	return strings.ToUpper(string(outcome))
}

func (v view) renderBadge(c color.Color, text string) string {
	return lipgloss.NewStyle().Foreground(v.OnFill).Background(c).Bold(true).Render(text)
}

func (v view) renderRule(width int) string {
	return colorize(v.Border, strings.Repeat("─", max(0, width)))
}

func (v view) renderBar(c color.Color, filled, width int) string {
	return colorize(c, strings.Repeat("█", filled)) + colorize(v.Border, strings.Repeat("░", width-filled))
}
