package eventloop

import (
	"os"

	"golang.org/x/sys/unix"
)

func createAnonymousFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("magmux-pane", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	return os.NewFile(uintptr(fd), "magmux-pane"), nil
}
