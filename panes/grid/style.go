package grid

import "image/color"

// A Color is the terminal's default (the zero value), one of its 256 indexed
// colors, or a true color.
type Color uint32

const trueColor Color = 1 << 24

// Indexed returns color i of the terminal's palette.
func Indexed(i uint8) Color { return Color(i) + 1 }

// RGB returns a true color.
func RGB(r, g, b uint8) Color { return trueColor | Color(r)<<16 | Color(g)<<8 | Color(b) }

// TrueColor converts c to a true color.
func TrueColor(c color.Color) Color {
	r, g, b, _ := c.RGBA()
	return RGB(uint8(r>>8), uint8(g>>8), uint8(b>>8))
}

// Index returns the palette index of c, if it has one.
func (c Color) Index() (uint8, bool) { return uint8(c - 1), c != 0 && c < trueColor }

// RGB returns the components of c, if it is a true color.
func (c Color) RGB() (r, g, b uint8, ok bool) {
	return uint8(c >> 16), uint8(c >> 8), uint8(c), c >= trueColor
}

// Attrs is a set of text attributes.
type Attrs uint16

// The attributes. The first six fit in a Pen without interning.
const (
	Bold Attrs = 1 << iota
	Dim
	Italic
	Reverse
	Strike
	Underline
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
	Blink
	Hidden
	Overline
	// Protected text is not removed by a selective erase.
	Protected

	AnyUnderline = Underline | DoubleUnderline | CurlyUnderline | DottedUnderline | DashedUnderline

	penAttrs = Underline<<1 - 1
)

// A Style is every property of a cell except its text.
type Style struct {
	Fg, Bg, UnderlineColor Color
	Attrs                  Attrs
	// Link is the body of an OSC 8 hyperlink, "params;uri", or empty.
	Link string
}
