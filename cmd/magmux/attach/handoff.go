package attach

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"

	"magmux/model/paint"
	"magmux/model/tty"
)

// A terminalHandoff holds the terminal descriptors that are passed to a session, and the terminal's original settings.
type terminalHandoff struct {
	in, out  *os.File
	original tty.Settings
}

func newTerminalHandoff() (h *terminalHandoff, err error) {
	h = new(terminalHandoff)
	h.original, err = tty.ReadSettings(syscall.Stdin, syscall.Stdout)
	if err != nil {
		return nil, err
	}
	h.in, err = reopenTerminal(syscall.Stdin, unix.O_RDONLY)
	if err != nil {
		return nil, err
	}
	h.out, err = reopenTerminal(syscall.Stdout, unix.O_WRONLY)
	if err != nil {
		return nil, errors.Join(err, h.in.Close())
	}
	return h, nil
}

// reopenTerminal creates a new open file description, so that the session's O_NONBLOCK never affects the shell, even if
// the client and the session are both killed. After su the terminal belongs to another user and cannot be opened: then
// the descriptor is duplicated, the flag is shared, and whichever process survives clears it.
func reopenTerminal(original, access int) (*os.File, error) {
	fd, err := unix.Open(getTerminalPath(original), access|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err == nil {
		// O_NONBLOCK only kept open from waiting for a modem carrier. If left set, every key would wake Go's poller.
		_ = unix.SetNonblock(fd, false)
	} else {
		fd, err = unix.FcntlInt(uintptr(original), unix.F_DUPFD_CLOEXEC, 3)
		if err != nil {
			return nil, err
		}
	}
	return os.NewFile(uintptr(fd), "terminal"), nil
}

func (h *terminalHandoff) close() { _, _ = h.in.Close(), h.out.Close() }

// restore restores the terminal after a session that did not confirm doing so. If the termios modes are unchanged, the
// session either never configured the terminal or did restore it.
func (h *terminalHandoff) restore() {
	h.original.RestoreFlags()
	current, err := tty.ReadSettings(syscall.Stdin, syscall.Stdout)
	if err == nil && !current.HasSameModes(h.original) && isForeground() {
		h.original.RestoreModes()
		h.resetModes()
	}
}

// resetModes turns off the session's terminal modes. Like any output, it blocks if the terminal has stopped reading.
func (h *terminalHandoff) resetModes() { _, _ = os.Stdout.WriteString(paint.GetRestoreSequence()) }

// isForeground is also true if stdin is not the controlling terminal, since job control does not apply to it.
func isForeground() bool {
	group, err := unix.IoctlGetInt(syscall.Stdin, unix.TIOCGPGRP)
	return err != nil || int(int32(group)) == unix.Getpgrp()
}

// waitForForeground makes the kernel stop a background job until fg. The session is not subject to the terminal's job
// control, and would otherwise read the shell's input.
func waitForForeground() error {
	if isForeground() {
		return nil
	}
	resumeOutput(syscall.Stdin)
	if !isForeground() {
		return errors.New("cannot attach from a background job: run it in the foreground")
	}
	return nil
}

// suspend stops this process until SIGCONT. It uses SIGSTOP because Go keeps its handler installed for a signal that it
// has caught once, so another SIGTSTP would do nothing.
func suspend() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
		<-continued
	}
}
