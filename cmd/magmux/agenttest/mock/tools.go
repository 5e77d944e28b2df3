package mock

import (
	"encoding/json/jsontext"
	"slices"
)

// Each agent has its own names and arguments for the same few tools.

var slowSubagent = Call{"Agent", jsontext.Value(
	`{"description":"Count words","prompt":"Count to forty [slow]","subagent_type":"general-purpose"}`)}

var backgroundSubagent = Call{"Agent", jsontext.Value(`{"description":"Create a file",
"prompt":"Create the file [permission]","subagent_type":"general-purpose","run_in_background":true}`)}

type command struct {
	line          string
	needsApproval bool // Codex prompts only if the model requests it; the other agents decide themselves
	background    bool
}

type shellArguments struct {
	Command     string `json:"command"`
	Description string `json:"description"`
	Background  bool   `json:"run_in_background,omitzero"`
}

type codexShellArguments struct {
	Command       string `json:"cmd"`
	YieldAfterMS  int    `json:"yield_time_ms"`
	Permissions   string `json:"sandbox_permissions,omitzero"`
	Justification string `json:"justification,omitzero"`
}

// newShellCalls returns a call for each command, or nil if the agent has no shell tool.
func (t Turn) newShellCalls(commands ...command) []Call {
	tool := t.findFirstTool("exec_command", "Bash", "run_shell_command", "bash")
	if tool == "" {
		return nil
	}
	calls := make([]Call, len(commands))
	for i, c := range commands {
		calls[i] = Call{tool, c.encodeArguments(tool)}
	}
	return calls
}

func (c command) encodeArguments(tool string) jsontext.Value {
	if tool != "exec_command" {
		return mustMarshal(shellArguments{c.line, "Run the demo command", c.background})
	}
	arguments := codexShellArguments{Command: c.line, YieldAfterMS: 30000}
	if c.needsApproval {
		arguments.Permissions, arguments.Justification = "require_escalated", "May I create the file?"
	}
	return mustMarshal(arguments)
}

type choice struct {
	Label       string `json:"label"`
	Description string `json:"description"`
}

type multipleChoice struct {
	Question    string   `json:"question"`
	Header      string   `json:"header"`
	Options     []choice `json:"options"`
	MultiSelect *bool    `json:"multiSelect,omitzero"`
	ID          string   `json:"id,omitzero"`
	Type        string   `json:"type,omitzero"`
}

// newQuestionCalls returns one call, or nil if the agent has no tool to ask its user.
func (t Turn) newQuestionCalls() []Call {
	ask := multipleChoice{
		Question: "Which colour do you want?",
		Header:   "Colour",
		Options:  []choice{{"Red", "Paint it red"}, {"Blue", "Paint it blue"}},
	}
	tool := t.findFirstTool("AskUserQuestion", "request_user_input", "ask_user", "question")
	switch tool {
	case "":
		return nil
	case "AskUserQuestion":
		ask.MultiSelect = new(false)
	case "request_user_input":
		ask.ID = "colour"
	case "ask_user":
		ask.Type = "choice"
	}
	return []Call{{tool, mustMarshal(struct {
		Questions []multipleChoice `json:"questions"`
	}{[]multipleChoice{ask}})}}
}

func (t Turn) findFirstTool(tools ...string) string {
	for _, tool := range tools {
		if slices.Contains(t.Tools, tool) {
			return tool
		}
	}
	return ""
}
