package agent

import (
	"slices"
	"strings"
	"time"
)

// An Exchange is a prompt and its result, as recorded in the agent's transcript.
type Exchange struct {
	// Seq numbers the exchanges of one Log from 1.
	Seq         int
	At, EndedAt time.Time
	// Prompt is empty if the agent started by itself. AddedPromptCount counts the prompts appended to it later.
	Prompt           string
	AddedPromptCount int
	// Response is all the text since the last tool was used, or else the text before it.
	Response     string
	Tools        []string
	Model, Error string
	Outcome      Outcome
	// IsFinal is true if no more of the response will follow.
	IsFinal bool
	// Internal marks the agent's maintenance of its history, such as a compaction. It ends a turn but is not listed.
	Internal bool
}

// MayStartAfter reports whether the exchange can have started at or after t, given its timestamp's precision.
func (e Exchange) MayStartAfter(t time.Time) bool {
	tolerance := 50 * time.Millisecond
	if e.At.Nanosecond() == 0 {
		tolerance = time.Second
	}
	return e.At.IsZero() || !e.At.Before(t.Add(-tolerance))
}

// maxTools bounds the tools listed for one exchange. The latest are kept.
const maxTools = 256

// A Log parses the lines of one transcript into exchanges.
type Log struct {
	// Dir is the working directory in the transcript, if it has one.
	Dir string
	// SessionID is the session id in the transcript, if the file name does not end with it.
	SessionID string
	// StartsMidFile is true if the first lines of the transcript were skipped.
	StartsMidFile bool

	store   *Store
	last    Exchange
	changed []Exchange
	isDirty bool
	// isInterim is true if a tool call followed the response so far.
	isInterim bool
	model     string
	// pendingStart is when a task started that has had no prompt or output yet, or zero.
	pendingStart time.Time
	// pendingPrompt is a prompt that the next record may show to be a copy of an old one.
	pendingPrompt *Exchange
	// plan is a proposed plan, which is appended to the response when the exchange ends.
	plan string
	// lastTextLength is the length of the text that was last added to the response.
	lastTextLength int
	// message is the latest message, for agents that rewrite a message as it grows.
	message struct {
		id        string
		toolCount int
		// completedAt is when the last complete message ended.
		completedAt time.Time
	}
}

// NewLog returns a log for one of the store's transcripts.
func (s *Store) NewLog() *Log { return &Log{store: s} }

// AddLine parses one complete line. A line that cannot be parsed is skipped.
func (l *Log) AddLine(line []byte) { l.store.parseRecord(l, line) }

// Last returns the latest exchange.
func (l *Log) Last() Exchange { return l.last }

// TakeChangedExchanges returns the exchanges that were added or changed since the last call.
func (l *Log) TakeChangedExchanges() []Exchange {
	l.flushLastExchange()
	changed := l.changed
	l.changed = nil
	return changed
}

func (l *Log) flushLastExchange() {
	if l.isDirty && l.last.Seq > 0 {
		l.changed = append(l.changed, l.last)
	}
	l.isDirty = false
}

func (l *Log) beginExchange(at time.Time, prompt string) {
	l.flushLastExchange()
	l.plan = ""
	l.last = Exchange{Seq: l.last.Seq + 1, At: at, Prompt: prompt, Model: l.model}
	l.isDirty, l.isInterim = true, false
	l.pendingStart = time.Time{}
	l.lastTextLength = 0
}

// beginPending begins the exchange of a task that the agent started without a prompt.
func (l *Log) beginPending() {
	if !l.pendingStart.IsZero() {
		l.beginExchange(l.pendingStart, "")
	}
}

// addCompaction records a turn that only compacted the history, and so has no response to wait for.
func (l *Log) addCompaction(at time.Time) {
	l.beginExchange(at, "")
	l.last.Internal = true
	l.endExchange(at, TurnFinished, true, "")
}

// addPrompt appends a prompt that the agent started on in the middle of an exchange.
func (l *Log) addPrompt(prompt string) {
	l.last.Prompt, l.isDirty = joinParagraphs(l.last.Prompt, prompt), true
	l.last.AddedPromptCount++
}

func (l *Log) setModel(model string) {
	if model != "" {
		l.model, l.last.Model = model, model
	}
}

// replaceText updates the text of the latest message.
func (l *Log) replaceText(text string) {
	isInterim := l.isInterim
	if l.lastTextLength > 0 {
		earlier := l.last.Response[:len(l.last.Response)-l.lastTextLength]
		l.last.Response, l.isInterim = strings.TrimSuffix(earlier, "\n\n"), false
	}
	l.appendText(text)
	l.isInterim = isInterim
}

func (l *Log) appendText(text string) {
	l.lastTextLength = len(text)
	if text == "" {
		return
	}
	if l.isInterim {
		l.last.Response, l.isInterim = "", false
	}
	l.last.Response = joinParagraphs(l.last.Response, text)
	l.reopenExchange()
}

func (l *Log) addToolCall(tool string) {
	// Exchanges that were already returned share the old slice.
	l.last.Tools, l.isInterim = appendBounded(slices.Clip(l.last.Tools), tool, maxTools), true
	l.reopenExchange()
}

func (l *Log) reopenExchange() { l.endExchange(time.Time{}, TurnOpen, false, "") }

func (l *Log) endExchange(at time.Time, outcome Outcome, isFinal bool, errorText string) {
	l.last.Outcome, l.last.IsFinal = outcome, isFinal
	l.last.Error = errorText
	l.last.EndedAt = at
	l.isDirty = true
}

func joinParagraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}

// addAssistantContent adds the blocks of an assistant message. Blocks of type toolType are tool calls.
func (l *Log) addAssistantContent(c messageContent, toolType string) {
	for _, b := range c {
		switch b.Type {
		case "text":
			l.appendText(b.Text)
		case toolType:
			l.addToolCall(b.Name)
		}
	}
}
