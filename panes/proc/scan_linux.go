package proc

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// isIDUnused reports whether no process, group or session has the id. False may also mean unknown. Linux lets a file's
// owner be set to any id that is in use in any of those roles.
func isIDUnused(number int) bool {
	return errors.Is(trySetOwner(number), unix.ESRCH) && canProbeIDs()
}

// canProbeIDs distinguishes Linux from its emulations, by setting a thread's id as a process group owner.
var canProbeIDs = sync.OnceValue(func() bool {
	own := listThreads(os.Getpid())
	return len(own) > 1 && trySetOwner(-own[1]) == nil
})

func trySetOwner(number int) error {
	fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(fd) }()
	_, err = unix.FcntlInt(uintptr(fd), unix.F_SETOWN, number)
	return err
}
