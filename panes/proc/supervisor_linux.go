package proc

import (
	"context"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// getExecutablePath returns a path that stays valid when an upgrade replaces the binary.
func getExecutablePath() string { return "/proc/self/exe" }

// supervisorIsParent is false: with CLONE_PARENT the program stays the session's child, as it is with no supervisor.
const supervisorIsParent = false

func getSupervisedAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Foreground: true, Cloneflags: unix.CLONE_PARENT}
}

// waitForSupervised returns 0, as the session collects the program's status itself.
func waitForSupervised(pid int) (status int) {
	_ = waitForNonChildExit(context.Background(), pid) // it fails only for a cancelled context
	return 0
}

// isFinishingInput reports whether pid's stdin is a pipe that has no writer left. It is false
// if its stdout has no reader either: that is a server for a parent that has exited.
func isFinishingInput(pid int) bool {
	return isBrokenPipe(buildProcPath(pid, "fd/0"), unix.O_RDONLY) &&
		!isBrokenPipe(buildProcPath(pid, "fd/1"), unix.O_WRONLY)
}

// isBrokenPipe reports whether a descriptor in /proc is a pipe whose other end has been closed.
func isBrokenPipe(path string, accessMode int) bool {
	if target, _ := os.Readlink(path); !strings.HasPrefix(target, "pipe:") {
		return false
	}
	fd, err := unix.Open(path, accessMode|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(fd) }()
	fds := []unix.PollFd{{Fd: int32(fd)}}
	_, _ = unix.Poll(fds, 0) // a failure leaves Revents empty
	return fds[0].Revents&(unix.POLLHUP|unix.POLLERR) != 0
}

// openPidfd returns -1 on a kernel that has none.
func openPidfd(pid int) int {
	pidfd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return -1
	}
	return pidfd
}
