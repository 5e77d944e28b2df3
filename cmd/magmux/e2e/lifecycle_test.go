package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"magmux/panes/grid"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestOpenPaneAppliesEveryFieldAndIsBroadcast(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]string{"cwd": "cwd", "dir": "dir"}, func(t *testing.T, field string) {
		options := launchOptions{files: map[string]string{"proj/keep": ""}}
		s := options.start(t, "-e", idleCommand, "-e", idleCommand, "--label", "right")
		other, before := s.connect(), s.listPanes()
		const cmd = `echo "$FOO $MAGMUX_PANE $(basename "$(pwd -P)") $(stty size)" | cat; ` + idleCommand
		expected := jsonObject{"pane": 3.0, "cmd": cmd, "cwd": s.path("proj"), "label": "api"}
		expect.Equal(t, "the result", s.call("open_pane", jsonObject{
			"cmd": cmd, field: s.path("proj"), "label": "api", "env": []string{"FOO=bar"},
			"target": "right", "split": "vertical", "ratio": 0.75, "focus": true,
		}), expected)
		expected["type"] = "pane_opened"
		expect.Equal(t, "the event", decodeJSON[jsonObject](t, other.waitForEvent("pane_opened").line), expected)

		target, opened := s.getPane(1), s.getPane(3)
		actual := []int{target.Rows + 1 + opened.Rows, opened.Cols}
		expect.Equal(t, "the split", actual, []int{before[1].Rows, before[1].Cols})
		expect.Equal(t, "the target keeps most", target.Rows > 2*opened.Rows, true)
		s.waitForText("api", fmt.Sprint("bar 3 proj ", opened.Rows, " ", opened.Cols))
		s.waitForFocus(3)
	})
}

func TestOpenPaneSplitsTheFocusedPaneAlongItsLongerAxis(t *testing.T) {
	t.Parallel()
	s := launchOptions{env: []string{"COLUMNS=101", "LINES=42"}}.start(t, paneFlags(idleCommand)...)
	second := s.openPane(jsonObject{"cmd": idleCommand})
	actual := formatFieldNames(decodeJSON[jsonObject](t, s.waitForEvent("pane_opened").line))
	expect.Equal(t, "fields", actual, "cmd pane type")
	s.waitForSize(second, 50, 41)
	s.waitForFocus(0)
	expect.Equal(t, "focus", s.call("focus", jsonObject{"pane": second}), jsonObject{"pane": 2.0, "focused": true})
	s.openPane(jsonObject{"cmd": idleCommand})
	s.waitForSize(second, 50, 20)
	s.waitForSize(0, 50, 41)
}

func TestArgvRunsWithNoShell(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand)...)
	s.waitForText(s.openPane(jsonObject{"argv": []string{"echo", "$HOME;", "a  b"}}), "$HOME; a  b")
}

func TestRejectedOpenForksNothingAndUsesNoID(t *testing.T) {
	t.Parallel()
	options := launchOptions{env: []string{"COLUMNS=40", "LINES=8"}, files: map[string]string{"file": "not a program"}}
	s := options.start(t, paneFlags(idleCommand)...)
	s.expectError("too_small", "open_pane", jsonObject{"cmd": "echo >forked", "split": "horizontal"})
	s.expectError("too_small", "open_pane", jsonObject{"cmd": "echo >forked", "split": "vertical", "ratio": 0.1})
	s.expectError("bad_request", "open_pane", jsonObject{"cmd": "echo >forked", "cwd": "file"})
	s.expectError("bad_request", "open_pane", jsonObject{"argv": []string{"no-such-program"}})
	s.expectError("bad_request", "open_pane", jsonObject{"argv": []string{"./file"}})
	s.waitForSize(0, 40, 8)
	expect.Equal(t, "the next id", s.openPane(jsonObject{"cmd": "true"}), 2)
	s.expectError("too_small", "open_pane", jsonObject{"cmd": "echo >forked"})
	s.waitForDead(2)
	expect.Equal(t, "forked", fileExists(s.path("forked")), false)
}

