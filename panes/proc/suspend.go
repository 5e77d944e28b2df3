package proc

import (
	"bytes"
	"regexp"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"

	"magmux/sockapi/procinfo"
)

// A pane's own process group has no job-control shell above it, so fg is unavailable. It is continued instead.
// The jobs of an interactive shell have other groups, and are left alone.

const (
	// The terminal is checked after Ctrl-Z at delays that double from the first to the last.
	firstSuspendCheck = 25 * time.Millisecond
	lastSuspendCheck  = 256 * firstSuspendCheck
	// unconditionalSuspendCheck continues a program whose terminal modes have shown no suspension.
	unconditionalSuspendCheck = 16 * firstSuspendCheck
)

// encodedSuspendKey matches Ctrl-Z under the kitty keyboard protocol and under modifyOtherKeys.
var encodedSuspendKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[(122[\d:]*;(5|69|133|197)(:1)?u|\d+:\d*:122;5(:1)?u|27;5;122~)`)
})

func isSuspendKey(input []byte) bool {
	return bytes.IndexByte(input, ansi.SUB) >= 0 ||
		bytes.Contains(input, []byte("122")) && encodedSuspendKey().Match(input)
}

func continueGroup(group int) { _ = unix.Kill(-group, unix.SIGCONT) } // it may have just exited

// lacksJobControl reports whether the pane's own process group is in the foreground, and is no interactive shell.
func (p *Process) lacksJobControl() bool {
	return p.getForegroundGroup() == p.pid && !isInteractive(readProcessName(p.pid), readArguments(p.pid))
}

// continueAfterSuspendKey must be called before the key is written. A program that handles Ctrl-Z restores line
// mode, raises SIGTSTP and waits for SIGCONT. The kernel discards SIGTSTP for an orphaned process group, so
// there is no stop to detect.
func (p *Process) continueAfterSuspendKey() {
	keyNumber, wasRaw := p.suspendKeyCount.Add(1), !p.isCanonicalMode()
	go func() {
		continued := false
		for delay := firstSuspendCheck; delay <= lastSuspendCheck; delay *= 2 {
			time.Sleep(delay)
			if p.suspendKeyCount.Load() != keyNumber || !p.lacksJobControl() {
				return
			}
			suspended := wasRaw && p.isCanonicalMode()
			if continued && !suspended && wasRaw {
				return
			}
			if suspended || delay == unconditionalSuspendCheck {
				continueGroup(p.pid)
				continued = suspended
			}
		}
	}()
}

// ContinueIfStopped continues a stopped foreground program whose stop is not reported to this process:
// the child of a script, or an adopted program.
func (p *Process) ContinueIfStopped(foregroundPID int) {
	if foregroundPID > 0 && procinfo.ReadStatus(foregroundPID).State == procinfo.Stopped && p.lacksJobControl() {
		continueGroup(p.pid)
	}
}
