package agent

import (
	"strings"
	"time"
)

var pi = Adapter{
	Name: "pi", packagePath: "/pi-coding-agent/",
	batchFlags:     []string{"-p", "--print", "--mode"},
	flags:          &piFlags,
	resumeArgument: "--session",
	getResumedSession: func(line commandLine) (string, bool) {
		return line.getValue("--session"), line.hasFlag("--session", "--fork", "-c", "--continue", "-r", "--resume")
	},
	reportsSessionName: true,
	findInput:          findPiInput,
	parseTitle: func(title string) stateSignal {
		if strings.HasPrefix(title, "π") {
			return stateSignal{state: stateInactive}
		}
		return stateSignal{}
	},
	Store: &Store{
		RootVariable: "PI_CODING_AGENT_DIR", DefaultRoot: ".pi/agent", Pattern: "sessions/*/*.jsonl",
		SessionVariable: "PI_CODING_AGENT_SESSION_DIR", TokenVariable: "OSC7577_TOKEN",
		parseRecord: parsePiRecord,
	},
}

func parsePiRecord(l *Log, line []byte) {
	var r struct {
		Type, Cwd, ModelID string
		Timestamp          time.Time
		Message            struct {
			Role, Model, StopReason, ErrorMessage string
			Content                               messageContent
		}
	}
	decodeRecord(line, &r)
	switch m := &r.Message; {
	case r.Type == "session":
		l.Dir = r.Cwd
	case r.Type == "model_change":
		l.setModel(r.ModelID)
	case r.Type == "compaction" && l.last.IsFinal:
		l.addCompaction(r.Timestamp)
	case m.Role == "user":
		l.beginExchange(r.Timestamp, m.Content.getText())
	case m.Role == "assistant":
		l.setModel(m.Model)
		l.addAssistantContent(m.Content, "toolCall")
		switch m.StopReason {
		case "stop", "length":
			l.endExchange(r.Timestamp, TurnFinished, true, "")
		case "aborted":
			l.endExchange(r.Timestamp, TurnInterrupted, true, "")
		case "error": // pi may still retry
			l.endExchange(r.Timestamp, TurnErrored, false, m.ErrorMessage)
			l.isInterim = true
		}
	}
}
