// Package proc runs a program on a pseudo-terminal of its own.
package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"magmux/panes/program"
)

// A Process is a running program and the master side of its terminal.
type Process struct {
	// pid is the program's, and leaderPID that of its session's leader: the same, or its supervisor's.
	pid, leaderPID int
	// pidfd, where the system has one, lets Wait avoid blocking a thread.
	pidfd  int
	master *os.File
	raw    syscall.RawConn
	input  inputQueue
	// terminalPath is the path of the program's side.
	terminalPath string
	shell        shellIntegration
	// delivering is set while ReadOutput holds output that has not been consumed.
	delivering atomic.Bool

	// suspendKeyCount numbers the Ctrl-Z keys that were written.
	suspendKeyCount atomic.Int64

	// transfer is set while the process is offered to another session, and transferred once that session owns it.
	transfer    atomic.Pointer[Transfer]
	transferred atomic.Bool
	// ownership is canceled once the process has been transferred.
	ownership    context.Context
	endOwnership context.CancelFunc
	// adopted is set if the program is not a child of this process.
	adopted        bool
	exitStatusPipe exitStatusPipe
	// draining is closed once ReadOutput can no longer be paused.
	draining chan struct{}

	// exited is closed once status is set.
	exited chan struct{}
	status int
	// sessionEnded is set once the session is known to be empty, so that its id may be reused.
	sessionEnded atomic.Bool
	// scanMu is held during a scan for the session's members, whose result may make the next scan unnecessary.
	scanMu sync.Mutex
}

// Start runs a program in a new session. The caller must call Wait.
func Start(spec program.Spec) (*Process, error) {
	spec, shell := addShellIntegration(spec)
	defer shell.closePipe()
	p, err := startProcess(spec, shell)
	if errors.Is(err, errNotSupervised) {
		spec.Supervised = false
		p, err = startProcess(spec, shell)
	}
	if err != nil {
		shell.removeDir()
	}
	return p, err
}

func startProcess(spec program.Spec, shell shellIntegration) (*Process, error) {
	path, argv, env, err := resolveCommand(spec)
	if err != nil {
		return nil, err
	}
	master, slave, err := openTerminal(spec.Cols, spec.Rows)
	if err != nil {
		return nil, fmt.Errorf("cannot open a terminal: %w", err)
	}
	defer func() { _ = slave.Close() }()

	p := newProcess(master, slave.Name())
	p.shell = shell
	attributes := &syscall.SysProcAttr{Setsid: true, Setctty: true}
	requestPidfd(attributes, &p.pidfd)
	options := &syscall.ProcAttr{
		Dir:   spec.Dir,
		Env:   env,
		Files: shell.buildDescriptorTable(slave.Fd()),
		Sys:   attributes,
	}
	if spec.Supervised && shell.argv == nil {
		err = p.startSupervisor(path, argv, options)
	} else {
		// os.StartProcess would fork a second time, to see whether pidfds work.
		p.pid, err = syscall.ForkExec(path, argv, options)
		p.leaderPID = p.pid
	}
	if err == nil {
		return p, nil
	}
	_ = master.Close()
	switch errno, _ := errors.AsType[unix.Errno](err); errno {
	case unix.EMFILE, unix.ENFILE, unix.EAGAIN, unix.ENOMEM:
		return nil, fmt.Errorf("cannot start %s: %w", argv[0], err)
	}
	return nil, fmt.Errorf("%w %s: %w", program.ErrUnrunnable, argv[0], err)
}

func newProcess(master *os.File, terminal string) *Process {
	p := &Process{
		master:       master,
		terminalPath: terminal,
		pidfd:        -1,
		draining:     make(chan struct{}),
		exited:       make(chan struct{}),
	}
	p.raw, _ = master.SyscallConn() // fails only for a nil file
	p.ownership, p.endOwnership = context.WithCancel(context.Background())
	return p
}

// openTerminal returns a master that does not block, so that closing it ends a read.
func openTerminal(cols, rows int) (master, slave *os.File, err error) {
	blockedState, slave, err := pty.Open()
	if errors.Is(err, unix.ENOSPC) { // its standard message refers to disk space
		return nil, nil, errors.New("no PTY is free")
	} else if err != nil {
		return nil, nil, err
	}
	defer func() { _ = blockedState.Close() }()
	master, err = DuplicateNonblocking(int(blockedState.Fd()))
	if err != nil {
		_ = slave.Close()
		return nil, nil, err
	}
	fd := int(slave.Fd())
	setSize(fd, cols, rows)
	if modes, err := unix.IoctlGetTermios(fd, getTermios); err == nil {
		modes.Iflag |= unix.IUTF8 // so that Backspace erases a whole character
		_ = unix.IoctlSetTermios(fd, setTermios, modes)
	}
	return master, slave, nil
}

func setSize(fd, cols, rows int) {
	// A cell's true size is not known, but programs that show images refuse a size of 0.
	const cellWidth, cellHeight = 8, 16
	_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{
		Col: uint16(cols), Row: uint16(rows), Xpixel: uint16(cols * cellWidth), Ypixel: uint16(rows * cellHeight),
	})
}

// withMaster runs f on the master, unless that is closed.
func (p *Process) withMaster(f func(fd int)) { _ = p.raw.Control(func(fd uintptr) { f(int(fd)) }) }

// PID returns the program's process id, which is also its process group's.
func (p *Process) PID() int { return p.pid }

// Resize sets the terminal's size.
func (p *Process) Resize(cols, rows int) { p.withMaster(func(fd int) { setSize(fd, cols, rows) }) }

// Wait reaps the program, and ReadOutput reports its status. For an adopted program, Wait also returns when it is
// transferred again.
func (p *Process) Wait() {
	if p.adopted {
		if waitForNonChildExit(p.ownership, p.leaderPID) != nil {
			return
		}
		p.status = p.exitStatusPipe.waitForStatus()
	} else {
		p.status = p.reap()
		p.exitStatusPipe.setStatus(p.status)
	}
	p.shell.removeDir()
	close(p.exited)
	_ = p.master.SetReadDeadline(time.Now())
	p.listSessionMembers()
}

// reap waits for the program and for its supervisor, if it has one, and returns the program's status.
func (p *Process) reap() int {
	if p.pid == p.leaderPID || supervisorIsParent {
		return reapChild(p.leaderPID, p.pidfd)
	}
	status := reapChild(p.pid, openPidfd(p.pid))
	if reapChild(p.leaderPID, p.pidfd) == filterHangUpStatus && status == 0 {
		return filterHangUpStatus
	}
	return status
}

func reapChild(pid, pidfd int) int {
	defer watchStops(pid)()
	waitForPidfd(context.Background(), pidfd)
	return waitForChild(pid, func(unix.Signal) { continueGroup(pid) })
}

// waitForChild reaps a child and returns its status. It calls onStop each time that a signal stops the child.
func waitForChild(pid int, onStop func(unix.Signal)) int {
	for {
		var status unix.WaitStatus
		_, err := unix.Wait4(pid, &status, unix.WUNTRACED, nil)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return program.UnknownStatus
		case status.Exited():
			return status.ExitStatus()
		case status.Signaled():
			return 128 + int(status.Signal())
		default:
			onStop(status.StopSignal())
		}
	}
}
