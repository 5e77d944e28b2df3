package agent

import (
	"cmp"
	"slices"
	"strings"
)

// ShouldSubmitWithTab reports whether the text in the input box should be submitted with Tab, because Enter would
// discard the response that is streaming. It relies on the agent's on-screen hint, as the key can be rebound.
func (t *Tracker) ShouldSubmitWithTab() bool {
	if t.status != Working || t.adapter == nil || t.adapter.queueHint == "" {
		return false
	}
	rows := t.readRows()
	footer := rows[min(len(rows), t.screen.Cursor().Y+1):]
	return slices.ContainsFunc(footer, func(row string) bool { return strings.Contains(row, t.adapter.queueHint) })
}

// recordFollowUp records a driver's prompt that joins the turn. It ignores commands, which get no response.
func (turn *openTurn) recordFollowUp(prompt string) {
	if turn.queuedCount > 0 && strings.IndexAny(prompt, "/!") != 0 {
		turn.followUp = prompt
	}
}

// lacksFollowUp reports whether the transcript has the turn, but not the last prompt that a driver added to it.
func (turn *openTurn) lacksFollowUp() bool {
	if turn.followUp == "" || len(turn.exchanges) == 0 || !turn.hasPendingPrompt() {
		return false
	}
	// An agent may merge queued prompts, so comparing counts is not enough.
	followUp := RemoveWhitespace(turn.followUp)
	return !slices.ContainsFunc(turn.exchanges, func(e Exchange) bool {
		isLaterPrompt := e.AddedPromptCount > 0 || e.Seq != turn.exchanges[0].Seq
		return isLaterPrompt && strings.Contains(RemoveWhitespace(e.Prompt), followUp)
	})
}

// checkAllAnswered returns TurnFinished only if the response covers each of the turn's prompts.
func (turn *openTurn) checkAllAnswered() (outcome Outcome, errorText string) {
	for _, e := range turn.exchanges[:max(0, len(turn.exchanges)-1)] {
		switch e.Outcome {
		case TurnInterrupted:
			return TurnInterrupted, "a later prompt interrupted the answer to an earlier one"
		case TurnErrored:
			return TurnErrored, cmp.Or(e.Error, "the agent reported an error")
		default:
		}
	}
	if turn.lacksFollowUp() {
		return TurnInterrupted, "the agent did not take the prompt that was sent during the turn"
	}
	return TurnFinished, ""
}
