package e2e

import (
	"os"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func (c *client) waitForDirectory(id int, expected string) {
	c.t.Helper()
	c.waitForPane(id, "the directory "+expected, func(state sockapi.PaneState) bool { return state.Cwd == expected })
}

// waitForNewPane returns the id of the next pane that opens.
func (c *client) waitForNewPane() int {
	c.t.Helper()
	return int(decodeJSON[sockapi.PaneOpened](c.t, c.waitForEvent("pane_opened").line).Pane)
}

func (c *client) runInPane(id int, text string) string {
	c.t.Helper()
	return callAs[sockapi.RunResult](c, "run", jsonObject{"pane": id, "text": text}).Output
}

func TestRecreatedDirectoryKeepsItsName(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	d.expectOutput("mkdir -p wt/fix 'wt/old (deleted)'", "")
	c := d.startDetached("work")
	c.runCommand("cd wt/old*")
	c.waitForDirectory(0, d.path("wt/old (deleted)"))
	c.runCommand("cd ../fix && rmdir ../fix && mkdir ~/wt/fix")
	c.waitForDirectory(0, d.path("wt/fix"))
	c.call("save", nil)
	expectNotContains(t, d.waitForSavedText("work", d.path("wt/fix")), "deleted")
}

func TestPanesOpenAfterTheSessionsDirectoryIsRemoved(t *testing.T) {
	t.Parallel()
	o := launchOptions{
		files: map[string]string{"repo/fix-login/file": ""}, script: `cd repo/fix-login; exec "$@"`,
		env: []string{"SHELL=" + requireProgram(t, "bash")}, tty: &terminalOptions{},
	}
	s := o.start(t, paneFlags(idleCommand)...)
	directory := s.path("repo/fix-login")
	getCommandDirectory := func() string {
		id := s.openPane(jsonObject{"cmd": "pwd -P >~/pwd"})
		s.waitForExitEvent(id)
		s.call("close_pane", jsonObject{"pane": id})
		return s.waitForFile("pwd")
	}
	expect.NoError(t, os.Rename(directory, s.path("renamed")))
	expect.Equal(t, "after a rename", getCommandDirectory(), s.path("renamed"))
	expect.NoError(t, os.Rename(s.path("renamed"), directory))

	expect.NoError(t, os.RemoveAll(directory))
	expectContains(t, s.expectError("bad_request", "open_pane", jsonObject{"cmd": "true"}), directory)
	for _, key := range []string{"c", "~"} {
		observer := s.connect()
		s.term.pressKeys(prefixKey + key)
		id := observer.waitForNewPane()
		expect.Equal(t, "pwd after "+key, s.runInPane(id, "pwd"), s.path("repo")+"\n")
		expectNotContains(t, s.captureText(id), "getcwd")
	}

	expect.NoError(t, os.Mkdir(directory, 0o700))
	expect.Equal(t, "after it is created again", getCommandDirectory(), directory)
}

func TestNewShellKeepsTheLogicalDirectory(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]string{"bash": "bash", "zsh": "zsh", "fish": "fish"}, func(t *testing.T, name string) {
		o := launchOptions{
			files: startupFiles,
			env:   []string{"SHELL=" + requireProgram(t, name), "LANG=C.UTF-8"},
			tty:   &terminalOptions{},
		}
		s := o.start(t, paneFlags(name)...)
		const subdirectory = "/wÜb 100%41?#"
		expect.NoError(t, os.MkdirAll(s.path("releases/v2"+subdirectory), 0o700))
		expect.NoError(t, os.Symlink("releases/v2", s.path("current")))
		s.runCommand("cd current/w*")
		s.waitForDirectory(0, s.path("current"+subdirectory)) // zsh reports it after the end of the command
		s.term.pressKeys(prefixKey + "c")
		expect.Equal(t, "pwd", s.runInPane(s.waitForNewPane(), "pwd"), s.path("current"+subdirectory)+"\n")

		s.sendLine(0, "cd ~/current; cat")
		s.waitForDirectory(0, s.path("current"))
		expect.NoError(t, os.Remove(s.path("current")))
		s.sendLine(0, "the link is gone")
		s.waitForDirectory(0, s.path("releases/v2"))
	})
}
