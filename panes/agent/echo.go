package agent

import (
	"strings"
	"time"
)

// emptyTimeout is how long an agent has to empty its input box after Enter. Text that remains was not submitted, and is
// erased before the next prompt.
const emptyTimeout = 2 * time.Second

// An editor is the observed state of an agent's text input.
type editor struct {
	// current is from the last complete frame.
	current inputState
	// wasSeen is true if the input box has had the focus at least once.
	wasSeen bool
	// changedAt is when the input box last gained or lost the focus.
	changedAt time.Time
	// unblockedAt is when the agent last reported a dialog as closed, which it does before it redraws.
	unblockedAt time.Time
	// showsDialog is true if the screen is a recognized dialog, showsMenu if it is a numbered menu, and isBlank if it
	// has no text.
	showsDialog, showsMenu, isBlank bool
	// textRequested is true if the last blocked report was for a question or a login.
	textRequested bool

	// hasTypedText is true while a driver's text waits for its Enter. typedFocus is where that text went.
	hasTypedText bool
	typedFocus   focus
	// pendingEcho is what the screen must show before more is typed. echoDeadline is its timeout, or zero.
	pendingEcho  echoStep
	echoDeadline time.Time
	// textBefore is current.text when the driver's text was typed.
	textBefore string
}

// An echoStep is an effect of a driver's input that the screen has yet to show.
type echoStep uint8

const (
	awaitNothing echoStep = iota
	// awaitText follows text. The echo proves that the editor received the text and that the screen is current.
	awaitText
	// awaitEnterDelay follows that echo, for an agent with an enterDelay.
	awaitEnterDelay
	// awaitEmpty follows Enter, or the keys that erase the input box.
	awaitEmpty
)

func (t *Tracker) canDetectInputBox() bool { return t.adapter != nil && t.adapter.findInput != nil }

// RecordTypedText records a driver's text.
func (t *Tracker) RecordTypedText(now time.Time, text string) {
	t.RecordKey(now, "")
	e := &t.editor
	e.hasTypedText, e.typedFocus = true, e.current.focus
	if t.status == Blocked {
		e.typedFocus = focusField
	}
	if t.status.IsPresent() && t.canDetectInputBox() && strings.TrimSpace(text) != "" {
		e.pendingEcho, e.textBefore = awaitText, e.current.text
	}
}

// expectEmptyInput starts the wait for the input box to empty, after the keys that submit or erase its text.
func (t *Tracker) expectEmptyInput() {
	e := &t.editor
	if t.status.IsPresent() && e.current.isInputBox() && e.current.text != "" {
		e.pendingEcho, e.echoDeadline = awaitEmpty, t.now.Add(emptyTimeout)
		t.revision++
	}
}

// CancelEchoWait ends the wait for the effect of earlier input.
func (t *Tracker) CancelEchoWait() {
	t.editor.pendingEcho, t.editor.echoDeadline = awaitNothing, time.Time{}
}

// readInput updates the editor from a complete frame.
func (t *Tracker) readInput(f *frame) {
	e, input := &t.editor, t.adapter.findInput(f)
	if input.isInputBox() != e.current.isInputBox() || e.changedAt.IsZero() {
		e.changedAt = t.now
	}
	e.current, e.wasSeen = input, e.wasSeen || input.isInputBox()
	e.showsMenu = !input.isInputBox() && isMenu(extractDialogText(f.rows))
	e.showsDialog = e.showsMenu || !input.isInputBox() && (f.hasFooterHint() || f.hasOverlayTitle())
	e.isBlank = t.screen.TextEnd() == 0

	if turn := t.turn; turn != nil && turn.isUnstartedCommand() && input == (inputState{focus: focusPrompt}) &&
		strings.HasSuffix(f.getCursorRow(), turn.Prompt) {
		// Codex restores an unknown command, after the cursor
		t.residualInput = residualInput{text: turn.Prompt, isCertain: true}
	}

	hasEcho := e.pendingEcho == awaitText && input.text != "" && input.text != e.textBefore
	switch {
	case hasEcho && t.adapter.enterDelay > 0:
		e.pendingEcho, e.echoDeadline = awaitEnterDelay, t.now.Add(t.adapter.enterDelay)
	case hasEcho, e.pendingEcho == awaitEmpty && input.isInputBox() && input.text == "":
		t.CancelEchoWait()
	}
}

func (t *Tracker) expireEcho() {
	if e := &t.editor; e.pendingEcho == awaitEmpty && e.current.isInputBox() {
		t.residualInput = residualInput{text: e.current.text, isCertain: true}
		t.logSignal(Screen, "text is still in the input box")
	}
	t.CancelEchoWait()
	t.revision++
}
