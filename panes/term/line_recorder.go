package term

import (
	"bytes"
	"unicode/utf8"

	"magmux/panes/grid"
	"magmux/panes/grid/codec"
)

// lineRecorder records the line that is being printed as if the screen had no right margin, so that its text keeps tabs
// and trailing spaces and does not depend on the screen size. It supports text, tabs, carriage returns, moves to the
// left and erasing in the line. Any other operation stops the recording until the next line, and the line's text then
// comes from its cells.
//
// This file starts, stops and reads a recording. line_recorder_edits.go records printing and erasing, and
// line_recorder_moves.go records cursor moves.
type lineRecorder struct {
	lineBuffer
	recordingState
	// x and y are the cursor position after the last recorded operation. Any other position means an unrecorded move.
	x, y int
	// ownsRowsBelow is set if the only text below the cursor is what a resize wrapped there from a recorded line.
	ownsRowsBelow bool
	// inputLineCount is the number of lines, starting with this one, that may hold a line editor's echo.
	inputLineCount int
	prefix         recordedPrefix
	// rowText is a buffer for the text of a row.
	rowText []byte
}

// recordingState is reset for each line.
type recordingState struct {
	// A line that is recorded but not buffered equals the text of the cursor's row. Most lines are never buffered.
	isRecording, isBuffered bool
	// A move is applied only when something is printed or erased after it, so the CR of a CR LF costs nothing.
	// leftCount is the columns moved before any carriage return, and returnCount the columns that the return moved.
	hasPendingMove, hasPendingReturn bool
	leftCount, returnCount           int
	// returnsInRow is set if a carriage return moves to the start of the row instead of the start of the line.
	returnsInRow  bool
	isOverwritten bool
	// hasWrapped is set if the line may have several rows. wrappedSize is the text size of all but the last row.
	hasWrapped  bool
	wrappedSize int
	// differsFromCells is set if the cells may hold different text of the same size.
	differsFromCells bool
	// droppedSize is the size of the prefix that exceeded the limit, and was passed only to the log and the watch.
	droppedSize int
	// watchedSize is the size of the prefix that the watch has copied. isWatchedInPart is set if it has only fragments.
	watchedSize     int
	isWatchedInPart bool
}

// startRecording must be called after lineRecorder.clear.
func (t *Terminal) startRecording() {
	l := &t.recorder
	l.isRecording, l.isBuffered = true, t.x != 0 || !t.screen.Row(t.y).IsUnused()
}

// clear ends the recording of a line.
func (l *lineRecorder) clear() {
	if l.isBuffered {
		l.lineBuffer.clear()
	}
	l.recordingState = recordingState{}
}

// stopRecording must be called before an unrecorded change to the cursor's line.
func (t *Terminal) stopRecording() {
	l := &t.recorder
	if l.droppedSize > 0 {
		l.differsFromCells = true
		return
	}
	if l.isRecording {
		t.recordChangedLine(l.y)
		if l.differsFromCells {
			t.saveRecordedPrefix()
		}
		l.clear()
	}
	l.ownsRowsBelow = false
	l.x = -1 // so that the next text can start a recording
}

// discardRecording is stopRecording for a screen switch, which also ends the recording of a truncated line.
func (t *Terminal) discardRecording() {
	if l := &t.recorder; l.droppedSize > 0 {
		t.logLine(t.getRecordedText())
		l.droppedSize, t.taps.loggedRowCount = 0, t.history.End()
	}
	t.stopRecording()
}

// prepareResize must be called before a resize, and the function that it returns after the resize.
func (t *Terminal) prepareResize() (finish func()) {
	t.detectCursorMove()
	l := &t.recorder
	if !l.isRecording {
		return func() { l.x, l.y = -1, t.y }
	}
	t.bufferLine()
	l.ownsRowsBelow = l.ownsRowsBelow || t.TextEnd() <= t.y+1
	return func() {
		l.x, l.y = t.x, t.y
		if !l.isEmpty() || l.hasWrapped {
			l.hasWrapped, l.differsFromCells = true, true
		}
		t.screen.Row(t.y).Marks |= rowWatchDirty
	}
}

// getRecordedText returns the recorded line without any dropped prefix. It is valid until the next change.
func (t *Terminal) getRecordedText() []byte {
	l := &t.recorder
	if !l.isBuffered {
		return t.table.GetRowText(t.screen.Row(l.y), &l.rowText)
	}
	text := l.getText(t.parser)
	if l.leftCount == 0 && !l.isOverwritten {
		return text
	}
	// Spaces that were printed to erase text are not part of the line.
	if l.isOverwritten && len(grid.TrimSpaces(text, 0)) == 0 {
		return nil
	}
	return grid.TrimSpaces(text, max(0, len(text)-l.leftCount))
}

// matchesCells reports whether the cells of the recorded line equal text, ignoring trailing spaces.
func (t *Terminal) matchesCells(text []byte) bool {
	l := &t.recorder
	rowText := t.table.GetRowText(t.screen.Row(t.y), &l.rowText)
	if !l.hasWrapped && l.droppedSize == 0 {
		return bytes.Equal(grid.TrimSpaces(rowText, 0), grid.TrimSpaces(text, 0))
	}
	return !l.differsFromCells && l.wrappedSize+len(rowText) == l.droppedSize+len(text) &&
		bytes.HasSuffix(text, rowText)
}

func (l *lineRecorder) serialize(c *codec.Codec, cols, rows int) {
	tail := l.tail[l.tailStart:]
	c.Bytes(&l.text)
	c.Bytes(&tail)
	c.Bytes(&l.prefix.text)
	c.Bytes(&l.prefix.cellText)
	if c.Loading {
		l.tail = tail
	}
	codec.Number(c, &l.overwriteStart, 0, len(l.text))
	c.Int(&l.overwriteColumn, &l.x)
	c.Flags(&l.isRecording, &l.isBuffered, &l.hasPendingMove, &l.hasPendingReturn, &l.returnsInRow, &l.isOverwritten,
		&l.hasWrapped, &l.differsFromCells, &l.ownsRowsBelow)
	codec.Number(c, &l.y, 0, rows-1)
	for _, n := range []*int{&l.leftCount, &l.returnCount, &l.wrappedSize, &l.droppedSize, &l.inputLineCount} {
		codec.Number(c, n, 0, codec.MaxCounter)
	}
	c.Require(l.x < cols && utf8.Valid(l.text) && utf8.Valid(tail) && utf8.Valid(l.prefix.text), "recorded line")
}
