package cli

import (
	"cmp"
	"fmt"
	"strings"

	"magmux/sockapi"
)

func formatAsk(_ *sockapi.AskArgs, r *sockapi.AskResult) (string, error) {
	return formatTurn(r.TurnReport)
}

func formatTurn(turn sockapi.TurnReport) (string, error) {
	switch {
	case turn.Outcome == sockapi.TurnBlocked || turn.Blocked != "":
		reason := "the agent is blocked: " + cmp.Or(turn.Blocked, "see its screen")
		if turn.Turn != 0 {
			reason += fmt.Sprintf(" (answer with send --keys, then wait --turn %d)", turn.Turn)
		}
		return turn.Response, exitError{statusBlocked, reason}
	case turn.Outcome == sockapi.TurnFinished || turn.Outcome == "":
		return turn.Response, nil
	}
	reason := strings.TrimSuffix(fmt.Sprintf("turn %d %s: %s", turn.Turn, turn.Outcome, turn.Error), ": ")
	return turn.Response, exitError{statusNoAnswer, reason}
}

func formatTranscript(_ *sockapi.TranscriptArgs, r *sockapi.TranscriptResult) (string, error) {
	turns := make([]string, len(r.Turns))
	for i, turn := range r.Turns {
		notes := append([]string{strings.TrimSuffix(turn.Outcome+": "+turn.Error, ": ")}, turn.Tools...)
		prompt := strings.ReplaceAll(turn.Prompt, "\n", "\n> ")
		turns[i] = fmt.Sprintf("> %s\n%s\n[%s]\n", prompt, turn.Response, strings.Join(notes, ", "))
	}
	return strings.Join(turns, "\n"), nil
}

func formatExplain(_ *sockapi.PaneArgs, r *sockapi.ExplainResult) (string, error) {
	text := fmt.Sprintf("pane %d is %s: %s\n", r.Pane, r.State, r.Why)
	if r.Controller != "" {
		text += fmt.Sprintf("agent: %s; transcript: %s\n", r.Controller, cmp.Or(r.Transcript, "none"))
	}
	var rows [][]string
	for _, signal := range r.Signals {
		rows = append(rows, []string{"  " + signal.At.Local().Format("15:04:05.000"), signal.Source, signal.Text})
	}
	return text + formatTable(rows), nil
}
