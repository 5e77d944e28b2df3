package agent

import "time"

// promptRestoreTimeout is how long an agent has to restore an interrupted prompt to its input box. The agent reports
// that it has stopped before it restores the prompt, and keys sent in between erase nothing.
const promptRestoreTimeout = 2 * time.Second

// residualInput is text that may remain in the input box and is not meant to be submitted.
type residualInput struct {
	text string
	// isPossible is set by an interrupt, which restores the prompt if it precedes the first output.
	isPossible, isCertain bool
}

// RecordUnsubmittedText records that a driver's text was typed but its Enter was not sent.
func (t *Tracker) RecordUnsubmittedText(text string) {
	t.residualInput, t.editor.hasTypedText = residualInput{text: text, isCertain: true}, false
}

// TakeResidualInput returns the text to erase from a supported agent's input box before a new prompt.
func (t *Tracker) TakeResidualInput(now time.Time) (text string, found bool) {
	if t.adapter == nil || !t.status.IsPresent() || t.status == Blocked {
		return "", false
	}
	text, found = t.residualInput.text, t.hasResidualInput()
	t.now, t.residualInput = now, residualInput{}
	if found {
		t.expectEmptyInput()
	}
	return text, found
}

func (t *Tracker) hasResidualInput() bool { return t.residualInput.isCertain || t.mayRestorePrompt() }

// mayRestorePrompt reports whether the last turn was interrupted and the transcript has no output for it.
func (t *Tracker) mayRestorePrompt() bool {
	last := &t.transcript.last
	hasOutput := last.EndedAt.After(t.lastTurn.StartedAt) && (last.Response != "" || len(last.Tools) > 0)
	return t.residualInput.isPossible && !hasOutput
}

func (t *Tracker) isWaitingForPromptRestore() bool {
	return t.status == Ready && t.turn == nil && t.adapter != nil && t.adapter.inputColumn > 0 && t.mayRestorePrompt()
}

// checkPromptRestored ends the wait once there is text before the cursor, which agents position even when hidden.
func (t *Tracker) checkPromptRestored() {
	if t.isWaitingForPromptRestore() && t.screen.Cursor().X > t.adapter.inputColumn {
		t.endPromptRestoreWait()
		t.logSignal(Screen, "the prompt is back in the input box")
	}
}

func (t *Tracker) endPromptRestoreWait() {
	t.residualInput.isPossible, t.residualInput.isCertain = false, true
	t.revision++
}
