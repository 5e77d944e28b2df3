package agent

import (
	"slices"
	"strings"
	"time"
)

var claude = Adapter{
	Name: "claude", appName: "claude-code", packagePath: "@anthropic-ai/claude-code/",
	batchFlags:     []string{"-p", "--print"},
	flags:          &claudeFlags,
	resumeArgument: "--resume",
	getResumedSession: func(line commandLine) (string, bool) {
		return "", line.hasFlag("-r", "--resume", "-c", "--continue") // the status file has the id
	},
	versionsDirectory:  "claude/versions/",
	backslashContinues: true,
	findInput:          findClaudeInput,
	inputColumn:        2,
	parseTitle: func(title string) stateSignal {
		switch {
		case hasSpinner(title):
			return stateSignal{state: stateBusy}
		case strings.HasPrefix(title, "✳"):
			return stateSignal{state: stateInactive}
		}
		return stateSignal{}
	},
	Store: &Store{
		RootVariable: "CLAUDE_CONFIG_DIR", DefaultRoot: ".claude", Pattern: "projects/*/*.jsonl", StatusDir: "sessions",
		parseRecord: parseClaudeRecord,
	},
}

// A ProcessStatus is the content of the file in which a Claude Code process publishes its state.
type ProcessStatus struct {
	SessionID, ProcStart string
	Status, WaitingFor   string
}

// ParseProcessStatus parses a status file. ok is false for a file that is being rewritten.
func ParseProcessStatus(data []byte) (p ProcessStatus, ok bool) {
	decodeRecord(data, &p)
	return p, p.SessionID != ""
}

var (
	pasteWrapper = lazyRegexp(`<pasted_content id="[^"]*">\n?|\n?</pasted_content[^>]*>`)
	// claudeNonPromptPrefixes start the user records that are not prompts.
	claudeNonPromptPrefixes = []string{"<command-name>", "<local-command-", "<bash-"}
)

func parseClaudeRecord(l *Log, line []byte) {
	var r struct {
		Type, Subtype                                            string
		Timestamp                                                time.Time
		IsMeta, IsCompactSummary, IsSidechain, IsAPIErrorMessage bool
		Origin                                                   struct{ Kind string }
		CompactMetadata                                          struct{ Trigger string }
		Attachment                                               struct {
			Type, CommandMode string
			Prompt            messageContent
		}
		Message struct {
			Model      string
			StopReason string `json:"stop_reason"`
			Content    messageContent
		}
	}
	decodeRecord(line, &r)
	text := r.Message.Content.getText()
	unwrap := func(prompt string) string { return strings.TrimSpace(pasteWrapper().ReplaceAllString(prompt, "")) }
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case r.IsSidechain:
	case r.Type == "assistant" && r.IsAPIErrorMessage:
		l.endExchange(r.Timestamp, TurnErrored, true, text)
	case r.Type == "assistant" && r.Message.Model != "<synthetic>":
		l.setModel(r.Message.Model)
		// Each block is a separate record, and each has the message's stop reason.
		l.addAssistantContent(r.Message.Content, "tool_use")
		if r.Message.StopReason == "end_turn" && text != "" {
			l.endExchange(r.Timestamp, TurnFinished, false, "")
		}
	case r.Subtype == "turn_duration" && (l.last.Outcome == TurnOpen || l.last.Outcome == TurnFinished):
		l.endExchange(r.Timestamp, TurnFinished, true, "")
	case r.Subtype == "compact_boundary" && r.CompactMetadata.Trigger == "manual":
		l.addCompaction(r.Timestamp)
	case r.Attachment.Type == "queued_command" && r.Attachment.CommandMode != "task-notification":
		l.addPrompt(unwrap(r.Attachment.Prompt.getText()))
	case r.Type != "user" || r.IsCompactSummary:
	case r.Origin.Kind == "task-notification":
		l.beginExchange(r.Timestamp, "")
	case r.Origin.Kind == "human" && !r.IsMeta && !hasPrefix(claudeNonPromptPrefixes[0]):
		l.beginExchange(r.Timestamp, unwrap(text))
	case hasPrefix("[Request interrupted by user"):
		l.endExchange(r.Timestamp, TurnInterrupted, true, "")
	case text != "" && !r.IsMeta && !slices.ContainsFunc(claudeNonPromptPrefixes, hasPrefix):
		l.beginExchange(r.Timestamp, unwrap(text))
	}
}
