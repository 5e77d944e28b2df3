package mock

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

const (
	errorMessage = "The mock refuses this request."
	proposedPlan = "Here is the plan.\n<proposed_plan>\n# Demo plan\n\n1. Create made.txt\n</proposed_plan>"
)

var keywordPattern = regexp.MustCompile(`\s*\[(\w+)\]`)

// ReplyByKeyword is the Script in which the first bracketed word of a prompt selects the reply:
//
//	[slow]            streams for 8 s
//	[stall]           sends nothing for 10 s
//	[error]           HTTP 400
//	[unauthorized]    HTTP 401
//	[retry]           HTTP 503 twice, then an answer
//	[permission]      runs "touch made.txt", which needs approval
//	[tools]           runs three harmless commands
//	[sleep]           runs a command that is silent for 10 s
//	[question]        asks the user for a colour, if the agent has a tool for that
//	[background]      leaves a command running for 8 s (Claude Code)
//	[subagent]        starts a slow subagent (Claude Code)
//	[delegate]        starts a background subagent that needs approval before the answer ends (Claude Code)
//	[plan]            proposes a plan, which opens a menu (Codex, after /plan)
//	[call] TOOL JSON  calls that tool with those arguments; for Codex, an MCP tool is mcp__SERVER.TOOL
//
// After any tools, and for any other prompt, the answer is "Finished: " and
// the first 80 characters of the prompt's first line, less the bracketed words.
func ReplyByKeyword(turn Turn) Reply {
	var word, rest string
	if at := keywordPattern.FindStringSubmatchIndex(turn.Prompt); at != nil {
		word, rest = turn.Prompt[at[2]:at[3]], turn.Prompt[at[1]:]
	}
	var calls []Call
	switch word {
	case "slow":
		return Reply{Text: generateFortyWords(), Gap: 200 * time.Millisecond}
	case "stall":
		return Reply{Text: "That took some thought.", Delay: 10 * time.Second}
	case "error":
		return Reply{Status: http.StatusBadRequest, Text: errorMessage}
	case "unauthorized":
		return Reply{Status: http.StatusUnauthorized, Text: errorMessage}
	case "plan":
		return Reply{Text: proposedPlan}
	case "delegate":
		if len(turn.Results) > 0 {
			return Reply{Text: "Finished: delegated", Delay: 3 * time.Second}
		}
		calls = []Call{backgroundSubagent}
	case "retry":
		if turn.Repeats < 2 {
			return Reply{Status: http.StatusServiceUnavailable, Text: errorMessage}
		}
	case "permission":
		calls = turn.newShellCalls(command{line: "touch made.txt", needsApproval: true})
	case "tools":
		calls = turn.newShellCalls(
			command{line: "ls"}, command{line: "cat notes.txt"}, command{line: "wc -l notes.txt"},
		)
	case "sleep":
		calls = turn.newShellCalls(command{line: "sleep 10"})
	case "background":
		calls = turn.newShellCalls(command{line: "sleep 8", background: true})
	case "question":
		calls = turn.newQuestionCalls()
	case "subagent":
		calls = []Call{slowSubagent}
	case "call":
		name, arguments, _ := strings.Cut(strings.TrimSpace(rest), " ")
		calls = []Call{{name, jsontext.Value(cmp.Or(arguments, "{}"))}}
		if !calls[0].Arguments.IsValid(jsonOptions) {
			return Reply{Status: http.StatusBadRequest, Text: "The arguments of [call] are not JSON."}
		}
	}
	if step := len(turn.Results); step < len(calls) {
		return Reply{Text: fmt.Sprintf("Starting step %d.", step+1), Call: &calls[step]}
	}
	firstLine, _, _ := strings.Cut(keywordPattern.ReplaceAllString(turn.Prompt, ""), "\n")
	return Reply{Text: fmt.Sprintf("Finished: %.80s", firstLine)}
}

func generateFortyWords() string {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "word%d ", i)
	}
	return text.String() + "end."
}
