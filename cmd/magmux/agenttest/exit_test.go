//go:build agents && linux

package agenttest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

func TestAgentStartedFromShellThenQuit(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		p := newSession(t).start("exec bash")
		p.send(p.formatLaunchCommand(a))
		p.waitUntil("the agent is detected", func() bool { return p.getState().Controller == a.name })
		p.askAndCheckAnswer("are you there")

		p.send(a.quitCommand)
		p.waitUntil("the agent has exited", func() bool { return p.getState().Agent == "left" })
		if _, err := p.tryAsk("touch typed"); !errors.Is(err, sockapi.PaneDead) {
			t.Fatalf("ask after the agent quit: actual %v, expected pane_dead", err)
		}
		p.waitUntil("the shell is back", func() bool { return p.getState().Command == "bash" })
		// The shell runs lines in order, so once this one has run, a leaked prompt would have run too.
		p.send("echo $((6*7))th")
		p.wait(sockapi.WaitArgs{Until: sockapi.UntilText, Pattern: "42th"})
		if _, err := os.Stat(filepath.Join(p.dir, "typed")); err == nil {
			t.Error("the prompt reached the shell")
		}
	})
}

func TestIdleAgentEndsWaitedRun(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		if status, stderr := runWithWaitFlag(t, a, "one job", sockapi.TurnFinished); status != 0 {
			t.Errorf("status %d, expected 0: %s", status, stderr)
		}
	})
}

func TestErroredTurnFailsTheRun(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		status, stderr := runWithWaitFlag(t, a, "one job [error]", sockapi.TurnErrored)
		if status != 1 || !strings.Contains(stderr, "The mock refuses") {
			t.Errorf("status %d, expected 1 and the error: %s", status, stderr)
		}
	})
}

// runWithWaitFlag gives an agent one turn under -w, and waits for magmux to exit.
func runWithWaitFlag(t *testing.T, a agentSpec, prompt string, expected sockapi.Outcome) (status int, stderr string) {
	s := newSession(t)
	var output strings.Builder
	cmd := exec.CommandContext(
		s.newContext(), filepath.Join(binDir, "magmux"), "-w", "--sock-dir", s.dir, "--id", "run", "-e",
		s.formatLaunchCommand(a),
	)
	cmd.Env, cmd.Dir, cmd.Stderr = append(os.Environ(), s.getEnvironment()...), s.dir, &output
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	s.expectNoError(cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Cancel() // both are no-ops after an earlier Wait
		_ = cmd.Wait()
	})
	s.waitUntil("the socket accepts connections", func() bool {
		s.Client, _ = client.Dial(s.newContext(), sockapi.SocketPath(s.dir, "run"))
		return s.Client != nil
	})
	t.Cleanup(func() { s.Close() })
	s.newPane(0).ask(prompt, expected)
	_ = cmd.Wait() // the status is in ProcessState
	return cmd.ProcessState.ExitCode(), output.String()
}
