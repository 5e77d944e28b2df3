package agent

import (
	"strings"
	"time"
)

// TurnStartTimeout is how long an agent has to start on a driver's prompt. After that the turn is abandoned, so that a
// later turn is not mistaken for its response.
const TurnStartTimeout = 20 * time.Second

// commandStartTimeout replaces TurnStartTimeout for a slash command, because most of those start no turn.
const commandStartTimeout = 2 * time.Second

func (turn *openTurn) isUnstartedCommand() bool {
	return turn.StartedAt.IsZero() && strings.HasPrefix(turn.Prompt, "/")
}

func (t *Tracker) abandonTurn() {
	t.turn.Error = "no turn started"
	t.endTurn(TurnInterrupted, Silence)
}

// maxJoinedPromptSize bounds the size in bytes of a turn's prompt as follow-up prompts are appended.
const maxJoinedPromptSize = 64 << 10

// SubmitPrompt records a driver's Enter, and returns the id of the turn that will answer prompt. At a dialog that is
// the blocked turn, or 0 if there is none.
func (t *Tracker) SubmitPrompt(now time.Time, prompt string) TurnID {
	t.now = now
	for t.IsTurnClosing() {
		t.finishClosing()
	}
	if t.turn != nil && t.turn.isUnstartedCommand() {
		t.abandonTurn()
	}
	if t.status != Blocked {
		t.RecordEnter(now, true)
		t.expectEmptyInput()
		if t.turn == nil {
			t.createTurn()
			t.turn.startLine = t.screen.LineCount()
		}
		t.turn.submittedAt = now
		t.turn.recordFollowUp(prompt)
		if !t.status.IsPresent() {
			t.beginPlainTurn(prompt)
		} else if len(t.turn.Prompt) < maxJoinedPromptSize {
			t.turn.Prompt = joinParagraphs(t.turn.Prompt, prompt)
		}
	}
	if t.turn == nil {
		return 0
	}
	t.turn.SendCount++
	t.logSignal(NoSignal, "a driver's prompt, for turn %d", t.turn.ID)
	return t.turn.ID
}

// RecordEnter records an Enter from any source. withText is true if there was text to submit.
func (t *Tracker) RecordEnter(now time.Time, withText bool) {
	t.now, t.editor.hasTypedText = now, false
	switch {
	case t.status == Exited && t.inForeground && t.suspension != nil: // the Enter is for its external editor
	case t.status == Exited && withText:
		t.agentInstance = agentInstance{}
		t.logSignal(NoSignal, "new input followed the agent's exit")
	case !t.status.IsPresent() || t.status == Blocked:
	case t.turn == nil || t.IsTurnClosing():
		t.enteredAt = now
		t.hasReceivedPrompt = t.hasReceivedPrompt || withText
		t.residualInput = residualInput{}
		t.logSignal(NoSignal, "enter was pressed")
	case withText:
		t.turn.queuedCount++
	}
}

// RecordKey records a key or text from any source. name is the result of input.FormatKey, or "" for text.
func (t *Tracker) RecordKey(now time.Time, name string) {
	t.now = now
	t.CancelEchoWait()
	if t.turn != nil && (name == "esc" || name == "ctrl+c") {
		t.turn.interruptedAt = now
		t.logSignal(NoSignal, "%s was pressed", name)
	}
	if !t.status.IsPresent() && t.signal != NoSignal {
		t.signal = NoSignal
		t.revision++
	}
}
