package proc

import (
	"runtime"
	"slices"

	"golang.org/x/sys/unix"

	"magmux/panes/program"
)

// A blockedState describes the system call in which a thread is blocked.
type blockedState struct {
	isKnown bool
	// isPolling is set if it waits on several descriptors, which may include the terminal, and hasTimeout if that wait
	// has a timeout.
	isPolling, hasTimeout bool
	// readSize is the byte count of its read of a terminal.
	readSize int
}

// FindReader returns the program that would read the next line. There is none until all input is consumed and
// ReadOutput has delivered all output. The order of the checks matters: a process that is blocked with no pending input
// prints nothing more.
func (p *Process) FindReader() program.Reader {
	if p.delivering.Load() || p.hasUnreadInput() {
		return program.Reader{}
	}
	if reader := p.findBlockedReader(); !p.hasUndeliveredOutput() {
		return reader
	}
	return program.Reader{}
}

func (p *Process) findBlockedReader() program.Reader {
	var modes *unix.Termios
	p.withMaster(func(fd int) { modes, _ = unix.IoctlGetTermios(fd, getTermios) })
	group := p.getForegroundGroup()
	if modes == nil || group <= 0 {
		return program.Reader{}
	}
	job := listGroupDescendants(group, group)
	for _, pid := range slices.Backward(job) {
		if name := readProcessName(pid); isShell(name) {
			if args := readArguments(pid); isInteractive(name, args) {
				return inspectShellReader(pid, name, args, modes, pid == job[len(job)-1])
			}
		}
	}
	if modes.Lflag&unix.ICANON == 0 {
		if unix.Kill(-group, 0) != nil || len(job) == 1 && isZombie(group) {
			return program.Reader{} // it has exited, and the shell is about to take over
		}
		return program.Reader{Kind: program.ProgramReader}
	}
	// A possible reader counts as a reader only if there is no shell prompt to return to.
	isOwnProgram := group == p.pid && p.shell.argv == nil
	for _, pid := range job {
		for _, thread := range listThreads(pid) {
			b := readBlockedState(thread)
			if b.readSize > 0 || isOwnProgram && (!b.isKnown || b.isPolling && pollsTerminal(thread)) {
				return program.Reader{Kind: program.ProgramReader, IsUncertain: !b.isKnown}
			}
		}
	}
	return program.Reader{}
}

func inspectShellReader(pid int, name string, args []string, modes *unix.Termios, hasNoJob bool) program.Reader {
	b := readBlockedState(pid)
	var reading bool
	if modes.Lflag&unix.ICANON == 0 {
		// Line editors change more than `read -n` does.
		editing := modes.Iflag&(unix.ICRNL|unix.INLCR) != unix.ICRNL || modes.Lflag&unix.ISIG == 0
		// Before it runs a line, fish waits a while for its own threads.
		reading = editing && (b.isPolling && (!b.hasTimeout || name != "fish") || b.readSize > 0 || !b.isKnown)
	} else {
		// A parser fills its buffer. The read builtin takes a byte, or in bash this many.
		const bashRead = 4096
		reading = b.readSize > 1 && b.readSize != bashRead || !b.isKnown && hasNoJob
	}
	if !reading {
		return program.Reader{}
	}
	silent := modes.Lflag&(unix.ICANON|unix.ECHO) == unix.ICANON
	return program.Reader{
		Kind:           program.ShellReader,
		PID:            pid,
		Name:           name,
		EchoDisabled:   silent,
		HasIntegration: hasScript(args),
		IsUncertain:    !b.isKnown,
	}
}

func (p *Process) hasUndeliveredOutput() (hasOutput bool) {
	p.withMaster(func(fd int) { hasOutput = isReadable(fd) })
	runtime.Gosched() // ReadOutput may be between its read and setting delivering
	return hasOutput || p.delivering.Load()
}

// hasUnreadInput polls the program's side of the terminal, where the poll also waits for input that the kernel has
// accepted and not yet delivered.
func (p *Process) hasUnreadInput() bool {
	fd, err := unix.Open(p.terminalPath, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(fd) }()
	return isReadable(fd)
}
