package agent

import (
	"slices"
	"strings"
)

// Each function here finds where one agent's keyboard input would go. testdata/screens has their cases.
// In a short pane, the top of an input box with many lines is off the screen.

// findClaudeInput expects "❯ " in the first column, below a rule. Options in dialogs are indented.
func findClaudeInput(f *frame) inputState {
	const textColumn = 2
	isIndented := makeIndentMatcher(textColumn)
	first := f.skipRows(f.cursor.Y, -1, isIndented)
	firstRow := f.getRow(first)
	hasMarker := strings.HasPrefix(firstRow, "❯") || strings.HasPrefix(firstRow, "!")
	hasBottomRule := isRule(f.getRow(f.skipRows(f.cursor.Y+1, 1, isIndented)))
	switch {
	case f.cursor.X < textColumn:
	case hasMarker && (isRule(f.getRow(first-1)) || first == 0 && hasBottomRule):
		return f.makeBoxState(first, textColumn, firstRow[0] == '!')
	case isRule(firstRow) && strings.Contains(firstRow, "↑"), // the box has scrolled
		first < 0 && hasBottomRule && !f.hasDialogHint(f.cursor.Y+1):
		return f.makeBoxState(first+1, textColumn, false)
	}
	return findClaudeScreenReaderInput(f)
}

// findClaudeScreenReaderInput expects "$" and a no-break space, on or above the last row. In this mode a menu
// reads the number of an option from a field, where text would choose.
func findClaudeScreenReaderInput(f *frame) inputState {
	const marker = "$\u00a0"
	row, first := f.getCursorRow(), findLastRow(f.rows[:f.cursor.Y+1], marker)
	switch {
	case strings.HasPrefix(row, "Select with numbers"):
		return inputState{}
	case row == "$" && f.cursor.X == 1:
		return inputState{focus: focusPrompt}
	case first == f.cursor.Y, first >= 0 && f.cursor.Y >= len(f.rows)-1:
		text := strings.TrimPrefix(f.getTextBeforeCursor(first, 1), "\u00a0")
		return inputState{focusPrompt, strings.TrimLeft(text, " ")}
	}
	return f.makeDialogState(f.cursor.Visible)
}

var codexFieldHint = lazyRegexp(`(?i)\benter (to )?(submit|confirm|select|save)\b`)

// findCodexInput expects a visible cursor after "› " in the first column. Earlier prompts and the fields of dialogs
// have that marker too, so a dialog is identified by its help line.
func findCodexInput(f *frame) inputState {
	const textColumn = 2
	first := f.skipRows(f.cursor.Y, -1, makeIndentMatcher(textColumn))
	marker, _, _ := strings.Cut(f.getRow(first), " ")
	inDialog := slices.ContainsFunc(f.rows[f.cursor.Y+1:], codexFieldHint().MatchString) ||
		startsWith(f.getCursorRow(), "reverse-i-search:")
	if f.cursor.Visible && f.cursor.X >= textColumn && slices.Contains([]string{"›", "»", "!"}, marker) && !inDialog {
		return f.makeBoxState(first, textColumn, marker == "!")
	}
	return f.makeDialogState(f.cursor.Visible)
}

// findPiInput expects the cursor between the last two rules. pi's pickers are there too, but have either
// no cursor or a "> " field with more rows below it.
func findPiInput(f *frame) inputState {
	isText := func(row string) bool { return !isRule(row) }
	top, bottom := f.skipRows(f.cursor.Y, -1, isText), f.skipRows(f.cursor.Y, 1, isText)
	if f.cursorReversed { // the cursor's row is text, even if it starts as a rule does
		top, bottom = f.skipRows(f.cursor.Y-1, -1, isText), f.skipRows(f.cursor.Y+1, 1, isText)
	}
	hasCursor := (f.cursorReversed || f.cursor.Visible) && top != bottom
	inLastBlock := bottom < len(f.rows) && f.skipRows(bottom+1, 1, isText) == len(f.rows)
	inField := strings.HasPrefix(f.getCursorRow(), ">") && bottom > f.cursor.Y+1
	if !hasCursor || !inLastBlock || inField {
		return f.makeDialogState(hasCursor)
	}
	state := f.makeBoxState(top+1, 0, startsWith(f.getRow(top+1), "!"))
	state.text = strings.TrimLeft(state.text, " ") // the editorPaddingX setting
	return state
}

// geminiPlaceholder matches the text of an empty input box, which is before the cursor in screen reader mode.
var geminiPlaceholder = lazyRegexp(`^ {2,}(Type your|Press ')`)

// findGeminiInput expects "> " before the cursor, or "* " in YOLO mode. Dialogs have a border, and without a
// field leave the cursor in the first column.
func findGeminiInput(f *frame) inputState {
	const textColumn = 3
	isIndented := makeIndentMatcher(textColumn)
	first := f.skipRows(f.cursor.Y, -1, isIndented)
	marker, _, _ := strings.Cut(strings.TrimPrefix(f.getRow(first), " "), " ")
	rowBelow := f.getRow(f.skipRows(f.cursor.Y+1, 1, isIndented))
	isClipped := first < 0 && (isRule(rowBelow) || strings.HasPrefix(rowBelow, "▀"))
	if f.cursor.X >= textColumn && (isClipped || slices.Contains([]string{">", "*", "!"}, marker)) {
		state := f.makeBoxState(first, textColumn, marker == "!")
		if geminiPlaceholder().MatchString(state.text) {
			state.text = ""
		}
		return state
	}
	return f.makeDialogState(f.cursor.X > 0 && startsWith(f.getCursorRow(), "│") && f.cursorReversed)
}

