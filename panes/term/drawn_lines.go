package term

import (
	"bytes"

	"magmux/panes/grid"
)

// A drawn line is one that is not recorded to its end, so its text comes from its cells.

// recordedPrefix is the recorded start of a drawn line, such as output with no newline before an edited prompt.
type recordedPrefix struct {
	// text replaces cellText if the line still starts with cellText when it ends.
	text, cellText []byte
}

// saveRecordedPrefix must be called before stopping a recording that the cells cannot reproduce.
func (t *Terminal) saveRecordedPrefix() {
	text := bytes.TrimRight(t.getRecordedText(), " \t")
	if len(text) == 0 {
		return
	}
	cellText, isWhole := t.appendLine(nil, t.recorder.y, t.history.StoredRowCount()+1)
	if isWhole && len(cellText) > 0 {
		t.recorder.prefix = recordedPrefix{bytes.Clone(text), cellText}
	}
}

// applyRecordedPrefix applies the recorded prefix, if there is one, to the line that ends on row y.
func (t *Terminal) applyRecordedPrefix(y int) {
	prefix := t.recorder.prefix
	if len(prefix.text) == 0 {
		return
	}
	t.recorder.prefix = recordedPrefix{}
	line, _ := t.appendLine(nil, y, t.history.StoredRowCount()+1)
	if rest, hasPrefix := bytes.CutPrefix(line, prefix.cellText); hasPrefix {
		t.screen.Row(y).Verbatim.SetText(append(prefix.text, rest...))
	}
}

// endDrawnLine ends the line on row y with the text of its cells.
func (t *Terminal) endDrawnLine(y int) {
	row := t.screen.Row(y)
	if !t.HasLines() || row.Wrapped || isLineEnded(row) {
		return
	}
	t.numberRow(row)
	t.applyRecordedPrefix(y)
	if t.taps.isLogging {
		t.logRows(y)
	}
	if !t.canReachHistory() {
		t.archiveLine(y)
	}
}

// isUnterminated reports whether row ends text that has had no line feed.
func isUnterminated(row *grid.Row) bool {
	return row.Line == 0 && row.Marks&rowEdited != 0 && !row.Wrapped && !row.IsBlank()
}

// endUnterminatedLines ends the lines that the cursor left without a line feed, so that readers receive them.
func (t *Terminal) endUnterminatedLines() {
	t.detectCursorMove()
	cursorLineEnd := t.findLineLastRow(t.y)
	for y := range t.rows {
		if y != cursorLineEnd && isUnterminated(t.screen.Row(y)) {
			t.endDrawnLine(y)
		}
	}
}
