package agent

import (
	"time"
)

// A shell, a REPL or an unsupported agent does not report turns. A "plain" turn, which a driver starts in such a
// program, ends at the first heuristic signal.
const (
	// plainEndDelay is the wait after a signal for a prompt to be drawn or a queued command to start.
	plainEndDelay = 30 * time.Millisecond
	// plainSilenceTimeout is the silence that ends a turn after output. plainNoOutputTimeout applies if there was no
	// output.
	plainSilenceTimeout  = 3 * time.Second
	plainNoOutputTimeout = 10 * time.Second
)

type plainTurn struct {
	// atShellPrompt is true if the text was entered at a shell's prompt, and atLineEditor if in a line editor.
	atShellPrompt, atLineEditor bool
	// isHeld is true if a driver will end the turn with EndHeldTurn.
	isHeld bool
	// endSignal is the highest-ranked signal so far that the turn has ended.
	endSignal   Signal
	endSignalAt time.Time
	// unreadAt is when the turn's text was last found unread in the terminal's input queue.
	unreadAt time.Time
}

func (t *Tracker) beginPlainTurn(prompt string) {
	const maxPromptSize = 4096
	turn := t.turn
	turn.Prompt = truncateText(prompt, maxPromptSize)
	if turn.StartedAt.IsZero() {
		turn.StartedAt = t.now
	}
	turn.plain = plainTurn{
		isHeld:        turn.plain.isHeld,
		atShellPrompt: t.isAtShellPrompt,
		atLineEditor:  t.screen.InputModes().BracketedPaste,
	}
	t.signal = NoSignal
	t.title = t.screen.Title()
	t.pasteEnableCount = t.screen.PasteEnableCount()
}

// HandlePromptMark handles a shell's prompt mark or a program's notification.
func (t *Tracker) HandlePromptMark(now time.Time) {
	t.now = now
	if t.turn != nil && !t.status.IsPresent() {
		t.recordEndSignal(PromptMark)
	}
}

func (t *Tracker) recordEndSignal(endSignal Signal) {
	p := &t.turn.plain
	p.endSignal, p.endSignalAt = max(p.endSignal, endSignal), t.now
}

func (t *Tracker) updatePlainTurn() {
	if count := t.screen.PasteEnableCount(); count != t.pasteEnableCount {
		t.pasteEnableCount = count
		t.recordEndSignal(PasteMode)
	}
	if p := &t.turn.plain; p.endSignal == PasteMode && !t.screen.InputModes().BracketedPaste {
		p.endSignal = NoSignal // the shell has started the next command
	}
	if title := t.screen.Title(); title != t.title {
		if hasSpinner(t.title) && !hasSpinner(title) {
			t.recordEndSignal(Title)
		}
		t.title = title
	}
}

func (t *Tracker) getPlainDeadline() time.Time {
	turn := t.turn
	running := turn.plain.atShellPrompt || turn.plain.atLineEditor && !t.screen.InputModes().BracketedPaste
	switch {
	case turn.plain.isHeld:
		return time.Time{}
	case turn.plain.endSignal != NoSignal:
		return turn.plain.endSignalAt.Add(plainEndDelay)
	case hasSpinner(t.title), running && t.screen.Cursor().X == 0 && !t.screen.IsAlternateScreen():
		return time.Time{} // a silent command that shows no prompt is still running
	case turn.plain.unreadAt.After(t.outputAt):
		return turn.plain.unreadAt.Add(plainSilenceTimeout)
	case t.outputAt.Before(turn.submittedAt):
		return turn.submittedAt.Add(plainNoOutputTimeout)
	}
	return t.outputAt.Add(plainSilenceTimeout)
}

// IsEndingBySilence reports whether Tick at now would end a driver's turn only because of silence.
func (t *Tracker) IsEndingBySilence(now time.Time) bool {
	t.now = now
	return t.turn != nil && !t.status.IsPresent() && t.turn.plain.endSignal == NoSignal && t.isDue(t.getPlainDeadline())
}

// RecordUnreadInput records that the pane's program has not read what was typed.
func (t *Tracker) RecordUnreadInput(now time.Time) {
	if t.turn != nil && !t.status.IsPresent() {
		t.now, t.turn.plain.unreadAt = now, now
		t.logSignal(NoSignal, "the text of turn %d is unread", t.turn.ID)
	}
}

func (t *Tracker) endPlainTurn() {
	turn, outcome := t.turn, TurnFinished
	if turn.interruptedAt.After(turn.submittedAt) {
		outcome = TurnInterrupted
	}
	t.signal = max(turn.plain.endSignal, Silence)
	t.endTurn(outcome, t.signal)
}

// SetTurnHeld sets whether heuristic signals are ignored for turn id, for a driver that detects its end exactly.
func (t *Tracker) SetTurnHeld(id TurnID, held bool) {
	if t.turn != nil && t.turn.ID == id {
		t.turn.plain.isHeld = held
	}
}

// EndHeldTurn ends a held turn, unless an agent has started in the meantime. isComplete is false if output is partial.
func (t *Tracker) EndHeldTurn(now time.Time, id TurnID, output string, isComplete bool) {
	t.now = now
	if t.turn != nil && t.turn.ID == id && !t.status.IsPresent() {
		t.setResponse(output, isComplete && len(output) <= maxRunFullResponseSize, maxRunResponseSize)
		t.endPlainTurn()
	}
}
