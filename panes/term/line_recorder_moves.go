package term

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"magmux/panes/grid"
)

// RecordInput must be called after data is sent to the program. In a wrapped line, a line editor's carriage return
// means the start of the row, and a progress bar's the start of the line. Only input makes a line editor redraw.
func (t *Terminal) RecordInput(data []byte) {
	data = bytes.TrimRight(data, "\r\n")
	lineCount := 1 + bytes.Count(data, []byte{'\r'}) + bytes.Count(data, []byte{'\n'})
	t.recorder.inputLineCount = max(t.recorder.inputLineCount, lineCount)
}

func (t *Terminal) isEditingLine() bool {
	return t.recorder.inputLineCount > 0 || t.modes.input.BracketedPaste
}

// detectCursorMove handles a cursor move by any sequence that is not recorded.
func (t *Terminal) detectCursorMove() {
	if t.recorder.x != t.x || t.recorder.y != t.y {
		t.handleCursorMove()
	}
}

func (t *Terminal) handleCursorMove() {
	l := &t.recorder
	switch {
	case l.isRecording && l.y == t.y && t.x == 0:
		l.addReturn(l.x)
	case l.droppedSize > 0:
		l.differsFromCells = true // the log has the start of the line, so the cells cannot replace it
	default:
		t.stopRecording()
		if t.x == 0 && t.HasLines() && t.isEmptyLine() {
			t.startRecording()
		}
	}
	l.x, l.y = t.x, t.y
}

// isEmptyLine reports whether the cursor's row is a whole line, and has no text.
func (t *Terminal) isEmptyLine() bool {
	row := t.screen.Row(t.y)
	return !row.Wrapped && row.IsBlank() && !t.isContinuationRow(t.y)
}

func (l *lineRecorder) addReturn(columnCount int) {
	if !l.hasPendingReturn {
		l.hasPendingMove, l.hasPendingReturn, l.returnCount = true, true, columnCount
	}
}

// recordReturn moves the cursor for a carriage return.
func (t *Terminal) recordReturn() {
	t.detectCursorMove()
	t.recordChangedLine(t.y)
	l := &t.recorder
	if !l.isRecording {
		t.carriageReturn()
		return
	}
	if t.wrapPending {
		l.addReturn(t.x + 1)
	} else {
		l.addReturn(t.x)
	}
	t.carriageReturn()
	l.x = t.x
}

// recordMoveLeft moves the cursor for a backspace or CUB.
func (t *Terminal) recordMoveLeft(columnCount int) {
	t.detectCursorMove()
	l := &t.recorder
	if l.hasWrapped && columnCount > t.x && t.isEditingLine() {
		t.stopRecording()
	}
	t.bufferLine()
	t.moveLeft(columnCount)
	if l.isRecording {
		l.x = t.x
	}
	if l.isRecording && !l.hasPendingReturn {
		l.hasPendingMove = true
		l.leftCount += columnCount
	}
}

// hasUnrecordedMove reports whether applyPendingMove must be called before printing.
func (t *Terminal) hasUnrecordedMove() bool {
	return t.recorder.x != t.x || t.recorder.y != t.y || t.recorder.hasPendingMove
}

// applyPendingMove moves the buffer's cursor to the position of the next text.
func (t *Terminal) applyPendingMove() {
	t.detectCursorMove()
	l := &t.recorder
	if !l.hasPendingMove {
		return
	}
	t.bufferLine()
	isReturn, isEmpty := l.hasPendingReturn, l.isEmpty()
	if isReturn && l.hasWrapped && !l.returnsInRow {
		isAtPrompt := t.shell.HasIntegration() && !t.shell.Running && !t.shell.OmitsStartMarks
		l.returnsInRow = isAtPrompt || endsWithPartialLineMarker(l.text, t.cols)
	}
	isRecordable := true
	switch {
	case !isReturn:
		isRecordable = l.moveLeft(t.parser, l.leftCount)
	case l.hasWrapped && t.isEditingLine():
		isRecordable = false
	case l.returnsInRow:
		isRecordable = l.moveLeft(t.parser, l.leftCount+l.returnCount)
	default:
		l.moveToStart(t.parser)
	}
	l.hasPendingMove, l.hasPendingReturn, l.leftCount = false, false, 0
	if !isEmpty {
		l.isOverwritten = true
		l.differsFromCells = true
		l.watchedSize = min(l.watchedSize, len(l.text))
	}
	if !isRecordable {
		t.stopRecording()
	}
}

const partialLineMarkers = "%#⏎¶"

// endsWithPartialLineMarker recognizes what zsh and fish print after output with no final newline: a marker padded with
// spaces to the width of a row, so that their carriage return starts a new row.
func endsWithPartialLineMarker(text []byte, cols int) bool {
	const minCols = 10 // on a narrower screen, a progress bar's padding would also match
	spaceCount := grid.CountTrailingSpaces(text)
	marker, _ := utf8.DecodeLastRune(text[:len(text)-spaceCount])
	fillsRow := cols-2 <= spaceCount && spaceCount < cols
	return cols >= minCols && fillsRow && strings.ContainsRune(partialLineMarkers, marker)
}
