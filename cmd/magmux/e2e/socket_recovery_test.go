package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"magmux/sockapi/expect"
)

func TestSessionIsReachableAfterItsSocketIsRemoved(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	pid := d.startDetached("notes").getCapabilities().PID
	removeSocket := func() { expect.NoError(t, os.Remove(getSocketPath(d.home, "notes"))) }

	removeSocket()
	expectContains(t, d.runScript("magmux sessions").stdout, fmt.Sprint(pid), "background")
	removeSocket()
	d.attach("notes").term.waitForText("this is notes")
	expect.Equal(t, "the pid", d.connect("notes").getCapabilities().PID, pid)
	removeSocket()
	d.expectFailure("magmux forget notes", 1, "is running")
	removeSocket()
	d.expectFailure("magmux --id notes -w -e true", 1, "another session is running")
	d.expectOutput(`magmux kill notes; ls .local/state/magmux/running`, "")
}

func TestSessionIsReachableAfterItsSocketDirectoryIsRemoved(t *testing.T) {
	t.Parallel()
	newWorkspace(t, nil).expectOutput(`mkdir sockets; export MAGMUX_SOCK_DIR=$PWD/sockets
		magmux start -s work -e cat; rm -r sockets; magmux kill work`, "work\n")
}

func TestStoppedSessionWithoutSocketIsNotStartedTwice(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	pid := d.startDetached("notes").getCapabilities().PID
	expect.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	defer func() { _ = syscall.Kill(pid, syscall.SIGKILL) }()
	expect.NoError(t, os.Remove(getSocketPath(d.home, "notes")))
	result := d.attach("notes").waitForExit()
	expect.Equal(t, "the status", result.status, 1)
	expectContains(t, result.stderr, "is running, but its socket")

	expect.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	waitForProcessExit(t, pid)
	d.expectOutput("magmux start -s notes -e cat", "notes\n")
}

func TestEachUserHasTheirOwnSessionNames(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can make a socket of another user")
	}
	d := newAttachFixture(t)
	foreign := createStaleSocket(t, getSocketPath(d.home, "work"))
	expect.NoError(t, os.Chown(foreign, nobodyUID, nobodyUID))
	d.expectFailure("magmux --id work -w -e true", 1, "not a socket of yours")
	d.expectFailure("magmux list -s work", 121, "no session")

	d.startAttached("work")
	own := filepath.Join(d.home, "magmux-work.0.sock")
	d.expectOutput(`magmux detach -s work >/dev/null; magmux save -s work >/dev/null`, "")
	expectContains(t, d.runScript("magmux sessions --json").stdout, own)
	d.expectOutput(`magmux sessions | grep -c work`, "1\n")
	d.expectOutput(`COLUMNS=200 magmux start -s other -e cat; magmux -s other mirror work:0`, "other\n2\n")

	expect.NoError(t, os.Remove(foreign))
	d.expectFailure("magmux --id work -w -e true", 1, "another session is running")
	expect.NoError(t, os.Remove(own))
	d.expectOutput("magmux kill work", "")
	d.attach("work").term.waitForText("Ctrl-G r runs") // restored from the same file, at the standard path
	expect.Equal(t, "the standard path exists", fileExists(foreign), true)
}
