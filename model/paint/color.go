package paint

import (
	"image/color"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"

	"magmux/panes/grid"
)

// degradeStyle returns the closest style that profile supports.
func degradeStyle(s grid.Style, profile colorprofile.Profile) grid.Style {
	s.Attrs &^= grid.Protected
	if profile == colorprofile.TrueColor {
		return s
	}
	s.UnderlineColor = 0
	if s.Attrs&grid.AnyUnderline != 0 {
		s.Attrs = s.Attrs&^grid.AnyUnderline | grid.Underline
	}
	if profile < colorprofile.ANSI && s.Bg != 0 {
		s.Attrs |= grid.Reverse // a selection or a badge must remain visible
	}
	originalFg, black := s.Fg, grid.Indexed(uint8(ansi.Black))
	s.Fg, s.Bg = degradeColor(s.Fg, profile), degradeColor(s.Bg, profile)
	if s.Fg == black && originalFg != black {
		s.Attrs &^= grid.Bold // such terminals display bold black as gray
	}
	return s
}

// degradeColor avoids Profile.Convert, whose cache of colors is unbounded.
func degradeColor(c grid.Color, profile colorprofile.Profile) grid.Color {
	if profile < colorprofile.ANSI {
		return 0
	}
	const basic = 16
	r, g, b, isRGB := c.RGB()
	switch i, indexed := c.Index(); {
	case isRGB && profile == colorprofile.ANSI:
		return findBasicColor(color.RGBA{R: r, G: g, B: b})
	case isRGB:
		return grid.Indexed(uint8(ansi.Convert256(color.RGBA{R: r, G: g, B: b, A: 0xff})))
	case indexed && i >= basic && profile == colorprofile.ANSI:
		return findBasicColor(color.RGBAModel.Convert(ansi.IndexedColor(i)).(color.RGBA))
	}
	return c
}

// findBasicColor selects one of the 16 ANSI colors by hue, which carries the meaning. ansi.Convert16 maps a warm yellow
// to red, so a warning would look like a failure.
func findBasicColor(c color.RGBA) grid.Color {
	const minChroma, minBright, brightOffset = 0x30, 0xc0, 8
	maxChannel, minChannel := max(c.R, c.G, c.B), min(c.R, c.G, c.B)
	if maxChannel-minChannel < minChroma {
		return grid.Indexed(uint8(findGray(maxChannel)))
	}
	hue, _, _ := colorful.Color{R: float64(c.R), G: float64(c.G), B: float64(c.B)}.Hsv()
	basic := ansi.Red
	switch {
	case hue < 20 || hue >= 335:
	case hue < 75:
		basic = ansi.Yellow
	case hue < 165:
		basic = ansi.Green
	case hue < 200:
		basic = ansi.Cyan
	case hue < 260:
		basic = ansi.Blue
	default:
		basic = ansi.Magenta
	}
	if maxChannel >= minBright {
		basic += brightOffset
	}
	return grid.Indexed(uint8(basic))
}

func findGray(level uint8) ansi.BasicColor {
	switch {
	case level < 0x40:
		return ansi.Black
	case level < 0x90:
		return ansi.BrightBlack
	case level < 0xe8:
		return ansi.White
	}
	return ansi.BrightWhite
}