func TestPipelinedRequestCanTargetNewPane(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand)...)
	s.sendRequest("open_pane", jsonObject{"cmd": "cat", "label": "new"})
	s.sendLine("new", "hi")
	s.waitForText("new", "hi\nhi")
}

func TestClosedPaneLeavesTombstoneAndFreesItsArea(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand, idleCommand)...)
	other, pid := s.connect(), s.getPane(0).PID
	expect.Equal(t, "the result", s.call("close_pane", jsonObject{"pane": 0}), jsonObject{"pane": 0.0, "closed": true})
	actual := decodeJSON[jsonObject](t, other.waitForEvent("pane_closed").line)
	expect.Equal(t, "the event", actual, jsonObject{"type": "pane_closed", "pane": 0.0})
	waitForProcessExit(t, pid)
	s.waitForSize(1, 80, 24)
	s.waitForFocus(1)

	s.call("close_pane", jsonObject{"pane": 1})
	expect.Equal(t, "the next id, in an empty session", s.openPane(jsonObject{"cmd": idleCommand}), 3)
	s.waitForFocus(3)
	s.call("shutdown", nil)
	var states []sockapi.State
	for _, p := range s.readResults().Panes {
		states = append(states, p.State)
	}
	expect.Equal(t, "results", states, []sockapi.State{"closed", "closed", "panel", "running"})
}

func TestClosingAShellEndsItsJobs(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand, shellCommand)...)
	s.sendLine(1, "sleep 600 & echo $! >background; sh -c 'echo $$ >foreground; exec sleep 600'")
	pids := []int{s.getPane(1).PID, s.waitForPID("background"), s.waitForPID("foreground")}
	s.call("close_pane", jsonObject{"pane": 1})
	waitForProcessExit(t, pids...)
}

func TestCloseDoesNotSignalProcessThatCalledSetsid(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-e", requireProgram(t, "setsid")+" sh -c 'echo $$ >daemon; exec sleep 600' & wait")
	daemon := s.waitForPID("daemon")
	defer func() { _ = syscall.Kill(daemon, syscall.SIGKILL) }()
	s.call("close_pane", jsonObject{"force": true})
	s.terminate()
	expect.Equal(t, "the process is alive", isAlive(daemon), true)
}

func TestForcedCloseKillsProcessesThatIgnoreSignals(t *testing.T) {
	t.Parallel()
	s := launchOptions{env: []string{"LINES=100"}}.start(t, paneFlags(idleCommand)...)
	before := s.getResourceUsage()
	var workers, closes []int
	for range 10 {
		const command = `sh -c 'trap "" HUP TERM; echo $$ >worker$MAGMUX_PANE; exec sleep 600' & wait`
		pane := s.openPane(jsonObject{"cmd": command})
		workers = append(workers, s.waitForPID(fmt.Sprint("worker", pane)))
		closes = append(closes, s.sendRequest("close_pane", jsonObject{"pane": pane, "force": true}))
	}
	for _, id := range closes {
		expect.Equal(t, "ok", s.waitForReply(id).OK, true)
	}
	waitForProcessExit(t, workers...)
	s.waitForNoLeak(before)
}

func TestProcessThatSurvivesUnforcedCloseEndsWithSession(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(ignoreSignalsCommand)...)
	s.waitForText(0, "ignoring-signals")
	pid := s.getPane(0).PID
	s.call("close_pane", nil)
	expect.Equal(t, "the process is alive", isAlive(pid), true)
	s.terminate()
	waitForProcessExit(t, pid)
}

