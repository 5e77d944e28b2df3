//go:build agents && linux

package agenttest

import (
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"magmux/cmd/magmux/agenttest/agents"
	"magmux/cmd/magmux/agenttest/mock"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// piToken forwards the variable that pi needs to report its session.
const piToken = "--env OSC7577_TOKEN=$OSC7577_TOKEN"

func (s *session) writeFile(name, text string) (path string) {
	path = filepath.Join(s.dir, name)
	s.expectNoError(os.WriteFile(path, []byte(text), 0o700))
	return path
}

func TestAnswerTallerThanScreenIsComplete(t *testing.T) {
	var lines []string
	for i := range 100 {
		lines = append(lines, fmt.Sprintf("**line-%d**", i))
	}
	answer := strings.Join(lines, " \n\n")
	rule := mock.Rule{Trigger: "at length", Replies: []mock.Reply{{Text: answer}}}
	playbook, err := json.Marshal(mock.Playbook{rule}, sockapi.EncodeOptions)
	expect.NoError(t, err)
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		s := newSession(t)
		p := s.start(s.formatLaunchCommand(a, "--playbook", s.writeFile("playbook.json", string(playbook))))
		expect.Equal(t, "the response", p.ask("answer at length", sockapi.TurnFinished).Response, answer)
	})
}

func TestCodexPlanIsInTheResponse(t *testing.T) {
	codex.skipUnlessSelected(t)
	p := startAgent(t, codex)
	p.askAndCheckAnswer("Hello")
	p.waitForTurn(p.send("/plan"))
	result, err := p.tryAsk("Design it [plan]")
	p.expectNoError(err)
	expect.Equal(t, "the response", result.Response, "Here is the plan.\n\n# Demo plan\n\n1. Create made.txt")
}

func TestCodexFollowUpInterruptsTurn(t *testing.T) {
	codex.skipUnlessSelected(t)
	p := startAgent(t, codex)
	p.askAndCheckAnswer("Hello")
	turn := p.send("Long [stall]")
	p.waitUntil("the model has the prompt", func() bool { return len(p.readPrompts()) == 2 })
	_, err := p.Send(p.newContext(), sockapi.SendArgs{PaneArgs: p.args(), Text: new("Follow up"), Enter: new(false)})
	p.expectNoError(err)
	p.pressKeys("enter")
	report := p.waitForTurn(turn)
	if !strings.HasPrefix(report.Response, "That took some thought.") {
		expect.Equal(t, "the outcome without the first answer", report.Outcome, sockapi.TurnInterrupted)
	}
	expect.Equal(
		t, "the follow-up is answered", strings.HasSuffix(report.Response, formatMockAnswer("Follow up")), true,
	)
}

func TestCompactionIsTurnWithoutResponse(t *testing.T) {
	for _, name := range []string{"claude", "codex", "opencode"} {
		t.Run(name, func(t *testing.T) {
			p := startAgent(t, findAgentSpec(t, name))
			p.askAndCheckAnswer("before")
			expect.Equal(t, "the response", p.ask("/compact", sockapi.TurnFinished).Response, "")
			explained, err := p.Explain(p.newContext(), p.args())
			p.expectNoError(err)
			isRecorded := slices.ContainsFunc(explained.Signals, func(s sockapi.Signal) bool {
				return s.Text == `turn 2 has the prompt ""`
			})
			expect.Equal(t, "its record ended it, and not a timeout", isRecorded, true)
			p.askAndCheckAnswer("after")
			p.expectTranscript("before", "after")
		})
	}
}

func findAgentSpec(t *testing.T, name string) agentSpec {
	a := agentSpecs[slices.IndexFunc(agentSpecs, func(a agentSpec) bool { return a.name == name })]
	a.skipUnlessSelected(t)
	return a
}

func TestNewConversationGetsNewTranscript(t *testing.T) {
	commands := map[string]string{
		"claude": "/clear", "codex": "/new", "pi": "/new", "gemini": "/clear", "opencode": "/new",
	}
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		s := newSession(t)
		p := s.start(s.formatLaunchCommand(a, piToken))
		p.askAndCheckAnswer("before")
		first := p.getState().AgentSession
		p.waitForTurn(p.send(commands[a.name]))
		p.askAndCheckAnswer("after")
		p.expectTranscript("after")
		if second := p.getState().AgentSession; first == "" || second == "" || second == first {
			t.Errorf("the session was %q and is %q", first, second)
		}
	})
}

func TestPiSessionNameIsNotResponse(t *testing.T) {
	a := findAgentSpec(t, "pi")
	a.args = "--no-session --name 'My session'"
	s := newSession(t)
	expect.Equal(
		t, "the response", s.start(s.formatLaunchCommand(a, piToken)).ask("Hello", sockapi.TurnFinished).Response, "",
	)
}

