package grid

import "slices"

// MaxOverflow bounds the cells that Reflow keeps below the screen.
const MaxOverflow = 4 << 20

// Reflow rewraps g to cols by rows, and returns the new grid, overflow and cursor. A cursor just past the last column
// has a wrap pending.
//
// Blank rows at the bottom are removed before any row moves to the history, and rows move back from the history when
// there is space. The cursor stays on its line: rows below it that do not fit are returned in newOverflow, to be passed
// to the next Reflow.
func Reflow(
	g, overflow *Grid, h *History, t *Table, cursor Point, cols, rows int,
) (resized, newOverflow Grid, newCursor Point) {
	g = &Grid{rows: slices.Concat(g.rows, overflow.rows), cols: g.cols}
	last := len(g.rows) - 1
	for last > cursor.Y && len(trimInvisibleCells(g.rows[last].UsedCells())) == 0 {
		last--
	}
	blankRowCount := len(g.rows) - 1 - last

	var line []Cell
	if cols != g.cols {
		if h.isLastRowWrapped() {
			line = h.popLine(t).cells
		}
		h.setWidth(cols)
	}
	var wrapped []Row
	cursorOffset := -1
	for y, row := range g.rows[:last+1] {
		cells := row.getLineCells()
		if y == cursor.Y {
			// The spaces before the cursor are text, such as the end of a prompt.
			cells = row.cells[:max(len(cells), len(TrimEmptyCells(row.cells[:cursor.X])))]
			cursorOffset = len(line) + cursor.X
		}
		line = append(line, cells...)
		if row.Wrapped && y < last {
			continue
		}
		lineRows := wrapLine(Row{cells: line, Line: row.Line, Verbatim: row.Verbatim}, cols)
		if cursorOffset >= 0 {
			newCursor = locateOffset(lineRows, cursorOffset, cols)
			newCursor.Y += len(wrapped)
		}
		wrapped = append(wrapped, lineRows...)
		line, cursorOffset = nil, -1
	}

	top := 0 // the index in wrapped of the first row that stays on the screen
	for len(wrapped) < rows-blankRowCount && h.store.first < h.store.end {
		lineRows := wrapLine(h.popLine(t), cols)
		wrapped = slices.Concat(lineRows, wrapped)
		newCursor.Y += len(lineRows)
		top = len(wrapped) - (rows - blankRowCount)
	}
	top = min(max(0, top, len(wrapped)-rows), newCursor.Y)
	for i := range wrapped[:top] {
		h.Push(&wrapped[i], t)
	}
	newCursor.Y -= top

	wrapped = wrapped[:min(len(wrapped), top+rows+MaxOverflow/cols)]
	combined := New(cols, max(rows, len(wrapped)-top))
	for y, row := range wrapped[top:] {
		combined.rows[y].ReplaceCells(0, cols, row.cells)
		combined.rows[y].Wrapped, combined.rows[y].Line, combined.rows[y].Verbatim = row.Wrapped, row.Line, row.Verbatim
	}
	return Grid{combined.rows[:rows:rows], cols}, Grid{combined.rows[rows:], cols}, newCursor
}

// wrapLine splits longRow into rows of at most cols cells, which alias its cells.
func wrapLine(longRow Row, cols int) []Row {
	line := longRow.cells
	var rows []Row
	for printedCount := len(TrimEmptyCells(line)); printedCount > cols; {
		n := cols
		if line[n].IsTail() {
			n--
		}
		// A gap left by a tab is part of the line, even though it now ends a row.
		for x := len(TrimEmptyCells(line[:n])); x < n; x++ {
			line[x] |= ' '
		}
		rows = append(rows, Row{cells: line[:n], used: n, Wrapped: true})
		line = line[n:]
		printedCount -= n
	}
	n := min(len(line), cols)
	return append(rows, Row{
		cells: line[:n], used: n, Wrapped: longRow.Wrapped, Line: longRow.Line, Verbatim: longRow.Verbatim,
	})
}

// locateOffset returns the position of the cell at offset in a wrapped line.
func locateOffset(rows []Row, offset, cols int) Point {
	y := 0
	for ; y < len(rows)-1 && offset >= rows[y].used; y++ {
		offset -= rows[y].used
	}
	if offset > len(TrimEmptyCells(rows[y].cells)) {
		offset = min(offset, cols-1)
	}
	return Point{offset, y}
}
