package nowait

import (
	"os"
	"sync"
	"syscall"
)

// Yield returns once the poller has woken the reader of every ready descriptor. Go polls only when it has nothing to
// run, so runtime.Gosched is not enough.
func Yield() {
	if t := getYieldPipe(); t != nil { // without a pipe, only fairness is lost
		_ = t.readEnd.Read(t.attempt)
	}
}

// A yieldPipe is a pipe on which goroutines wait, one at a time, to force a run of the poller.
type yieldPipe struct {
	writeEnd, readEnd syscall.RawConn
	// attempt is tryRoundTrip, bound once. The lock of readEnd.Read guards the remaining fields.
	attempt  func(fd uintptr) bool
	hasToken bool
	token    [1]byte
}

var getYieldPipe = sync.OnceValue(func() *yieldPipe {
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil
	}
	t := new(yieldPipe)
	t.readEnd, _ = readEnd.SyscallConn() // fails only for a nil file
	t.writeEnd, _ = writeEnd.SyscallConn()
	t.attempt = t.tryRoundTrip
	return t
})

// tryRoundTrip writes a token on its first call, and reads it back once the poller has reported it.
func (t *yieldPipe) tryRoundTrip(fd uintptr) (done bool) {
	if t.hasToken {
		_, _ = read(fd, t.token[:])
		t.hasToken = false
	} else {
		t.hasToken = Write(t.writeEnd, t.token[:]) > 0
	}
	return !t.hasToken
}
