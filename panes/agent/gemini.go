package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

var gemini = Adapter{
	Name: "gemini", packagePath: "@google/gemini-cli/",
	batchFlags:     []string{"-p", "--prompt"},
	findInput:      findGeminiInput,
	enterDelay:     80 * time.Millisecond,
	parseScreen:    parseGeminiScreen,
	matchesTitle:   func(title string) bool { return geminiTitle().MatchString(title) },
	flags:          &geminiFlags,
	resumeArgument: "--resume",
	getResumedSession: func(line commandLine) (string, bool) {
		return line.getValue("-r", "--resume"), line.hasFlag("-r", "--resume", "--session-file")
	},
	parseTitle:   parseGeminiTitle,
	showsHistory: showsGeminiHistory,
	Store: &Store{
		RootVariable: "GEMINI_CLI_HOME", Subdirectory: ".gemini", Pattern: "tmp/*/chats/session-*.jsonl",
		ProjectFile: "../.project_root", NameIDLength: 8, parseRecord: parseGeminiRecord,
	},
}

var geminiTitle = lazyRegexp(`^(◇  Ready|[✦⏲]  |✋  Action Required|Gemini CLI \()`)

// showsGeminiHistory looks for a response below the last banner. One above it is from an earlier run.
func showsGeminiHistory(rows []string) bool {
	for _, row := range slices.Backward(rows) {
		if isAnswer := startsWith(row, "✦ "); isAnswer || strings.Contains(row, "Gemini CLI v") {
			return isAnswer
		}
	}
	return false
}

func parseGeminiTitle(title string) stateSignal {
	glyph, _, _ := strings.Cut(title, " ")
	states := map[string]state{"◇": stateInactive, "✦": stateBusy, "⏲": stateBusy, "✋": stateBlocked}
	return stateSignal{state: states[glyph]}
}

// parseGeminiRecord treats any text as the response until a tool call follows it, because no record marks the end of a
// turn.
//
// After compressing its history, Gemini writes the summary and the turns that it kept as new messages. Those responses
// have no model, and those prompts are not followed by the "$set" record that follows each real message.
func parseGeminiRecord(l *Log, line []byte) {
	var r struct {
		ID, Type, Model, SessionID string
		Timestamp                  time.Time
		Content, DisplayContent    messageContent
		ToolCalls                  []struct{ Name string }
		Set                        *struct{} `json:"$set"`
	}
	decodeRecord(line, &r)
	if prompt := l.pendingPrompt; prompt != nil && (r.Set != nil || r.Model != "") {
		l.beginExchange(prompt.At, prompt.Prompt)
	}
	l.pendingPrompt = nil
	switch text := r.Content.getText(); {
	case r.SessionID != "":
		l.SessionID = r.SessionID
	case r.Type == "user" && text != "" && !strings.HasPrefix(text, "<session_context>"):
		// text includes the contents of the files that "@" references.
		l.pendingPrompt = &Exchange{At: r.Timestamp, Prompt: cmp.Or(r.DisplayContent.getText(), text)}
	case r.Type == "gemini" && r.Model != "":
		if l.last.Seq == 0 && !l.StartsMidFile {
			l.beginExchange(r.Timestamp, "") // during startup, Gemini deleted the file that had the prompt
		}
		l.setModel(r.Model)
		if r.ID == "" || r.ID != l.message.id {
			l.message.id, l.message.toolCount = r.ID, 0
			l.appendText(text)
		} else {
			l.replaceText(text)
		}
		for ; l.message.toolCount < len(r.ToolCalls); l.message.toolCount++ {
			l.addToolCall(r.ToolCalls[l.message.toolCount].Name)
		}
		if len(r.ToolCalls) == 0 && text != "" {
			l.endExchange(r.Timestamp, TurnFinished, true, "")
		}
	case r.Type == "error":
		l.endExchange(r.Timestamp, TurnErrored, true, text)
	case r.Type == "info" && strings.HasPrefix(text, "Request cancelled"):
		l.endExchange(r.Timestamp, TurnInterrupted, true, "")
	}
}
