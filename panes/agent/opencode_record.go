package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

var opencodeStore = Store{
	RootVariable: "XDG_DATA_HOME", DefaultRoot: ".local/share", Subdirectory: "opencode", Pattern: "opencode*.db",
	Database: true, parseRecord: parseOpencodeRecord,
}

// An opencodeMessage is a row of opencode's table of messages, with its rows of the table of parts.
type opencodeMessage struct {
	ID      string
	Message struct {
		Role, ModelID, Finish string
		// Summary marks the response to a compaction.
		Summary bool
		Time    struct{ Created, Completed int64 }
		Error   struct {
			Name string
			Data struct{ Message string }
		}
	}
	Parts []opencodePart
}

type opencodePart struct {
	Type, Text, Tool string
	// Synthetic marks text that opencode added to a prompt.
	Synthetic bool
	State     struct{ Error string }
}

// isRefusal reports whether the part is a tool call whose permission was denied, or whose question was dismissed.
func (p opencodePart) isRefusal() bool {
	return strings.Contains(p.State.Error, "user rejected permission") ||
		strings.Contains(p.State.Error, "user dismissed")
}

func (m *opencodeMessage) getText() (text string) {
	for _, part := range m.Parts {
		if part.Type == "text" && !part.Synthetic {
			text = joinParagraphs(text, part.Text)
		}
	}
	return text
}

// A MessageState classifies a message for a reader of opencode's database.
type MessageState struct {
	// IsComplete is true if the message is a response that will not change.
	IsPrompt, IsAnswer, IsComplete bool
}

// ParseMessageState classifies line, which is a message in the format of Log.AddLine.
func ParseMessageState(line []byte) MessageState {
	var m opencodeMessage
	decodeRecord(line, &m)
	return MessageState{
		IsPrompt:   m.Message.Role == "user" && m.getText() != "",
		IsAnswer:   m.Message.Role == "assistant",
		IsComplete: m.Message.Time.Completed != 0,
	}
}

func parseOpencodeRecord(l *Log, line []byte) {
	var m opencodeMessage
	decodeRecord(line, &m)
	createdAt, completedAt := fromUnixMilli(m.Message.Time.Created), fromUnixMilli(m.Message.Time.Completed)
	isOpen := l.last.Seq > 0 && l.last.Outcome == TurnOpen
	switch text := m.getText(); {
	case m.Message.Role == "assistant" && m.Message.Summary:
		if !completedAt.IsZero() && !l.pendingStart.IsZero() {
			l.addCompaction(completedAt)
		}
	case m.Message.Role == "assistant":
		addOpencodeResponse(l, &m, completedAt)
	case text != "" && isOpen && createdAt.Before(l.message.completedAt): // it was queued during the last step
		l.addPrompt(text)
	case text != "":
		l.beginExchange(createdAt, text)
	case !isOpen:
		l.pendingStart = createdAt
	}
}

// addOpencodeResponse adds one step of a response. Until completedAt is set, the step is passed again as it grows.
func addOpencodeResponse(l *Log, m *opencodeMessage, completedAt time.Time) {
	l.beginPending()
	l.setModel(m.Message.ModelID)
	if l.message.id != m.ID {
		l.message.id, l.message.toolCount = m.ID, 0
	}
	toolParts := slices.DeleteFunc(slices.Clone(m.Parts), func(p opencodePart) bool { return p.Type != "tool" })
	for ; l.message.toolCount < len(toolParts); l.message.toolCount++ {
		l.addToolCall(toolParts[l.message.toolCount].Tool)
	}
	if completedAt.IsZero() {
		return
	}
	l.message.completedAt = completedAt
	l.appendText(m.getText())
	l.isInterim = l.isInterim || len(toolParts) > 0
	switch failure := m.Message.Error; {
	case failure.Name == "MessageAbortedError", slices.ContainsFunc(toolParts, opencodePart.isRefusal):
		l.endExchange(completedAt, TurnInterrupted, true, "")
	case failure.Name != "":
		l.endExchange(completedAt, TurnErrored, true, cmp.Or(failure.Data.Message, failure.Name))
	case m.Message.Finish == "": // it was stopped before the model's first output
		l.endExchange(completedAt, TurnInterrupted, true, "")
	case len(toolParts) == 0 && m.Message.Finish != "tool-calls":
		l.endExchange(completedAt, TurnFinished, true, "")
	}
}
