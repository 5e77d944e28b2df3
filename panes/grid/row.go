package grid

import (
	"encoding/binary"
	"slices"
)

// A Row is one row of a Grid. Its methods never leave half of a wide character. Reading its cells can change its
// representation, so a Row must not be copied.
type Row struct {
	cells []Cell
	// used bounds the work done on a row: cells[used:] are all zero.
	used int
	// lazy holds the content until the cells are needed. It is empty unless used is 0.
	lazy lazyRow
	// Wrapped is set if the text continues past the last column into the next row.
	Wrapped bool
	// Marks are flags that the caller defines. Reset clears them.
	Marks uint8
	// Line is the number of the output line that ends on this row, or 0. It moves with the text, into the history and
	// through a reflow.
	Line int
	// Verbatim completes the text of that line, and moves with Line.
	Verbatim Verbatim
}

// NewRow returns an empty row.
func NewRow(cols int) *Row { return &Row{cells: make([]Cell, cols)} }

// materialize converts the lazy representation to cells. It must precede any access to the cells.
func (r *Row) materialize() {
	if r.lazy.cols > 0 {
		r.expandLazyRow()
	}
}

func (r *Row) expandLazyRow() {
	r.lazy.expandInto(r.cells)
	r.used = r.lazy.cols
	r.lazy.clear()
}

// At returns the cell in column x.
func (r *Row) At(x int) Cell {
	r.materialize()
	return r.cells[x]
}

// CharBefore returns the character that occupies column x-1, and its start column. x must be positive.
func (r *Row) CharBefore(x int) (c Cell, start int) {
	if x == r.lazy.cols {
		c, _ = r.lazy.getLastCharacter()
		return c, x - c.Width()
	}
	x--
	if r.At(x).IsTail() {
		x--
	}
	return r.cells[x], x
}

// UsedCells returns the row's cells, without some or all of the trailing zero cells.
func (r *Row) UsedCells() []Cell {
	r.materialize()
	return r.cells[:r.used]
}

func (r *Row) getAllCells() []Cell {
	r.materialize()
	return r.cells
}

// IsUnused is an O(1) test for a row with no text. It may return false for such a row.
func (r *Row) IsUnused() bool { return r.used == 0 && r.lazy.cols == 0 }

// IsBlank reports whether the row has no character other than a space.
func (r *Row) IsBlank() bool {
	if r.used == 0 {
		return len(TrimSpaces(r.lazy.text, 0)) == 0
	}
	return !slices.ContainsFunc(r.cells[:r.used], Cell.HasGlyph)
}

// Reset sets every cell to blank.
func (r *Row) Reset(blank Cell) {
	r.Wrapped, r.Marks, r.Line = false, 0, 0
	r.Verbatim.Clear()
	if cap(r.Verbatim.Text) > maxReusedBuffer {
		r.Verbatim.Text = nil
	}
	r.lazy.clear()
	if blank == 0 {
		clear(r.cells[:r.used])
		r.used = 0
	} else {
		fillCells(r.cells, blank)
		r.used = len(r.cells)
	}
}

// fillCells doubles the filled prefix at each step, because copy is many times faster than a loop.
func fillCells(cells []Cell, c Cell) {
	n := min(len(cells), 16)
	for i := range cells[:n] {
		cells[i] = c
	}
	for i := 1; c.IsWide() && i < n; i += 2 {
		cells[i] = c.RightHalf()
	}
	for ; n < len(cells); n *= 2 {
		copy(cells[n:], cells[:n])
	}
}

// Fill sets the columns [from, to) to c. For a wide character the number of columns must be even.
func (r *Row) Fill(from, to int, c Cell) {
	// Erasing all or none of a lazy row does not materialize it.
	switch s := &r.lazy; {
	case c != 0 || r.used > 0:
	case from >= s.cols:
		return
	case from == 0 && to >= s.cols:
		s.clear()
		return
	}
	r.materialize()
	r.clearSplitCharacter(from)
	r.clearSplitCharacter(to)
	if c == 0 && to >= r.used {
		from = min(from, r.used)
		clear(r.cells[from:r.used])
		r.used = from
		return
	}
	fillCells(r.cells[from:to], c)
	r.used = max(r.used, to)
}

// Put writes one character at column x, and its right half if it is wide.
func (r *Row) Put(x int, c Cell) {
	r.materialize()
	end := x + c.Width()
	if x < r.used {
		r.clearSplitCharacter(x)
		r.clearSplitCharacter(end)
	}
	r.cells[end-1] = c.RightHalf()
	r.cells[x] = c
	r.used = max(r.used, end)
}

