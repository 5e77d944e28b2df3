package server

import (
	"maps"
	"slices"

	"magmux/sockapi"
)

// A lineClass selects what happens to a line when the client reads too slowly.
type lineClass uint8

const (
	// mandatory lines are never dropped. Reading the client's requests pauses instead.
	mandatory lineClass = iota
	// liveEvent and paneOutput lines are dropped, and an event reports the loss.
	liveEvent
	paneOutput
)

// maxQueuedBytes is the bytes of each class that one client may have waiting.
var maxQueuedBytes = [...]int{mandatory: 64 << 10, liveEvent: 1 << 20, paneOutput: 8 << 20}

// maxBatchBytes bounds one write, so that the lines queued for a client that does not read can still be dropped.
const maxBatchBytes = 32 << 10

type queuedLine struct {
	line  []byte
	class lineClass
	// lossCount is the number of events, or of output bytes, that dropping the line loses.
	lossCount int
	pane      sockapi.PaneID
	// files are sent with a mandatory line, which must therefore start a write.
	files sockapi.Files
}

// An outputQueue has the lines waiting to be written to one client, and the counts of those dropped.
type outputQueue struct {
	lines      []queuedLine
	bytes      [paneOutput + 1]int
	lostEvents int
	lostOutput map[sockapi.PaneID]int
}

func (q *outputQueue) isFull(c lineClass) bool { return q.bytes[c] >= maxQueuedBytes[c] }

func (q *outputQueue) isEmpty() bool {
	return len(q.lines) == 0 && q.lostEvents == 0 && len(q.lostOutput) == 0
}

func (q *outputQueue) push(item queuedLine) {
	q.lines = append(q.lines, item)
	q.bytes[item.class] += len(item.line)
}

// add queues a line, preceded by the events that report any earlier loss.
func (q *outputQueue) add(item queuedLine) {
	q.queueLossEvents()
	q.push(item)
}

func (q *outputQueue) recordLoss(item queuedLine) {
	if item.class == liveEvent {
		q.lostEvents += item.lossCount
		return
	}
	if q.lostOutput == nil {
		q.lostOutput = map[sockapi.PaneID]int{}
	}
	q.lostOutput[item.pane] += item.lossCount
}

func (q *outputQueue) queueLossEvents() {
	if count := q.lostEvents; count > 0 {
		line := sockapi.EncodeEvent(sockapi.EventsDropped{Count: count})
		q.push(queuedLine{line: line, class: liveEvent, lossCount: count})
	}
	if q.lostOutput != nil {
		for _, pane := range slices.Sorted(maps.Keys(q.lostOutput)) {
			lost := q.lostOutput[pane]
			line := sockapi.EncodeEvent(sockapi.OutputDropped{Pane: pane, Bytes: lost})
			q.push(queuedLine{line: line, class: paneOutput, lossCount: lost, pane: pane})
		}
	}
	q.lostEvents, q.lostOutput = 0, nil
}

// dropOptionalLines drops every line that is not mandatory, and reports the loss before the last line.
func (q *outputQueue) dropOptionalLines() {
	lines := q.lines
	q.lines, q.bytes = nil, [len(q.bytes)]int{}
	for i, item := range lines {
		switch {
		case item.class != mandatory:
			q.recordLoss(item)
		case i == len(lines)-1:
			q.add(item)
		default:
			q.push(item)
		}
	}
}

// peekFiles returns the files to send with the next batch.
func (q *outputQueue) peekFiles() sockapi.Files {
	if len(q.lines) == 0 {
		return nil
	}
	return q.lines[0].files
}

func (q *outputQueue) closeFiles() {
	for _, item := range q.lines {
		item.files.Close()
	}
}

// takeBatch removes the next lines.
func (q *outputQueue) takeBatch() (batch []byte) {
	if len(q.lines) == 0 {
		q.queueLossEvents()
	}
	for len(q.lines) > 0 {
		next := q.lines[0]
		if batch != nil && (next.files != nil || len(batch)+len(next.line) > maxBatchBytes) {
			break
		}
		q.bytes[next.class] -= len(next.line)
		if batch == nil {
			batch = slices.Clip(next.line) // other clients share the line
		} else {
			batch = append(batch, next.line...)
		}
		q.lines[0], q.lines = queuedLine{}, q.lines[1:]
	}
	return batch
}
