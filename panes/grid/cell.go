// Package grid stores a terminal's contents: cells, rows, and the history above the screen. It is independent of the
// escape sequences that modify them.
//
// Columns and rows are indexed from 0 at the top left. Ranges named from and to are half-open.
package grid

import "unicode"

// A Cell is one column of one row, in eight bytes:
//
//	bits  0-20  a rune, a cluster's ID in a Table, or 0 if nothing was printed
//	bits 21-22  flags for the left and right half of a wide character
//	bits 23-63  a Pen
//
// The zero Cell is empty, in the default style.
type Cell uint64

const (
	contentMask Cell = 1<<21 - 1
	wideBit     Cell = 1 << 21
	tailBit     Cell = 1 << 22
	penShift         = 23

	firstCluster = unicode.MaxRune + 1
)

// IsWide reports whether c is the left half of a two-column character.
func (c Cell) IsWide() bool { return c&wideBit != 0 }

// Width returns the width in columns of the character that starts at c.
func (c Cell) Width() int { return 1 + int(c/wideBit&1) }

// IsTail reports whether c is the right half of a two-column character.
func (c Cell) IsTail() bool { return c&tailBit != 0 }

// IsEmpty reports whether nothing was printed in c. An empty cell may still have a background color.
func (c Cell) IsEmpty() bool { return c&(contentMask|tailBit) == 0 }

// HasGlyph reports whether c holds a character other than a space.
func (c Cell) HasGlyph() bool { return c&contentMask > ' ' }

// IsCluster reports whether c holds a grapheme cluster of several runes, whose text is in a Table.
func (c Cell) IsCluster() bool { return c&contentMask >= firstCluster }

// Pen returns the style of c.
func (c Cell) Pen() Pen { return Pen(c >> penShift) }

// WithPen returns c with the style p.
func (c Cell) WithPen(p Pen) Cell { return c&(1<<penShift-1) | p.Blank() }

// Widened returns c as the left half of a two-column character.
func (c Cell) Widened() Cell { return c | wideBit }

// RightHalf returns the right half of the wide character c.
func (c Cell) RightHalf() Cell { return c&^(contentMask|wideBit) | tailBit }

// A Pen is a Style in the 41 bits that a Cell reserves for it. The most common
// styles are encoded inline, so that they need no lookup:
//
//	bit   0     0
//	bits  1-6   the first six Attrs
//	bits  7-31  any foreground
//	bits 32-40  the default or an indexed background
//
// Any other style is interned: bit 0 is set, and the higher bits are its ID in a Table.
type Pen uint64

const (
	internedPen Pen = 1

	attrsShift = 1
	fgShift    = 7
	bgShift    = 32
)

// Blank returns an empty cell in this style.
func (p Pen) Blank() Cell { return Cell(p) << penShift }

// Cell returns a one-column cell that holds r in this style.
func (p Pen) Cell(r rune) Cell { return p.Blank() | Cell(r) }

func (p Pen) isInterned() bool { return p&internedPen != 0 }

func newInternedPen(id int) Pen { return Pen(id)<<1 | internedPen }

// getStyleID returns the Table ID of an interned pen.
func (p Pen) getStyleID() int { return int(p >> 1) }
