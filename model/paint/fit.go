package paint

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"magmux/panes/grid"
	"magmux/panes/term"
)

// hasGlyphWidthMismatch reports whether the terminal draws some glyphs wider than their cells.
func (t *capabilities) hasGlyphWidthMismatch() bool {
	return slices.Max(t.widths[classLines:classEmoji]) > 1 || slices.Max(t.widths[classJoined:classDECLines]) > 2
}

// updateTarget updates p.target and returns the cursor position in it.
func (p *Painter) updateTarget() term.Cursor {
	cursor := p.Cursor
	p.target = &p.cells
	if !p.capabilities.hasGlyphWidthMismatch() {
		return cursor
	}
	p.target = &p.fitted
	cols, rows := p.cells.Size()
	c, r := p.fitted.Size()
	resized := c != cols || r != rows
	if resized {
		p.fitted = grid.New(cols, rows)
	}
	for y, dirty := range p.dirty {
		switch {
		case y == cursor.Y:
			cursor.X = p.fitRow(y, cols, cursor.X)
		case dirty || resized:
			p.fitRow(y, cols, 0)
		}
	}
	return cursor
}

// fitRow lays out row y at the terminal's glyph widths, and returns the new position of column. A glyph's excess width
// is recovered from the blanks and horizontal lines after it. If there are too few, the text is truncated at the next
// border, which never moves.
func (p *Painter) fitRow(y, cols, column int) (newColumn int) {
	from, to := p.cells.Row(y), p.fitted.Row(y)
	to.Reset(0)
	var text []byte
	// canDropFiller is set where a blank or a horizontal line can be omitted.
	targetX, canDropFiller := 0, false
	for x := range cols {
		c := from.At(x)
		if x == column {
			newColumn = min(targetX, cols-1)
		}
		if c.IsTail() {
			continue
		}
		text = p.table.AppendText(text[:0], c)
		r, _ := utf8.DecodeRune(text)
		filler := r == ' ' || isLine(r) && getLineLetter(r) == 'q'
		if filler && canDropFiller && targetX > x {
			continue
		}
		if isLine(r) && !filler && targetX > x {
			to.Fill(x, cols, 0)
			if column <= x {
				newColumn = min(newColumn, max(x-1, column))
			}
			targetX = x
		}
		fitted := [2]grid.Cell{c}
		if !isASCII(c) {
			fitted = p.fitGlyph(c, string(text), x+1 < cols && from.At(x+1).WithPen(0)|' ' == ' ')
		}
		for i, c := range fitted {
			if i > 0 && c == 0 {
				break
			}
			if targetX+c.Width() <= cols {
				to.Put(targetX, c)
			}
			targetX += c.Width()
		}
		canDropFiller = filler || fitted[0].IsWide() && !unicode.IsLetter(r)
	}
	return newColumn
}

// fitGlyph returns one or two cells that approximate c on the terminal.
func (p *Painter) fitGlyph(c grid.Cell, text string, beforeBlank bool) [2]grid.Cell {
	widths, pen := &p.capabilities.widths, c.Pen()
	r, size := utf8.DecodeRuneInString(text)
	switch k := classifyGlyph(r); {
	case c.IsWide() && isFlag(r) && widths[classFlags] > 2:
		second, _ := utf8.DecodeRuneInString(text[size:])
		if !isFlag(second) {
			second = r
		}
		return [2]grid.Cell{pen.Cell('A' + r - '🇦'), pen.Cell('A' + second - '🇦')}
	case c.IsWide() && c.IsCluster():
		// If the terminal would draw the emoji's components separately, keep only the first, which is the most
		// significant.
		if end := strings.IndexFunc(text[size:], func(next rune) bool {
			return next == '\u200d' && widths[classJoined] > 2 || isTone(next) && widths[getTonedClass(r)] > 2
		}); end >= 0 {
			c = p.table.WithCluster(c, text[:size+end])
		}
	case c.IsWide():
	case isLine(r) && widths[classLines] > 1:
		c = pen.Cell(r)
		if widths[classDECLines] != 1 {
			c = pen.Cell(getLineFallback(r))
		}
	case isAmbiguous(r) && widths[k] > 1:
		if plain, ok := findASCIIFallback(r); ok && (!beforeBlank || k == classBlocks) {
			c = pen.Cell(plain)
		} else {
			c = c.Widened()
		}
	}
	return [2]grid.Cell{c}
}
