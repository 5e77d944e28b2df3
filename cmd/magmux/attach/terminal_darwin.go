package attach

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// getTerminalPath returns "" if F_GETPATH fails. On macOS, opening /dev/fd/N would only duplicate fd.
func getTerminalPath(fd int) string {
	var path [unix.PathMax]byte
	_, _, _ = syscall.Syscall(syscall.SYS_FCNTL, uintptr(fd), unix.F_GETPATH, uintptr(unsafe.Pointer(&path)))
	return unix.ByteSliceToString(path[:])
}

// resumeOutput is a harmless ioctl that raises SIGTTOU in a background job.
func resumeOutput(fd int) { _ = unix.IoctlSetInt(fd, unix.TIOCSTART, 0) }
