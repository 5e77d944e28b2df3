// Package tty reads and writes one user terminal. It owns the descriptors, the termios settings, the probes, frame
// pacing, the recording and the clipboard, and reaches the event loop only through [EventLoop].
package tty

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	xterm "github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"

	"magmux/model/paint"
	"magmux/panes/proc"
	"magmux/panes/program"
	"magmux/panes/term"
)

const (
	// restoreTimeout bounds each wait for a slow terminal in Restore: for it to accept the last bytes, and for its
	// probe responses, which would otherwise appear at the shell's prompt.
	restoreTimeout = time.Second
	// immediateRestoreTimeout bounds the write in RestoreNow.
	immediateRestoreTimeout = 100 * time.Millisecond
)

// An EventLoop runs the package's goroutines and receives its messages.
type EventLoop interface {
	// Go runs task in a new goroutine, and handles its panic.
	Go(task func())
	// Send blocks until the loop has received msg or has stopped. It is never called on the loop's goroutine.
	Send(msg tea.Msg)
}

// The messages that a Terminal sends to its EventLoop.
type (
	// Input holds the messages decoded from one read.
	Input struct {
		Terminal *Terminal
		Msgs     []tea.Msg
	}
	// Flushed reports that a slow terminal has accepted the last frame.
	Flushed struct{}
	// Disconnected reports that Terminal can no longer be used.
	Disconnected struct{ Terminal *Terminal }
)

// A Terminal is a user's terminal, which is not modified before Start. Unless a method says otherwise, only the event
// loop's goroutine may call it.
type Terminal struct {
	// Probe makes Start query the terminal's colors.
	Probe bool
	// Recorder, if set before Start, receives the painted output.
	Recorder *Recorder

	inputFD, outputFD int
	env               []string
	loop              EventLoop
	painter           paint.Painter
	pending           pendingOutput
	probes            probeQueue
	// readerDone is closed when readInput has returned.
	readerDone   chan struct{}
	isFlushing   atomic.Bool
	pendingFlush sync.WaitGroup

	// mu serializes Start, Restore and RestoreNow.
	mu                    sync.Mutex
	inputFile, outputFile *os.File
	rawOutput             syscall.RawConn
	// originalSettings is non-nil from Start until the terminal is restored.
	originalSettings *Settings
	// rawSettings are the settings that Start applied.
	rawSettings   Settings
	restoreFailed bool
}

// NewTerminal returns the terminal on inputFD and outputFD, or nil if either is not a terminal.
func NewTerminal(inputFD, outputFD int, env []string) *Terminal {
	if !xterm.IsTerminal(uintptr(inputFD)) || !xterm.IsTerminal(uintptr(outputFD)) {
		return nil
	}
	t := &Terminal{inputFD: inputFD, outputFD: outputFD, env: env, readerDone: make(chan struct{})}
	t.painter.Profile = detectColorProfile(env)
	return t
}

func detectColorProfile(env []string) colorprofile.Profile {
	// colorprofile ignores COLORTERM under TERM=screen, although it is accurate inside magmux and tmux.
	if program.Getenv(env, "COLORTERM") == "truecolor" && program.Getenv(env, "STY") == "" {
		return colorprofile.TrueColor
	}
	// NO_COLOR applies to the programs in the panes, not to their painted output.
	return colorprofile.Env(append(slices.Clip(env), "NO_COLOR="))
}

// Size returns the terminal's size, or 0x0 if it is unknown.
func (t *Terminal) Size() (cols, rows int) {
	cols, rows, _ = xterm.GetSize(uintptr(t.outputFD))
	return cols, rows
}

