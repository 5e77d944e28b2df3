package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"magmux/model/saved/store"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func (d attachFixture) getSavedPath(name string) string {
	return store.GetPath(d.path(".local/state/magmux"), getSocketPath(d.home, name))
}

func (d attachFixture) readSavedFile(name string) string {
	text, _ := os.ReadFile(d.getSavedPath(name))
	return string(text)
}

func (d attachFixture) waitForSavedText(name string, parts ...string) (text string) {
	d.t.Helper()
	waitUntil(d.t, fmt.Sprintf("%q to be saved", parts), func() (any, bool) {
		text = d.readSavedFile(name)
		return text, containsAll(text, parts)
	})
	return text
}

// crashSession kills a session that the test started, and waits for its attach client to exit.
func crashSession(t *testing.T, c *client, attachClient *session) {
	t.Helper()
	pid := c.getCapabilities().PID
	expect.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	waitForProcessExit(t, pid)
	attachClient.waitForExit()
}

func describePanes(c *client) (all []string) {
	for _, p := range c.listPanes() {
		if !p.Closed && !p.Control {
			all = append(all, fmt.Sprintf("%d %s %q %dx%d %v", p.Pane, p.UID, p.Label, p.Cols, p.Rows, p.Private))
		}
	}
	return all
}

func TestKilledSessionIsRestoredWithoutRunningCommands(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	d.expectOutput("mkdir -p sub gone/deep", "")
	first := d.attach("work", "-e", "echo ran >>runs; echo started; exec cat", "--label", "server", "-e", shellCommand)
	c := d.connect("work")
	c.waitForText(0, "started")
	c.call("close_pane", jsonObject{"pane": c.openPane(jsonObject{"cmd": "cat"})})
	c.openPane(jsonObject{
		"cmd": "cat", "cwd": "gone/deep", "env": []string{"TOKEN=secret"},
		"target": 1, "split": "vertical", "ratio": 0.3,
	})
	c.waitForText(1, "ready>")
	c.sendLine(1, "cd sub")
	expectNotContains(t, d.waitForSavedText("work", d.path("sub"), "TOKEN"), "secret")
	before := describePanes(c)
	crashSession(t, c, first)

	d.expectOutput("rmdir gone/deep", "")
	second := d.launchOnTerminal(launchOptions{script: `cd /; exec "$@"`}, "attach", "work")
	second.term.waitForText("Ctrl-G r runs: echo ran", "without TOKEN", "found,")
	c = d.connect("work")
	expect.Equal(t, "the panes", describePanes(c), before)
	actual := []string{c.getCapabilities().Dir, c.getPane(1).Cwd, c.getPane(4).Cwd}
	expect.Equal(t, "directories", actual, []string{d.home, d.path("sub"), d.path("gone")})
	expect.Equal(t, "runs", d.readFile("runs"), "ran\n")
	second.term.pressKeys(prefixKey + "r")
	c.waitForText(0, "started")
	expect.Equal(t, "runs", d.readFile("runs"), "ran\nran\n")

	second.term.pressKeys(prefixKey + "P")
	expectNotContains(t, d.waitForSavedText("work", `"private": true`), "echo ran")
}

func TestSignalledPanesDoNotChangeSavedFile(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	attachClient := d.attach("work")
	c := d.connect("work")
	c.sendLine(0, `trap 'exit 0' TERM; echo set$?; while :; do sleep 0.05; done`)
	c.waitForText(0, "set0")
	expected := sockapi.SaveResult{Path: d.getSavedPath("work"), Panes: 3}
	expect.Equal(t, "the reply", callAs[sockapi.SaveResult](c, "save", nil), expected)
	before := d.readSavedFile("work")
	for id, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
		expect.NoError(t, syscall.Kill(c.getPane(id).PID, signal))
		c.waitForExitEvent(id)
	}
	attachClient.waitForExit()
	expect.Equal(t, "the file", d.readSavedFile("work"), before)

	attachClient = d.attach("work")
	c = d.connect("work")
	for id := range 3 {
		c.sendRequest("send", jsonObject{"pane": id, "text": "exit"})
		c.waitForExitEvent(id)
	}
	attachClient.waitForExit()
	expect.Equal(t, "a file after the last exit", fileExists(d.getSavedPath("work")), false)
}

func TestCorruptSavedFileIsReportedAndKept(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]string{
		"damaged": `{"version": 1, "pan`,
		"newer":   `{"version": 99}`,
	}, func(t *testing.T, file string) {
		d := newAttachFixture(t)
		expect.NoError(t, os.MkdirAll(filepath.Dir(d.getSavedPath("work")), 0o700))
		expect.NoError(t, os.WriteFile(d.getSavedPath("work"), []byte(file), 0o600))
		attachClient := d.startAttached("work")
		attachClient.term.waitForText("this session is not saved")
		d.expectFailure("magmux save", 1, "left untouched", filepath.Base(t.Name()), d.getSavedPath("work"))
		d.expectFailure("magmux forget work", 1, "is running")
		d.expectFailure("magmux kill work", 1, "has ended", "is not saved")
		expectContains(t, attachClient.waitForExit().stderr, "new, unsaved session", "is not saved")
		expect.Equal(t, "the file", d.readSavedFile("work"), file)
		d.expectOutput("magmux forget work", "")
		d.expectFailure("magmux forget work", 1, "no session is saved")
	})
}

func TestWaitRunDoesNotChangeSavedSession(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	attachClient := d.startAttached("work")
	d.expectOutput("magmux kill work", "")
	attachClient.waitForExit()
	before := d.waitForSavedText("work", "this is work")
	expect.Equal(t, "the status", d.attach("work", "-w", "-e", "exit 7").waitForExit().status, 7)
	expect.Equal(t, "the file", d.readSavedFile("work"), before)
}
