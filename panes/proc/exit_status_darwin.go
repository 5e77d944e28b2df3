package proc

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func watchExit(ctx context.Context, pid int) {
	queue, err := unix.Kqueue() // which no child inherits
	if err != nil {
		return
	}
	defer func() { _ = unix.Close(queue) }()
	// Closing the pipe's write end interrupts the wait.
	cancelled, cancel, err := os.Pipe()
	if err != nil {
		return
	}
	defer func() { _, _ = cancelled.Close(), cancel.Close() }()
	defer context.AfterFunc(ctx, func() { _ = cancel.Close() })()
	watch := []unix.Kevent_t{
		{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD | unix.EV_ONESHOT, Fflags: unix.NOTE_EXIT},
		{Ident: uint64(cancelled.Fd()), Filter: unix.EVFILT_READ, Flags: unix.EV_ADD},
	}
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		_, err = unix.Kevent(queue, watch, make([]unix.Kevent_t, 1), nil)
	}
}
