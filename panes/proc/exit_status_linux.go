package proc

import (
	"context"

	"golang.org/x/sys/unix"
)

func watchExit(ctx context.Context, pid int) {
	if pidfd, err := unix.PidfdOpen(pid, 0); err == nil {
		waitForPidfd(ctx, pidfd)
	}
}
