//go:build agents && linux

package agenttest

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"magmux/cmd/magmux/agenttest/agents"
	"magmux/cmd/magmux/agenttest/mock"
	"magmux/sockapi"
	"magmux/sockapi/client"
)

// testTimeout turns a hang into a failure that logs the pane.
const testTimeout = 90 * time.Second

// An agentSpec describes how to drive one agent.
type agentSpec struct {
	name string
	args string
	// interruptKeys stop a turn, and quitCommand exits the program.
	interruptKeys []string
	quitCommand   string

	lacksPermissionDialog bool
}

var (
	claude = agentSpec{
		name: "claude", args: "--permission-mode manual", interruptKeys: []string{"esc"}, quitCommand: "/exit",
	}
	// Without the flag, Codex copies 400 MB into each new HOME.
	codex      = agentSpec{name: "codex", args: "--no-daemon", interruptKeys: []string{"esc"}, quitCommand: "/quit"}
	gemini     = agentSpec{name: "gemini", interruptKeys: []string{"esc"}, quitCommand: "/quit"}
	agentSpecs = []agentSpec{
		claude,
		codex,
		{name: "pi", interruptKeys: []string{"esc"}, quitCommand: "/quit", lacksPermissionDialog: true},
		gemini,
		{name: "opencode", interruptKeys: []string{"esc", "esc"}, quitCommand: "/exit"},
	}

	// selectedAgents holds the agents named in AGENTS, and binDir the programs under test.
	selectedAgents []agents.Agent
	binDir         string
)

func TestMain(m *testing.M) {
	status, err := 1, installAndBuild()
	if err == nil {
		status = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(binDir)
	os.Exit(status)
}

func installAndBuild() error {
	for name := range strings.FieldsSeq(strings.ReplaceAll(os.Getenv("AGENTS"), ",", " ")) {
		agent, err := agents.FindByName(name)
		if err != nil {
			return err
		}
		selectedAgents = append(selectedAgents, agent)
	}
	if selectedAgents == nil {
		selectedAgents = agents.All
	}
	dir, err := agents.GetInstallDirectory()
	if err != nil {
		return err
	}
	if err := agents.Install(dir, selectedAgents, os.Stderr); err != nil {
		return err
	}
	// Each session has its own HOME, in which the launcher would not find the cache.
	if err := os.Setenv("AGENTS_DIR", dir); err != nil {
		return err
	}
	binDir, err = os.MkdirTemp("", "agenttest-")
	if err != nil {
		return err
	}
	build := exec.Command("go", "build", "-o", binDir, "..", "./offline")
	build.Stderr = os.Stderr
	return build.Run()
}

func (a agentSpec) skipUnlessSelected(t *testing.T) {
	if !slices.ContainsFunc(selectedAgents, func(c agents.Agent) bool { return c.Name == a.name }) {
		t.Skipf("AGENTS excludes %s", a.name)
	}
}

// runForEachAgent runs the agents sequentially, because each uses much memory and CPU.
func runForEachAgent(t *testing.T, test func(*testing.T, agentSpec)) {
	for _, a := range agentSpecs {
		t.Run(a.name, func(t *testing.T) {
			a.skipUnlessSelected(t)
			test(t, a)
		})
	}
}

// A session is a headless magmux, and the scratch directory that its agents share.
type session struct {
	*client.Client
	t       *testing.T
	dir     string
	scratch agents.Scratch
}

func newSession(t *testing.T) *session {
	// Not t.TempDir, whose name can be too long for a socket.
	dir, err := os.MkdirTemp(binDir, "")
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return &session{t: t, dir: dir, scratch: agents.Scratch(filepath.Join(dir, "scratch"))}
}

func (s *session) getEnvironment() []string {
	return []string{
		"HOME=" + s.dir, "SHELL=/bin/bash", "MAGMUX_SOCK=", "COLUMNS=160", "LINES=40", "MAGMUX_CONFIG=/dev/null",
		"MAGMUX_LAYOUT=", "XDG_STATE_HOME=",
	}
}

// formatLaunchCommand is the only way in which these tests start an agent.
func (s *session) formatLaunchCommand(a agentSpec, flags ...string) string {
	return fmt.Sprintf("'%s/offline' run --delay 0 --scratch '%s' %s %s %s",
		binDir, s.scratch, strings.Join(flags, " "), a.name, a.args)
}

func (s *session) newContext() context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), testTimeout)
	s.t.Cleanup(cancel)
	return ctx
}

// start returns as soon as the socket accepts connections, long before an agent is ready.
func (s *session) start(line string) pane {
	s.t.Helper()
	var err error
	s.Client, err = client.Start(s.newContext(), client.StartOptions{
		Program: filepath.Join(binDir, "magmux"), SockDir: s.dir, WorkDir: s.dir, Env: s.getEnvironment(),
		Commands: []client.Command{{Line: line}},
	})
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		if err := s.Stop(s.newContext()); err != nil {
			s.t.Error(err)
		}
		s.Close()
	})
	return s.newPane(0)
}

func startAgent(t *testing.T, a agentSpec) pane {
	s := newSession(t)
	return s.start(s.formatLaunchCommand(a))
}

func (s *session) openAgent(a agentSpec) pane {
	s.t.Helper()
	opened, err := s.OpenPane(s.newContext(), sockapi.OpenPaneArgs{Cmd: s.formatLaunchCommand(a)})
	s.expectNoError(err)
	return s.newPane(opened.Pane)
}

