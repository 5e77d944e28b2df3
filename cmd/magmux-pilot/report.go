package main

import (
	"cmp"
	"fmt"
	"strings"

	"magmux/sockapi"
)

// maxReportSize keeps one response from filling the model's context window.
const maxReportSize = 32 << 10

// formatTurnReport describes the result of an instruction for the model.
func formatTurnReport(turn sockapi.TurnReport, sendErr error) string {
	var note string
	switch {
	case sendErr != nil:
		return "The agent did not take the instruction: " + sendErr.Error()
	case turn.Outcome == sockapi.TurnErrored:
		note = "The agent's turn failed: " + cmp.Or(turn.Error, "it gave no reason")
	case turn.Outcome == sockapi.TurnInterrupted:
		note = "The turn was interrupted: the user may have stopped it, or denied a permission."
	case turn.Background:
		note = "A task that the agent started is still running."
	case turn.Response == "":
		note = "The agent ended its turn and said nothing."
	}
	return strings.TrimSpace(turn.Response + "\n\n" + note)
}

// truncateReport removes the middle of a long report. A response starts with its plan and ends with its conclusion.
func truncateReport(report string) string {
	if len(report) <= maxReportSize {
		return report
	}
	head, tail := report[:maxReportSize/2], report[len(report)-maxReportSize/2:]
	truncated := fmt.Sprintf("%s\n[… %d bytes omitted …]\n%s", head, len(report)-maxReportSize, tail)
	return strings.ToValidUTF8(truncated, "")
}
