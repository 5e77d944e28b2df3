package proc

import (
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

func getExecutablePath() string {
	path, _ := os.Executable() // with an empty path the program is started directly
	return path
}

const supervisorIsParent = true

func getSupervisedAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Foreground: true} }

// waitForSupervised continues the program whenever it stops, and returns its status.
func waitForSupervised(pid int) (status int) {
	return waitForChild(pid, func(cause unix.Signal) {
		if cause == unix.SIGTTIN || cause == unix.SIGTTOU { // without the terminal it would stop again at once
			signal.Ignore(unix.SIGTTOU)
			_ = unix.IoctlSetPointerInt(syscall.Stdin, unix.TIOCSPGRP, pid)
		}
		continueGroup(pid)
	})
}

// isFinishingInput would need libproc to see another process's descriptors, so backgroundTimeout applies to all.
func isFinishingInput(int) bool { return false }

func openPidfd(int) int { return -1 }
