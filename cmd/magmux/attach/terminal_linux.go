package attach

import (
	"strconv"

	"golang.org/x/sys/unix"
)

func getTerminalPath(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

// resumeOutput is a harmless ioctl that raises SIGTTOU in a background job.
func resumeOutput(fd int) { _ = unix.IoctlSetInt(fd, unix.TCXONC, unix.TCOON) }
