package e2e

import (
	"net"
	"os"
	"testing"

	"magmux/sockapi/expect"
)

// listenAsAgent creates a fake ssh-agent socket in the home directory, and returns its path.
func (w workspace) listenAsAgent(name string) string {
	w.t.Helper()
	listener, err := new(net.ListenConfig).Listen(w.t.Context(), "unix", w.path(name))
	expect.NoError(w.t, err)
	w.t.Cleanup(func() { _ = listener.Close() })
	return w.path(name)
}

// expandInNewPane returns what a shell in a new pane, with env added, expands words to.
func (c *client) expandInNewPane(words string, env ...string) string {
	c.t.Helper()
	id := c.openPane(jsonObject{"cmd": "echo " + words, "env": env})
	line := c.waitForExitEvent(id).LastLine
	c.call("close_pane", jsonObject{"pane": id})
	return line
}

func TestNewPanesGetTheLatestLoginsVariables(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	const words = "$WAYLAND_DISPLAY ${XAUTHORITY-unset} ${SSH_CLIENT-unset} $OTHER"
	first := []string{"WAYLAND_DISPLAY=wayland-0", "XAUTHORITY=/x", "OTHER=first"}
	options := launchOptions{env: first}
	d.launchOnTerminal(options, "attach", "work", "-e", "echo up; "+idleCommand).term.waitForText("up")
	c := d.connect("work")
	expect.Equal(t, "the first login", c.expandInNewPane(words), "wayland-0 /x unset first")

	second := []string{"WAYLAND_DISPLAY=wayland-7", "SSH_CLIENT=far", "OTHER=second"}
	d.launchOnTerminal(launchOptions{env: second}, "attach", "work").term.waitForText("up")
	expect.Equal(t, "the second login", c.expandInNewPane(words), "wayland-7 unset far first")
	expect.Equal(t, "a pane's own value", c.expandInNewPane("$SSH_CLIENT", "SSH_CLIENT=own"), "own")
}

func TestSSHAuthSockIsUnsetOrNamesASocket(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	const words = `$(test -S "$SSH_AUTH_SOCK" && echo socket || echo "${SSH_AUTH_SOCK-unset}")`
	attach := func(env ...string) {
		d.launchOnTerminal(launchOptions{env: env}, "attach", "work").term.waitForText("first:")
	}
	d.attach("work", "-e", "echo first:"+words+"; "+idleCommand).term.waitForText("first:unset")
	c := d.connect("work")

	agent := d.listenAsAgent("agent")
	attach("SSH_AUTH_SOCK=" + agent)
	expect.Equal(t, "a login with an agent", c.expandInNewPane(words), "socket")
	attach()
	expect.Equal(t, "a login without one", c.expandInNewPane(words), "unset")
	attach("SSH_AUTH_SOCK=" + agent)
	expect.NoError(t, os.Remove(agent))
	expect.Equal(t, "the agent has ended", c.expandInNewPane(words), "unset")
	expect.Equal(t, "a pane's own value", c.expandInNewPane(words, "SSH_AUTH_SOCK=/later"), "/later")
}
