package e2e

import (
	"bytes"
	"fmt"
	"image/color"
	"os"
	"strings"
	"syscall"
	"testing"

	"magmux/sockapi/expect"
)

func TestSessionDetachesWhenClientOrTerminalCloses(t *testing.T) {
	t.Parallel()
	signals := map[string]syscall.Signal{
		"KILL":            syscall.SIGKILL,
		"TERM":            syscall.SIGTERM,
		"HUP":             syscall.SIGHUP,
		"a lost terminal": 0,
	}
	runCases(t, signals, func(t *testing.T, signal syscall.Signal) {
		d := newAttachFixture(t)
		attachClient := d.startAttached("work")
		c := d.connect("work")
		expect.Equal(t, "the shell's descriptor is non-blocking", attachClient.term.getState().Nonblocking, false)
		attachClient.term.typeAfterProbes(": typed")
		attachClient.term.waitForSignalHandlers(c)
		if signal == 0 {
			attachClient.term.closeMaster()
		}
		attachClient.sendSignal(signal)
		switch out := attachClient.waitForExit(); signal {
		case syscall.SIGKILL:
			attachClient.term.waitForRestored()
		case syscall.SIGTERM, syscall.SIGHUP:
			expect.Equal(t, "the outcome", out, processResult{status: 128 + int(signal)})
			attachClient.term.checkRestored()
		}
		c.waitForAttached(false)
		d.attach("work").term.waitForText("this is work")
	})
}

func TestClientRestoresTheTerminalOfADeadSession(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]syscall.Signal{
		"killed":  syscall.SIGKILL,
		"crashed": syscall.SIGABRT,
	}, func(t *testing.T, signal syscall.Signal) {
		d := newAttachFixture(t)
		attachClient := d.startAttached("work")
		expect.NoError(t, syscall.Kill(d.connect("work").getCapabilities().PID, signal))
		out := attachClient.waitForExit()
		expect.Equal(t, "the status", out.status, 1)
		attachClient.term.checkRestored()
		const log = ".local/state/magmux/logs/work.log"
		expectContains(t, out.stderr, "session work was killed")
		if signal == syscall.SIGABRT {
			expectContains(t, out.stderr, d.path(log))
			expectContains(t, d.readFile(log), "goroutine ")
			expectContains(t, d.runScript("ls -l "+log).stdout, "-rw-------")
		}
	})
}

func TestTimedOutAttachRequestIsNotServedLater(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	c := d.startDetached("work")
	pid := c.getCapabilities().PID
	expect.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	attachClient := d.attach("work")
	out := attachClient.waitForExit()
	expect.NoError(t, syscall.Kill(pid, syscall.SIGCONT))
	expect.Equal(t, "the status", out.status, 124)
	expectContains(t, out.stderr, "did not answer")
	d.attach("work").term.waitForText("this is work")
	expect.Equal(t, "the first terminal's output", attachClient.term.getOutput(), "")
}

// startJobControlShell starts an interactive shell on a terminal, with the prompt "outer>".
func startJobControlShell(d attachFixture) *terminal {
	script := "PS1='outer> ' exec " + requireProgram(d.t, "bash") + " --norc -i 2>&1"
	s := d.launchOnTerminal(launchOptions{script: script})
	d.t.Cleanup(func() { s.sendSignal(syscall.SIGHUP) })
	s.term.waitForText("outer>")
	return s.term
}

func TestClientObeysJobControl(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	c := d.startDetached("work")
	u := startJobControlShell(d)
	u.pressKeys("set -b; sh -c 'echo $$ >pid; exec magmux attach work' &\r")
	u.waitForText("Stopped")
	expect.Equal(t, "attached from the background", c.getCapabilities().Attached, false)
	pid := d.waitForPID("pid")
	for i := range 2 {
		u.pressKeys("clear; fg\r")
		u.waitForText("this is work")
		u.pressKeys(fmt.Sprintf("echo inside $((%d+10))\r", i))
		u.waitForText(fmt.Sprint("inside ", i+10))
		u.waitForSignalHandlers(c)
		expect.NoError(t, syscall.Kill(pid, syscall.SIGTSTP))
		u.waitForText("Stopped", "outer>")
		expect.Equal(t, "attached while stopped", c.getCapabilities().Attached, false)
		u.pressKeys(fmt.Sprintf("echo outside $((%d+10))\r", i))
		u.waitForText(fmt.Sprint("outside ", i+10))
	}
	expectNotContains(t, c.captureText(0), "outside")

	// SIGSTOP cannot be caught. After SIGCONT, the client attaches the terminal again.
	u.pressKeys("fg\r")
	u.waitForText("inside 11")
	u.waitForSignalHandlers(c)
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGCONT} { // in the background, it stops again
		stops := strings.Count(u.getOutput(), "Stopped")
		expect.NoError(t, syscall.Kill(pid, signal))
		waitUntil(t, "the shell to report the stopped job", func() (any, bool) {
			return u.getScreen(), strings.Count(u.getOutput(), "Stopped") > stops
		})
	}
	c.waitForAttached(false)
	u.pressKeys("fg\r")
	u.waitForText("inside 11")
	u.pressKeys("echo again $((6*7))\r")
	c.waitForText(0, "again 42")
}

func TestAttachToBackgroundJobOfSameTerminal(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	u := startJobControlShell(d)
	u.pressKeys("magmux --headless --id job -e cat &\r")
	c := d.connect("job")
	u.pressKeys("magmux attach job\r")
	c.waitForAttached(true)
	u.pressKeys("typed\r")
	c.waitForText(0, "typed\ntyped")
}

