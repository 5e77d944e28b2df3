package e2e

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	xterm "github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"

	"magmux/sockapi/expect"
)

// fakeProgramCommand is the pane command for session.openFakeProgram. It only writes the path of its PTY to a file, and
// waits for an exit status on a FIFO.
const fakeProgramCommand = `mkfifo "$HOME/exit$MAGMUX_PANE"; tty >"$HOME/tty$MAGMUX_PANE"; ` +
	`read status <"$HOME/exit$MAGMUX_PANE"; exit $status`

// A fakePaneProgram gives the test the slave side of a pane's PTY, in raw mode. It reads only on demand.
type fakePaneProgram struct {
	session *session
	pane    int
	tty     *os.File
}

// openFakeProgram opens the PTY of a pane that runs fakeProgramCommand.
func (session *session) openFakeProgram(pane int) *fakePaneProgram {
	session.t.Helper()
	path := session.waitForFile(fmt.Sprint("tty", pane))
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	expect.NoError(session.t, err)
	p := &fakePaneProgram{session, pane, os.NewFile(uintptr(fd), path)}
	session.t.Cleanup(func() { _ = p.tty.Close() })
	_, err = xterm.MakeRaw(uintptr(fd))
	expect.NoError(session.t, err)
	return p
}

// write prints without waiting for magmux.
func (p *fakePaneProgram) write(output string) {
	p.session.t.Helper()
	expect.NoError(p.session.t, p.tty.SetWriteDeadline(time.Now().Add(testTimeout)))
	_, err := p.tty.WriteString(output)
	expect.NoError(p.session.t, err)
}

// writeAndSync returns once magmux has processed output, by following it with a status query. That also proves that no
// unexpected input was pending.
func (p *fakePaneProgram) writeAndSync(output string) {
	p.session.t.Helper()
	p.write(output + "\x1b[5n")
	p.expectInput("\x1b[0n")
}

// expectInput reads input, which must equal expected.
func (p *fakePaneProgram) expectInput(expected string) {
	p.session.t.Helper()
	actual := p.readInput(len(expected))
	if actual == expected {
		return
	}
	offset := 0
	for offset < len(actual) && actual[offset] == expected[offset] {
		offset++
	}
	from := max(0, offset-40)
	p.session.t.Fatalf("pane %d's input differs at byte %d:\n  actual %.120q\nexpected %.120q",
		p.pane, offset, actual[from:], expected[from:])
}

// readInput returns n bytes of input, or fewer on a timeout.
func (p *fakePaneProgram) readInput(n int) string {
	p.session.t.Helper()
	expect.NoError(p.session.t, p.tty.SetReadDeadline(time.Now().Add(testTimeout)))
	actual := make([]byte, n)
	n, _ = io.ReadFull(p.tty, actual)
	return string(actual[:n])
}

// exit ends the pane's process.
func (p *fakePaneProgram) exit(status int) {
	p.session.t.Helper()
	waitUntil(p.session.t, "the fake program to open its FIFO", func() (any, bool) {
		fifo, err := os.OpenFile(p.session.path(fmt.Sprint("exit", p.pane)), os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			_, err = fmt.Fprintln(fifo, status)
			_ = fifo.Close()
		}
		return err, err == nil
	})
}
