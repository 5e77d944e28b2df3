package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"magmux/sockapi"
)

// An attachFixture is a workspace for tests that attach to sessions.
type attachFixture struct{ workspace }

// newAttachFixture registers a cleanup that fails the test if a background session reported a data race.
func newAttachFixture(t *testing.T) attachFixture {
	t.Helper()
	var d attachFixture
	t.Cleanup(func() { d.checkNoRaces() }) // runs after the workspace has ended its sessions
	d.workspace = newWorkspace(t, nil)
	return d
}

// launchOnTerminal runs magmux, or o.script, in the workspace. It opens a new terminal unless o.tty is set.
func (d attachFixture) launchOnTerminal(o launchOptions, args ...string) *session {
	d.t.Helper()
	if o.tty == nil {
		o.tty = &terminalOptions{}
	}
	if o.script == "" {
		o.script = `exec "$@"`
	}
	o.script = "cd; " + o.script
	o.env = append([]string{
		"HOME=" + d.home, "MAGMUX_SOCK_DIR=" + d.home, "PATH=" + scratchDir + ":" + os.Getenv("PATH"),
		"GORACE=atexit_sleep_ms=0 log_path=" + d.path("race"),
	}, o.env...)
	return o.launch(d.t, args...)
}

// attach runs magmux attach on a new terminal.
func (d attachFixture) attach(args ...string) *session {
	d.t.Helper()
	return d.launchOnTerminal(launchOptions{}, append([]string{"attach"}, args...)...)
}

// startAttached starts a session with one shell that has printed "this is NAME", and returns its attached client.
func (d attachFixture) startAttached(name string, flags ...string) *session {
	d.t.Helper()
	attachClient := d.attach(append([]string{name, "-e", "echo this is " + name + "; " + shellCommand}, flags...)...)
	attachClient.term.waitForText("this is "+name, "ready>")
	return attachClient
}

// startDetached is startAttached followed by a detach.
func (d attachFixture) startDetached(name string) *client {
	d.t.Helper()
	attachClient := d.startAttached(name)
	c := d.connect(name)
	c.call("detach", nil)
	attachClient.waitForExit()
	return c
}

// connect waits for the named session, and returns a client of it.
func (d attachFixture) connect(name string) *client {
	d.t.Helper()
	return (&session{t: d.t, sock: getSocketPath(d.home, name)}).connect()
}

func (c *client) getCapabilities() sockapi.CapabilitiesResult {
	c.t.Helper()
	return callAs[sockapi.CapabilitiesResult](c, "capabilities", nil)
}

func (c *client) waitForAttached(expected bool) {
	c.t.Helper()
	waitUntil(c.t, fmt.Sprint("attached to be ", expected), func() (any, bool) {
		capabilities := c.getCapabilities()
		return capabilities.SessionInfo, capabilities.Attached == expected
	})
}

// waitForSignalHandlers returns once the attach client on u has installed its signal handlers, which may be just after
// the first frame. It tests SIGWINCH, whose handler is installed last.
func (u *terminal) waitForSignalHandlers(c *client) {
	u.t.Helper()
	for _, cols := range []int{81, 80} {
		u.resize(cols, 24)
		c.waitForSize(0, cols, 24)
	}
}

// typeAfterProbes returns once the session has read the terminal's probe replies, and then text. If the client were
// killed earlier, the replies would go to the shell.
func (u *terminal) typeAfterProbes(text string) {
	u.t.Helper()
	waitUntil(u.t, "both probes", func() (any, bool) { return nil, strings.Count(u.getOutput(), "\x1b[c") >= 2 })
	u.flushReplies()
	u.pressKeys(text + "\r")
	u.waitForText(text)
}

// waitForRestored is checkRestored for a terminal that the session restores after its client has exited.
func (u *terminal) waitForRestored() {
	u.t.Helper()
	waitUntil(u.t, "the terminal to be restored", func() (any, bool) {
		state := u.getState()
		return state, state == u.initialState
	})
}
