package theme

import (
	"image/color"

	"github.com/charmbracelet/x/ansi"
)

// A Style colours a run of text on one line. Titles, the status bar and the help have hundreds of runs, and lipgloss,
// which lays out blocks, is ten times slower for each.
type Style struct {
	// Fg and Bg are nil for the terminal's default colours.
	Fg, Bg color.Color
	Bold   bool
}

// Render returns text wrapped in the SGR sequences that set and reset the style.
func (s Style) Render(text string) string {
	style := make(ansi.Style, 0, 3)
	if s.Bold {
		style = style.Bold()
	}
	if s.Fg != nil {
		style = style.ForegroundColor(s.Fg)
	}
	if s.Bg != nil {
		style = style.BackgroundColor(s.Bg)
	}
	return style.Styled(text)
}
