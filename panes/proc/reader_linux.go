package proc

import (
	"math"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"magmux/sockapi/procinfo"
)

// readBlockedState reads the system call that a thread sleeps in.
func readBlockedState(thread int) (b blockedState) {
	call := strings.Fields(string(readProcFile(thread, "syscall")))
	if len(call) < 7 {
		// Even if the system call is hidden, the state shows whether the thread is sleeping.
		return blockedState{isKnown: len(call) > 0 || procinfo.ReadStatus(thread).State != procinfo.Sleeping}
	}
	argument := func(n int) uint64 {
		value, _ := strconv.ParseUint(call[n], 0, 64)
		return value
	}
	number, _ := strconv.Atoi(call[0])
	const noTimeout = math.MaxUint32
	switch isAMD64 := runtime.GOARCH == "amd64"; {
	case number == unix.SYS_READ || number == unix.SYS_READV:
		if isTerminalDescriptor(thread, int(argument(1))) {
			b.readSize = int(argument(3))
		}
	case number == unix.SYS_PSELECT6 || isAMD64 && number == sysSelect:
		b.isPolling, b.hasTimeout = true, argument(5) != 0
	case number == unix.SYS_PPOLL:
		b.isPolling, b.hasTimeout = true, argument(3) != 0
	case isAMD64 && number == sysPoll:
		b.isPolling, b.hasTimeout = true, uint32(argument(3)) != noTimeout
	case number == unix.SYS_EPOLL_PWAIT || isAMD64 && number == sysEpollWait:
		b.isPolling = true
	}
	b.isKnown = true
	return b
}

// isReadable returns true if the poll is interrupted.
func isReadable(fd int) bool {
	fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	_, err := unix.Poll(fds, 0)
	return err != nil || fds[0].Revents&unix.POLLIN != 0
}
