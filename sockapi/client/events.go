package client

import (
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"sync"

	"magmux/sockapi"
)

// The limits on buffered unread lines. They are separate, so that a flood of output never displaces an event.
const (
	maxEventBytes  = 1 << 20
	maxOutputBytes = 16 << 20
)

// Events is the ordered stream that a session sends to one client. Each event goes to one reader.
//
// A slow reader loses the newest events, and receives a sockapi.EventsDropped or sockapi.OutputDropped instead. The
// first snapshot, the results and the shutdown event are never lost.
type Events struct {
	mu    sync.Mutex
	lines []queuedLine
	// eventCapacity and outputCapacity are the bytes that may still be queued.
	eventCapacity, outputCapacity int
	// totalLosses counts every loss, and unreportedLosses those that have no event in the queue yet.
	totalLosses, unreportedLosses lossCounts
	ended                         bool
	shutdownEvent                 sockapi.ShutdownEvent
	// changed is closed for the readers that wait, and is nil while none does.
	changed chan struct{}
}

// A queuedLine is decoded only when it is read, because most are never read.
type queuedLine struct {
	line     []byte
	capacity *int
}

type lossCounts struct {
	events int
	output map[sockapi.PaneID]int
}

// recordLoss counts the events or bytes lost by dropping event.
func (l *lossCounts) recordLoss(event sockapi.Event) {
	if l.output == nil {
		l.output = map[sockapi.PaneID]int{}
	}
	switch e := event.(type) {
	case sockapi.Output:
		l.output[e.Pane] += len(e.Data)
	case sockapi.OutputDropped:
		l.output[e.Pane] += e.Bytes
	case sockapi.EventsDropped:
		l.events += e.Count
	default:
		l.events++
	}
}

func newEvents() *Events {
	return &Events{eventCapacity: maxEventBytes, outputCapacity: maxOutputBytes}
}

// Next waits for an event: a value of a type in sockapi.Events, or a
// sockapi.Unknown. After the connection's last one it returns io.EOF.
func (q *Events) Next(ctx context.Context) (sockapi.Event, error) {
	line, err := q.NextLine(ctx)
	if err != nil {
		return nil, err
	}
	return sockapi.DecodeEvent(line), nil
}

// All yields events until the connection ends or the context is done.
func (q *Events) All(ctx context.Context) iter.Seq[sockapi.Event] {
	return func(yield func(sockapi.Event) bool) {
		for {
			if event, err := q.Next(ctx); err != nil || !yield(event) {
				return
			}
		}
	}
}

// NextLine is Next for the event's line of JSON, with its newline.
func (q *Events) NextLine(ctx context.Context) ([]byte, error) {
	for ctx.Err() == nil {
		line, changed := q.takeLine()
		switch {
		case line != nil:
			return line, nil
		case changed == nil:
			return nil, io.EOF
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

// Lost returns how many events have been lost so far, here or in the session.
func (q *Events) Lost() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.totalLosses.events
}

// LostOutput is Lost for the bytes of a pane's output.
func (q *Events) LostOutput(pane sockapi.PaneID) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.totalLosses.output[pane]
}

// takeLine returns the next line, or else a channel to wait on. It returns neither at the end of the stream.
func (q *Events) takeLine() (line []byte, changed <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.lines) == 0 {
		q.queueLossEvents()
	}
	if len(q.lines) > 0 {
		next := q.lines[0]
		q.lines[0], q.lines = queuedLine{}, q.lines[1:]
		*next.capacity += len(next.line)
		return next.line, nil
	}
	if q.changed == nil && !q.ended {
		q.changed = make(chan struct{})
	}
	return nil, q.changed
}

func (q *Events) add(lineType string, line []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	defer q.wakeReaders()
	capacity := &q.eventCapacity
	if isEventType[sockapi.Output](lineType) {
		capacity = &q.outputCapacity
	}
	if isEventType[sockapi.ShutdownEvent](lineType) {
		q.shutdownEvent, _ = sockapi.DecodeEvent(line).(sockapi.ShutdownEvent)
	}
	isLast := isEventType[sockapi.Results](lineType) || isEventType[sockapi.ShutdownEvent](lineType)
	isLossEvent := isEventType[sockapi.EventsDropped](lineType) || isEventType[sockapi.OutputDropped](lineType)
	if isLossEvent || *capacity <= 0 && !isLast {
		event := sockapi.DecodeEvent(line)
		q.totalLosses.recordLoss(event)
		q.unreportedLosses.recordLoss(event)
		return
	}
	q.queueLossEvents()
	q.push(line, capacity)
}

// getShutdownError returns the failure that the session reported as it ended, if any.
func (q *Events) getShutdownError() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.shutdownEvent.Error == "" {
		return nil
	}
	return fmt.Errorf("the session has ended, but %s", q.shutdownEvent.Error)
}

func isEventType[E sockapi.Event](lineType string) bool {
	name, _ := (*new(E)).Describe()
	return lineType == name
}

func (q *Events) push(line []byte, capacity *int) {
	q.lines = append(q.lines, queuedLine{line, capacity})
	*capacity -= len(line)
}

func (q *Events) queueLossEvents() {
	if q.unreportedLosses.output == nil {
		return
	}
	if q.unreportedLosses.events > 0 {
		q.push(sockapi.EncodeEvent(sockapi.EventsDropped{Count: q.unreportedLosses.events}), &q.eventCapacity)
	}
	for _, pane := range slices.Sorted(maps.Keys(q.unreportedLosses.output)) {
		event := sockapi.OutputDropped{Pane: pane, Bytes: q.unreportedLosses.output[pane]}
		q.push(sockapi.EncodeEvent(event), &q.outputCapacity)
	}
	q.unreportedLosses = lossCounts{}
}

func (q *Events) markEnded() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.ended = true
	q.wakeReaders()
}

func (q *Events) wakeReaders() {
	if q.changed != nil {
		close(q.changed)
		q.changed = nil
	}
}