// ReleaseControl gives up the process's controlling terminal if t is that terminal, as it is after
// "magmux --headless &". Otherwise I/O on t from a background process group would stop the process.
func (t *Terminal) ReleaseControl() error {
	if _, err := unix.IoctlGetInt(t.inputFD, unix.TIOCGPGRP); err != nil {
		return nil
	}
	if leaderPID, _ := unix.Getsid(0); leaderPID == os.Getpid() { // TIOCNOTTY would send SIGHUP to the client
		return errors.New("the session controls this terminal: attach from another terminal")
	}
	fd, err := unix.Open("/dev/tty", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err == nil {
		err = errors.Join(unix.IoctlSetInt(fd, unix.TIOCNOTTY, 0), unix.Close(fd))
	}
	if err != nil {
		return fmt.Errorf("the session is a background job of this terminal (%w): attach from another terminal", err)
	}
	return nil
}

// Start puts the terminal in raw mode and starts sending its input to loop. If t.Probe is set, it queries colorSlots.
func (t *Terminal) Start(loop EventLoop, colorSlots []term.ColorSlot) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	original, err := ReadSettings(t.inputFD, t.outputFD)
	if err != nil {
		return fmt.Errorf("cannot set up the terminal: %w", err)
	}
	if err := t.enterRawMode(); err != nil {
		original.RestoreModes()
		original.RestoreFlags()
		return fmt.Errorf("cannot set up the terminal: %w", err)
	}
	t.loop = loop
	t.originalSettings = &original
	t.rawOutput, _ = t.outputFile.SyscallConn() // fails only for a nil file
	t.painter.IsRecording = t.Recorder != nil
	setup := paint.GetSetupSequence()
	t.Recorder.recordOutput([]byte(setup)) // without the queries, which the viewer's terminal would answer
	setup += paint.EnableReports
	if t.Probe {
		setup += t.probes.addColorProbe(colorSlots)
	}
	t.write([]byte(setup))
	loop.Go(t.readInput)
	return nil
}

// enterRawMode also opens the non-blocking files.
func (t *Terminal) enterRawMode() (err error) {
	if _, err := xterm.MakeRaw(uintptr(t.inputFD)); err != nil {
		return err
	}
	t.rawSettings, err = ReadSettings(t.inputFD, t.outputFD)
	if err != nil {
		return err
	}
	t.inputFile, err = proc.DuplicateNonblocking(t.inputFD)
	if err != nil {
		return err
	}
	t.outputFile, err = proc.DuplicateNonblocking(t.outputFD)
	if err != nil {
		_ = t.inputFile.Close()
	}
	return err
}

// Restore writes the pending alerts and restores the terminal's original state. It blocks on a slow terminal, so call
// it on another goroutine, once the loop no longer uses t.
func (t *Terminal) Restore() {
	finalOutput := t.pending.takeAlerts() + t.painter.ResetCursorColor()
	t.probes.waitUntilAnswered(t.readerDone)
	_ = t.outputFile.SetWriteDeadline(time.Now().Add(restoreTimeout))
	t.pendingFlush.Wait()
	t.restoreState(finalOutput, restoreTimeout/2)
}

// RestoreNow restores the terminal without waiting for pending output or probe responses. Any goroutine may call it at
// any time, and it interrupts a Restore in progress.
func (t *Terminal) RestoreNow() { t.restoreState("", immediateRestoreTimeout) }

// RestoreFailed reports, after Restore, whether the terminal did not accept the restoring escape sequences.
func (t *Terminal) RestoreFailed() bool { return t.restoreFailed }

func (t *Terminal) restoreState(finalOutput string, writeTimeout time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.originalSettings == nil {
		return
	}
	// Stop reading and restore the modes first, because a shell may be about to use the terminal.
	_ = t.inputFile.Close()
	if current, err := ReadSettings(t.inputFD, t.outputFD); err == nil && current.HasSameModes(t.rawSettings) {
		t.originalSettings.RestoreModes() // otherwise a shell has already set its own modes
	}
	_ = t.outputFile.SetWriteDeadline(time.Now().Add(writeTimeout))
	_, err := t.outputFile.WriteString(finalOutput + paint.GetRestoreSequence())
	_ = t.outputFile.Close()
	t.originalSettings.RestoreFlags()
	t.originalSettings = nil
	t.restoreFailed = err != nil
	t.Recorder.recordOutput([]byte(paint.GetRestoreSequence()))
}
