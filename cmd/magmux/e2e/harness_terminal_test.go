package e2e

import (
	"cmp"
	"fmt"
	"image/color"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	xterm "github.com/charmbracelet/x/term"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"magmux/panes/grid"
	"magmux/panes/input"
	"magmux/panes/proc"
	"magmux/panes/term"
	"magmux/sockapi/expect"
)

const (
	prefixKey            = "\x07"
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	// shellScreen is what a terminal shows before magmux starts.
	shellScreen = "$ magmux"
)

// terminalOptions describe the user's terminal.
type terminalOptions struct {
	// cols and rows are 80 and 24 unless set.
	cols, rows int
	// background is black unless set.
	background color.Color
	// holdReplies delays the replies to queries until flushReplies is called.
	holdReplies bool
	// reuse, if set, is a terminal from an earlier run to use again.
	reuse *terminal
}

// A terminal emulates the user's terminal on the master side of a session's PTY.
type terminal struct {
	t             *testing.T
	master, slave *os.File
	// fd is the slave's descriptor. Calling slave.Fd again would clear O_NONBLOCK, which is under test.
	fd           int
	initialState terminalState

	mu          sync.Mutex
	emulator    *term.Terminal
	holdReplies bool
	isClosed    bool
	output      strings.Builder
	events      []term.Event
	// replyMu keeps replies that were already taken ahead of keys pressed after flushReplies returns.
	replyMu sync.Mutex
	// stallMu is locked while the terminal reads no output.
	stallMu sync.Mutex
}

func (o terminalOptions) open(t *testing.T) *terminal {
	t.Helper()
	if o.reuse != nil {
		return o.reuse
	}
	blocking, slave, err := pty.Open()
	expect.NoError(t, err)
	master, err := proc.DuplicateNonblocking(int(blocking.Fd()))
	expect.NoError(t, err)
	expect.NoError(t, blocking.Close())
	u := &terminal{
		t: t, master: master, slave: slave, fd: int(slave.Fd()),
		holdReplies: o.holdReplies, emulator: term.New(new(term.Parser), term.Options{}),
	}
	t.Cleanup(func() { _, _ = master.Close(), slave.Close() })
	u.resize(cmp.Or(o.cols, 80), cmp.Or(o.rows, 24))
	background := cmp.Or[color.Color](o.background, color.Black)
	u.emulator.SetColors(term.Colors{Foreground: color.Gray{Y: 0x80}, Background: background})
	u.emulator.Write([]byte(shellScreen + "\r\n"))
	u.initialState = u.getState()
	go u.readOutput()
	return u
}

func (u *terminal) readOutput() {
	for buffer := make([]byte, 32<<10); ; {
		u.stallMu.Lock()
		u.stallMu.Unlock() //nolint:staticcheck // it only blocks while the output is stalled
		n, err := u.master.Read(buffer)
		if err != nil {
			return
		}
		u.mu.Lock()
		u.output.Write(buffer[:n])
		u.emulator.Write(buffer[:n])
		u.events = append(u.events, u.emulator.TakeEvents()...)
		holdReplies := u.holdReplies
		u.mu.Unlock()
		if !holdReplies {
			u.flushReplies()
		}
	}
}

// flushReplies sends the pending replies to queries.
func (u *terminal) flushReplies() {
	u.replyMu.Lock()
	defer u.replyMu.Unlock()
	if replies := readEmulator(u, (*term.Terminal).TakeReplies); len(replies) > 0 {
		_, _ = u.master.Write(replies) // fails only once the test is over
	}
}

// readEmulator calls read with the terminal locked.
func readEmulator[T any](u *terminal, read func(*term.Terminal) T) T {
	u.mu.Lock()
	defer u.mu.Unlock()
	return read(u.emulator)
}

// pressKeys sends bytes as the keyboard or the mouse would.
func (u *terminal) pressKeys(keys string) {
	u.t.Helper()
	expect.NoError(u.t, u.master.SetWriteDeadline(time.Now().Add(testTimeout)))
	_, err := u.master.WriteString(keys)
	expect.NoError(u.t, err)
}

func (u *terminal) paste(text string) {
	u.t.Helper()
	u.pressKeys(pasteStart + text + pasteEnd)
}

// The buttons of an SGR mouse report.
const (
	leftButton    = 0
	shiftModifier = 4
	leftDrag      = 32
	wheelUp       = 64
	wheelDown     = 65
)

// encodeMouseDown and encodeMouseUp return SGR reports for a zero-based cell.
func encodeMouseDown(button, x, y int) string {
	return fmt.Sprintf("\x1b[<%d;%d;%dM", button, x+1, y+1)
}
func encodeMouseUp(button, x, y int) string { return fmt.Sprintf("\x1b[<%d;%d;%dm", button, x+1, y+1) }

func encodeClick(x, y int) string {
	return encodeMouseDown(leftButton, x, y) + encodeMouseUp(leftButton, x, y)
}

func encodeDrag(x, y, toX, toY int) string {
	return encodeMouseDown(leftButton, x, y) + encodeMouseDown(leftDrag, toX, toY) + encodeMouseUp(leftButton, toX, toY)
}

