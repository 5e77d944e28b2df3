package agent

import (
	"cmp"
	"strings"
	"time"
)

// Delays and timeouts for ending a turn.
const (
	// responseTimeout is the wait for a response whose prompt is in the transcript. transcriptTimeout is the wait for a
	// turn that may never be recorded, such as a slash command.
	responseTimeout   = 5 * time.Second
	transcriptTimeout = 2 * time.Second
	// finalResponseTimeout is the wait for the rest of a response that appears complete.
	finalResponseTimeout = 300 * time.Millisecond
	// queuedPromptTimeout is the wait for the agent to start on a prompt that was sent during the turn.
	queuedPromptTimeout = 500 * time.Millisecond
	// retryTimeout is the wait for a retry after an error that only the transcript reports.
	retryTimeout = 10 * time.Second
	// redrawDelay is the wait for the rest of a response that is read from the screen.
	redrawDelay = 100 * time.Millisecond

	// maxPromptLead is how long a prompt's record may precede its turn when no Enter was observed.
	maxPromptLead = time.Second
	// maxInitialPromptLead is the same for a prompt on the command line, which an agent records before it draws.
	maxInitialPromptLead = 20 * time.Second
	// denialDelay is how long an agent may appear busy after its permission request was denied.
	denialDelay = 100 * time.Millisecond
)

// An openTurn is a Turn with the state that is needed to detect its end.
type openTurn struct {
	Turn
	submittedAt time.Time
	// earliestPromptAt is the earliest time at which the prompt can have reached the transcript.
	earliestPromptAt time.Time
	exchanges        []Exchange
	// queuedCount counts the prompts entered during the turn, and resumeCount the times that it resumed after appearing
	// to end.
	queuedCount, resumeCount int
	// followUp is the last of those prompts that a driver sent.
	followUp string
	// interruptedAt is the time of the last key that may have interrupted the turn.
	interruptedAt, unblockedAt time.Time
	// readDialogAt is when to read the text of the dialog that blocks the turn.
	readDialogAt time.Time
	// startLine is the number of the last line of output before the prompt was entered.
	startLine    int
	plain        plainTurn
	hookResponse hookResponse
	// closing is the signal that reported the turn's end. Later signals concern the next turn and wait in deferred.
	closing  *stateSignal
	deferred []stateSignal
}

// clearOutcome makes a blocked or closing turn open again.
func (turn *openTurn) clearOutcome() {
	turn.Outcome, turn.Signal = TurnOpen, NoSignal
	turn.Question = ""
	turn.EndedAt = time.Time{}
}

// hasPendingPrompt reports whether the agent has yet to start on a prompt that was entered during the turn.
func (turn *openTurn) hasPendingPrompt() bool {
	startedCount := -1
	for _, e := range turn.exchanges {
		startedCount += 1 + e.AddedPromptCount
	}
	return turn.queuedCount > max(startedCount, turn.resumeCount)
}

// shouldResume reports whether new work that starts while the turn is closing belongs to the same turn.
func (turn *openTurn) shouldResume() bool {
	hasStartedQueued := turn.queuedCount > turn.resumeCount && len(turn.exchanges) > 1 &&
		turn.getLastExchange().Outcome == TurnOpen
	return turn.hasPendingPrompt() || turn.closing.signal == Transcript ||
		hasStartedQueued && turn.closing.state == stateInactive
}

func (turn *openTurn) getLastExchange() Exchange {
	if n := len(turn.exchanges); n > 0 {
		return turn.exchanges[n-1]
	}
	return Exchange{}
}

// IsTurnClosing reports whether the agent has ended a turn whose response is not available yet.
func (t *Tracker) IsTurnClosing() bool { return t.turn != nil && t.turn.closing != nil }

func (t *Tracker) beginClosing(update stateSignal) {
	turn := t.turn
	if t.status == Blocked || t.now.Sub(turn.unblockedAt) < denialDelay {
		turn.interruptedAt = t.now
	}
	t.markWorking(update.signal)
	turn.closing, turn.EndedAt = &update, t.now
	t.Tick(t.now)
}

