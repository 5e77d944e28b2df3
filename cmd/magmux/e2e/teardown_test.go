package e2e

import (
	"strings"
	"syscall"
	"testing"
	"time"

	xterm "github.com/charmbracelet/x/term"

	"magmux/sockapi/expect"
)

// allModes enables every terminal mode that a program may leave on.
const allModes = "\x1b[?1049h\x1b[?1;1003;1004;1006;2004h\x1b=\x1b[>31u\x1b[>4;2m" +
	"\x1b[5 q\x1b]2;title\a\x1b[1;31mon\x1b[?25l"

func TestEveryTerminationCleansUp(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]func(*session){
		"quit":            func(s *session) { s.term.pressKeys(prefixKey + "q") },
		"shutdown":        func(s *session) { s.call("shutdown", nil) },
		"SIGTERM":         func(s *session) { s.sendSignal(syscall.SIGTERM) },
		"SIGINT":          func(s *session) { s.sendSignal(syscall.SIGINT) },
		"SIGHUP":          func(s *session) { s.sendSignal(syscall.SIGHUP) },
		"SIGQUIT":         func(s *session) { s.sendSignal(syscall.SIGQUIT) },
		"closed terminal": func(s *session) { s.term.closeMaster() },
	}, func(t *testing.T, end func(*session)) {
		s := startOnTerminal(t, paneFlags(fakeProgramCommand, shellCommand, ignoreSignalsCommand)...)
		s.openFakeProgram(0).writeAndSync(allModes)
		s.sendLine(1, "sleep 600 & echo $! >job")
		s.term.waitForText("on", "ignoring-signals")
		s.term.waitForOutput("title")
		pids := []int{s.getPane(0).PID, s.getPane(1).PID, s.getPane(2).PID, s.waitForPID("job")}

		end(s)
		s.readResults()
		expect.Equal(t, "outcome", s.waitForExit(), processResult{})
		expect.Equal(t, "the socket exists", fileExists(s.sock), false)
		waitForProcessExit(t, pids...)
		if !s.term.isClosed {
			s.term.checkRestored()
		}
	})
}

func TestSecondSignalExitsImmediatelyAndCleansUp(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(ignoreSignalsCommand)...)
	s.term.waitForText("ignoring-signals")
	pid := s.getPane(0).PID
	s.sendSignal(syscall.SIGINT)
	s.sendSignal(syscall.SIGTERM)
	// A normal teardown would exit with 0. The signals may be handled in either order.
	if status := s.waitForExit().status; status != 130 && status != 143 {
		t.Errorf("status %d", status)
	}
	expect.Equal(t, "the socket exists", fileExists(s.sock), false)
	waitForProcessExit(t, pid)
	s.term.checkRestored()
}

// minProbeWait is a lower bound on how long the teardown waits for the terminal's probe replies.
const minProbeWait = 800 * time.Millisecond

func TestTeardownWaitsForProbeRepliesUntilTimeout(t *testing.T) {
	t.Parallel()
	startTime := time.Now()
	s := launchOptions{tty: &terminalOptions{holdReplies: true}}.start(t, "-e", "cat")
	s.term.waitForOutput("\x1b[c")
	expect.Equal(t, "outcome", s.terminate(), processResult{})
	if elapsed := time.Since(startTime); elapsed < minProbeWait {
		t.Errorf("magmux exited after %v, expected at least %v", elapsed, minProbeWait)
	}
	s.term.checkRestored()
}

func TestProbeReplyReachesShellOnlyAfterTimeout(t *testing.T) {
	t.Parallel()
	startTime := time.Now()
	s := launchOptions{tty: &terminalOptions{holdReplies: true}}.start(t, "-e", "cat")
	pid := s.getPane(0).PID
	s.term.waitForOutput("\x1b[c")
	s.sendSignal(syscall.SIGTERM)
	s.waitForEvent("results")
	waitForProcessExit(t, pid) // the teardown now waits for nothing else
	s.term.flushReplies()
	replyDelay := time.Since(startTime)
	expect.Equal(t, "outcome", s.waitForExit(), processResult{})
	expect.Equal(t, "termios", s.term.getState().Termios, s.term.initialState.Termios)

	_, err := xterm.MakeRaw(uintptr(s.term.fd))
	expect.NoError(t, err)
	s.term.pressKeys("x")
	waiting := make([]byte, 100)
	n, err := s.term.slave.Read(waiting)
	expect.NoError(t, err)
	if input := string(waiting[:n]); input != "x" && replyDelay < minProbeWait {
		t.Errorf("the shell read %q, expected \"x\": the replies were sent after only %v", input, replyDelay)
	}
}

func TestStalledTerminalCannotHangExit(t *testing.T) {
	t.Parallel()
	s := launchOptions{tty: &terminalOptions{cols: 200, rows: 50}}.start(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	resume := s.term.stallOutput()
	// Far more than a PTY buffers.
	p.writeAndSync(strings.Repeat("\x1b[38;2;100;101;102mx\x1b[38;2;200;201;202my", 200*50/2))
	s.sendSignal(syscall.SIGTERM)
	s.readResults()
	waitUntil(t, "magmux to exit", func() (any, bool) { return nil, s.hasExited() })
	resume()
	expect.Equal(t, "termios", s.term.getState().Termios, s.term.initialState.Termios)
}

func TestSIGHUPIsIgnoredUnderNohup(t *testing.T) {
	t.Parallel()
	s := launchOptions{script: `trap '' HUP; exec "$@"`}.start(t, "-w", "-e", "read go; kill -HUP $PPID; kill -HUP $$")
	s.sendLine(0, "")
	actual := s.waitForExitEvent(0).ExitCode
	expect.Equal(t, "the status of the pane, which must not inherit the ignored SIGHUP", actual, 129)
	expectContains(t, s.waitForExit().stderr, "failed with status 129")
}

func TestPanesGetSIGHUPWhenMagmuxIsKilled(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand)...)
	pid := s.getPane(0).PID
	s.sendSignal(syscall.SIGKILL)
	s.waitForExit()
	waitForProcessExit(t, pid)
}
