package proc

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"magmux/panes/program"
	"magmux/sockapi/nowait"
)

const (
	// exitStatusTimeout is how long to wait for the parent of an exited program to send its status.
	exitStatusTimeout = 5 * time.Second
)

// An exitStatusPipe carries a moved program's status from its parent, the only process that can obtain it. The read end
// is passed on with each move, so the sessions in between may exit.
type exitStatusPipe struct {
	mu                sync.Mutex
	writeEnd, readEnd *os.File
	reaped            bool
	status            int
}

// openReadEnd returns the read end, creating the socket pair if needed.
func (f *exitStatusPipe) openReadEnd() (readEnd *os.File, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.readEnd == nil {
		f.writeEnd, f.readEnd, err = nowait.SocketPair()
		f.sendStatus()
	}
	return f.readEnd, err
}

func (f *exitStatusPipe) setStatus(status int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reaped, f.status = true, status
	f.sendStatus()
}

func (f *exitStatusPipe) sendStatus() {
	if !f.reaped || f.writeEnd == nil {
		return
	}
	if f.status != program.UnknownStatus {
		_, _ = f.writeEnd.Write([]byte{byte(f.status)}) // every reader may have exited
	}
	_ = f.writeEnd.Close()
	f.writeEnd = nil
}

// closeReadEnd closes this session's copy of the read end.
func (f *exitStatusPipe) closeReadEnd() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.readEnd != nil {
		_ = f.readEnd.Close()
	}
}

// waitForStatus only peeks, because a move may be in progress and the next session must read the status too.
func (f *exitStatusPipe) waitForStatus() (status int) {
	status = program.UnknownStatus
	_ = f.readEnd.SetReadDeadline(time.Now().Add(exitStatusTimeout))
	raw, _ := f.readEnd.SyscallConn() // fails only for a nil file
	_ = raw.Read(func(fd uintptr) bool {
		var statusByte [1]byte
		n, _, err := unix.Recvfrom(int(fd), statusByte[:], unix.MSG_PEEK)
		if n == 1 {
			status = int(statusByte[0])
		}
		return !errors.Is(err, unix.EAGAIN)
	})
	return status
}

// waitForNonChildExit returns once the process has exited, or with an error once ctx is cancelled.
func waitForNonChildExit(ctx context.Context, pid int) error {
	watchExit(ctx, pid)
	// watchExit returns at once on a system without exit notifications.
	for ctx.Err() == nil && unix.Kill(pid, 0) == nil && !isZombie(pid) {
		time.Sleep(250 * time.Millisecond)
	}
	return ctx.Err()
}
