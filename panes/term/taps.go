package term

import (
	"bytes"
	"unicode/utf8"

	"magmux/panes/grid"
)

const (
	// An open line of more than maxWatchedLineBytes is watched in fragments that overlap by watchOverlap bytes.
	maxWatchedLineBytes = 64 << 10
	watchOverlap        = 4 << 10
	// maxChangedBytes bounds the text that one Write can produce by repeatedly redrawing a long line. Beyond it, single
	// rows are copied instead of lines.
	maxChangedBytes = 1 << 20
)

// taps copy output as text while it is written, for the log and the watch, so that neither depends on what remains on
// the screen or in the history.
type taps struct {
	isLogging, isWatching bool
	log, changedLines     []byte
	// loggedRowCount is History.End when logRows last read the history, so that a redraw logs no scrolled row twice.
	loggedRowCount int
	lastCommand    commandBounds
}

// StartLog starts buffering every line of output for TakeLog.
func (t *Terminal) StartLog() { t.taps.isLogging, t.taps.loggedRowCount = true, -1 }

// TakeLog returns the lines that have ended since it was last called.
func (t *Terminal) TakeLog() []byte {
	log := t.taps.log
	t.taps.log = nil
	return log
}

// FinishLog is TakeLog plus the screen text that will never end as a line: an open line, or a full-screen program's
// last frame.
func (t *Terminal) FinishLog() []byte {
	t.endUnterminatedLines()
	switch taps := &t.taps; {
	case !taps.isLogging:
	case !t.HasLines():
		taps.log = append(t.AppendText(taps.log, 0, t.TextEnd(), TextOptions{}), '\n')
	case t.isRecordedRow(t.y):
		if text := t.getRecordedText(); len(text) > 0 {
			t.logLine(text)
		}
	case t.OpenLine() != "":
		t.applyRecordedPrefix(t.y)
		t.logRows(t.y)
	}
	t.taps.isLogging = false
	return t.TakeLog()
}

func (t *Terminal) logLine(text []byte) {
	if t.taps.isLogging {
		t.taps.log = append(append(t.taps.log, text...), '\n')
	}
}

// logRows logs the line that ends on row y, with the text of its cells.
func (t *Terminal) logRows(y int) {
	taps := &t.taps
	taps.log, _ = t.appendLine(taps.log, y, max(0, t.history.End()-taps.loggedRowCount))
	taps.log = append(taps.log, '\n')
	if t.findLineFirstRow(y) == 0 {
		taps.loggedRowCount = t.history.End()
	}
}

// SetWatching starts or stops buffering, for TakeChangedLines, every state of a line that could have been displayed.
func (t *Terminal) SetWatching(on bool) {
	if t.taps.isWatching != on {
		t.taps.isWatching, t.taps.changedLines = on, nil
		t.recorder.watchedSize = len(t.recorder.text)
		for y := range t.rows {
			t.screen.Row(y).Marks &^= rowWatchDirty
		}
	}
}

// TakeChangedLines returns the lines that were printed or changed since the last call, each with a newline. The
// terminal reuses nextBuffer for the next result.
func (t *Terminal) TakeChangedLines(nextBuffer []byte) []byte {
	for y := range t.rows {
		t.recordChangedLine(y)
	}
	changedLines := t.taps.changedLines
	t.taps.changedLines = nextBuffer[:0]
	return changedLines
}

// GetScreenLines is TakeChangedLines for every line on the screen, changed or not.
func (t *Terminal) GetScreenLines() (text []byte) {
	for y := 0; y < t.rows; y++ {
		first := y
		y = t.findLineLastRow(y)
		if t.recorder.isRecording && first <= t.recorder.y && t.recorder.y <= y {
			text = appendWatchedLine(text, t.getRecordedText())
		} else {
			text = t.appendWatchedRows(text, y, t.history.StoredRowCount()+1)
		}
	}
	return text
}