// Print is Put optimized for sequential output. c must belong to t.
func (r *Row) Print(x int, c Cell, t *Table) {
	if r.used == 0 && r.lazy.prepareAppend(x, c) {
		r.lazy.addCharacter(c, t)
	} else {
		r.Put(x, c)
	}
}

// PrintText is Print for text with one rune per character. The text must fit in the row.
func (r *Row) PrintText(x int, text []byte, e Extent, pen Pen) {
	s := &r.lazy
	if r.used > 0 || x < s.cols || x+e.Cols > len(r.cells) { // text out of range must panic now, not on a later read
		r.putText(x, text, e, pen)
		return
	}
	if x > s.cols {
		s.skipTo(x)
	}
	if e.Tails != 0 {
		s.markTails(e.Tails)
	}
	s.text = append(s.text, text...)
	s.extendRuns(pen.Cell(' '), e.Cols, len(text))
}

func (r *Row) putText(x int, text []byte, e Extent, pen Pen) {
	r.materialize()
	end := x + e.Cols
	r.clearSplitCharacter(x)
	r.clearSplitCharacter(end)
	r.used = max(r.used, end)
	cells := r.cells[x:end]
	if len(cells) != len(text) {
		decodeRunes(cells, text, pen, binary.LittleEndian.AppendUint64(make(cellSet, 0, 8), e.Tails), 0)
		return
	}
	for i, b := range text { // the text is ASCII: any other character has more bytes than columns
		cells[i] = pen.Cell(rune(b))
	}
}

// Shift moves the cells in [from, to) by n columns, to the right if n is positive. Cells that leave the range are
// discarded, and the gap is set to blank.
func (r *Row) Shift(from, to, n int, blank Cell) {
	r.materialize()
	n = max(from-to, min(n, to-from))
	r.clearSplitCharacter(from)
	r.clearSplitCharacter(to)
	r.used = max(r.used, to)
	var gap []Cell
	if n > 0 {
		r.clearSplitCharacter(to - n)
		copy(r.cells[from+n:to], r.cells[from:])
		gap = r.cells[from : from+n]
	} else {
		r.clearSplitCharacter(from - n)
		copy(r.cells[from:], r.cells[from-n:to])
		gap = r.cells[to+n : to]
	}
	fillCells(gap, blank)
}

// ReplaceCells replaces the columns [from, to) with cells, cropped or padded to fit, and returns the slice of the row
// that holds them.
func (r *Row) ReplaceCells(from, to int, cells []Cell) []Cell {
	r.materialize()
	n := min(len(cells), to-from)
	r.clearSplitCharacter(from)
	r.Fill(from+n, to, 0)
	replaced := r.cells[from : from+n]
	if n == 0 {
		return replaced
	}
	copy(replaced, cells)
	r.used = max(r.used, from+n)
	if first := replaced[0]; first.IsTail() {
		replaced[0] = first.Pen().Blank()
	}
	if last := replaced[n-1]; last.IsWide() {
		replaced[n-1] = last.Pen().Blank()
	}
	return replaced
}

// clearSplitCharacter blanks a wide character that straddles the left edge of column x.
func (r *Row) clearSplitCharacter(x int) {
	if x < r.used && r.cells[x].IsTail() {
		blank := r.cells[x].Pen().Blank()
		r.cells[x-1], r.cells[x] = blank, blank
	}
}

// Span returns the cells in [from, to), extended to whole characters and limited to UsedCells.
func (r *Row) Span(from, to int) []Cell {
	r.materialize()
	from, to = min(from, r.used), min(to, r.used)
	if from < r.used && r.cells[from].IsTail() {
		from--
	}
	if to < r.used && r.cells[to].IsTail() {
		to++
	}
	return r.cells[from:max(from, to)]
}

// TrimEmptyCells returns cells without the trailing empty ones.
func TrimEmptyCells(cells []Cell) []Cell {
	n := len(cells)
	for n > 0 && cells[n-1].IsEmpty() {
		n--
	}
	return cells[:n]
}

// trimInvisibleCells returns cells without the trailing unstyled spaces and zero cells.
func trimInvisibleCells(cells []Cell) []Cell {
	n := len(cells)
	for n > 0 && cells[n-1]&^' ' == 0 {
		n--
	}
	return cells[:n]
}

// getLineCells returns the cells that belong to the row's line. These include a wrapped row's trailing spaces.
func (r *Row) getLineCells() []Cell {
	if r.Wrapped {
		return TrimEmptyCells(r.UsedCells())
	}
	return trimInvisibleCells(r.UsedCells())
}