// findOpencodeInput expects a visible cursor in the last block with a bar, which ends with the agent and model.
func findOpencodeInput(f *frame) inputState {
	const textOffset, titleDistance = 3, 2
	if state := findOpencodeMiniInput(f); state.isInputBox() {
		return state
	}
	hasBar := func(row string) bool { return startsWith(row, opencodeBar) }
	textColumn := strings.Index(f.getCursorRow(), opencodeBar) + textOffset
	last := findOpencodeModelRow(f.rows)
	inBox := f.cursor.Y < last && f.skipRows(f.cursor.Y, 1, hasBar) == last+1 && f.cursor.X >= textColumn
	if !f.cursor.Visible || !inBox || overlayTitle().MatchString(f.getRow(f.cursor.Y-titleDistance)) {
		return f.makeDialogState(f.cursor.Visible)
	}
	// Rows above the cursor may have a sidebar or a completion list, so only the cursor's row is read.
	isShell := strings.HasPrefix(strings.TrimLeft(f.rows[last], " "+opencodeBar), "Shell")
	state := f.makeBoxState(f.cursor.Y, textColumn, isShell)
	if above := f.getRow(f.cursor.Y - 1); state.text == "" && hasOpencodeText(above) {
		state.text = "\n"
	}
	return state
}

// opencodeMiniStatus matches the last row of "opencode --mini", which starts with the mode. Dialogs replace it.
var opencodeMiniStatus = lazyRegexp(`^ [A-Z][A-Z\d_-]*( {2}|$)`)

// findOpencodeMiniInput expects a visible cursor two rows above the status row, or above a list of commands.
func findOpencodeMiniInput(f *frame) inputState {
	status := f.getRow(f.cursor.Y + 2)
	hasStatus := f.cursor.Y+3 == len(f.rows) && opencodeMiniStatus().MatchString(status)
	if !f.cursor.Visible || f.getRow(f.cursor.Y+1) != "" || !hasStatus && findOpencodeMiniCompletion(f) == "" {
		return inputState{}
	}
	return f.makeBoxState(f.cursor.Y, 0, startsWith(status, "SHELL"))
}

func findOpencodeMiniCompletion(f *frame) string {
	firstItem := f.getRow(f.cursor.Y + 2)
	if !strings.HasPrefix(f.getCursorRow(), "/") || !strings.HasPrefix(firstItem, "/") {
		return ""
	}
	return strings.Fields(firstItem)[0]
}

// findOpencodeModelRow returns the index of the input box's last row, or -1 if a dialog has replaced the box.
func findOpencodeModelRow(rows []string) int {
	last := findLastRow(rows, opencodeBar)
	if last < 0 || !hasOpencodeText(rows[last]) || dialogHint().MatchString(rows[last]) {
		return -1
	}
	return last
}

// hasOpencodeText reports whether row has a bar, and text that starts in the input box's first column.
func hasOpencodeText(row string) bool {
	text, hasBar := strings.CutPrefix(strings.TrimLeft(row, " "), opencodeBar+"  ")
	return hasBar && text != "" && text[0] != ' '
}

// findOpencodeCompletion returns the first command in the completion list, which Enter runs, or "".
func findOpencodeCompletion(f *frame) string {
	isItem := func(row string) bool { return startsWith(row, opencodeBar+" /") }
	lastItem := f.cursor.Y - 2
	if !isItem(f.getRow(lastItem)) {
		return findOpencodeMiniCompletion(f)
	}
	return strings.Fields(f.rows[f.skipRows(lastItem, -1, isItem)+1])[1]
}

// During a turn, Gemini CLI's status row has a spinner, unless a setting hides it, and a timer.
var (
	geminiSpinner = lazyRegexp(`^ [⠁-⣿] `)
	geminiTimer   = lazyRegexp(`\(esc to cancel, \d+[ms][^)]*\)( {2,}|$)`)
)

// parseGeminiScreen returns the state when the ui.dynamicWindowTitle setting omits it from the title.
func parseGeminiScreen(f *frame) stateSignal {
	const statusRowCount = 8
	if parseGeminiTitle(f.title).state != stateUnknown || !findGeminiInput(f).isInputBox() {
		return stateSignal{}
	}
	boxTop := f.skipRows(f.cursor.Y, -1, makeIndentMatcher(3))
	rowsAbove := f.rows[max(0, boxTop-statusRowCount):max(0, boxTop)]
	// A response may quote the timer, so it is matched only from the row above the top rule.
	statusRows := rowsAbove[max(0, slices.IndexFunc(rowsAbove, isRule)-1):]
	if slices.ContainsFunc(rowsAbove, geminiSpinner().MatchString) ||
		slices.ContainsFunc(statusRows, geminiTimer().MatchString) {
		return stateSignal{state: stateBusy}
	}
	return stateSignal{state: stateInactive}
}