// GetWatchedLines returns GetLinesAfter and then the open line, in the format of TakeChangedLines.
func (t *Terminal) GetWatchedLines(since int) (text []byte, lostCount int) {
	text, lostCount = t.GetLinesAfter(since)
	if bytes.Contains(text, []byte(" \n")) {
		lines := text
		text = make([]byte, 0, len(lines))
		for line := range bytes.Lines(lines) {
			text = appendWatchedLine(text, line[:len(line)-1])
		}
	}
	openLine, isWhole := t.getOpenLine()
	if len(openLine) > 0 {
		text = appendWatchedLine(text, openLine)
	}
	if !isWhole {
		lostCount++
	}
	return text, lostCount
}

// appendWatchedLine appends line twice if it has trailing spaces, as a pattern may include them or not.
func appendWatchedLine(dst, line []byte) []byte {
	dst = append(append(dst, line...), '\n')
	if trimmed := grid.TrimSpaces(line, 0); len(trimmed) < len(line) {
		dst = append(append(dst, trimmed...), '\n')
	}
	return dst
}

func (t *Terminal) findLineLastRow(y int) int {
	for y < t.rows-1 && t.screen.Row(y).Wrapped {
		y++
	}
	return y
}

// recordChangedLine copies the line of row y if it is watched and has changed. Call it before overwriting the row.
func (t *Terminal) recordChangedLine(y int) {
	if t.taps.isWatching {
		t.copyChangedLine(y)
	}
}

func (t *Terminal) copyChangedLine(y int) {
	row, l, taps := t.screen.Row(y), &t.recorder, &t.taps
	if row.Marks&rowWatchDirty == 0 {
		return
	}
	row.Marks &^= rowWatchDirty
	isRecorded := l.isRecording && (y == l.y || y < l.y && row.Wrapped && t.findLineFirstRow(l.y) <= y)
	switch {
	case isRecorded && y < l.y: // the line is copied for its last row
	case len(taps.changedLines) >= maxChangedBytes && (!isRecorded || l.hasWrapped):
		l.isWatchedInPart = l.isWatchedInPart || isRecorded
		taps.changedLines = appendWatchedLine(taps.changedLines, t.table.GetRowText(row, &l.rowText))
	case isRecorded:
		t.watchRecordedLine()
	default:
		last := t.findLineLastRow(y)
		for y := t.findLineFirstRow(y); y <= last; y++ {
			t.screen.Row(y).Marks &^= rowWatchDirty
		}
		maxRowCount := min(t.history.StoredRowCount(), watchOverlap/t.cols)
		taps.changedLines = t.appendWatchedRows(taps.changedLines, last, maxRowCount)
	}
}

// watchRecordedLine copies the recorded line, or the new part of a long one.
func (t *Terminal) watchRecordedLine() {
	l, taps := &t.recorder, &t.taps
	switch {
	case !taps.isWatching:
	case len(l.text) <= maxWatchedLineBytes:
		taps.changedLines = appendWatchedLine(taps.changedLines, t.getRecordedText())
	default:
		start := max(0, l.watchedSize-watchOverlap)
		for start > 0 && !utf8.RuneStart(l.text[start]) {
			start--
		}
		taps.changedLines = appendWatchedLine(taps.changedLines, l.text[start:])
		l.isWatchedInPart = true
	}
	l.watchedSize = len(l.text)
}

// appendWatchedRows appends the line that ends on row y. maxRowCount is passed to appendScrolledRows.
func (t *Terminal) appendWatchedRows(dst []byte, y, maxRowCount int) []byte {
	l := &t.recorder
	l.rowText, _ = t.appendLine(l.rowText[:0], y, maxRowCount)
	line := l.rowText
	if t.findLineFirstRow(y) <= t.y && t.y <= y && !isLineEnded(t.screen.Row(y)) {
		// The cells hold a prompt's trailing spaces.
		cells := t.table.AppendRow(nil, t.screen.Row(y))
		line = append(line, cells[len(grid.TrimSpaces(cells, 0)):]...)
	}
	if cap(l.rowText) > maxReusedLineBytes {
		l.rowText = nil
	}
	return appendWatchedLine(dst, line)
}

// watchScrolledRows copies the changed lines of the n rows that are about to scroll out of the region.
func (t *Terminal) watchScrolledRows(n int) {
	for y := t.margins.top; y < min(t.margins.top+n, t.margins.bottom); y++ {
		t.copyChangedLine(y)
	}
}
