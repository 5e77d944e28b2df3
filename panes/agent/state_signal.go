package agent

import (
	"cmp"
	"strings"
	"time"
)

// A state is the agent's state according to one signal.
type state uint8

const (
	stateUnknown state = iota
	stateBusy
	stateBlocked
	// stateInactive does not specify how the turn ended. The three states after it do.
	stateInactive
	stateStopped
	stateDone
	stateFailed
)

func (s state) String() string {
	return [...]string{"nothing", "working", "blocked", "inactive", "idle", "done", "error"}[s]
}

// A stateSignal is a state and the signal that reported it.
type stateSignal struct {
	signal Signal
	state  state
	// text is the question, the error or the response, if the signal includes it.
	text       string
	background bool
}

// maxDeferredSignals bounds the signals that are queued until a closing turn ends.
const maxDeferredSignals = 16

// applyStateSignal applies update, unless the agent has already used a higher-ranked signal.
func (t *Tracker) applyStateSignal(update stateSignal) {
	if update.state == stateUnknown {
		return
	}
	// A signal that reports stateInactive may never report another state, so it does not become the authority.
	if update.signal >= StatusFile || update.state != stateInactive {
		t.authority = max(t.authority, update.signal)
	}
	if update.signal != t.authority && (t.status != Starting || update.state != stateInactive) {
		if update.signal < t.authority {
			t.logSignal(update.signal, "%v, outranked by the %v", update.state, t.authority)
		}
		return
	}
	t.logSignal(update.signal, "%v%s", update.state, strings.TrimSuffix(": "+truncateLabel(update.text), ": "))
	t.applyState(update)
}

// truncateLabel truncates text for use in a SignalRecord or as a name.
func truncateLabel(text string) string { return truncateText(text, 200) }

// truncateText returns at most maxBytes of text, cut at a character boundary. It returns a copy, so that the rest of
// text can be garbage collected.
func truncateText(text string, maxBytes int) string {
	return strings.ToValidUTF8(strings.Clone(text[:min(len(text), maxBytes)]), "")
}

func (t *Tracker) applyState(update stateSignal) {
	if turn := t.turn; turn != nil && turn.closing != nil {
		if update.state > stateBlocked || !turn.shouldResume() {
			turn.deferred = appendBounded(turn.deferred, update, maxDeferredSignals)
			return
		}
		turn.closing, turn.deferred = nil, nil
		turn.EndedAt = time.Time{}
		turn.resumeCount++
	}
	switch update.state {
	case stateBusy:
		t.markWorking(update.signal)
	case stateBlocked:
		t.dialog = dialog{}
		t.markBlocked(update.signal, update.text)
	default:
		t.handleWorkStopped(update)
	}
}

func (t *Tracker) isTurnStarted() bool { return t.turn != nil && !t.turn.StartedAt.IsZero() }

func (t *Tracker) markWorking(signal Signal) {
	if !t.isTurnStarted() {
		t.startTurn()
	}
	if t.status == Blocked {
		t.turn.unblockedAt, t.editor.unblockedAt = t.now, t.now
	}
	t.turn.clearOutcome()
	t.turn.readDialogAt = time.Time{}
	t.status, t.signal = Working, signal
	t.question, t.dialog = "", dialog{}
}

func (t *Tracker) handleWorkStopped(update stateSignal) {
	switch {
	case t.dialog.signal != NoSignal:
		if t.dialog.statusAfterClose == Starting {
			t.dialog.statusAfterClose = Ready
		}
	case t.isTurnStarted():
		t.beginClosing(update)
	case t.hasBackgroundWork:
		t.hasBackgroundWork = update.background
	case update.state == stateDone || update.state == stateFailed: // the turn was too short to be observed as working
		t.markWorking(update.signal)
		t.beginClosing(update)
	case t.status == Starting || t.status == Blocked:
		if t.status == Blocked {
			t.editor.unblockedAt = t.now
		}
		t.status, t.signal, t.question = Ready, update.signal, ""
	}
}

// startTurn starts the submitted turn, or a new one if no prompt was observed.
func (t *Tracker) startTurn() {
	if t.turn == nil {
		t.createTurn()
	}
	turn := t.turn
	lead := maxPromptLead
	if !t.hasReceivedPrompt {
		lead = max(lead, min(maxInitialPromptLead, t.now.Sub(t.detectedAt)))
	}
	turn.StartedAt, turn.earliestPromptAt = t.now, cmp.Or(t.enteredAt, t.now.Add(-lead))
	t.enteredAt = time.Time{}
	t.hasReceivedPrompt = true
	t.hasBackgroundWork = false
	t.residualInput = residualInput{}
	t.attachLastExchange()
}

func (t *Tracker) createTurn() {
	t.lastTurnID++
	t.turn = &openTurn{ID: t.lastTurnID, Model: cmp.Or(t.transcript.last.Model, t.lastTurn.Model), submittedAt: t.now}
}

// endTurn moves the open turn to the history. It also updates the status, unless the caller already has.
func (t *Tracker) endTurn(outcome Outcome, signal Signal) {
	turn := t.turn
	if t.status == Working || t.status == Blocked {
		t.status = map[Outcome]Status{TurnFinished: Finished, TurnErrored: Errored, TurnInterrupted: Ready}[outcome]
		t.signal, t.question = signal, ""
	}
	if turn.Outcome == TurnBlocked || turn.EndedAt.IsZero() {
		turn.EndedAt = t.now
	}
	turn.Outcome, turn.Signal, turn.Question = outcome, signal, ""
	t.turn = nil
	t.lastTurn = turn.Turn
	t.hasBackgroundWork = turn.Background
	t.pastTurns = appendBounded(t.pastTurns, turn.Turn, maxPastTurns)
	if n := len(turn.exchanges); n > 0 {
		t.transcript.answeredSeq = turn.exchanges[n-1].Seq
	}
	if outcome == TurnInterrupted && !turn.StartedAt.IsZero() {
		t.residualInput = residualInput{text: turn.Prompt, isPossible: true, isCertain: turn.hasPendingPrompt()}
	}
	t.logSignal(signal, "turn %d is %v", turn.ID, outcome)
	t.emitEvent(turn.Turn)
}
