package input

import (
	"image/color"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// ColorSchemeMsg is a terminal's report, under mode 2031, that its colours have changed.
type ColorSchemeMsg struct{ Dark bool }

// PaletteColorMsg is a terminal's reply to an OSC 4 query.
type PaletteColorMsg struct {
	Index uint8
	Color color.Color
}

// decodePaletteColor reads "INDEX;COLOUR" and its terminator. It returns nil if either field is invalid.
func decodePaletteColor(body string) tea.Msg {
	indexText, spec, _ := strings.Cut(strings.TrimRight(body, "\a\x1b\\"), ";")
	index, err := strconv.ParseUint(indexText, 10, 8)
	parsed := ansi.XParseColor(spec)
	if err != nil || parsed == nil {
		return nil
	}
	return PaletteColorMsg{Index: uint8(index), Color: parsed}
}
