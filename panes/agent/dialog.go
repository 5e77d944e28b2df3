package agent

import (
	"cmp"
	"strings"
	"time"
)

const (
	// dialogDelay is the wait for an agent to draw a dialog that it reported without text. Codex delays its dialog
	// until one second after the last typed key.
	dialogDelay = 1500 * time.Millisecond
	// keyGuardDuration exceeds the time for which agents ignore keys at a new dialog, in case those were meant for the
	// input box. That time is about 650 ms in Claude Code, and magmux never resends a key.
	keyGuardDuration = time.Second
)

// A dialog is an open dialog that the authoritative signal does not report.
type dialog struct {
	signal Signal
	// statusAfterClose is the status to restore when the dialog closes.
	statusAfterClose Status
	// hasResponse is true if the open turn already has its response, and finishes when the dialog closes.
	hasResponse bool
}

func (t *Tracker) markBlocked(signal Signal, question string) {
	wasBlocked := t.status == Blocked
	if wasBlocked && (question == "" || question == t.question) {
		return
	}
	if !t.isTurnStarted() && (t.turn != nil || t.hasBackgroundWork) {
		t.startTurn()
	}
	t.status, t.signal, t.question = Blocked, signal, question
	if question == "" {
		t.question = cmp.Or(extractDialogText(t.readRows()), "a dialog")
	}
	t.startKeyGuard()
	switch {
	case t.turn == nil:
	case question == "" && t.pid != 0 && signal != Screen && !isMenu(t.question):
		t.turn.readDialogAt = t.now.Add(dialogDelay)
	default:
		t.turn.readDialogAt = time.Time{}
		t.emitBlockedTurn()
	}
}

func (t *Tracker) startKeyGuard() {
	if t.adapter != nil {
		t.keyGuardDeadline = t.now.Add(keyGuardDuration)
	}
}

func (t *Tracker) isKeyGuardActive() bool {
	return t.status == Blocked && !t.keyGuardDeadline.IsZero() && !t.isWaitingForDialog()
}

func (t *Tracker) emitBlockedTurn() {
	turn := t.turn
	if !turn.readDialogAt.IsZero() {
		turn.readDialogAt, t.question = time.Time{}, cmp.Or(extractDialogText(t.readRows()), t.question)
		t.startKeyGuard()
	}
	turn.Outcome = TurnBlocked
	turn.Question = t.question
	turn.Signal = t.signal
	turn.EndedAt = t.now
	t.logSignal(t.signal, "turn %d is blocked", turn.ID)
	t.emitEvent(turn.Turn)
}

// updateDialog opens a dialog outside a turn, such as a menu or a first-run dialog. An empty question closes it.
func (t *Tracker) updateDialog(signal Signal, question string) {
	switch {
	case question != "" && t.status != Blocked && t.status != Working:
		t.openDialog(dialog{signal: signal, statusAfterClose: t.status}, question)
	case t.dialog.signal != signal || question == t.question:
	case question != "":
		t.question = question
		t.revision++
	default:
		t.closeDialog()
	}
}

func (t *Tracker) openDialog(d dialog, question string) {
	t.logSignal(d.signal, "a dialog is open")
	t.dialog = d
	t.markBlocked(d.signal, question)
}

func (t *Tracker) closeDialog() {
	d, turn := t.dialog, t.turn
	t.logSignal(d.signal, "the dialog has closed")
	t.editor.unblockedAt = t.now
	t.screenState = stateUnknown // the screen's state was ignored while the dialog was open
	if d.statusAfterClose == Working && turn != nil {
		t.markWorking(d.signal)
		return
	}
	t.status = d.statusAfterClose
	t.question = ""
	t.dialog = dialog{}
	if t.status == Starting {
		t.detectedAt = t.now
	}
	switch {
	case turn == nil:
	case d.hasResponse:
		t.endTurn(TurnFinished, d.signal)
	case strings.HasPrefix(turn.Prompt, "/"): // the command only opened the dialog
		t.status = Ready
		t.endTurn(TurnFinished, d.signal)
	default: // the dialog opened before the agent started on the prompt
		turn.clearOutcome()
		turn.StartedAt, turn.submittedAt = time.Time{}, t.now
	}
}
