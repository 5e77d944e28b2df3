package term

import (
	"bytes"
	"iter"

	"magmux/panes/grid"
)

// Output is also a sequence of numbered lines. Each line feed on the primary screen assigns the next number to the line
// that it ends, so a reader can request the new lines regardless of scrolling, clearing and rewrapping.
//
// A line's text is what lineRecorder recorded. It is stored once: in its rows, with a grid.Verbatim for what cells
// cannot represent, and in the history's archive after the rows are evicted or erased.

// MaxOutputBytes bounds the size of a command's output, and of the lines that are read at once.
const MaxOutputBytes = 64 << 20

// The bits of grid.Row.Marks.
const (
	// rowEdited is set if the row changed since it was numbered. Programs also use a line feed only to move down, and
	// the rows that they pass are not new lines.
	rowEdited = 1 << iota
	// rowWatchDirty is set if the row changed since the watch last copied it.
	rowWatchDirty
	// rowArchived is set if the line that ends on the row is in the archive, so the row has no number.
	rowArchived
)

func isLineEnded(row *grid.Row) bool {
	return row.Line != 0 && row.Marks&rowEdited == 0 || row.Marks&rowArchived != 0
}

// HasLines reports whether output is a sequence of lines, as opposed to a full-screen program's display.
func (t *Terminal) HasLines() bool { return !t.IsAlternateScreen() || t.isShellOnAlternate }

// lineFeed moves down a row and ends the line of output. A wrap does not end it.
func (t *Terminal) lineFeed() {
	t.detectCursorMove()
	t.recordChangedLine(t.y)
	row, l := t.screen.Row(t.y), &t.recorder
	switch {
	case !l.isRecording:
		t.endDrawnLine(t.y)
	case isLineEnded(row) && l.isEmpty():
	case !l.isBuffered && !t.taps.isLogging && !row.Wrapped && t.canReachHistory(): // fast path
		t.numberRow(row)
		row.Verbatim.SpaceCount = int32(grid.CountTrailingSpaces(t.table.GetRowText(row, &l.rowText)))
	default:
		t.endRecordedLine(row)
	}
	l.inputLineCount = max(0, l.inputLineCount-1)
	// Below a scroll region, the last row is reused.
	reusesRow := t.y >= t.margins.bottom && t.y == t.rows-1 && l.isRecording
	isMidLine := row.Wrapped
	l.clear()
	t.index()
	l.x, l.y = t.x, t.y
	next := t.screen.Row(t.y)
	isEmptyLine := !next.Wrapped && (next.IsUnused() || next.IsBlank()) && !isMidLine && t.HasLines()
	if isEmptyLine || l.ownsRowsBelow || reusesRow {
		t.startRecording()
	}
}

func (t *Terminal) endRecordedLine(row *grid.Row) {
	text, l := t.getRecordedText(), &t.recorder
	t.logLine(text)
	if t.taps.isWatching && l.isWatchedInPart {
		t.taps.changedLines = appendWatchedLine(t.taps.changedLines, text)
	}
	if row.Wrapped {
		t.setWrapped(t.y, false)
	}
	t.numberRow(row)
	spaceCount := grid.CountTrailingSpaces(text)
	switch {
	case t.canReachHistory() && spaceCount <= grid.MaxVerbatimSpaces && (!l.isBuffered || t.matchesCells(text)):
		row.Verbatim.SpaceCount = int32(spaceCount)
	case l.droppedSize > 0:
		t.history.MarkLost(row.Line)
		row.Line, row.Marks = 0, rowArchived
	case t.canReachHistory():
		row.Verbatim.SetText(text)
	default:
		t.history.Archive(row.Line, text)
		row.Line, row.Marks = 0, rowArchived
	}
}

func (t *Terminal) numberRow(row *grid.Row) {
	t.lineCount++
	row.Line, row.Marks = t.lineCount, row.Marks&rowWatchDirty
	row.Verbatim.Clear()
}

// canReachHistory reports whether line feeds scroll the cursor's row into the history.
func (t *Terminal) canReachHistory() bool { return t.scrollsIntoHistory() && t.y < t.margins.bottom }

func (t *Terminal) scrollsIntoHistory() bool {
	return t.margins.top == 0 && t.isFullWidthRegion() && !t.IsAlternateScreen()
}

