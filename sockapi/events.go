package sockapi

import (
	"time"
)

// An Event is something that magmux pushes to its clients.
type Event interface {
	// Describe returns the event's type on the wire, and when it is sent.
	Describe() (name, when string)
}

// Events has one of each kind of event.
var Events = []Event{
	Snapshot{}, PaneSnapshot{}, Exit{}, PaneOpened{}, PaneClosed{}, Control{},
	Output{}, OutputDropped{}, EventsDropped{}, Results{}, ShutdownEvent{},
}

// Snapshot is the state of every pane.
type Snapshot ListResult

// Describe implements Event.
func (Snapshot) Describe() (name, when string) { return "snapshot", "The first event on a connection." }

// PaneSnapshot is the state of one pane.
type PaneSnapshot struct{ PaneState }

// Describe implements Event.
func (PaneSnapshot) Describe() (name, when string) {
	return "snapshot",
		"A pane's state changed. Title and command changes are reported at most four times a second."
}

// Exit is the end of a pane's process.
type Exit struct {
	Pane     PaneID `json:"pane" help:"the pane's id"`
	ExitCode int    `json:"exitCode" help:"the status, 128+n for signal n, or -1 if it is unknown"`
	Duration string `json:"duration" help:"how long it ran, as in 1m2.5s"`
	LastLine string `json:"lastLine" help:"the last line of text on its screen"`
	TurnDetails
}

// Describe implements Event.
func (Exit) Describe() (name, when string) {
	return "exit", "A pane's process exited, and all its output is on the screen."
}

// PaneOpened is a new pane.
type PaneOpened OpenPaneResult

// Describe implements Event.
func (PaneOpened) Describe() (name, when string) { return "pane_opened", "A pane was added." }

// PaneClosed reports that a pane was closed. Its id and final state remain listed.
type PaneClosed struct {
	Pane PaneID `json:"pane" help:"the pane's id"`
}

// Describe implements Event.
func (PaneClosed) Describe() (name, when string) { return "pane_closed", "A pane was closed." }

// EventsDropped replaces the live events that a client read too slowly to receive.
type EventsDropped struct {
	Count int `json:"count" help:"how many"`
}

// Describe implements Event.
func (EventsDropped) Describe() (name, when string) {
	return "events_dropped", "This client read too slowly and lost live events."
}

// Results is the final state of every pane.
type Results struct {
	ListResult
	EndedAt time.Time `json:"endedAt" help:"when the session ended"`
}

// Describe implements Event.
func (Results) Describe() (name, when string) { return "results", "The session is ending." }

// ShutdownEvent is the last line before the connection closes.
type ShutdownEvent struct {
	Error string `json:"error,omitempty" help:"for the client that sent shutdown: files that were not written"`
}

// Describe implements Event.
func (ShutdownEvent) Describe() (name, when string) {
	return "shutdown", "The last event before the connection closes. " +
		"The client that sent `shutdown` gets it after the teardown."
}
