package term

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"magmux/panes/grid"
)

// prepareRecording must be called before a recorded operation, unless it only appends its text to the cursor's row.
func (t *Terminal) prepareRecording() {
	t.applyPendingMove()
	t.bufferLine()
}

// bufferLine copies the recorded line from its row into the buffer. Call it before the two diverge.
func (t *Terminal) bufferLine() {
	if l := &t.recorder; l.isRecording && !l.isBuffered {
		l.text, l.isBuffered = t.table.AppendRow(l.text[:0], t.screen.Row(l.y)), true
	}
}

// recordText must be called after text is printed.
func (t *Terminal) recordText(text []byte) {
	t.recorder.x, t.recorder.y = t.x, t.y
	if t.recorder.isBuffered {
		t.bufferText(text)
	}
}

func (t *Terminal) bufferText(text []byte) {
	l := &t.recorder
	l.text = append(l.text, text...)
	if len(l.text) > grid.RetainedTextBytes {
		t.truncateRecording()
	}
}

func (t *Terminal) recordRune(r rune) {
	var text [utf8.UTFMax]byte
	if !unicode.IsControl(r) {
		t.recordText(utf8.AppendRune(text[:0], r))
	}
}

func (t *Terminal) recordRepeat(r rune, count int) {
	if l := &t.recorder; l.isRecording {
		l.rowText = utf8.AppendRune(l.rowText[:0], r)
		t.recordText(bytes.Repeat(l.rowText, count))
	}
}

// recordTab moves the cursor for a tab.
func (t *Terminal) recordTab() {
	t.prepareRecording()
	l := &t.recorder
	if l.isRecording && !l.addTab(t.parser) {
		t.stopRecording()
	}
	t.tabForward(1)
	if l.isRecording {
		l.differsFromCells = true
		t.screen.Row(t.y).Marks |= rowWatchDirty
		t.recordText(nil)
	}
}

// recordSeparator records a control character that delimits data, as in find -print0, and does not affect the screen.
func (t *Terminal) recordSeparator(separator byte) {
	t.prepareRecording()
	if l := &t.recorder; l.isRecording {
		l.differsFromCells = true
		t.screen.Row(t.y).Marks |= rowWatchDirty
		t.recordText([]byte{separator})
	}
}

// recordErase must be called before part of the cursor's row is erased.
func (t *Terminal) recordErase(part int) {
	l := &t.recorder
	if !l.isRecording || l.y != t.y || part == eraseAll && !l.isBuffered && !l.ownsRowsBelow {
		t.stopRecording() // the next text starts a recording if its row is blank
		return
	}
	t.prepareRecording()
	switch {
	case !l.isRecording, part == eraseToCursor, part == eraseAll && l.hasWrapped && t.isEditingLine():
		t.stopRecording()
	case part == eraseFromCursor:
		t.recordChangedLine(t.y)
		l.differsFromCells = l.differsFromCells || t.wrapPending
		l.eraseTail()
	case part == eraseAll:
		t.recordChangedLine(t.y)
		l.differsFromCells, l.watchedSize = true, 0
		l.lineBuffer.clear()
	}
}

// recordWrap must be called before a wrap at the right margin.
func (t *Terminal) recordWrap() {
	if l := &t.recorder; l.isRecording {
		l.hasWrapped = true
		l.wrappedSize += len(t.table.GetRowText(t.screen.Row(t.y), &l.rowText))
	}
}

// truncateRecording drops the start of a line that is too long, after passing it to the log and the watch.
func (t *Terminal) truncateRecording() {
	l := &t.recorder
	if len(l.text) <= t.history.GetLineLimit() {
		return
	}
	t.watchRecordedLine()
	size := len(l.text) - watchOverlap
	for !utf8.RuneStart(l.text[size]) {
		size--
	}
	if t.taps.isLogging {
		t.taps.log = append(t.taps.log, l.text[:size]...)
	}
	l.eraseTail()
	l.text = append(l.text[:0], l.text[size:]...)
	l.droppedSize += size
	l.watchedSize = len(l.text)
}
