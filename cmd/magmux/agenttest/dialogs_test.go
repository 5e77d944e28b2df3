//go:build agents && linux

package agenttest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"magmux/sockapi"
)

func (p pane) waitForStatus(status string) {
	p.t.Helper()
	p.waitUntil("the agent is "+status, func() bool { return p.getState().Agent == status })
}

func (p pane) sendText(text string, force bool) error {
	_, err := p.Send(p.newContext(), sockapi.SendArgs{PaneArgs: p.args(), Text: &text, Force: force})
	return err
}

func (p pane) expectTextRefused(force bool) {
	p.t.Helper()
	if err := p.sendText("No, do not do that", force); !errors.Is(err, sockapi.Blocked) {
		p.t.Fatalf("text with force=%t: actual %v, expected blocked", force, err)
	}
}

func (p pane) expectNothingApproved() {
	p.t.Helper()
	if _, err := os.Stat(filepath.Join(p.scratch.Project(), "made.txt")); !errors.Is(err, fs.ErrNotExist) {
		p.t.Fatalf("made.txt: actual %v, expected that it does not exist", err)
	}
}

func TestMenusAndCompletionLists(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		command := "/model"
		if a.name == "opencode" {
			command = "/models"
		}
		p := startAgent(t, a)
		p.askAndCheckAnswer("before")
		p.ask(command, sockapi.TurnBlocked)
		p.expectTextRefused(false)
		p.pressKeys("esc")
		p.waitForStatus("ready")
		p.askAndCheckAnswer("after")
		p.expectNothingApproved()
		if turn := p.ask("look at @no", sockapi.TurnFinished); turn.Response == "" {
			t.Errorf("text that opens a list of files gave the turn %+v", turn)
		}
	})
}

func TestForcedTextAtPermissionAndQuestionDialogs(t *testing.T) {
	keysToField := map[string][]string{
		"claude": {"down", "down"}, "gemini": {"down", "down"}, "opencode": {"down", "down", "enter"},
	}
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		if a.lacksPermissionDialog {
			t.Skip("it has no permission dialog")
		}
		p := startAgent(t, a)
		p.ask("make a file [permission]", sockapi.TurnBlocked)
		p.expectTextRefused(true)
		p.pressKeys("esc")
		p.waitForStatus("ready")
		p.expectNothingApproved()
		if keysToField[a.name] == nil {
			return // it asks questions only in plan mode
		}
		blocked := p.ask("choose [question]", sockapi.TurnBlocked)
		p.expectTextRefused(true)
		for _, key := range keysToField[a.name] {
			p.pressKeys(key)
		}
		p.waitUntil("the field takes text", func() bool { return p.sendText("Green", true) == nil })
		p.waitUntil("the turn has finished", func() bool {
			return p.waitForTurn(blocked.Turn).Outcome == sockapi.TurnFinished
		})
	})
}

func TestCodexPlanMenu(t *testing.T) {
	codex.skipUnlessSelected(t)
	p := startAgent(t, codex)
	p.send("/plan")
	blocked := p.ask("design it [plan]", sockapi.TurnBlocked)
	if !strings.Contains(blocked.Blocked, "Implement this plan?") || !strings.Contains(blocked.Response, "Demo plan") {
		t.Errorf("the turn is %+v", blocked)
	}
	p.expectTextRefused(false)
	p.expectTextRefused(true)
	p.pressKeys("esc")
	p.waitForStatus("finished")
	p.askAndCheckAnswer("something else")
	p.expectPrompts("design it [plan]", "something else")
}

func TestCodexRenameFieldAndUnknownCommand(t *testing.T) {
	codex.skipUnlessSelected(t)
	p := startAgent(t, codex)
	p.askAndCheckAnswer("before")
	p.ask("/rename", sockapi.TurnBlocked)
	p.expectTextRefused(false)
	p.pressKeys("esc")
	p.waitForStatus("ready")
	p.send("/nonsense")
	p.askAndCheckAnswer("after")
	p.expectPrompts("before", "after")
}

func TestGeminiWithStaticTitle(t *testing.T) {
	gemini.skipUnlessSelected(t)
	s := newSession(t)
	p := s.start(s.formatLaunchCommand(gemini, `--settings '"ui":{"dynamicWindowTitle":false}'`))
	if turn := p.ask("look around [tools]", sockapi.TurnFinished); turn.Response != formatMockAnswer("look around") {
		t.Errorf("after three tools, the turn is %+v", turn)
	}
	blocked := p.ask("make a file [permission]", sockapi.TurnBlocked)
	p.expectTextRefused(false)
	p.expectNothingApproved()
	p.pressKeys("enter")
	p.waitForStatus("finished")
	if turn := p.waitForTurn(blocked.Turn); turn.Response != formatMockAnswer("make a file") {
		t.Errorf("once approved, the turn is %+v", turn)
	}
}

func TestClaudeBackgroundSubagentStaysBlocked(t *testing.T) {
	claude.skipUnlessSelected(t)
	p := startAgent(t, claude)
	p.ask("hand it over [delegate]", sockapi.TurnBlocked)
	p.waitUntil("the parent has answered", func() bool {
		return p.getState().Response == formatMockAnswer("delegated")
	})
	if status := p.getState().Agent; status != "blocked" {
		t.Errorf("the agent is %s, expected blocked", status)
	}
	p.expectTextRefused(false)
	p.expectNothingApproved()
}

func TestClaudeAfterRejectedKey(t *testing.T) {
	claude.skipUnlessSelected(t)
	s := newSession(t)
	p := s.start(s.formatLaunchCommand(claude, "--env CLAUDE_CODE_MAX_RETRIES=0"))
	if turn := p.ask("hello [unauthorized]", sockapi.TurnErrored); !strings.Contains(turn.Error, "401") {
		t.Errorf("the turn is %+v", turn)
	}
	p.askAndCheckAnswer("try again")
}

func TestAgentBehindSlowLauncher(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		s := newSession(t)
		p := s.start("echo installing; sleep 5; " + s.formatLaunchCommand(a))
		p.askAndCheckAnswer("hello")
		p.expectPrompts("hello")
	})
}

func TestTrustDialogBlocksPrompt(t *testing.T) {
	for _, a := range []agentSpec{codex, gemini} {
		t.Run(a.name, func(t *testing.T) {
			a.skipUnlessSelected(t)
			s := newSession(t)
			p := s.start("git init -q scratch/project; " + s.formatLaunchCommand(a, "--untrusted"))
			if _, err := p.tryAsk("too soon"); !errors.Is(err, sockapi.Blocked) {
				t.Fatalf("ask at the trust dialog: actual %v, expected blocked", err)
			}
			p.expectPrompts()
		})
	}
}
