package proc

import "golang.org/x/sys/unix"

// readBlockedState would need libproc, and so cgo.
func readBlockedState(int) blockedState { return blockedState{} }

func listThreads(pid int) []int { return []int{pid} }

// isReadable uses kqueue, because macOS has no poll for terminals and its select rejects a descriptor of 1024 or more.
// It returns true if a call fails.
func isReadable(fd int) bool {
	queue, err := unix.Kqueue()
	if err != nil {
		return true
	}
	defer func() { _ = unix.Close(queue) }()
	var changes, events [1]unix.Kevent_t
	unix.SetKevent(&changes[0], fd, unix.EVFILT_READ, unix.EV_ADD)
	eventCount, err := unix.Kevent(queue, changes[:], events[:], &unix.Timespec{})
	return err != nil || eventCount > 0
}
