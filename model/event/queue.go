// Package event declares the notifications between submodels, and the queue that delivers them.
package event

import (
	"slices"

	"magmux/sockapi"
)

// An Event is a notification. Its type embeds PaneEvent or SessionEvent.
// A submodel may declare private event types, to continue its work after other submodels have reacted.
type Event interface {
	// Subject returns the pane that the event is about, or sockapi.NoPane.
	Subject() sockapi.PaneID
}

// PaneEvent is embedded in an event about one pane.
type PaneEvent struct{ Pane sockapi.PaneID }

// Subject implements Event.
func (e PaneEvent) Subject() sockapi.PaneID { return e.Pane }

// SessionEvent is embedded in every other event.
type SessionEvent struct{}

// Subject implements Event.
func (SessionEvent) Subject() sockapi.PaneID { return sockapi.NoPane }

// A Queue holds the events of the current message. It is empty between two calls of Update.
type Queue struct{ pending, deferred []Event }

// Publish queues e for delivery once the current handler returns.
func (q *Queue) Publish(e Event) { q.pending = append(q.pending, e) }

// Defer queues e for delivery after all published events, unless an equal event is already deferred.
// The type of e must be comparable.
func (q *Queue) Defer(e Event) {
	if !slices.Contains(q.deferred, e) {
		q.deferred = append(q.deferred, e)
	}
}

// TakePending removes and returns the published events.
func (q *Queue) TakePending() []Event {
	pending := q.pending
	q.pending = nil
	return pending
}

// PublishDeferred publishes the oldest deferred event, and reports whether there was one.
func (q *Queue) PublishDeferred() bool {
	if len(q.deferred) == 0 {
		return false
	}
	q.Publish(q.deferred[0])
	q.deferred = slices.Delete(q.deferred, 0, 1)
	return true
}