func (s *session) expectNoError(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// waitUntil polls for a condition that no verb can wait for.
func (s *session) waitUntil(description string, condition func() bool) {
	s.t.Helper()
	for ctx, tick := s.newContext(), time.Tick(20*time.Millisecond); !condition(); <-tick {
		if ctx.Err() != nil {
			s.t.Fatalf("timed out waiting until %s", description)
		}
	}
}

// readPrompts returns the prompts that the model received, excluding the requests that follow a tool call.
func (s *session) readPrompts() (prompts []string) {
	log, _ := os.ReadFile(s.scratch.MockLog()) // the log does not exist until the mock starts
	for line := range bytes.Lines(log) {
		var e mock.Event
		if json.Unmarshal(line, &e, sockapi.DecodeOptions) == nil && e.Kind == mock.Request && e.Step == 0 {
			prompts = append(prompts, e.Prompt)
		}
	}
	return prompts
}

func (s *session) expectPrompts(expected ...string) {
	s.t.Helper()
	if actual := s.readPrompts(); !slices.Equal(actual, expected) {
		s.t.Errorf("the model received the prompts\n%q, expected\n%q", actual, expected)
	}
}

func (s *session) expectLedger(expected sockapi.LedgerCounts) sockapi.LedgerResult {
	s.t.Helper()
	ledger, err := s.Ledger(s.newContext(), sockapi.LedgerArgs{})
	s.expectNoError(err)
	if ledger.LedgerCounts != expected {
		s.t.Errorf("the ledger counts %+v, expected %+v", ledger.LedgerCounts, expected)
	}
	return ledger
}

type pane struct {
	*session
	id sockapi.PaneID
}

func (s *session) newPane(id sockapi.PaneID) pane {
	p := pane{s, id}
	s.t.Cleanup(func() {
		if s.t.Failed() {
			p.logState()
		}
	})
	return p
}

func (p pane) logState() {
	screen, _ := p.Capture(p.newContext(), sockapi.CaptureArgs{PaneArgs: p.args()})
	explained, _ := p.Explain(p.newContext(), p.args())
	var signals strings.Builder
	for _, signal := range explained.Signals {
		fmt.Fprintf(&signals, "%s %s: %s\n", signal.At.Format("05.000"), signal.Source, signal.Text)
	}
	p.t.Logf("pane %d: %s\n%s%s", p.id, explained.Why, &signals, screen.Text)
}

func (p pane) args() sockapi.PaneArgs { return client.ID(p.id) }

func (p pane) getState() sockapi.PaneState {
	p.t.Helper()
	list, err := p.List(p.newContext())
	p.expectNoError(err)
	return list.Panes[slices.IndexFunc(list.Panes, func(s sockapi.PaneState) bool { return s.Pane == p.id })]
}

func (p pane) tryAsk(text string) (sockapi.AskResult, error) {
	return p.Ask(p.newContext(), sockapi.AskArgs{PaneArgs: p.args(), Text: text})
}

func (p pane) ask(text string, expected sockapi.Outcome) sockapi.TurnReport {
	p.t.Helper()
	result, err := p.tryAsk(text)
	p.expectNoError(err)
	if result.Outcome != expected {
		p.t.Fatalf("ask %.80q: actual %+v, expected %s", text, result, expected)
	}
	return result.TurnReport
}

// askAndCheckAnswer expects the mock's default answer, which repeats the prompt's first line.
func (p pane) askAndCheckAnswer(text string) sockapi.TurnReport {
	p.t.Helper()
	turn := p.ask(text, sockapi.TurnFinished)
	if first, _, _ := strings.Cut(text, "\n"); turn.Response != formatMockAnswer(first) {
		p.t.Fatalf("ask %.80q: the answer is %q", text, turn.Response)
	}
	return turn
}

func formatMockAnswer(prompt string) string { return "Finished: " + prompt }

func (p pane) send(text string) (turn int) {
	p.t.Helper()
	result, err := p.Send(p.newContext(), sockapi.SendArgs{PaneArgs: p.args(), Text: &text})
	p.expectNoError(err)
	return result.Turn
}

func (p pane) pressKeys(keys ...string) {
	p.t.Helper()
	_, err := p.Send(p.newContext(), sockapi.SendArgs{PaneArgs: p.args(), Keys: keys})
	p.expectNoError(err)
}

func (p pane) wait(args sockapi.WaitArgs) sockapi.WaitResult {
	p.t.Helper()
	args.PaneArgs = p.args()
	result, err := p.Wait(p.newContext(), args)
	p.expectNoError(err)
	return result
}

func (p pane) waitForTurn(turn int) sockapi.TurnReport {
	p.t.Helper()
	return p.wait(sockapi.WaitArgs{Until: sockapi.UntilTurn, Turn: turn}).TurnReport
}

// expectTranscript expects exactly these prompts, each with the mock's default answer.
func (p pane) expectTranscript(prompts ...string) (path string) {
	p.t.Helper()
	transcript, err := p.Transcript(p.newContext(), sockapi.TranscriptArgs{PaneArgs: p.args(), Turns: len(prompts) + 1})
	p.expectNoError(err)
	if !slices.EqualFunc(transcript.Turns, prompts, func(turn sockapi.TranscriptTurn, prompt string) bool {
		return turn.Prompt == prompt && turn.Response == formatMockAnswer(prompt)
	}) {
		p.t.Errorf("pane %d has the transcript %+v, expected the turns %q", p.id, transcript.Turns, prompts)
	}
	return transcript.Path
}
