package agent

import (
	"slices"
	"strings"

	"magmux/panes/grid"
	"magmux/panes/term"
)

// A focus identifies the part of an agent's interface that receives keyboard input.
type focus uint8

const (
	// focusUnknown is a menu, a viewer, or an unrecognized screen.
	focusUnknown focus = iota
	// focusPrompt is the input box.
	focusPrompt
	// focusShell is the input box in shell mode, where text runs as a command.
	focusShell
	// focusField is a text field in a dialog.
	focusField
)

// An inputState is the focus, and the text before the cursor in the focused editor.
type inputState struct {
	focus focus
	text  string
}

func (s inputState) isInputBox() bool { return s.focus == focusPrompt || s.focus == focusShell }

// A frame is an agent's screen between two updates. All five agents keep the terminal's cursor at the
// insertion point, for input methods, even while they hide it. Its position thus shows where text would go.
type frame struct {
	// rows includes the cursor's row.
	rows   []string
	cursor term.Cursor
	// cursorReversed is true if the cell at the cursor is in reverse video.
	cursorReversed bool
	title          string
}

func (t *Tracker) readFrame() *frame {
	f := &frame{rows: t.readRows(), cursor: t.screen.Cursor(), title: t.screen.Title()}
	for len(f.rows) <= f.cursor.Y {
		f.rows = append(f.rows, "")
	}
	pen := t.screen.Row(f.cursor.Y).At(f.cursor.X).Pen()
	f.cursorReversed = t.screen.Table().Style(pen).Attrs&grid.Reverse != 0
	return f
}

// getRow returns "" for an index outside the frame.
func (f *frame) getRow(index int) string {
	if index < 0 || index >= len(f.rows) {
		return ""
	}
	return f.rows[index]
}

func (f *frame) getCursorRow() string { return f.rows[f.cursor.Y] }

// skipRows returns the first index, from start in steps of step, whose row does not match.
// The result is outside the frame if every row matches.
func (f *frame) skipRows(start, step int, matches func(row string) bool) int {
	index := start
	for index >= 0 && index < len(f.rows) && matches(f.rows[index]) {
		index += step
	}
	return index
}

// getTextBeforeCursor returns the text from row firstRow to the cursor, without the columns before leftColumn.
func (f *frame) getTextBeforeCursor(firstRow, leftColumn int) string {
	var text strings.Builder
	for _, row := range f.rows[max(0, firstRow):f.cursor.Y] {
		runes := []rune(row)
		text.WriteString(string(runes[min(leftColumn, len(runes)):]) + "\n")
	}
	padded := []rune(f.getCursorRow() + strings.Repeat(" ", f.cursor.X))
	return text.String() + string(padded[min(leftColumn, f.cursor.X):f.cursor.X])
}

// makeBoxState describes an input box that starts at firstRow and leftColumn.
func (f *frame) makeBoxState(firstRow, leftColumn int, isShell bool) inputState {
	state := inputState{focusPrompt, f.getTextBeforeCursor(firstRow, leftColumn)}
	if isShell {
		state.focus = focusShell
	}
	return state
}

// makeDialogState describes a screen whose input box does not have the focus. A field that belongs to an approving
// option does not count as a field, because the Enter after its text approves.
func (f *frame) makeDialogState(hasField bool) inputState {
	if !hasField || approvingOption().MatchString(f.getCursorRow()) {
		return inputState{}
	}
	return inputState{focusField, f.getTextBeforeCursor(f.cursor.Y, 0)}
}

var (
	approvingOption = lazyRegexp(`^\W*(\d\. +)?(Yes|Allow|Approve)\b.*, and `)
	// overlayTitle matches the title row of one of opencode's pickers, which are drawn over its input box.
	overlayTitle = lazyRegexp(`\S {3,}esc( {2,}|$)`)
	// dialogHint matches the help line of a dialog, as in "enter to select" or "Esc to close".
	dialogHint = lazyRegexp(`(?i)\b(enter|esc|escape)\b\S* (to )?` +
		`(select|confirm|submit|save|resume|cancel|close|dismiss|back|go back|exit)($|[^,\w])`)
)

// hasFooterHint reports whether the bottom of the screen has a dialog's help line.
func (f *frame) hasFooterHint() bool {
	const footerRowCount = 4
	return f.hasDialogHint(len(f.rows) - footerRowCount)
}

func (f *frame) hasOverlayTitle() bool {
	return slices.ContainsFunc(f.rows, overlayTitle().MatchString)
}

func (f *frame) hasDialogHint(firstRow int) bool {
	return dialogHint().MatchString(strings.Join(f.rows[max(0, firstRow):], "\n"))
}

func isRule(row string) bool { return strings.HasPrefix(row, "──") }

// makeIndentMatcher returns a predicate for an input box's continuation rows, which are empty or indented.
func makeIndentMatcher(width int) func(row string) bool {
	indent := strings.Repeat(" ", width)
	return func(row string) bool { return row == "" || strings.HasPrefix(row, indent) }
}
