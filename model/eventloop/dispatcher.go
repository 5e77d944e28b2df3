package eventloop

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/sockapi"
)

// ErrPanic is wrapped by the error of a session that ended because of a panic.
var ErrPanic = errors.New("panic")

// A dispatcher starts the components' goroutines and delivers their messages to the loop. It implements tty.EventLoop
// and server.Host.
type dispatcher struct {
	program *tea.Program
	// loopDone is closed once the loop handles no more messages.
	loopDone chan struct{}
	// results holds the messages of queueResult.
	results []tea.Msg

	panicOnce sync.Once
	panicErr  error
}

// Go runs task in a new goroutine. A panic in task ends the session with the normal shutdown.
func (d *dispatcher) Go(task func()) {
	go func() {
		defer d.recoverPanic()
		task()
	}()
}

// Send blocks until the loop has received msg or has stopped. On the loop's goroutine it would deadlock.
func (d *dispatcher) Send(msg tea.Msg) { d.program.Send(msg) }

// sendAsync sends msg without blocking, and in no defined order.
func (d *dispatcher) sendAsync(msg tea.Msg) { d.Go(func() { d.Send(msg) }) }

// queueResult queues a result that is known immediately. The model gets it before any other message. Only the loop's
// goroutine may call it.
func (d *dispatcher) queueResult(msg tea.Msg) { d.results = append(d.results, msg) }

// reportFailure shows text to the user as an error, without blocking.
func (d *dispatcher) reportFailure(text string) {
	d.sendAsync(effect.TaskCompleted{Text: text, Failed: true})
}

// Connected implements server.Host.
func (d *dispatcher) Connected(c sockapi.Connected) { d.Send(c) }

// Requested implements server.Host.
func (d *dispatcher) Requested(r sockapi.Request) { d.Send(r) }

// Left implements server.Host.
func (d *dispatcher) Left(l sockapi.Left) { d.Send(l) }

// recoverPanic records the first panic and stops the session. Call it with defer.
func (d *dispatcher) recoverPanic() {
	if panicValue := recover(); panicValue != nil {
		d.panicOnce.Do(func() { d.panicErr = fmt.Errorf("%w: %v\n\n%s", ErrPanic, panicValue, debug.Stack()) })
		go d.Send(effect.Stop{})
	}
}

// takePanic returns the error for the first panic, or nil. Later panics are not recorded.
func (d *dispatcher) takePanic() error {
	d.panicOnce.Do(func() {})
	return d.panicErr
}
