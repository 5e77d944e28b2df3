// Package nowait reads and writes nonblocking descriptors: sockets and terminals in Go's poller.
//
// A session runs on one thread, because waking a second costs more than handling a key. This package keeps that thread
// fast and fair: its system calls wake no runtime thread, and a descriptor that is always readable cannot starve the
// others.
package nowait

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"syscall"
)

// Write writes as much of data as fits without blocking, and returns that count. It ignores errors: the caller's write
// of the remainder reports them.
func Write(file syscall.RawConn, data []byte) int {
	w := writeOperationPool.Get().(*writeOperation)
	defer writeOperationPool.Put(w)
	w.data, w.n = data, 0
	_ = file.Control(w.attempt)
	w.data = nil
	return max(w.n, 0)
}

// A writeOperation is pooled, to avoid allocating a closure for each key and each output batch.
type writeOperation struct {
	attempt func(fd uintptr)
	data    []byte
	n       int
}

var writeOperationPool = sync.Pool{New: func() any {
	w := new(writeOperation)
	w.attempt = func(fd uintptr) { w.n, _ = write(fd, w.data) }
	return w
}}

// minRepeatReadBytes is the smallest read after which another read is attempted at once.
const minRepeatReadBytes = 1 << 10

// A Reader reads a descriptor for a goroutine that forwards the data to another.
type Reader struct {
	// IsTerminal makes the reader query the unread byte count before it reads again. A read of an empty terminal waits
	// for a kernel worker, which under load takes longer than a key may. Such a reader can miss the closing of the
	// other side.
	IsTerminal bool
	// IsMultithreaded is for a program with idle threads, which polls other descriptors without a Yield.
	IsMultithreaded bool
	// IsTransient, if set, selects errors to treat as EAGAIN.
	IsTransient func(error) bool
	// GetReadLimit, if set, returns the maximum size of the next read. It is called after yielding to other goroutines,
	// and may block to delay the read.
	GetReadLimit func() int
	// OnDescriptor, if set, receives each descriptor passed over a socket. They are closed on exec.
	OnDescriptor func(fd int)

	file syscall.RawConn
	// attempt is tryRead, bound once so that a read allocates nothing.
	attempt func(fd uintptr) bool
	buffer  []byte
	control []byte
	n       int
	err     error
	waited  bool
}

// NewReader returns a reader of file.
func NewReader(file syscall.RawConn) *Reader {
	r := &Reader{file: file, waited: true}
	r.attempt = r.tryRead
	return r
}

// Read implements io.Reader. It first yields, so that the consumer of the previous read can run.
func (r *Reader) Read(p []byte) (int, error) {
	if r.waited || r.IsMultithreaded {
		runtime.Gosched()
	} else {
		Yield()
	}
	if r.GetReadLimit != nil {
		p = p[:r.GetReadLimit()]
	}
	r.buffer, r.n, r.err, r.waited = p, 0, nil, false
	if err := r.file.Read(r.attempt); err != nil {
		return 0, err
	}
	return r.n, r.err
}

// ReadNow is Read, but returns 0 in place of waiting or failing.
func (r *Reader) ReadNow(p []byte) int {
	r.buffer, r.n, r.waited = p, 0, true
	_ = r.file.Control(func(fd uintptr) { r.tryRead(fd) })
	return r.n
}

func (r *Reader) tryRead(fd uintptr) (done bool) {
	for r.n < len(r.buffer) {
		if r.IsTerminal && (r.n > 0 || !r.waited) && isTerminalEmpty(fd) {
			r.waited = r.waited || r.n == 0
			return r.n > 0
		}
		n, err := r.readOnce(fd, r.buffer[r.n:])
		if n == 0 && err == nil {
			err = io.EOF
		}
		switch {
		case err == nil:
			r.n += n
			if n < minRepeatReadBytes {
				return true
			}
		case errors.Is(err, syscall.EINTR):
		case r.n > 0:
			return true
		case errors.Is(err, syscall.EAGAIN) || r.IsTransient != nil && r.IsTransient(err):
			r.waited = true
			return false
		default:
			r.err = err
			return true
		}
	}
	return true
}
