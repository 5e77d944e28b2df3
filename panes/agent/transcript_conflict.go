package agent

import (
	"strings"
	"time"
)

// conflictTimeout is how long one pane's transcript search may delay another pane's prompt.
const conflictTimeout = 5 * time.Second

// HasTranscriptConflict reports whether this agent's transcript could be confused with other's, if other received
// prompt at now.
func (t *Tracker) HasTranscriptConflict(now time.Time, other *Tracker, prompt string) bool {
	turn := t.turn
	if turn == nil || len(turn.exchanges) > 0 || turn.isUnstartedCommand() ||
		now.Sub(turn.submittedAt) > conflictTimeout {
		return false
	}
	if t.adapter != other.adapter || !t.findsTranscriptByPrompt() && !other.findsTranscriptByPrompt() {
		return false
	}
	ownPrompt, otherPrompt := RemoveWhitespace(turn.Prompt), RemoveWhitespace(prompt)
	return ownPrompt != "" && (strings.HasSuffix(ownPrompt, otherPrompt) || strings.HasSuffix(otherPrompt, ownPrompt))
}

// findsTranscriptByPrompt reports whether the agent does not identify its transcript, which must then be found by
// prompt. That remains true after one is found, because /clear starts another.
func (t *Tracker) findsTranscriptByPrompt() bool {
	if t.PID() == 0 || t.adapter.Store == nil || t.adapter.Store.StatusDir != "" {
		return false
	}
	return t.transcript.reportedSession == ""
}

// RemoveWhitespace normalizes prompt for comparison, because agents trim prompts and screens wrap them.
func RemoveWhitespace(prompt string) string { return strings.Join(strings.Fields(prompt), "") }
