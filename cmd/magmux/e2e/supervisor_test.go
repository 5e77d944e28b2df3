package e2e

import (
	"fmt"
	"runtime"
	"testing"

	"magmux/sockapi/expect"
)

func TestCommandIsDoneOnlyWhenItsOutputHasEnded(t *testing.T) {
	t.Parallel()
	const printLines = `seq -f "line %g" 50000`
	runCases(t, map[string]string{
		"process substitution": printLines + ` > >(tee copy)`,
		"script":               "./script",
	}, func(t *testing.T, command string) {
		bash := requireProgram(t, "bash")
		s := launchOptions{
			env:   []string{"SHELL=" + bash},
			files: map[string]string{"script": "#!" + bash + "\nexec > >(tee copy)\n" + printLines + "\n"},
		}.launch(t, "-w", "--log-dir", "logs", "-e", command)
		expect.Equal(t, "the outcome", s.waitForExit(), processResult{})
		for _, name := range []string{"copy", "logs/pane-0.log"} {
			expect.Equal(t, name, s.waitForFile(name) == formatNumberedLines(1, 50000, "\n"), true)
		}
	})
}

func TestSlowFilterFinishesAfterItsCommand(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can magmux distinguish a filter from a daemon")
	}
	s := launchOptions{env: []string{"SHELL=" + requireProgram(t, "bash")}}.launch(t,
		"-w", "-e", `echo text > >(sleep 3; cat >copy); exit 5`)
	expect.Equal(t, "the status", s.waitForExit().status, 5)
	expect.Equal(t, "the filter's output", workspace{t, s.home}.readFile("copy"), "text\n")
}

func TestDaemonLeftByCommandDoesNotHangTheRun(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]string{
		"silent":   "sleep 600",
		"printing": "while :; do echo serving; sleep 0.05; done",
	}, func(t *testing.T, daemon string) {
		s := launchOptions{}.launch(t, "-w", "-e", "trap '' HUP; "+daemon+" & echo $! >daemon; exit 3")
		expect.Equal(t, "the status", s.waitForExit().status, 3)
		waitForProcessExit(t, s.waitForPID("daemon"))
	})
}

func TestSupervisedCommandKeepsItsPIDEnvironmentAndSignals(t *testing.T) {
	t.Parallel()
	s := launchOptions{env: []string{"odd.name=kept", "COLUMNS=200"}}.start(t, "-e", "echo $$ >pid; exec cat")
	expect.Equal(t, "the pane's pid", s.getPane(0).PID, s.waitForPID("pid"))
	s.waitForText(s.openPane(jsonObject{"argv": []string{"printenv", "odd.name"}}), "kept")
	if runtime.GOOS == "linux" {
		s.waitForText(s.openPane(jsonObject{"cmd": "echo parent $PPID"}), fmt.Sprint("parent ", s.pid()))
		before := s.getResourceUsage()
		for range 10 {
			s.expectError("bad_request", "open_pane", jsonObject{"argv": []string{"./missing"}})
		}
		s.waitForNoLeak(before)
	}
	s.call("send", jsonObject{"pane": 0, "keys": []string{"ctrl-c"}})
	expect.Equal(t, "the status after Ctrl-C", s.waitForExitEvent(0).ExitCode, 130)
}
