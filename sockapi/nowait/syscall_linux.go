package nowait

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

func read(fd uintptr, p []byte) (int, error)  { return callRaw(syscall.SYS_READ, fd, p) }
func write(fd uintptr, p []byte) (int, error) { return callRaw(syscall.SYS_WRITE, fd, p) }

// callRaw makes a nonblocking system call without notifying the scheduler. The notification would wake the monitor
// thread, which then competes for CPU with the pane's program.
func callRaw(call, fd uintptr, p []byte) (int, error) {
	n, _, errno := syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

// isTerminalEmpty reports whether a terminal is known to have nothing to read.
func isTerminalEmpty(fd uintptr) bool {
	var unread int32
	_, _, errno := syscall.RawSyscall(syscall.SYS_IOCTL, fd, syscall.TIOCINQ, uintptr(unsafe.Pointer(&unread)))
	return errno == 0 && unread == 0
}

func receiveMessage(fd uintptr, p, control []byte, handleDescriptor func(fd int)) (int, error) {
	data := syscall.Iovec{Base: unsafe.SliceData(p)}
	data.SetLen(len(p))
	message := syscall.Msghdr{Iov: &data, Iovlen: 1, Control: unsafe.SliceData(control)}
	message.SetControllen(len(control))
	n, _, errno := syscall.RawSyscall(unix.SYS_RECVMSG, fd, uintptr(unsafe.Pointer(&message)), syscall.MSG_CMSG_CLOEXEC)
	if errno != 0 {
		return 0, errno
	}
	forEachDescriptor(control[:message.Controllen], handleDescriptor)
	return int(n), nil
}
