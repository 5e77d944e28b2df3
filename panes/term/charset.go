package term

// A charset maps printable ASCII to glyphs. x/vt's tables have the wrong glyphs for ≤ and ≥, and map the pound sign to
// '$' instead of '#'.
type charset uint8

const (
	asciiCharset charset = iota
	lineDrawingCharset
	britishCharset
)

// lineDrawingGlyphs replaces the bytes from '_' to '~'.
var lineDrawingGlyphs = []rune(" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

// charsets holds the G0 to G3 designations, and the index of the active one.
type charsets struct {
	slots  [4]charset
	active uint8
	// singleShift, if not 0, is the slot for the next character only.
	singleShift uint8
}

func (c *charsets) isPlainASCII() bool {
	return c.slots[c.active&3] == asciiCharset && c.singleShift == 0
}

func (c *charsets) translate(b byte) rune {
	set := c.slots[c.active]
	if c.singleShift != 0 {
		set, c.singleShift = c.slots[c.singleShift], 0
	}
	switch {
	case set == lineDrawingCharset && b >= '_':
		return lineDrawingGlyphs[b-'_']
	case set == britishCharset && b == '#':
		return '£'
	}
	return rune(b)
}
