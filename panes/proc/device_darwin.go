package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// getTerminalDeviceNumber returns the number of the device behind a descriptor of /dev/tty. The kernel looks up
// the caller's controlling terminal at each use of such a descriptor, so the descriptor itself is not needed.
func getTerminalDeviceNumber(int) (uint64, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", os.Getpid())
	if err != nil {
		return 0, err
	}
	return uint64(info.Eproc.Tdev), nil
}