func (u *terminal) resize(cols, rows int) {
	u.t.Helper()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.emulator.Resize(cols, rows)
	size := &unix.Winsize{Col: uint16(cols), Row: uint16(rows)}
	expect.NoError(u.t, unix.IoctlSetWinsize(u.fd, unix.TIOCSWINSZ, size))
}

// stallOutput stops reading output, as a dead ssh link does, until resume is called.
func (u *terminal) stallOutput() (resume func()) {
	u.stallMu.Lock()
	resume = sync.OnceFunc(u.stallMu.Unlock)
	u.t.Cleanup(resume)
	return resume
}

// closeMaster simulates closing the terminal's window.
func (u *terminal) closeMaster() {
	u.isClosed = true
	expect.NoError(u.t, u.master.Close())
}

// drainOutput waits for all the output of an exited session, by following it with a NUL.
func (u *terminal) drainOutput() {
	u.t.Helper()
	if u.isClosed {
		return
	}
	if _, err := u.slave.WriteString("\x00"); err == nil {
		u.waitForOutput("\x00")
	}
}

// getOutput returns every byte that magmux has written.
func (u *terminal) getOutput() string {
	return readEmulator(u, func(*term.Terminal) string { return strings.TrimRight(u.output.String(), "\x00") })
}

func (u *terminal) waitForOutput(part string) {
	u.t.Helper()
	waitUntil(u.t, fmt.Sprintf("%q to be written", part), func() (any, bool) {
		output := readEmulator(u, func(*term.Terminal) string { return u.output.String() })
		return fmt.Sprintf("%q", output[max(0, len(output)-1000):]), strings.Contains(output, part)
	})
}

// getScreen returns the visible text, without the blank rows at the bottom.
func (u *terminal) getScreen() string {
	return readEmulator(u, func(e *term.Terminal) string {
		return string(e.AppendText(nil, 0, e.TextEnd(), term.TextOptions{}))
	})
}

func (u *terminal) waitForScreen(description string, condition func(screen string) bool) (screen string) {
	u.t.Helper()
	waitUntil(u.t, description, func() (any, bool) {
		screen = u.getScreen()
		isComplete := func() bool { return readEmulator(u, (*term.Terminal).SyncUpdateID) == 0 }
		return screen, condition(screen) && isComplete() && screen == u.getScreen()
	})
	return screen
}

// waitForText returns the screen once a complete frame contains all of parts.
func (u *terminal) waitForText(parts ...string) string {
	u.t.Helper()
	hasParts := func(screen string) bool { return containsAll(screen, parts) }
	return u.waitForScreen(fmt.Sprintf("%q on screen", parts), hasParts)
}

func (u *terminal) waitForTextAbsent(part string) string {
	u.t.Helper()
	isAbsent := func(screen string) bool { return !strings.Contains(screen, part) }
	return u.waitForScreen(fmt.Sprintf("%q to leave the screen", part), isAbsent)
}

func (u *terminal) getStyle(x, y int) grid.Style {
	return readEmulator(u, func(e *term.Terminal) grid.Style { return e.Table().Style(e.Row(y).At(x).Pen()) })
}

func (u *terminal) waitForStyle(x, y int, condition func(grid.Style) bool) {
	u.t.Helper()
	waitUntil(u.t, fmt.Sprintf("a style at %d,%d", x, y), func() (any, bool) {
		style := u.getStyle(x, y)
		return style, condition(style)
	})
}

// waitForEvent waits for an event, such as the bell or a copy of text.
func (u *terminal) waitForEvent(kind term.EventKind, text string) {
	u.t.Helper()
	waitUntil(u.t, fmt.Sprintf("event %d %q", kind, text), func() (any, bool) {
		events := readEmulator(u, func(*term.Terminal) []term.Event { return slices.Clone(u.events) })
		return events, slices.Contains(events, term.Event{Kind: kind, Text: text})
	})
}

// terminalState is everything that magmux must restore.
type terminalState struct {
	Termios     xterm.State
	Nonblocking bool
	Modes       input.Modes
	Cursor      term.Cursor
	Alternate   bool
	Title       string
	Screen      string
}

func (u *terminal) getState() terminalState {
	u.t.Helper()
	termios, err := xterm.GetState(uintptr(u.fd))
	expect.NoError(u.t, err)
	flags, err := unix.FcntlInt(uintptr(u.fd), unix.F_GETFL, 0)
	expect.NoError(u.t, err)
	screen := u.getScreen()
	return readEmulator(u, func(e *term.Terminal) terminalState {
		return terminalState{
			Termios:     *termios,
			Nonblocking: flags&unix.O_NONBLOCK != 0,
			Modes:       e.InputModes(),
			Cursor:      e.Cursor(),
			Alternate:   e.IsAlternateScreen(),
			Title:       e.Title(),
			Screen:      screen,
		}
	})
}

func (u *terminal) checkRestored() {
	u.t.Helper()
	expect.Equal(u.t, "the terminal", u.getState(), u.initialState)
}
