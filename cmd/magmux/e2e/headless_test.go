package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestHeadlessRunWritesNothingToTerminal(t *testing.T) {
	t.Parallel()
	type testCase struct{ flag, script string }
	runCases(t, map[string]testCase{
		"by the flag":              {flag: "--headless"},
		"stdin is not a terminal":  {flag: "-w", script: `exec "$@" </dev/null`},
		"stdout is not a terminal": {flag: "-w", script: `"$@" | cat`},
	}, func(t *testing.T, w testCase) {
		const command = `printf 'text\a\033]52;c;eA==\a\033]2;title\a'`
		s := launchOptions{tty: &terminalOptions{}, script: w.script}.launch(t, w.flag, "-w", "-e", command)
		expect.Equal(t, "outcome", s.waitForExit(), processResult{})
		expect.Equal(t, "bytes to the terminal", s.term.getOutput(), "")
		s.term.checkRestored()
	})
}

func TestHeadlessSizeIsColumnsAndLinesOr80By24(t *testing.T) {
	t.Parallel()
	startHeadless(t, "-e", "stty size").waitForText(0, "24 80")
	launchOptions{env: []string{"COLUMNS=132", "LINES=43"}}.start(t, "-e", "stty size").waitForText(0, "43 132")
}

func TestHeadlessSessionInsidePaneInheritsItsSize(t *testing.T) {
	t.Parallel()
	options := launchOptions{tty: &terminalOptions{cols: 101, rows: 31}}
	s := options.start(t, paneFlags(idleCommand, binaryPath+` -w -e 'stty size >size' </dev/null`)...)
	expect.Equal(t, "the inner size", s.waitForFile("size"), "30 50")
	expect.Equal(t, "its status", s.waitForDead(1).ExitCode, 0)
}

func TestWaitExitsWithTheLowestNumberedFailure(t *testing.T) {
	t.Parallel()
	type run struct {
		commands    []string
		status      int
		failedPanes []int
	}
	runCases(t, map[string]run{
		"no failure":           {[]string{"true", "echo hi"}, 0, nil},
		"the lowest, not last": {[]string{"true", "exit 3", "exit 5"}, 3, []int{1, 2}},
		"a signal":             {[]string{"kill -KILL $$"}, 137, []int{0}},
		"no such command":      {[]string{"no-such-command"}, 127, []int{0}},
	}, func(t *testing.T, r run) {
		out := launchOptions{}.run(t, append(paneFlags(r.commands...), "-w")...)
		expect.Equal(t, "status", out.status, r.status)
		expect.Equal(t, "stdout", out.stdout, "")
		expect.Equal(t, "failed panes reported", strings.Count(out.stderr, "magmux: pane "), len(r.failedPanes))
		for _, pane := range r.failedPanes {
			expectContains(t, out.stderr, fmt.Sprintf("pane %d (%s)", pane, r.commands[pane]))
		}
	})
}

func TestWaitWaitsForEveryPaneEvenOneOpenedLater(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-w", "-e", fakeProgramCommand, "-e", "exit 5")
	s.waitForDead(1)
	later := s.openPane(jsonObject{"cmd": fakeProgramCommand})
	s.openFakeProgram(0).exit(3)
	s.waitForDead(0)
	s.openFakeProgram(later).exit(0)
	expect.Equal(t, "the last pane", s.readResults().Panes[later].State, sockapi.Completed)
	expect.Equal(t, "status", s.waitForExit().status, 3)
}

func TestInterruptedWaitHasNonzeroStatus(t *testing.T) {
	t.Parallel()
	type testCase struct {
		interrupt func(*session)
		status    int
	}
	runCases(t, map[string]testCase{
		"SIGTERM":    {func(s *session) { s.sendSignal(syscall.SIGTERM) }, 143},
		"SIGINT":     {func(s *session) { s.sendSignal(syscall.SIGINT) }, 130},
		"quit":       {func(s *session) { s.term.pressKeys(prefixKey + "q") }, 1},
		"shutdown":   {func(s *session) { s.call("shutdown", nil) }, 1},
		"close_pane": {func(s *session) { s.call("close_pane", nil) }, 1},
	}, func(t *testing.T, c testCase) {
		s := startOnTerminal(t, "-w", "-e", idleCommand)
		c.interrupt(s)
		actual := s.readResults().Panes[0].ExitCode
		expect.Equal(t, "the pane's status, which must not reflect the teardown's signal", actual, 0)
		out := s.waitForExit()
		expect.Equal(t, "status", out.status, c.status)
		expectContains(t, out.stderr, "pane 0", "not finished")
	})
}

func TestWaitWithNoCommandsRunsUntilItIsEnded(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-w")
	s.sendLine(0, "exit")
	s.waitForEvent("pane_closed")
	expect.Equal(t, "another shell", s.getPane(1).State, sockapi.Running)
	s.sendSignal(syscall.SIGTERM)
	s.readResults()
}

func TestLongLogAndAnInstantExitKeepTheStatusAndTheLastLine(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-w", "-e", `read go; awk 'BEGIN { while (++i <= 50000) print "line", i }'; exit 42`)
	s.sendLine(0, "")
	exit := s.waitForExitEvent(0)
	expect.Equal(t, "the exit", []any{exit.ExitCode, exit.LastLine}, []any{42, "line 50000"})
	expect.Equal(t, "the result", s.readResults().Panes[0].ExitCode, 42)
	expect.Equal(t, "status", s.waitForExit().status, 42)
}

func TestPaneThatClosesItsTerminalRunsUntilProcessExits(t *testing.T) {
	t.Parallel()
	const command = "mkfifo go; echo last output; exec <&- >&- 2>&-; echo >closed; read x <go; exit 9"
	s := startHeadless(t, "-w", "-e", command, "-e", "read go; echo >go")
	s.waitForFile("closed")
	s.waitForText(0, "last output")
	expect.Equal(t, "state", s.getPane(0).State, sockapi.Running)
	s.sendLine(1, "")
	exit := s.waitForExitEvent(0)
	expect.Equal(t, "the exit", []any{exit.ExitCode, exit.LastLine}, []any{9, "last output"})
	expect.Equal(t, "status", s.waitForExit().status, 9)
}

func TestBackgroundProcessHoldingTerminalDoesNotBlockWait(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]string{"quiet": "sleep 600", "flooding": "yes"}, func(t *testing.T, job string) {
		s := launchOptions{}.launch(t, "-w", "-e", "trap '' HUP; "+job+" & echo $! >pid; exit 4")
		expect.Equal(t, "status", s.waitForExit().status, 4)
		waitForProcessExit(t, s.waitForPID("pid"))
	})
}
