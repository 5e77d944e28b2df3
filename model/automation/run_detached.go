package automation

import (
	"fmt"
	"slices"
	"strings"

	"magmux/panes/agent"
	"magmux/panes/term"
	"magmux/sockapi"
)

// A detachedCommand continues after its run has failed, and can be waited for by its turn.
type detachedCommand struct {
	turn    agent.TurnID
	command *term.Command
	// hasOutput is set only for the latest one, to limit memory.
	hasOutput bool
}

func (s *shellState) addDetachedCommand(tracker *agent.Tracker, turn agent.TurnID, added *term.Command) {
	kept := slices.DeleteFunc(s.detachedCommands, func(detached detachedCommand) bool {
		_, isKnown := tracker.FindTurn(detached.turn)
		return !isKnown
	})
	for i := range kept {
		kept[i].command.Output, kept[i].hasOutput = term.Output{}, false
	}
	s.detachedCommands = append(kept, detachedCommand{turn: turn, command: added, hasOutput: true})
}

// getExitStatus returns the status of the detached command of turn, or nil unless there is one that has ended.
func (s *shellState) getExitStatus(turn agent.TurnID) *int {
	for _, detached := range s.detachedCommands {
		if detached.turn == turn && detached.command.Ended {
			return detached.command.Status
		}
	}
	return nil
}

// getFullResponse returns the complete response of turn in the pane id, or an error if part of it is lost.
func (s *shellState) getFullResponse(id sockapi.PaneID, turn agent.Turn) (string, error) {
	for _, detached := range s.detachedCommands {
		if detached.turn != turn.ID || !detached.command.Ended || !detached.hasOutput {
			continue
		}
		printed := detached.command.Output
		if printed.Err != nil {
			return "", newIncompleteOutputError(printed.Err, detached.command.Status)
		}
		if printed.HasEcho {
			_, printed.Text, _ = strings.Cut(printed.Text, "\n")
		}
		return strings.TrimSuffix(printed.Text, "\n"), nil
	}
	response, isWhole := turn.GetFullResponse()
	if !isWhole {
		message := fmt.Sprintf("turn %d has ended, but pane %d no longer has all of its output", turn.ID, id)
		return "", &sockapi.Error{Code: sockapi.Incomplete, Message: message, ExitCode: s.getExitStatus(turn.ID)}
	}
	return response, nil
}