func TestStalledTerminalDoesNotBlockSession(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	options := launchOptions{tty: &terminalOptions{cols: 200, rows: 50}}
	first := d.launchOnTerminal(options, "attach", "work", "-e", shellCommand)
	first.term.waitForText("ready>")
	resume := first.term.stallOutput()
	c := d.connect("work")
	for i := range 40 { // far more than a PTY buffers
		c.sendLine(0, fmt.Sprintf("od -An -w64 -tx1 -N3000 /dev/urandom; echo round $((%d))", i))
		c.waitForText(0, fmt.Sprint("round ", i, "\n"))
	}
	second := d.attach("work")
	second.term.waitForText("round 39")
	waitUntil(t, "the first terminal's modes", func() (any, bool) {
		return nil, first.term.getState().Termios == first.term.initialState.Termios
	})
	resume()
	expectContains(t, first.waitForExit().stderr, "another terminal")
	first.term.checkRestored()
}

func TestEachAttachUsesItsTerminalsColors(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	const queryCommand = `stty -icanon -echo; echo up; while read -r name; do ` +
		`printf '\033]11;?\a'; head -c 24 | tail -c 15 | head -c 14 >$name; echo >>$name; done`
	for i, c := range []struct {
		background color.Color
		expected   string
	}{{color.White, "ffff/ffff/ffff"}, {color.Gray{Y: 0x20}, "2020/2020/2020"}} {
		options := launchOptions{tty: &terminalOptions{background: c.background, holdReplies: true}}
		attachClient := d.launchOnTerminal(options, "attach", "work", "-e", queryCommand)
		attachClient.term.waitForText("up")
		attachClient.term.flushReplies()
		name := fmt.Sprint("answer", i)
		attachClient.term.pressKeys(name + "\r")
		expect.Equal(t, "the background", d.waitForFile(name), c.expected)
	}
}

func TestRepeatedAttachDuringFloodLosesAndLeaksNothing(t *testing.T) {
	t.Parallel()
	const cycles = 500
	d := newAttachFixture(t)
	const flood = `awk 'BEGIN { for (i = 1; ; i++) { print i; ` +
		`if (i % 1000 == 0) { fflush(); if (system("sleep 0.01; test ! -e stop")) exit } } }'`
	attachClient := d.attach("work", "--log-dir", "logs", "-e", "cat >typed", "-e", flood)
	u, c := attachClient.term, d.connect("work")
	pid := c.getCapabilities().PID
	var before resourceUsage
	var typed strings.Builder
	for i := range cycles {
		c.waitForAttached(true)
		line := fmt.Sprintf("key %d.", i)
		u.typeAfterProbes(line)
		typed.WriteString(line + "\n")
		if i == 10 {
			before = readResourceUsage(t, pid)
		}
		if i%5 == 0 {
			attachClient.sendSignal(syscall.SIGKILL)
		} else {
			u.pressKeys(prefixKey + "d")
		}
		attachClient.waitForExit()
		u.waitForRestored()
		c.waitForAttached(false)
		u.mu.Lock()
		u.output.Reset()
		u.mu.Unlock()
		attachClient = d.launchOnTerminal(launchOptions{tty: &terminalOptions{reuse: u}}, "attach", "work")
	}
	d.expectOutput("touch stop", "")
	c.waitForDead(1)
	waitUntil(t, fmt.Sprintf("usage to fall to %+v", before), func() (any, bool) {
		current := readResourceUsage(t, pid)
		hasNoMemoryLeak := isRaceEnabled() || current.residentMiB <= before.residentMiB+24
		return current, current.descriptors <= before.descriptors && hasNoMemoryLeak
	})
	d.expectOutput("magmux kill work", "")
	expect.Equal(t, "the typed text", d.readFile("typed"), typed.String())
	log, err := os.ReadFile(d.path("logs/pane-1.log"))
	expect.NoError(t, err)
	count := 0
	for line := range bytes.Lines(log) {
		count++
		if string(line) != fmt.Sprintln(count) {
			t.Fatalf("line %d of the flood is %q", count, line)
		}
	}
	expect.Equal(t, "the flood ends with a full batch of 1000 lines", count > 0 && count%1000 == 0, true)
}

func TestSharedNonblockFlagIsClearedAfterSu(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can run a user on a terminal that they cannot open")
	}
	runCases(t, map[string]bool{
		"the client dies":  true,
		"the session dies": false,
	}, func(t *testing.T, clientDies bool) {
		options := launchOptions{tty: &terminalOptions{}, uid: 65534}
		attachClient := options.launch(t, "attach", "work", "-e", "echo $PPID >pid; exec cat")
		server := attachClient.waitForPID("pid")
		t.Cleanup(func() {
			if clientDies {
				_ = syscall.Kill(server, syscall.SIGTERM)
				waitForProcessExit(t, server)
			}
		})
		attachClient.term.typeAfterProbes("typed")
		expect.Equal(t, "the flag is shared", attachClient.term.getState().Nonblocking, true)
		if clientDies {
			attachClient.sendSignal(syscall.SIGKILL)
		} else {
			expect.NoError(t, syscall.Kill(server, syscall.SIGKILL))
		}
		attachClient.waitForExit()
		attachClient.term.waitForRestored()
	})
}
