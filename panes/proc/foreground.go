package proc

import (
	"golang.org/x/sys/unix"

	"magmux/panes/program"
)

// GetForeground returns the zero value if the terminal has no foreground program.
func (p *Process) GetForeground(report program.DirectoryReport) program.Foreground {
	pid, name := p.findForegroundProcess()
	if name == "" {
		return program.Foreground{}
	}
	directory := findLogicalDirectory(pid, report)
	if directory == "" {
		directory = readWorkingDirectory(p.pid)
	}
	return program.Foreground{PID: pid, Name: name, Dir: directory}
}

// findForegroundProcess skips a shell that is only waiting for its command.
func (p *Process) findForegroundProcess() (pid int, name string) {
	pid, group := p.findForegroundJob()
	if pid <= 0 {
		return 0, ""
	}
	for name = readProcessName(pid); isShell(name); name = readProcessName(pid) {
		childPIDs := listChildren(pid, group)
		if len(childPIDs) == 0 {
			break
		}
		pid = childPIDs[len(childPIDs)-1]
	}
	return pid, name
}

func (p *Process) getForegroundGroup() (group int) {
	p.withMaster(func(fd int) { group, _ = unix.IoctlGetInt(fd, unix.TIOCGPGRP) })
	return group
}

func (p *Process) isCanonicalMode() (on bool) {
	p.withMaster(func(fd int) {
		modes, err := unix.IoctlGetTermios(fd, getTermios)
		on = err == nil && modes.Lflag&unix.ICANON != 0
	})
	return on
}

// AcceptsImmediateEnter reports whether the reader is a shell, or the terminal is in canonical mode. Other programs may
// treat an Enter that immediately follows text as part of a paste.
func (p *Process) AcceptsImmediateEnter() bool {
	if p.isCanonicalMode() {
		return true
	}
	_, name := p.findForegroundProcess()
	return isShell(name)
}