func TestRespawnRerunsACommandUnderTheSameID(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand)...)
	const command = `echo "$FOO"; read status; exit $status`
	pane := s.openPane(jsonObject{"cmd": command, "label": "job", "env": []string{"FOO=bar"}})
	s.sendLine("job", "3")
	expect.Equal(t, "the first status", s.waitForExitEvent(pane).ExitCode, 3)
	result := callAs[sockapi.RespawnResult](s.client, "respawn", jsonObject{"pane": "job"})
	p := s.getPane(pane)
	actual := []any{p.Pane, p.PID, p.State, p.ExitCode, p.CompletedAt.IsZero()}
	expect.Equal(t, "the pane", actual, []any{result.Pane, result.PID, sockapi.Running, 0, true})
	expect.Equal(t, "the screen", s.waitForText("job", "bar"), "bar")
	s.sendLine("job", "0")
	expect.Equal(t, "the second status", s.waitForExitEvent(pane).ExitCode, 0)
}

func TestPaneStateFollowsTheWorkingDirectory(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/proc/self/cwd"); err != nil {
		t.Skip("this system has no /proc/self/cwd")
	}
	s := startHeadless(t, paneFlags(shellCommand)...)
	s.waitForPane(0, "in its home directory", func(p sockapi.PaneState) bool { return p.Cwd == s.home })
	s.sendLine(0, "cd /")
	s.waitForPane(0, "in /", func(p sockapi.PaneState) bool { return p.Cwd == "/" })
}

func TestResizeSetsAHeadlessSessionsSize(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-e", "read go; stty size")
	s.call("resize", jsonObject{"cols": 132, "rows": 43})
	s.sendLine(0, "")
	s.waitForText(0, "43 132")
}

func TestFocusRedirectsKeyboardInput(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(idleCommand, fakeProgramCommand)...)
	p := s.openFakeProgram(1)
	s.call("focus", jsonObject{"pane": 1})
	s.term.pressKeys("x")
	p.expectInput("x")
}

func TestTintColoursTheBorderAndNeverTheInterior(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags("echo text; "+idleCommand, idleCommand)...)
	s.term.waitForText("text")
	border := s.getPane(0).Cols
	plain := s.term.getStyle(border, 0)
	seen := map[grid.Style]bool{plain: true}
	for color, pane := range map[string]jsonObject{"green": {"pane": 0}, "red": {"pane": "*"}, "yellow": {}} {
		pane["color"] = color
		s.call("tint", pane)
		s.term.waitForStyle(border, 0, func(s grid.Style) bool { return !seen[s] })
		seen[s.term.getStyle(border, 0)] = true
		actual := []grid.Style{s.term.getStyle(0, 0), s.term.getStyle(5, 5)}
		expect.Equal(t, "the interior", actual, []grid.Style{{}, {}})
	}
	s.call("tint", jsonObject{"color": ""})
	s.term.waitForStyle(border, 0, func(s grid.Style) bool { return s == plain })
}

func TestStatusAndOverlayShowUntilCleared(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(idleCommand, idleCommand)...)
	s.call("status", jsonObject{"text": "deploying"})
	s.call("overlay", jsonObject{"pane": 0, "text": "PASSED", "style": "success"})
	for y, row := range strings.Split(s.term.waitForText("deploying", "PASSED"), "\n") {
		if x := strings.Index(row, "PASSED"); x >= 0 {
			if style := s.term.getStyle(x, y); style.Fg == 0 || style.Bg == 0 {
				t.Errorf("the overlay uses a default colour: %+v", style)
			}
		}
	}
	expect.Equal(t, "the pane's own text", s.captureText(0), "")
	s.call("status", jsonObject{"text": ""})
	s.call("overlay", jsonObject{"pane": 0, "text": ""})
	s.term.waitForTextAbsent("deploying")
	s.term.waitForTextAbsent("PASSED")
}

func TestPipelineIsNamedByItsFirstRunningCommand(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(shellCommand)...)
	s.sendLine(0, "true | awk 'BEGIN { for (;;) system(\"echo; sleep 0.1\") }'")
	s.waitForPane(0, "in awk", func(p sockapi.PaneState) bool { return p.Command == "awk" })
}
