// Package effect declares the I/O that Update requests, and the messages that report its results.
// Package eventloop executes the effects in order.
package effect

import (
	"bytes"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/sockapi"
)

// An Effect is a request for I/O. A tea.Cmd cannot replace it: commands run concurrently, so they
// would not keep keystrokes in order, nor send the results before the shutdown event.
type Effect interface{ effect() }

// An Outbox holds the effects that have not been executed yet, in order.
type Outbox struct{ effects []Effect }

// Emit appends e.
func (o *Outbox) Emit(e Effect) { o.effects = append(o.effects, e) }

// EmitWrite appends write, or merges it with a preceding Write for the same run and source.
// A burst of keys thus takes one system call.
func (o *Outbox) EmitWrite(write Write) {
	if last := len(o.effects) - 1; last >= 0 {
		if previous, ok := o.effects[last].(Write); ok && previous.Run == write.Run && previous.Source == write.Source {
			previous.Data = append(previous.Data, write.Data...)
			o.effects[last] = previous
			return
		}
	}
	o.Emit(write)
}

// HasReply reports whether the outbox holds a Reply to call.
func (o *Outbox) HasReply(call sockapi.Call) bool {
	return slices.ContainsFunc(o.effects, func(e Effect) bool {
		reply, ok := e.(Reply)
		return ok && reply.Call.Client == call.Client && bytes.Equal(reply.Call.ID, call.ID)
	})
}

// Take appends the effects to destination, and empties the outbox.
func (o *Outbox) Take(destination []Effect) []Effect {
	destination = append(destination, o.effects...)
	clear(o.effects)
	o.effects = o.effects[:0]
	return destination
}

type (
	// SetTimer delivers Msg after a delay. It replaces any timer with an equal Msg.
	SetTimer struct {
		After time.Duration
		Msg   tea.Msg
	}
	// StopTimer cancels the timer for Msg.
	StopTimer struct{ Msg tea.Msg }
	// FreeMemory returns unused memory to the system. An idle session allocates
	// nothing, so the garbage collector would otherwise not run for minutes.
	FreeMemory struct{}

	// Stop is the message that ends the session.
	Stop struct {
		// Signal is the number of the signal that caused it, or 0.
		Signal int
	}
	// Finish is the last effect of a session.
	Finish struct {
		Results sockapi.Results
		Status  int
		// Report has lines for stderr.
		Report []string
		// Failures has the lines of Report that are about a file which could not be written.
		Failures []string
	}
)

// AddFailure reports a file that could not be written.
func (f *Finish) AddFailure(line string) {
	f.Report = append(f.Report, line)
	f.Failures = append(f.Failures, line)
}

func (SetTimer) effect()   {}
func (StopTimer) effect()  {}
func (FreeMemory) effect() {}
func (Finish) effect()     {}
