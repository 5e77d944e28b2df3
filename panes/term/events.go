package term

import "slices"

// An Event is a program's request for an effect outside its screen.
type Event struct {
	Kind  EventKind
	Text  string
	Image *Image
}

// EventKind is the type of an Event.
type EventKind uint8

const (
	// BellEvent rings the terminal's bell.
	BellEvent EventKind = iota
	// CopyEvent puts Text on the clipboard.
	CopyEvent
	// StatusEvent has a program's status report in Text.
	StatusEvent
	// ResumeCommandEvent has the command that resumes the program's session in Text.
	ResumeCommandEvent
	// NotificationEvent requests a desktop notification. Text is the whole body of the OSC.
	NotificationEvent
	// ProgressEvent is an OSC 9;4. Text is its state: 0 none, 1 or 3 in progress, 2 failed, 4 paused.
	ProgressEvent
	// PromptEvent is a shell's mark for the end of a command or the start of a prompt.
	PromptEvent
	// ImageEvent has an Image to save.
	ImageEvent
)

// emitCoalesced queues e, and removes any earlier event of the same kind.
func (t *Terminal) emitCoalesced(e Event) {
	t.events = append(slices.DeleteFunc(t.events, func(old Event) bool { return old.Kind == e.Kind }), e)
}

// maxEvents bounds the events of one batch. The oldest are dropped.
const maxEvents = 256

// emitOrdered queues e without coalescing, for the kinds of which every event matters.
func (t *Terminal) emitOrdered(e Event) {
	t.events = append(t.events[max(0, len(t.events)+1-maxEvents):], e)
}

// TakeEvents returns and clears the queued events.
func (t *Terminal) TakeEvents() []Event {
	events := t.events
	t.events = nil
	return events
}
