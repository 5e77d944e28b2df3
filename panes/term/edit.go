package term

import "magmux/panes/grid"

// editRow marks row y as changed, and returns it.
func (t *Terminal) editRow(y int) *grid.Row {
	t.damage.markRow(y)
	row := t.screen.Row(y)
	row.Marks = rowEdited | rowWatchDirty
	row.Verbatim.Clear()
	return row
}

// getBlankCell returns the cell that erasing and scrolling leave: empty, with the current background color.
func (t *Terminal) getBlankCell() grid.Cell {
	if t.style.Bg == 0 {
		return 0
	}
	return t.table.Pen(&grid.Style{Bg: t.style.Bg}).Blank()
}

// An eraseFunc clears the columns [from, to) of row y.
type eraseFunc func(y, from, to int)

func (t *Terminal) erase(y, from, to int) {
	t.recordChangedLine(y)
	t.chargeRows(1)
	row := t.editRow(y)
	row.Fill(from, to, t.getBlankCell())
	if to-from == t.cols {
		row.Line = 0
	}
	if row.Wrapped && to == t.cols {
		t.setWrapped(y, false)
	}
	t.wrapPending = false
}

// setWrapped sets whether row y wraps into the next row. That can change the links in the lines of both rows.
func (t *Terminal) setWrapped(y int, wrapped bool) {
	if row := t.screen.Row(y); row.Wrapped != wrapped {
		row.Wrapped = wrapped
		if !wrapped && y+1 < t.rows {
			t.damage.markRow(y + 1)
		}
		t.damage.markRow(y)
	}
}

func (t *Terminal) eraseUnprotected(y, from, to int) {
	var pen grid.Pen
	var protected bool
	t.chargeRows(1)
	start, cells := from, t.screen.Row(y).UsedCells()
	for x := from; x < min(to, len(cells)); x++ {
		if next := cells[x].Pen(); next != pen {
			pen, protected = next, t.table.Style(next).Attrs&grid.Protected != 0
		}
		if protected {
			if start < x {
				t.erase(y, start, x)
			}
			start = x + 1
		}
	}
	if start < to {
		t.erase(y, start, to)
	}
}

func (t *Terminal) eraseRows(from, to int) {
	for y := from; y < to; y++ {
		t.erase(y, 0, t.cols)
	}
}

// The parameter values of EL and ED.
const (
	eraseFromCursor = iota
	eraseToCursor
	eraseAll
	eraseSavedLines
)

func (t *Terminal) eraseLine(part int, erase eraseFunc) {
	if part <= eraseAll {
		t.recordErase(part)
	}
	switch part {
	case eraseFromCursor:
		erase(t.y, t.x, t.cols)
	case eraseToCursor:
		erase(t.y, 0, t.x+1)
	case eraseAll:
		erase(t.y, 0, t.cols)
	}
}

func (t *Terminal) eraseDisplay(part int, erase eraseFunc) {
	var from, to int
	switch part {
	case eraseFromCursor:
		from, to = t.y+1, t.rows
	case eraseToCursor:
		to = t.y
	case eraseAll:
		to = t.rows
	case eraseSavedLines:
		t.history.Clear()
		t.clearedCursor = t.lineCount
		t.damage.markAll()
	}
	if !t.IsAlternateScreen() && (part == eraseAll || part == eraseFromCursor && t.x == 0 && t.y == 0) {
		t.archiveRows(0, t.rows)
		t.history.EndLine()
		t.damage.markRow(0)
	}
	if !t.IsAlternateScreen() && to == t.rows {
		t.overflow = overflow{}
	}
	t.eraseLine(part, erase)
	for y := from; y < to; y++ {
		erase(y, 0, t.cols)
	}
}

// fillAlignmentPattern handles DECALN.
func (t *Terminal) fillAlignmentPattern() {
	t.stopRecording()
	t.archiveRows(0, t.rows)
	t.originMode = false
	t.resetMargins()
	t.moveTo(0, 0)
	t.chargeRows(t.rows)
	for y := range t.rows {
		t.editRow(y).Reset(grid.Pen(0).Cell('E'))
	}
}

// shiftCharacters inserts n blanks at the cursor, or deletes -n characters.
func (t *Terminal) shiftCharacters(n int) {
	if t.isWithinSideMargins() {
		t.stopRecording()
		t.chargeRows(1)
		t.editRow(t.y).Shift(t.x, t.margins.right, n, t.getBlankCell())
		t.wrapPending = false
	}
}

// shiftColumns is shiftCharacters at column x of every row in the region.
func (t *Terminal) shiftColumns(x, n int) {
	t.stopRecording()
	for y := t.margins.top; y < t.margins.bottom && t.isInScrollRegion(); y++ {
		t.chargeRows(1)
		t.editRow(y).Shift(x, t.margins.right, n, t.getBlankCell())
	}
}

// shiftLines deletes n rows at the cursor, or inserts -n blank ones.
func (t *Terminal) shiftLines(n int) {
	if t.isInScrollRegion() {
		t.stopRecording()
		t.scroll(t.y, n)
		t.carriageReturn()
	}
}

// index moves down a row, scrolling at the bottom of the region.
func (t *Terminal) index() {
	if t.y != t.margins.bottom-1 {
		t.y = min(t.y+1, t.rows-1)
	} else if t.isWithinSideMargins() {
		t.scrollUp(1)
	}
	t.wrapPending = false
}

func (t *Terminal) reverseIndex() {
	t.stopRecording()
	if t.y != t.margins.top {
		t.y = max(t.y-1, 0)
	} else if t.isWithinSideMargins() {
		t.scroll(t.y, -1)
	}
	t.wrapPending = false
}

// scrollUp scrolls the region up by n rows. A region that starts at the top of the primary screen scrolls into the
// history even if it ends above the bottom, which inline agents depend on.
func (t *Terminal) scrollUp(n int) {
	if t.taps.isWatching {
		t.watchScrolledRows(n)
	}
	if t.scrollsIntoHistory() {
		for y := range min(n, t.margins.bottom) {
			row := t.screen.Row(y)
			if row.Line == 0 && isUnterminated(row) {
				t.endDrawnLine(y)
			}
			t.history.Push(row, &t.table)
			t.advanceOverflow(row)
		}
	} else if t.IsAlternateScreen() {
		t.hasAlternateScrolled = true
	} else {
		t.archiveRows(t.margins.top, min(t.margins.top+n, t.margins.bottom))
	}
	t.scroll(t.margins.top, n)
}

// scrollDown handles SD. With a 0 or several parameters, the same final byte is xterm's highlight tracking.
func (t *Terminal) scrollDown(p parameters) {
	if len(p) == 0 || len(p) == 1 && p[0].Param(1) != 0 {
		t.stopRecording()
		t.scroll(t.margins.top, -p.getCount())
	}
}

// scroll moves the rows from top to the bottom margin by n, upwards if n is positive.
func (t *Terminal) scroll(top, n int) {
	if m := &t.margins; t.isFullWidthRegion() {
		blank := t.getBlankCell()
		if n != 1 || blank != 0 { // an ordinary line feed costs no more than the text of its line
			t.chargeRows(min(max(n, -n), m.bottom-top))
		}
		t.screen.Scroll(top, m.bottom, n, blank)
	} else {
		t.chargeRows(m.bottom - top)
		t.screen.ScrollColumns(top, m.bottom, m.left, m.right, n, t.getBlankCell())
	}
	t.damage.markAll()
}

func (t *Terminal) isFullWidthRegion() bool { return t.margins.left == 0 && t.margins.right == t.cols }
