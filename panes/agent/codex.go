package agent

import (
	"slices"
	"strings"
	"time"
)

var codex = Adapter{
	Name: "codex", packagePath: "@openai/codex/",
	batchCommands:  []string{"exec", "e", "review", "app-server", "mcp-server"},
	flags:          &codexFlags,
	resumeArgument: "resume",
	getResumedSession: func(line commandLine) (string, bool) {
		if line.getPositional(0) == "resume" {
			return line.getPositional(1), true
		}
		return "", line.getPositional(0) == "fork"
	},
	isBusyAtStartup: true,
	queueHint:       "tab to queue",
	findInput:       findCodexInput,
	mayEndAtMenu: func(rows []string) bool {
		return slices.ContainsFunc(rows, func(row string) bool {
			return strings.Contains(row, "Plan mode") || strings.Contains(row, "Proposed Plan")
		})
	},
	parseTitle: func(title string) stateSignal {
		switch {
		case hasSpinner(title):
			return stateSignal{state: stateBusy}
		case strings.HasPrefix(title, "[ ") && strings.Contains(title, "Action Required"):
			return stateSignal{state: stateBlocked}
		}
		return stateSignal{state: stateInactive}
	},
	Store: &Store{
		RootVariable: "CODEX_HOME", DefaultRoot: ".codex", Pattern: "sessions/*/*/*/rollout-*.jsonl",
		parseRecord: parseCodexRecord,
	},
}

func parseCodexRecord(l *Log, line []byte) {
	var r struct {
		Type      string
		Timestamp time.Time
		Payload   struct {
			Type, Cwd, Model, Name string
			LastMessage            string `json:"last_agent_message"`
			Error                  struct{ Message string }
			Item                   struct {
				Type, Text string
				Content    messageContent
			}
		}
	}
	decodeRecord(line, &r)
	switch p := &r.Payload; {
	case r.Type == "session_meta" || r.Type == "turn_context":
		l.setModel(p.Model)
		if p.Cwd != "" {
			l.Dir = p.Cwd
		}
	case p.Type == "task_started":
		l.pendingStart = r.Timestamp
	case p.Type == "item_completed" && p.Item.Type == "UserMessage":
		addCodexPrompt(l, r.Timestamp, p.Item.Content.getText())
	case p.Type == "function_call" || p.Type == "custom_tool_call":
		l.beginPending()
		l.addToolCall(p.Name)
	case p.Type == "turn_aborted":
		l.beginPending()
		l.endExchange(r.Timestamp, TurnInterrupted, true, "")
	case p.Type == "task_complete" && p.Error.Message != "":
		l.beginPending()
		l.endExchange(r.Timestamp, TurnErrored, true, p.Error.Message)
	case p.Type == "task_complete" && !l.pendingStart.IsZero():
		l.addCompaction(r.Timestamp) // a task with no prompt and no output
	case p.Type == "task_complete":
		if l.isInterim || l.last.Response == "" {
			l.isInterim = true
			l.appendText(p.LastMessage)
		}
		l.appendText(l.plan)
		l.endExchange(r.Timestamp, TurnFinished, true, "")
	case p.Type != "item_completed":
	case p.Item.Type == "AgentMessage":
		l.beginPending()
		l.appendText(strings.TrimRight(p.Item.Content.getText(), "\n"))
	case p.Item.Type == "Plan": // it is recorded before the message that introduces it
		l.beginPending()
		l.plan = strings.TrimSpace(p.Item.Text)
	}
}

// addCodexPrompt adds the prompt that starts a task, or one that steers the running task.
func addCodexPrompt(l *Log, at time.Time, prompt string) {
	isSteering := l.pendingStart.IsZero() && l.last.Seq > 0 && l.last.Outcome == TurnOpen
	switch {
	case isSteering && l.isInterim:
		l.addPrompt(prompt)
		return
	case isSteering && l.last.Response == "": // Codex discards the response that was streaming
		l.endExchange(at, TurnInterrupted, true, "")
	case isSteering:
		l.endExchange(at, TurnFinished, true, "")
	}
	l.beginExchange(at, prompt)
}
