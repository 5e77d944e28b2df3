package term

import (
	"unicode/utf8"

	"magmux/panes/grid"
)

// printASCII prints a prefix of the printable ASCII at the start of output, and returns its length.
func (t *Terminal) printASCII(output []byte) int {
	if t.hasUnrecordedMove() {
		t.applyPendingMove()
	}
	if t.needsSlowPath() {
		t.bufferLine()
		t.lastPrinted = t.charsets.translate(output[0])
		t.putCell(t.pen.Cell(t.lastPrinted))
		t.recordRune(t.lastPrinted)
		return 1
	}
	end := t.getRightLimit()
	n := countASCII(output[:min(len(output), end-t.x)])
	t.editRow(t.y).PrintText(t.x, output[:n], grid.Extent{Cols: n}, t.pen)
	t.lastPrinted = rune(output[n-1])
	t.advanceCursor(n, end)
	t.recordText(output[:n])
	return n
}

// printRunes prints a prefix of output, which starts with a non-ASCII byte, and returns its length in bytes. It returns
// 0 at an invalid or incomplete character.
func (t *Terminal) printRunes(output []byte) int {
	r, size := utf8.DecodeRune(output)
	if size == 1 {
		return 0
	}
	if t.hasUnrecordedMove() {
		t.applyPendingMove()
	}
	class := t.parser.getClass(r)
	if class&mayJoin != 0 && t.joinCluster(r, class) {
		t.recordText(output[:size])
		return size
	}
	end, firstWidth := t.getRightLimit(), class.width()
	if firstWidth == 0 || t.x+firstWidth > end || t.needsSlowPath() {
		t.bufferLine()
		t.printUnjoined(r, class)
		t.recordRune(r)
		return size
	}
	n, extent := t.parser.widths.measureText(output, size, firstWidth, end-t.x)
	t.editRow(t.y).PrintText(t.x, output[:n], extent, t.pen)
	t.lastPrinted = r
	if n > size {
		t.lastPrinted, _ = utf8.DecodeLastRune(output[:n])
	}
	t.advanceCursor(extent.Cols, end)
	t.recordText(output[:n])
	return n
}

// needsSlowPath reports whether the next character must be printed on its own.
func (t *Terminal) needsSlowPath() bool {
	return t.modes.insert || t.wrapPending || !t.charsets.isPlainASCII()
}

func (t *Terminal) advanceCursor(n, end int) {
	t.x, t.wrapPending = min(t.x+n, end-1), t.x+n == end
}

// printRune prints r, in its own cells or as part of the preceding character.
func (t *Terminal) printRune(r rune) {
	t.prepareRecording()
	if class := t.parser.getClass(r); class&mayJoin == 0 || !t.joinCluster(r, class) {
		t.printUnjoined(r, class)
	}
	t.recordRune(r)
}

func (t *Terminal) printUnjoined(r rune, class runeClass) {
	if class.width() > 0 {
		t.putCell(class.newCell(r, t.pen))
		t.lastPrinted = r
	}
}

// putCell writes a character at the cursor. A wide character with one column left wraps to the next row.
func (t *Terminal) putCell(c grid.Cell) {
	width, end := c.Width(), t.getRightLimit()
	if t.wrapPending || t.x+width > end {
		if t.modes.autowrap {
			t.wrapCursor()
			end = t.getRightLimit()
		} else if t.x+width > end {
			return
		}
	}
	row := t.editRow(t.y)
	if t.modes.insert && t.isWithinSideMargins() {
		t.chargeRows(1)
		row.Shift(t.x, end, width, 0)
	}
	row.Print(t.x, c, &t.table)
	t.advanceCursor(width, end)
}

func (t *Terminal) wrapCursor() {
	cannotScroll := t.y == t.rows-1 && t.y >= t.margins.bottom
	t.setWrapped(t.y, t.isFullWidthRegion() && !cannotScroll)
	t.recordWrap()
	t.index()
	t.x = t.margins.left
}

// repeatCharacter handles REP. To bound its cost, n is limited to MaxCols and to the number of cells on the screen.
func (t *Terminal) repeatCharacter(n int) {
	class := t.parser.getClass(t.lastPrinted)
	if class.width() == 0 {
		return
	}
	for n = min(n, t.cols*t.rows, MaxCols); n > 0; n-- {
		t.chargeRows(1)
		t.printRune(t.lastPrinted)
		if class&joinsRunes != 0 || t.wrapPending {
			continue
		}
		// The rest of the row needs no per-character checks, and is filled at once.
		c, end := class.newCell(t.lastPrinted, t.pen), t.getRightLimit()
		count := min(n-1, (end-t.x)/c.Width())
		if count == 0 || t.modes.insert && !t.isWithinSideMargins() {
			continue
		}
		row := t.editRow(t.y)
		if t.modes.insert {
			row.Shift(t.x, end, count*c.Width(), 0)
		}
		row.Fill(t.x, t.x+count*c.Width(), c)
		t.advanceCursor(count*c.Width(), end)
		t.recordRepeat(t.lastPrinted, count)
		n -= count
	}
}
