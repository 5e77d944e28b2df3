package tty

import (
	"github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"
)

// Settings holds the kernel state of a terminal that a session modifies: the termios modes and the file status flags.
// The session and an attach client both read it first, so that either can restore it.
type Settings struct {
	inputFD, outputFD int
	modes             term.State
	// The two descriptors usually share their flags, with each other and with the shell.
	inputFlags, outputFlags int
}

// ReadSettings returns the settings of the terminal on inputFD and outputFD.
func ReadSettings(inputFD, outputFD int) (s Settings, err error) {
	modes, err := term.GetState(uintptr(inputFD))
	if err != nil {
		return s, err
	}
	s = Settings{inputFD: inputFD, outputFD: outputFD, modes: *modes}
	s.inputFlags, err = unix.FcntlInt(uintptr(inputFD), unix.F_GETFL, 0)
	if err == nil {
		s.outputFlags, err = unix.FcntlInt(uintptr(outputFD), unix.F_GETFL, 0)
	}
	return s, err
}

// HasSameModes compares the termios modes. Of the local modes it compares only those that matter, because a kernel
// keeps internal state in the others.
func (s Settings) HasSameModes(other Settings) bool {
	const localModeMask = unix.ECHO | unix.ICANON | unix.ISIG | unix.IEXTEN
	s.modes.Lflag &= localModeMask
	other.modes.Lflag &= localModeMask
	return s.modes == other.modes
}

// RestoreModes restores the termios modes, which fails only if the terminal is disconnected.
func (s Settings) RestoreModes() { _ = term.Restore(uintptr(s.inputFD), &s.modes) }

// RestoreFlags restores the file status flags, which undoes O_NONBLOCK.
func (s Settings) RestoreFlags() {
	_, _ = unix.FcntlInt(uintptr(s.inputFD), unix.F_SETFL, s.inputFlags)
	_, _ = unix.FcntlInt(uintptr(s.outputFD), unix.F_SETFL, s.outputFlags)
}
