package agent

import (
	"strings"
	"unicode/utf8"

	"magmux/panes/term"
)

// The response of a program with no transcript, such as a shell, is its output.

const (
	// maxResponseSize bounds such a Response, which every listing of the pane includes. A run's reply already has its
	// output, so maxRunResponseSize is smaller, and its full response is kept only up to maxRunFullResponseSize.
	maxResponseSize        = 64 << 10
	maxRunResponseSize     = 4 << 10
	maxRunFullResponseSize = 1 << 20

	omissionMarker = "[… earlier output omitted …]\n"
)

// GetFullResponse returns the turn's response. isComplete is false if only its tail was kept.
func (turn *Turn) GetFullResponse() (response string, isComplete bool) {
	if turn.fullResponse != "" {
		return turn.fullResponse, true
	}
	return turn.Response, !turn.isResponseTruncated
}

// readResponse sets the turn's response to the output since its prompt was entered.
func (t *Tracker) readResponse() {
	printed := t.screen.GetOutputAfter(t.turn.startLine, t.turn.Prompt)
	text := printed.Text
	if printed.HasEcho {
		text = strings.TrimLeft(removeEcho(text, t.turn.Prompt), "\n")
	}
	t.setResponse(text, printed.Err == nil, maxResponseSize)
}

// removeEcho removes the lines at the start of text that show the lines of prompt.
func removeEcho(text, prompt string) string {
	for typed := range strings.SplitSeq(prompt, "\n") {
		line, rest, _ := strings.Cut(text, "\n")
		if term.ContainsEcho(line, typed) {
			text = rest
		}
	}
	return text
}

// setResponse stores text without its trailing newline, truncated to its last maxSize bytes. isComplete is false if
// text is only a part of the output.
func (t *Tracker) setResponse(text string, isComplete bool, maxSize int) {
	turn := t.turn
	turn.Response = strings.TrimSuffix(text, "\n")
	if isComplete && len(turn.Response) <= maxSize {
		return
	}
	if isComplete {
		for i := range t.pastTurns {
			t.pastTurns[i].fullResponse = ""
		}
		turn.fullResponse = turn.Response
	}
	start := max(0, len(turn.Response)-maxSize)
	for start < len(turn.Response) && !utf8.RuneStart(turn.Response[start]) {
		start++
	}
	turn.Response, turn.isResponseTruncated = omissionMarker+turn.Response[start:], true
}
