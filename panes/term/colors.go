package term

import (
	"cmp"
	"image/color"
	"maps"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
)

// Colors holds the colors of the user's terminal, which are reported to programs.
type Colors struct {
	Foreground, Background color.Color
	IsDark                 bool
	// Palette holds the terminal's replies for the indexed colors and the cursor. A nil color is the default.
	Palette map[ColorSlot]color.Color
	// AwaitsPalette defers the reply for a slot that is missing from Palette: see ListAwaitedColors.
	AwaitsPalette bool
}

// A ColorSlot is a palette index, or one of the three colors after them.
type ColorSlot int

// The slots after the palette.
const (
	ForegroundSlot ColorSlot = 256 + iota
	BackgroundSlot
	CursorSlot
)

type colors struct {
	Colors
	isKnown bool
	// overrides are the colors that the program set. They apply only to its pane.
	overrides map[ColorSlot]grid.Color
}

// SetColors sets the colors that are reported in replies to a program's queries.
func (t *Terminal) SetColors(c Colors) { t.colors.Colors, t.colors.isKnown = c, true }

func (t *Terminal) runColorOSC(code, args, terminator string) {
	const palette, firstDynamic, lastDynamic, resetOffset = 4, 10, 12, 100
	fields := strings.SplitN(args, ";", 2*256)
	switch n, _ := strconv.Atoi(code); {
	case n == palette:
		for ; len(fields) >= 2; fields = fields[2:] {
			if i, err := strconv.ParseUint(fields[0], 10, 8); err == nil {
				t.setOrReportColor(ColorSlot(i), fields[1], "4;"+strconv.Itoa(int(i)), terminator)
			}
		}
	case firstDynamic <= n && n <= lastDynamic:
		for ; len(fields) > 0 && n <= lastDynamic; fields, n = fields[1:], n+1 {
			t.setOrReportColor(ForegroundSlot+ColorSlot(n-firstDynamic), fields[0], strconv.Itoa(n), terminator)
		}
	case n == resetOffset+palette:
		maps.DeleteFunc(t.colors.overrides, func(slot ColorSlot, _ grid.Color) bool {
			return slot < ForegroundSlot &&
				(args == "" || strings.Contains(";"+args+";", ";"+strconv.Itoa(int(slot))+";"))
		})
		t.damage.markAll()
	case resetOffset+firstDynamic <= n && n <= resetOffset+lastDynamic:
		delete(t.colors.overrides, ForegroundSlot+ColorSlot(n-resetOffset-firstDynamic))
		t.damage.markAll()
	}
}

func (t *Terminal) setOrReportColor(slot ColorSlot, spec, name, terminator string) {
	if spec == "?" {
		t.queueReply(reply{
			kind:       colorReply,
			text:       "\x1b]" + name + ";",
			slot:       slot,
			override:   t.colors.overrides[slot],
			terminator: terminator,
		})
	} else if c, ok := parseColorSpec(spec); ok {
		t.colors.setOverride(slot, c)
		t.damage.markAll()
	}
}

func (c *colors) setOverride(slot ColorSlot, value grid.Color) {
	if c.overrides == nil {
		c.overrides = map[ColorSlot]grid.Color{}
	}
	c.overrides[slot] = value
}

func (c *colors) resolve(slot ColorSlot, override grid.Color) color.Color {
	switch r, g, b, overridden := override.RGB(); {
	case overridden:
		return color.RGBA{R: r, G: g, B: b, A: 0xff}
	case c.Palette[slot] != nil:
		return c.Palette[slot]
	case slot == BackgroundSlot:
		return c.Background
	case slot >= ForegroundSlot:
		return c.Foreground
	}
	return ansi.IndexedColor(slot)
}

// GetStyleMapper returns a function that maps a cell's style to the displayed style, or nil if the program has neither
// overridden a color nor set reverse video.
func (t *Terminal) GetStyleMapper() func(*grid.Style) {
	if len(t.colors.overrides) == 0 && !t.modes.reverseVideo {
		return nil
	}
	mapColor := func(c grid.Color, slot ColorSlot) grid.Color {
		if i, indexed := c.Index(); indexed {
			slot = ColorSlot(i)
		} else if c != 0 {
			return c
		}
		return cmp.Or(t.colors.overrides[slot], c)
	}
	return func(s *grid.Style) {
		s.Fg, s.Bg = mapColor(s.Fg, ForegroundSlot), mapColor(s.Bg, BackgroundSlot)
		if t.modes.reverseVideo {
			s.Attrs ^= grid.Reverse
		}
	}
}