// archiveLine moves the text of the line that ends on row y, if one does, to the archive.
func (t *Terminal) archiveLine(y int) {
	row := t.screen.Row(y)
	if row.Line == 0 {
		return
	}
	text, isWhole := t.appendLine(nil, y, t.history.StoredRowCount()+1)
	if isWhole {
		t.history.Archive(row.Line, text)
	} else {
		t.history.MarkLost(row.Line)
	}
	row.Line, row.Marks = 0, row.Marks&rowWatchDirty|rowArchived
}

// archiveRows must be called before the rows [from, to) are removed, unless a redraw replaces their lines.
func (t *Terminal) archiveRows(from, to int) {
	for y := from; y < to; y++ {
		t.archiveLine(y)
	}
}

// findLineFirstRow returns the first screen row of the line that contains row y.
func (t *Terminal) findLineFirstRow(y int) int {
	for y > 0 && t.screen.Row(y-1).Wrapped {
		y--
	}
	return y
}

// isContinuationRow reports whether the line of row y starts on an earlier row.
func (t *Terminal) isContinuationRow(y int) bool {
	switch {
	case y > 0:
		return t.screen.Row(y - 1).Wrapped
	case t.IsAlternateScreen():
		return false
	case t.history.StoredRowCount() > 0:
		return t.history.GetStoredRow(1).Wrapped
	}
	head, isLost := t.history.GetHead()
	return len(head) > 0 || isLost
}

// appendDrawnLine appends the concatenated text of the rows from first to last, including trailing spaces.
func (t *Terminal) appendDrawnLine(dst []byte, first, last int) []byte {
	for y := first; y <= last; y++ {
		dst = t.table.AppendRow(dst, t.screen.Row(y))
	}
	return dst
}

// appendScrolledRows appends the start of the top row's line, from up to maxRowCount rows of the history.
// The archive's head counts as one more row.
func (t *Terminal) appendScrolledRows(dst []byte, maxRowCount int) (_ []byte, isWhole bool) {
	if t.IsAlternateScreen() {
		return dst, true
	}
	rowCount, isLost := 0, false
	for rowCount < min(maxRowCount, t.history.StoredRowCount()) && t.history.GetStoredRow(rowCount+1).Wrapped {
		rowCount++
	}
	if rowCount == t.history.StoredRowCount() && rowCount < maxRowCount {
		var head []byte
		head, isLost = t.history.GetHead()
		dst = append(dst, head...)
	}
	for ; rowCount > 0; rowCount-- {
		dst = append(dst, t.history.GetStoredRow(rowCount).Text...)
	}
	return dst, !isLost
}

// appendLine appends the text of the line that ends on row y. maxRowCount is passed to appendScrolledRows.
func (t *Terminal) appendLine(dst []byte, y, maxRowCount int) (_ []byte, isWhole bool) {
	start, first, verbatim := len(dst), t.findLineFirstRow(y), &t.screen.Row(y).Verbatim
	isWhole = true
	if first == 0 && !verbatim.HasText {
		dst, isWhole = t.appendScrolledRows(dst, maxRowCount)
	}
	return verbatim.Apply(t.appendDrawnLine(dst, first, y), start), isWhole
}

// LineCount returns the number of the last line that has ended, which is 0 before the first.
func (t *Terminal) LineCount() int { return t.lineCount }

// GetClearedCursor returns the number of the last line before the history was last erased.
func (t *Terminal) GetClearedCursor() int { return t.clearedCursor }

// GetLinesAfter returns the lines numbered above since, each with a newline, and the number of them that a size limit
// dropped. A line that a program overwrote is replaced by the new one, and does not count as lost.
func (t *Terminal) GetLinesAfter(since int) (text []byte, lostCount int) {
	rowCount, lastSkipped, size := t.findOldestRow(since)
	for _, segment := range t.history.ListArchived(since) {
		size += len(segment.Text)
	}
	text = make([]byte, 0, size+t.rows*(t.cols+1)) // preallocated: growth would create several times the garbage
	lastLost := max(since, lastSkipped, t.history.GetLastLostLine(), t.findTruncatedLine())
	lostCount = lastLost - since
	for segment := range t.iterateSegments(max(since, lastSkipped), rowCount) {
		text = append(text, segment.Text...)
		lostCount -= max(0, min(segment.Last, lastLost)-segment.First+1)
	}
	return text, lostCount
}

