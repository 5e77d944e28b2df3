package proc

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"magmux/panes/program"
	"magmux/sockapi/nowait"
)

const (
	// MaxQueuedBytes bounds the input queued for one program. The largest paste fits.
	MaxQueuedBytes = 80 << 20
	// maxQueuedReplyBytes bounds the unread replies to the program's own queries.
	maxQueuedReplyBytes = 64 << 10
	// itemOverheadBytes is charged for each queued input, so that tiny ones are bounded too.
	itemOverheadBytes = 64
)

type queuedInput struct {
	program.Input
	written int
	done    func(error)
}

type inputQueue struct {
	mu    sync.Mutex
	items []*queuedInput
	bytes [program.SourceDriver + 1]int
	// openLineBytes is how many bytes drivers have sent of a line that the terminal is still buffering.
	openLineBytes int
	// Nothing is written while paused is set.
	paused, flushing bool
}

// ErrQueued is returned by Write when the outcome is not known yet.
var ErrQueued = errors.New("the input is queued")

// Write returns at once. If it returns ErrQueued, then done, if not nil, gets
// the outcome later; it must not block.
func (p *Process) Write(in program.Input, done func(error)) error {
	q := &p.input
	q.mu.Lock()
	defer q.mu.Unlock()
	size, written := len(in.Data)+itemOverheadBytes, 0
	switch {
	case in.Source == program.SourceReply && q.bytes[program.SourceReply] >= maxQueuedReplyBytes,
		q.bytes[program.SourceUser]+q.bytes[program.SourceDriver]+size > MaxQueuedBytes:
		return program.ErrFull
	case in.Source == program.SourceUser:
		q.openLineBytes = 0
	case in.Source == program.SourceDriver && !p.tryExtendLine(in.Data):
		return program.ErrLongLine
	}
	if in.Source != program.SourceReply && isSuspendKey(in.Data) {
		p.continueAfterSuspendKey()
	}
	if len(q.items) == 0 && !q.paused {
		written = nowait.Write(p.raw, in.Data)
		if written == len(in.Data) {
			return nil
		}
	}
	p.enqueue(&queuedInput{in, written, done})
	return ErrQueued
}

func (p *Process) enqueue(item *queuedInput) {
	q := &p.input
	q.items = append(q.items, item)
	q.bytes[item.Source] += len(item.Data) + itemOverheadBytes
	p.startFlushing()
}

func (p *Process) startFlushing() {
	if q := &p.input; !q.flushing {
		q.flushing = true
		go p.flush()
	}
}

// flush writes until the queue is empty or paused.
func (p *Process) flush() {
	q := &p.input
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.items) > 0 && !q.paused {
		q.mu.Unlock()
		err := p.writeSome()
		q.mu.Lock()
		switch {
		case q.paused || err == nil:
		case errors.Is(err, os.ErrDeadlineExceeded):
			q.dropDriverInput()
		default:
			q.dropAll()
		}
	}
	q.flushing = false
}

// writeSome returns as soon as any of the first item is written, so that its deadline measures a stall and not the
// total time. It writes under the lock, so that a paused queue has exactly the unwritten bytes.
func (p *Process) writeSome() (err error) {
	q := &p.input
	_ = p.master.SetWriteDeadline(time.Now().Add(program.StallTimeout))
	waitErr := p.raw.Write(func(fd uintptr) bool {
		q.mu.Lock()
		defer q.mu.Unlock()
		err = nil
		if q.paused {
			return true
		}
		item, n := q.items[0], 0
		for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
			n, err = syscall.Write(int(fd), item.Data[item.written:])
		}
		item.written += max(n, 0)
		if item.written == len(item.Data) {
			q.completeItem(item, nil)
			q.items[0], q.items = nil, q.items[1:]
		}
		return !errors.Is(err, syscall.EAGAIN)
	})
	return cmp.Or(waitErr, err)
}

func (q *inputQueue) dropAll() {
	for _, item := range q.items {
		q.completeItem(item, program.ErrClosed)
	}
	q.items = nil
}

func (q *inputQueue) completeItem(item *queuedInput, err error) {
	q.bytes[item.Source] -= len(item.Data) + itemOverheadBytes
	if item.done != nil {
		item.done(err)
	}
}

// dropDriverInput drops all driver input, which must not be delivered after the driver has received a timeout.
func (q *inputQueue) dropDriverInput() {
	q.items = slices.DeleteFunc(q.items, func(item *queuedInput) bool {
		if item.Source != program.SourceDriver {
			return false
		}
		q.completeItem(item, program.ErrStalled)
		if item.written == 0 || item.Terminator == "" {
			return true
		}
		*item = queuedInput{Data: []byte(item.Terminator)}
		q.bytes[program.SourceUser] += len(item.Data) + itemOverheadBytes
		return false
	})
}
