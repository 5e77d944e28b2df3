package nowait

import (
	"os"
	"syscall"
)

// SocketPair returns the two ends of a stream. They wait in Go's poller.
func SocketPair() (a, b *os.File, err error) {
	syscall.ForkLock.RLock() // macOS cannot make them closed on exec at once
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	for _, fd := range fds {
		syscall.CloseOnExec(fd)
		_ = syscall.SetNonblock(fd, true) // fails only for a bad descriptor
	}
	return os.NewFile(uintptr(fds[0]), "socket"), os.NewFile(uintptr(fds[1]), "socket"), nil
}
