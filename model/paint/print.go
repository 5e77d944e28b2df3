package paint

import (
	"unicode/utf8"

	"magmux/panes/grid"
)

// printCell prints c n times.
func (p *Painter) printCell(c grid.Cell, n int) {
	var buffer [utf8.UTFMax]byte
	text, x := p.table.AppendText(buffer[:0], c), p.cursor.X
	r, _ := utf8.DecodeRune(text)
	// Keep borders in their columns, even after a width mismatch earlier in the row.
	if isLine(r) {
		p.resyncCursor()
	}
	p.useLineDrawing(isLine(r) && !c.IsCluster() && p.capabilities.widths[classLines] > 1)
	if p.lineDrawing {
		text = append(text[:0], getLineLetter(r))
	}
	mayBeNarrow := c.IsWide() && p.mayBeNarrow(c, r)
	if mayBeNarrow {
		p.out = append(p.out, "  "...)
		if x+2 < p.region.right && !p.cursorPositionUnknown {
			p.out = append(p.out, "\b\b"...)
		} else {
			p.writeCSI(x+1, 'G')
		}
	}
	if p.capabilities.supportsRepeat && !p.lineDrawing && (n-1)*len(text) >= minRepeatBytes {
		p.out = append(p.out, text...)
		p.writeCSI(n-1, 'b')
	} else {
		for range n {
			p.out = append(p.out, text...)
		}
	}
	p.cursorPositionUnknown = p.cursorPositionUnknown || p.capabilities.isWidthUncertain(r)
	p.cursor.X += n * c.Width()
	if c.IsCluster() || mayBeNarrow || p.cursor.X >= p.region.right {
		p.cursor.X = unknownPosition
	}
}

// mayBeNarrow reports whether the terminal may leave the right half of the wide cell c unchanged.
func (p *Painter) mayBeNarrow(c grid.Cell, r rune) bool {
	widths := &p.capabilities.widths
	if c.IsCluster() && (widths[classVariationSelector] != 2 || widths[classEmoji] != 2) ||
		isEmoji(r) && widths[classEmoji] == 1 {
		return true
	}
	if c.IsCluster() && widths[classTonedText] != 2 && getTonedClass(r) == classTonedText {
		return true
	}
	// One sample does not represent its whole class: in xterm the width even depends on the surrounding text.
	return p.target == &p.fitted && isAmbiguous(r)
}

// paintVerticalLine paints line from top to bottom, which changes the color once instead of twice per row.
func (p *Painter) paintVerticalLine(line area) {
	x, started := line.left, false
	for y := line.top; y < line.bottom; y++ {
		c, current := p.target.Row(y).At(x), p.displayed.Row(y)
		if old := current.At(x); c == old || !isBorder(c) || old.IsWide() || old.IsTail() {
			continue
		}
		p.clearRegionIfOutside(x, y) // otherwise each row would need an absolute move
		p.usePen(c.Pen())
		if started && line.right == p.screen().right && !p.hasSideMargins() && p.cursor.Y != unknownPosition {
			// Terminals disagree on whether the cursor has left the last column, but all print there.
			p.cursor.X, p.cursorPositionUnknown = x, false
		}
		p.moveTo(x, y)
		p.printCell(c, 1)
		current.Put(x, c)
		started = true
	}
}

func (p *Painter) useLineDrawing(on bool) {
	p.setMode(&p.lineDrawing, on, lineDrawingOn, lineDrawingOff)
}