func TestPiWithAnotherSessionDirectory(t *testing.T) {
	for name, c := range map[string]struct{ launcherFlags, args string }{
		"flag":     {piToken, "--session-dir ../elsewhere"},
		"variable": {"--env PI_CODING_AGENT_SESSION_DIR=../elsewhere", ""},
		"setting":  {`--settings '"sessionDir":"../elsewhere"'`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			a, s := findAgentSpec(t, "pi"), newSession(t)
			a.args = c.args
			p := s.start(s.formatLaunchCommand(a, c.launcherFlags))
			p.askAndCheckAnswer("Hello")
			expect.Equal(t, "the directory", filepath.Base(filepath.Dir(p.expectTranscript("Hello"))), "elsewhere")
		})
	}
}

func TestPiKeepsItsTurnAcrossAnExternalEditor(t *testing.T) {
	a, s := findAgentSpec(t, "pi"), newSession(t)
	editor := s.writeFile("editor", "#!/bin/sh\necho editing\nread line\n")
	p := s.start(s.formatLaunchCommand(a, piToken, "--env VISUAL="+editor))
	turn := p.askAndCheckAnswer("Hello")
	p.pressKeys("ctrl-g")
	p.wait(sockapi.WaitArgs{Until: sockapi.UntilText, Pattern: "editing"})
	p.pressKeys("enter")
	p.waitUntil("pi is back", func() bool { return p.getState().Agent == "finished" })
	state := p.getState()
	expect.Equal(t, "the turn", fmt.Sprint(state.Turn, state.Response), fmt.Sprint(turn.Turn, turn.Response))
	p.askAndCheckAnswer("Again")
	p.expectTranscript("Hello", "Again")
}

func TestClaudeStartedByItsVersionedPath(t *testing.T) {
	claude.skipUnlessSelected(t)
	s := newSession(t)
	installed, err := agents.FindByName("claude")
	s.expectNoError(err)
	// The launcher runs the file with the agent's name in AGENTS_DIR.
	versioned := filepath.Join(s.dir, "claude/versions", installed.Version)
	s.expectNoError(os.MkdirAll(filepath.Dir(versioned), 0o700))
	s.expectNoError(os.MkdirAll(filepath.Join(s.dir, "node_modules/.bin"), 0o700))
	s.expectNoError(os.Symlink(filepath.Join(os.Getenv("AGENTS_DIR"), "node_modules/.bin/claude"), versioned))
	s.writeFile("node_modules/.bin/claude", fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", versioned))
	s.writeFile("claude.installed", installed.Package+"@"+installed.Version)
	p := s.start(fmt.Sprintf("AGENTS_DIR='%s' %s", s.dir, s.formatLaunchCommand(claude)))
	p.askAndCheckAnswer("Hello")
	p.expectTranscript("Hello")
}

// The second Codex joins the network namespace of the first, so that both reach the same daemon and mock.
func TestMCPMarksTheCallerUnderASharedCodexDaemon(t *testing.T) {
	a, s := findAgentSpec(t, "codex"), newSession(t)
	a.args = ""
	settings := fmt.Sprintf(`--settings '[mcp_servers.magmux]
command = "%s/magmux"
args = ["mcp"]
env_vars = ["MAGMUX_SOCK", "MAGMUX_PANE_UID"]
default_tools_approval_mode = "approve"'`, binDir)
	first := s.start(s.formatLaunchCommand(a, settings))
	first.askAndCheckAnswer("start the daemon")
	opened, err := s.OpenPane(s.newContext(), sockapi.OpenPaneArgs{Cwd: s.scratch.Project(), Cmd: fmt.Sprintf(
		"exec nsenter --target %d --net %s env -i HOME='%s' TMPDIR='%[4]s' XDG_RUNTIME_DIR='%[4]s' "+
			"TERM=$TERM MOCK_KEY=dummy PATH='%s/bin:/usr/bin:/bin' '%s/node_modules/.bin/codex'",
		first.getState().PID, getUserNamespaceFlags(), s.scratch.Home(), string(s.scratch)+"/tmp", s.scratch,
		os.Getenv("AGENTS_DIR"),
	)})
	s.expectNoError(err)
	second := s.newPane(opened.Pane)
	for _, p := range []pane{second, first} {
		other := first.id + second.id - p.id
		for target, isOwn := range map[sockapi.PaneID]bool{p.id: true, other: false} {
			p.ask(fmt.Sprintf(`[call] mcp__magmux.send_keys {"pane":%d,"keys":["end"]}`, target), sockapi.TurnFinished)
			transcript, err := p.Transcript(p.newContext(), sockapi.TranscriptArgs{PaneArgs: p.args()})
			p.expectNoError(err)
			records, err := os.ReadFile(transcript.Path)
			p.expectNoError(err)
			lastResult := string(records[max(0, strings.LastIndex(string(records), `"function_call_output"`)):])
			description := fmt.Sprintf("pane %d is refused pane %d", p.id, target)
			expect.Equal(t, description, strings.Contains(lastResult, "own_pane"), isOwn)
		}
	}
}

func getUserNamespaceFlags() string {
	if os.Geteuid() == 0 {
		return ""
	}
	return "--user --preserve-credentials"
}
