package panel

import (
	"strings"
	"time"
	"unique"

	"magmux/sockapi"
)

// An entry is a row of the ledger. A full ledger has 100,000, so a test limits its size to 96 bytes.
type entry struct {
	id       sockapi.EntryID
	at       time.Time
	duration time.Duration
	// internedHeader is shared by all entries that have an equal header.
	internedHeader unique.Handle[entryHeader]
	// body is the text followed by the keys, as displayed. textSize is the length of the text.
	body     blockText
	textSize int32
	// step numbers the instructions to a route, from 1. Other entries have 0.
	step int32
	// answerOffset is the distance to the entry that ended this entry's turn, or 0.
	answerOffset int32
	pane         int32
	// detail is the message in magmux's reply.
	detail string
}

// An entryHeader has the fields that many entries have in common. sockapi.LedgerEntry documents them.
type entryHeader struct {
	direction              sockapi.Direction
	event                  sockapi.RunEvent
	outcome                sockapi.Outcome
	verb, label, ack, tool string
	omitted                int
}

func (e *entry) header() entryHeader { return e.internedHeader.Value() }

func (e *entry) setHeader(h entryHeader) { e.internedHeader = unique.Make(h) }

func (e *entry) text() string { return string(e.body[:e.textSize]) }

func (e *entry) paneID() sockapi.PaneID { return sockapi.PaneID(e.pane) }

func (e *entry) isOpen() bool {
	outcome := e.header().outcome
	return e.step > 0 && (outcome == sockapi.TurnInFlight || outcome == sockapi.TurnBlocked)
}

const ackOK = "ok"

func (h entryHeader) isRefused() bool { return h.ack != "" && h.ack != ackOK }

func (e *entry) getDuration(now time.Time) time.Duration {
	if e.isOpen() {
		return max(0, now.Sub(e.at))
	}
	return e.duration
}

// toWire converts the entry to its socket representation.
func (e *entry) toWire() sockapi.LedgerEntry {
	h := e.header()
	w := sockapi.LedgerEntry{
		ID: e.id, Dir: h.direction, At: e.at, Verb: h.verb, Label: h.label, Event: h.event,
		Text: e.text(), Omitted: h.omitted, Keys: parseKeys(string(e.body[e.textSize:])),
		Ack: h.ack, Detail: e.detail, Outcome: h.outcome, DurationMS: e.duration.Milliseconds(), Tool: h.tool,
	}
	if e.paneID() != sockapi.NoPane {
		w.Pane = new(e.paneID())
	}
	if e.answerOffset > 0 {
		w.AnsweredBy = e.id + sockapi.EntryID(e.answerOffset)
	}
	return w
}

// The name of a refused key may be any text, but a sanitized name never contains a no-break space.
const keySeparator, separatorInKey = "] [", "]\u00a0["

func appendKeys(text string, keys []string) string {
	if len(keys) == 0 {
		return text
	}
	if text != "" {
		text += " "
	}
	return text + "[" + strings.Join(replaceInEach(keys, keySeparator, separatorInKey), keySeparator) + "]"
}

// parseKeys parses the suffix that appendKeys added to a text.
func parseKeys(suffix string) []string {
	suffix = strings.TrimPrefix(suffix, " ")
	if suffix == "" {
		return nil
	}
	return replaceInEach(strings.Split(suffix[1:len(suffix)-1], keySeparator), separatorInKey, keySeparator)
}

// replaceInEach modifies keys in place.
func replaceInEach(keys []string, from, to string) []string {
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(key, from, to)
	}
	return keys
}
