package main

import (
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/expect"
)

const (
	// testTimeout keeps a failing test from hanging.
	testTimeout = 3 * time.Minute
	// runAsPilotEnv makes the test binary run the pilot's main, which avoids a second link.
	runAsPilotEnv = "MAGMUX_TEST_AS_PILOT=1"
)

// scratchDir holds the binaries and each session's directory. Its path is short, because socket paths are limited.
var scratchDir string

func TestMain(m *testing.M) {
	if name, _, _ := strings.Cut(runAsPilotEnv, "="); os.Getenv(name) != "" {
		main()
	}
	var err error
	scratchDir, err = os.MkdirTemp("", "mxp")
	if err == nil {
		scratchDir, err = filepath.EvalSymlinks(scratchDir)
	}
	if err == nil {
		err = buildProgram("../..", "./cmd/magmux")
	}
	status := 1
	if err == nil {
		status = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(scratchDir)
	os.Exit(status)
}

// buildProgram builds a program of module into scratchDir.
func buildProgram(module, program string) error {
	out, err := exec.Command("go", "build", "-C", module, "-buildvcs=false", "-o", scratchDir, program).CombinedOutput()
	if err != nil {
		return fmt.Errorf("cannot build %s: %w\n%s", program, err, out)
	}
	return nil
}

// registerSourceDependency makes go test's result cache depend on magmux's sources.
var registerSourceDependency = sync.OnceFunc(func() {
	_ = filepath.WalkDir("../..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return nil
	})
})

// A fixture is a headless magmux with an agent in pane 0, labeled "agent".
type fixture struct {
	t      *testing.T
	ctx    context.Context
	dir    string
	client *client.Client
}

func newTestContext(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), testTimeout)
	t.Cleanup(cancel)
	return ctx
}

func startFixture(t *testing.T, agent string, env ...string) *fixture {
	t.Helper()
	registerSourceDependency()
	dir, err := os.MkdirTemp(scratchDir, "")
	expect.NoError(t, err)
	r := &fixture{t: t, ctx: newTestContext(t), dir: dir}
	r.client, err = client.Start(r.ctx, client.StartOptions{
		Program: filepath.Join(scratchDir, "magmux"), SockDir: dir, WorkDir: dir,
		Env: append(
			env, "HOME="+dir, "XDG_CONFIG_HOME="+dir, "SHELL=/bin/sh", "MAGMUX_CONFIG=/dev/null", "MAGMUX_LAYOUT=",
			"XDG_STATE_HOME=",
		),
		Commands: []client.Command{{Line: agent, Label: "agent"}},
	})
	expect.NoError(t, err)
	t.Cleanup(func() { _ = r.client.Stop(newTestContext(t)) }) // the test may have stopped it already
	return r
}

// startFakeAgent returns after the agent's first status report.
func startFakeAgent(t *testing.T, args ...string) *fixture {
	t.Helper()
	script, err := filepath.Abs("testdata/agent.sh")
	expect.NoError(t, err)
	r := startFixture(t, `exec sh "$AGENT" `+strings.Join(args, " "), "AGENT="+script)
	r.waitForAgentStatus("ready", "blocked")
	return r
}

func (r *fixture) waitForAgentStatus(states ...string) {
	r.t.Helper()
	for {
		list, err := r.client.List(r.ctx)
		expect.NoError(r.t, err)
		if slices.Contains(states, list.Panes[0].Agent) {
			return
		}
		_, err = r.client.Events().Next(r.ctx)
		expect.NoError(r.t, err)
	}
}

// approveDialog presses Enter, as the user would.
func (r *fixture) approveDialog() {
	r.t.Helper()
	_, err := r.client.Send(r.ctx, sockapi.SendArgs{PaneArgs: client.ID(0), Keys: []string{"enter"}})
	expect.NoError(r.t, err)
}

func (r *fixture) readFile(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.dir, name)) // a missing file reads as empty
	return string(text)
}

// expectRunFinished checks that the panel's run has finished with the given result, and returns the ledger.
func (r *fixture) expectRunFinished(failed bool, summary string) sockapi.LedgerResult {
	r.t.Helper()
	ledger, err := r.client.Ledger(r.ctx, sockapi.LedgerArgs{})
	expect.NoError(r.t, err)
	if ledger.Run == nil || ledger.Run.FinishedAt.IsZero() {
		r.t.Fatalf("the run was not closed: %+v", ledger.Run)
	}
	expect.Equal(r.t, "failed", ledger.Run.Failed, failed)
	expectContains(r.t, ledger.Run.Summary, summary)
	return ledger
}

func (r *fixture) startPilot(env []string, args ...string) *process {
	r.t.Helper()
	args = append([]string{"--goal", "the goal", "--model", "test-model"}, args...)
	return startProcess(r.t, append(env, "MAGMUX_SOCK="+r.client.Sock()), os.Args[0], args...)
}

// A process is a running pilot. It does not inherit the test's environment.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	lines  *bufio.Scanner
	output string
}

func startProcess(t *testing.T, env []string, program string, args ...string) *process {
	t.Helper()
	cmd := exec.CommandContext(newTestContext(t), program, args...)
	cmd.Env = append(env, runAsPilotEnv)
	out, err := cmd.StdoutPipe()
	expect.NoError(t, err)
	cmd.Stderr = cmd.Stdout
	expect.NoError(t, cmd.Start())
	return &process{t: t, cmd: cmd, lines: bufio.NewScanner(out)}
}

func (p *process) readLine() bool {
	more := p.lines.Scan()
	p.output += p.lines.Text() + "\n"
	return more
}

func (p *process) waitForOutput(text string) {
	p.t.Helper()
	for !strings.Contains(p.output, text) {
		if !p.readLine() {
			p.t.Fatalf("the pilot never printed %q:\n%s", text, p.output)
		}
	}
}

// expectExit waits for the process, checks its status, and returns all of its output.
func (p *process) expectExit(status int) string {
	p.t.Helper()
	for p.readLine() {
	}
	_ = p.cmd.Wait() // the status is in ProcessState
	if actual := p.cmd.ProcessState.ExitCode(); actual != status {
		p.t.Fatalf("the pilot exited with %d, expected %d:\n%s", actual, status, p.output)
	}
	return p.output
}

func expectContains(t *testing.T, text string, expected ...string) {
	t.Helper()
	for _, part := range expected {
		if !strings.Contains(text, part) {
			t.Errorf("expected %q in:\n%s", part, text)
		}
	}
}

func expectNotContains(t *testing.T, text, unexpected string) {
	t.Helper()
	if strings.Contains(text, unexpected) {
		t.Errorf("expected no %q in:\n%s", unexpected, text)
	}
}