func (t *Tracker) getCloseDeadline() time.Time {
	turn := t.turn
	closing, last := turn.closing, turn.getLastExchange()
	var wait time.Duration
	switch {
	case closing.state == stateStopped:
		return turn.EndedAt
	case t.adapter != nil && t.adapter.parseTurnEnd != nil && !t.transcript.isExpected:
		wait = redrawDelay
	case !t.transcript.isExpected || closing.state == stateFailed && closing.text != "" && closing.signal != Transcript:
	case last.Outcome == TurnErrored && !last.IsFinal && closing.signal == Transcript:
		wait = retryTimeout
	case last.Outcome == TurnOpen && closing.state == stateInactive && t.wasJustInterrupted():
		wait = finalResponseTimeout
	case last.Seq == 0, t.transcript.tentative && last.Outcome != TurnOpen:
		wait = transcriptTimeout
	case last.Outcome == TurnOpen, last.Outcome == TurnErrored && closing.state == stateDone:
		wait = responseTimeout
	case last.Outcome == TurnFinished && !last.IsFinal:
		wait = max(finalResponseTimeout, t.transcript.updatedAt.Sub(turn.EndedAt)+finalResponseTimeout)
	}
	if turn.hasPendingPrompt() {
		wait = max(wait, queuedPromptTimeout)
	}
	if turn.lacksFollowUp() && last.Outcome == TurnFinished {
		wait = responseTimeout
	}
	return t.delayCloseForDialog(turn.EndedAt.Add(wait))
}

// wasJustInterrupted distinguishes a key that stopped the turn from an earlier one that only closed a menu.
func (t *Tracker) wasJustInterrupted() bool {
	return t.turn.EndedAt.Sub(t.turn.interruptedAt) < 2*time.Second
}

// finishClosing ends a closing turn with the information available now.
func (t *Tracker) finishClosing() {
	turn := t.turn
	closing, outcome := turn.closing, turn.getLastExchange().Outcome
	if t.transcript.tentative && outcome == TurnFinished {
		outcome = TurnOpen // the response may be from another pane's transcript
	}
	if t.adapter != nil && t.adapter.parseTurnEnd != nil && outcome == TurnOpen {
		e := t.adapter.parseTurnEnd(t.readRows())
		outcome, turn.Response, turn.Error = e.Outcome, e.Response, e.Error
		turn.Model = cmp.Or(e.Model, turn.Model)
		if outcome == TurnErrored && turn.EndedAt.Sub(turn.unblockedAt) < time.Second && t.wasJustInterrupted() {
			outcome, turn.Error = TurnInterrupted, ""
		} else if outcome == TurnFinished && !e.IsFinal && !turn.unblockedAt.IsZero() {
			outcome = TurnInterrupted // a denied permission, which the screen does not show
		}
	}
	switch {
	case closing.state == stateStopped && strings.HasPrefix(turn.Prompt, "/") &&
		turn.interruptedAt.IsZero() && len(turn.exchanges) == 0:
		outcome, t.status = TurnFinished, Ready // a built-in command, which has no response
	case closing.state == stateStopped, outcome == TurnOpen && closing.state == stateInactive && t.wasJustInterrupted():
		outcome = TurnInterrupted
	case closing.state == stateFailed:
		outcome, turn.Error = TurnErrored, cmp.Or(closing.text, turn.Error, "the agent reported an error")
	case outcome == TurnOpen || closing.state == stateDone && outcome == TurnErrored:
		// The text in the transcript so far is not the final response.
		outcome, turn.Error = TurnFinished, ""
		turn.Response = cmp.Or(closing.text, turn.hookResponse.getTextForTurnEnd(turn.EndedAt))
		if turn.Response == "" && t.adapter == nil && turn.SendCount > 0 {
			t.readResponse()
		}
	}
	if outcome == TurnFinished {
		outcome, turn.Error = turn.checkAllAnswered()
	}
	turn.Background = outcome == TurnFinished && (closing.background || len(t.tasks) > 0)
	if outcome == TurnFinished && t.isDialogOnScreen() {
		t.blockAnsweredTurn()
		return
	}
	t.endTurn(outcome, closing.signal)
	for _, deferred := range turn.deferred {
		if t.turn != nil || deferred.state <= stateBlocked {
			t.applyState(deferred)
		}
	}
}
