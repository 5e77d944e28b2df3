package proc

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These are from XNU's sys/proc_info.h. A struct proc_vnodepathinfo has two records, for the
// working directory and the root directory, each a struct vnode_info followed by a path.
const (
	procInfoSyscall      = 336
	procInfoCallPIDInfo  = 2
	procPIDVnodePathInfo = 9
	vnodeInfoSize        = 152
	vnodeRecordSize      = vnodeInfoSize + unix.PathMax
)

// readWorkingDirectory makes the system call behind libproc's proc_pidinfo, which needs no cgo.
// It returns "" if the call fails.
func readWorkingDirectory(pid int) string {
	var info [2 * vnodeRecordSize]byte
	size, _, errno := syscall.Syscall6(procInfoSyscall,
		procInfoCallPIDInfo, uintptr(pid), procPIDVnodePathInfo, 0, uintptr(unsafe.Pointer(&info)), uintptr(len(info)))
	if errno != 0 || int(size) != len(info) {
		return ""
	}
	return unix.ByteSliceToString(info[vnodeInfoSize:vnodeRecordSize])
}