// findOldestRow returns the number of stored rows that can hold lines numbered above since. If MaxOutputBytes excludes
// some of those lines, lastSkipped is the number of the last one. size estimates the size of the text.
func (t *Terminal) findOldestRow(since int) (rowCount, lastSkipped, size int) {
	// Line numbers increase down the history, except for rows that were redrawn while they shared a screen.
	olderCount := 0
	for ; rowCount < t.history.StoredRowCount(); rowCount++ {
		row := t.history.GetStoredRow(rowCount + 1)
		switch {
		case row.Line == 0:
		case row.Line <= since && olderCount > t.rows:
			return rowCount, 0, size
		case row.Line <= since:
			olderCount++
		case size > MaxOutputBytes:
			return rowCount, row.Line, size
		}
		size += len(row.Text) + 1
	}
	return rowCount, 0, size
}

// iterateSegments yields the lines numbered above since from the archive, the newest rowCount stored rows and the
// primary screen. Each segment is valid until the next.
func (t *Terminal) iterateSegments(since, rowCount int) iter.Seq[grid.Segment] {
	return func(yield func(grid.Segment) bool) {
		archived := t.history.ListArchived(since)
		var line []byte
		var isHeadLost bool
		if rowCount == t.history.StoredRowCount() {
			line, isHeadLost = t.history.GetHead()
			line = bytes.Clone(line)
		}
		for row := range t.iterateRows(rowCount) {
			line = append(line, row.Text...)
			if row.Wrapped {
				continue
			}
			for ; len(archived) > 0 && archived[0].First < row.Line; archived = archived[1:] {
				if !yield(archived[0]) {
					return
				}
			}
			if row.Line > since && (!isHeadLost || row.Verbatim.HasText) {
				line = append(row.Verbatim.Apply(line, 0), '\n')
				if !yield(grid.Segment{First: row.Line, Last: row.Line, Text: line}) {
					return
				}
			}
			line, isHeadLost = line[:0], false
		}
		for _, segment := range archived {
			if !yield(segment) {
				return
			}
		}
	}
}

// findTruncatedLine returns the number of the oldest line in the rows if its start was dropped, or 0.
func (t *Terminal) findTruncatedLine() int {
	if _, isHeadLost := t.history.GetHead(); !isHeadLost {
		return 0
	}
	for row := range t.iterateRows(t.history.StoredRowCount()) {
		switch {
		case row.Verbatim.HasText:
			return 0
		case !row.Wrapped:
			return row.Line
		}
	}
	return 0
}

// ClearArchivedLines drops the text that is in neither the screen nor the history. Those lines count as lost.
func (t *Terminal) ClearArchivedLines() {
	t.history.ClearArchive()
	t.recorder.prefix = recordedPrefix{}
}

// inheritLines archives the lines of the terminal that t replaces, so that readers' cursors stay valid.
func (t *Terminal) inheritLines(previous *Terminal) {
	since := max(previous.history.GetLastLostLine(), previous.findTruncatedLine())
	rowCount, lastSkipped, _ := previous.findOldestRow(since)
	since = max(since, lastSkipped)
	t.history.MarkLost(since)
	for segment := range previous.iterateSegments(since, rowCount) {
		number := segment.First
		for line := range bytes.Lines(segment.Text) {
			t.history.Archive(number, line[:len(line)-1])
			number++
		}
	}
}

// OpenLine returns the cursor's line without trailing spaces, if it has not ended: a prompt, or output with no final
// newline.
func (t *Terminal) OpenLine() string {
	line, _ := t.getOpenLine()
	return string(grid.TrimSpaces(line, 0))
}

// GetPartialLine is OpenLine with its trailing spaces. isWhole is false if its start was dropped for a size limit.
func (t *Terminal) GetPartialLine() (line string, isWhole bool) {
	text, isWhole := t.getOpenLine()
	return string(text), isWhole
}

func (t *Terminal) getOpenLine() (text []byte, isWhole bool) {
	if t.isRecordedRow(t.y) {
		text = t.getRecordedText()
		if t.recorder.droppedSize == 0 || !t.matchesCells(text) {
			return text, t.recorder.droppedSize == 0
		}
	}
	if !t.HasLines() || isLineEnded(t.screen.Row(t.y)) {
		return nil, true
	}
	spaces := text[len(grid.TrimSpaces(text, 0)):]
	text, isWhole = t.appendLine(nil, t.y, t.history.StoredRowCount()+1)
	return append(text, spaces...), isWhole
}

// isRecordedRow reports whether the recorded line ends on row y.
func (t *Terminal) isRecordedRow(y int) bool { return t.recorder.isRecording && t.recorder.y == y }
