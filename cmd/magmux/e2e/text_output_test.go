package e2e

import (
	"maps"
	"testing"

	"magmux/sockapi/expect"
)

func TestRunAndReadPrintTheSameBytesAsTheCommand(t *testing.T) {
	t.Parallel()
	requireProgram(t, "bash")
	w := newWorkspace(t, nil)
	w.expectOutput("COLUMNS=40 LINES=5 MAGMUX_SCROLLBACK=0 magmux start -s work -e bash", "work\n")
	w.expectOutput(`magmux run 0 'yes row | head -3000' | grep -c '^row$'
		magmux read 0 | grep -c '^row$'`, "3000\n3000\n")
	w.expectOutput(`for command in 'seq 300000' 'seq -s, 500000' "printf '%040d\tOK\n \n\tcc  ' 0"; do
		sh -c "$command" >expected; magmux run 0 "$command" >actual && cmp expected actual || exit
	done`, "")
	w.expectFailure(`magmux read 0`, 117, "no longer has", "--allow-loss")
	expectContains(t, w.runScript(`magmux read 0 --allow-loss`).stdout, "\tOK\n \n")
}

func TestRunReturnsOutputWhenShellHasNoStderr(t *testing.T) {
	t.Parallel()
	posixShells := maps.Clone(shells)
	delete(posixShells, "fish") // fish's exec cannot redirect the shell itself
	runCases(t, posixShells, func(t *testing.T, c shellCase) {
		s := c.start(t)
		s.runCommand("exec 2>/dev/null")
		s.expectRun("echo one; false", "one\n", c.getExpectedStatus(1))
		s.expectRun("printf 'two\\nopen'; false", "two\nopen", c.getExpectedStatus(1))
		s.expectRun("echo three", "three\n", c.getExpectedStatus(0))
	})
}

func TestWaitFindsALineThatHasScrolledOff(t *testing.T) {
	t.Parallel()
	w := startWorkspaceSession(t, `-e 'echo database ready; seq 3000; cat' --label db`)
	w.expectOutput(`magmux wait db --text '^3000$'; magmux wait db --text 'database ready'`, "3000\ndatabase ready\n")
}

func TestMCPReportsLostLinesAsAnError(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-e", `seq 200000; printf 'a\tb \n'`, "-e", idleCommand)
	s.waitForDead(0)
	m := startMCP(t, s.home)
	actual := m.expectToolError("incomplete", "read_pane", jsonObject{"pane": 0, "since": 0}).Next
	expectContains(t, actual, "allow_loss")
	expect.Equal(t, "the last line", m.callTool("read_pane", jsonObject{"pane": 0, "since": 200000}).Text, "a\tb \n")
	expectContains(t, m.callTool("read_pane", jsonObject{"pane": 0, "since": 0, "allow_loss": true}).Text, "a\tb \n")
}
