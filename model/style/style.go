// Package style has the colors, labels and text placement that dialogs and the renderer share.
package style

import (
	"image/color"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"magmux/model/command"
	"magmux/model/layout"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/panes/theme"
	"magmux/statusbar"
)

// GetToneColor returns the color of tone in t.
func GetToneColor(t *theme.Theme, tone panes.Tone) color.Color {
	return [...]color.Color{
		panes.NoTone: t.Border, panes.Info: t.Accent, panes.Success: t.Success, panes.Warning: t.Warning,
		panes.Failure: t.Failure, panes.Scroll: t.Scroll, panes.Quiet: t.Muted,
	}[tone]
}

// NewChipStyle returns the style of a word on the color fill.
func NewChipStyle(t *theme.Theme, fill color.Color) lipgloss.Style {
	return lipgloss.NewStyle().Foreground(t.OnFill).Background(fill).Bold(true).Padding(0, 1)
}

// GetModeChip returns the name and the color of mode.
func GetModeChip(t *theme.Theme, mode command.Mode) statusbar.Chip {
	return [...]statusbar.Chip{
		command.Passthrough: {Text: "TYPING", Color: t.Success},
		command.AfterPrefix: {Text: "PREFIX", Color: t.Normal},
		command.Normal:      {Text: "NORMAL", Color: t.Normal},
		command.Scrolling:   {Text: "SCROLL", Color: t.Scroll},
		command.Selecting:   {Text: "SELECT", Color: t.Select},
		command.Searching:   {Text: "SEARCH", Color: t.Scroll},
		command.Prompting:   {Text: "COMMAND", Color: t.Warning},
		command.Confirming:  {Text: "CONFIRM", Color: t.Failure},
		command.Browsing:    {Text: "MENU", Color: t.Accent},
		command.ReadingHelp: {Text: "HELP", Color: t.Accent},
	}[mode]
}

// FormatAgentStatus returns the symbol and the name of status, or nothing if it is not shown.
func FormatAgentStatus(status agent.Status) panes.Notice {
	switch status {
	case agent.Working:
		return panes.Notice{Text: "● " + status.String(), Tone: panes.Info}
	case agent.Blocked:
		return panes.Notice{Text: "⚠ " + status.String(), Tone: panes.Warning}
	case agent.Finished:
		return panes.Notice{Text: "✓ " + status.String(), Tone: panes.Success}
	case agent.Errored:
		return panes.Notice{Text: "✗ " + status.String(), Tone: panes.Failure}
	}
	return panes.Notice{}
}

// FormatDuration omits trailing zero units, as in "2m" for 2m0s.
func FormatDuration(duration time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(duration.String())
}

// JoinNonEmpty joins the texts that are not empty with separator.
func JoinNonEmpty(separator string, texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), separator)
}

// WrapText wraps text to width. It measures the result, because ansi.Wrap counts a keycap emoji as one column.
func WrapText(text string, width int) string {
	for limit := width; ; limit -= 1 + limit/16 {
		if wrapped := ansi.Wrap(text, limit, ""); limit == 1 || lipgloss.Width(wrapped) <= width {
			return wrapped
		}
	}
}

// A Layer is styled text at a position in the window. The zero Layer is empty.
type Layer struct {
	layout.Rect
	Text string
}

// PlaceText aligns styled text in area, and crops it to that.
func PlaceText(text string, area layout.Rect, horizontal, vertical lipgloss.Position) Layer {
	if area.W <= 0 || area.H <= 0 {
		return Layer{}
	}
	width, height := lipgloss.Size(text)
	if width > area.W || height > area.H {
		text = lipgloss.NewStyle().MaxWidth(area.W).MaxHeight(area.H).Render(text)
		width, height = min(lipgloss.Width(text), area.W), min(height, area.H)
	}
	x := area.X + int(float64(area.W-width)*float64(horizontal))
	y := area.Y + int(float64(area.H-height)*float64(vertical))
	return Layer{layout.Rect{X: x, Y: y, W: width, H: height}, text}
}

// PlaceNotice is PlaceText for a notice, which it wraps and draws on the color of its tone.
func PlaceNotice(t *theme.Theme, notice panes.Notice, area layout.Rect, horizontal, vertical lipgloss.Position) Layer {
	if notice.Text == "" {
		return Layer{}
	}
	chip := NewChipStyle(t, GetToneColor(t, notice.Tone)).Align(lipgloss.Center)
	return PlaceText(chip.Render(WrapText(notice.Text, max(1, area.W-2))), area, horizontal, vertical)
}
