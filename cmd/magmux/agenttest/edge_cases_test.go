//go:build agents && linux

package agenttest

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"magmux/sockapi"
)

func TestToolCallsAndDeniedPermission(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		p := startAgent(t, a)
		turn := p.ask("look around [tools]", sockapi.TurnFinished)
		if turn.Response != formatMockAnswer("look around") {
			t.Errorf("after three tools, the turn is %+v", turn)
		}
		if a.lacksPermissionDialog {
			return
		}
		blocked := p.ask("make a file [permission]", sockapi.TurnBlocked)
		p.pressKeys("esc")
		if turn := p.waitForTurn(blocked.Turn); turn.Outcome != sockapi.TurnInterrupted {
			t.Errorf("once denied, the turn is %+v", turn)
		}
		p.askAndCheckAnswer("never mind")
		p.expectPrompts("look around [tools]", "make a file [permission]", "never mind")
	})
}

func TestPromptSentDuringTurn(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		const slow = "take your time [slow]"
		p := startAgent(t, a)
		p.wait(sockapi.WaitArgs{Until: sockapi.UntilSettled})
		p.send(slow)
		p.waitUntil("the model has the prompt", func() bool { return slices.Contains(p.readPrompts(), slow) })
		turn := p.waitForTurn(p.send("and then this"))
		hasBoth := strings.HasPrefix(turn.Response, "word0 ") &&
			strings.HasSuffix(turn.Response, "word39 end.\n\n"+formatMockAnswer("and then this"))
		if turn.Outcome != sockapi.TurnFinished || !hasBoth {
			t.Errorf("the turn is %+v", turn)
		}
		p.expectPrompts(slow, "and then this")
	})
}

func TestClaudeTrustDialog(t *testing.T) {
	claude.skipUnlessSelected(t)
	s := newSession(t)
	p := s.start(s.formatLaunchCommand(claude, "--untrusted"))
	if _, err := p.tryAsk("too soon"); !errors.Is(err, sockapi.Blocked) {
		t.Fatalf("ask at the trust dialog: actual %v, expected blocked", err)
	}
	p.pressKeys("down")
	p.wait(sockapi.WaitArgs{Until: sockapi.UntilText, Pattern: `❯.*Yes`})
	p.pressKeys("enter")
	p.waitUntil("the dialog has closed", func() bool { return p.getState().Agent != "blocked" })
	p.askAndCheckAnswer("now then")
	p.expectPrompts("now then")
}

func TestClaudeAnswersDuringBackgroundTask(t *testing.T) {
	claude.skipUnlessSelected(t)
	p := startAgent(t, claude)
	const task = `leave it [call] Bash {"command":"tail -f notes.txt","run_in_background":true}`
	turn := p.ask(task, sockapi.TurnFinished)
	if !turn.Background || !strings.HasPrefix(turn.Response, formatMockAnswer("leave it")) {
		t.Errorf("the turn is %+v", turn)
	}
	if turn := p.askAndCheckAnswer("meanwhile"); !turn.Background {
		t.Errorf("the next turn is %+v", turn)
	}
}

func TestResumedSessionKeepsItsTranscript(t *testing.T) {
	resume := map[string]string{
		"claude": " --continue", "codex": " resume --last", "pi": " --continue", "gemini": " --resume latest",
		"opencode": " --continue",
	}
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		first := startAgent(t, a)
		first.askAndCheckAnswer("before")
		first.send(a.quitCommand)
		first.wait(sockapi.WaitArgs{Until: sockapi.UntilExit})
		a.args += resume[a.name]
		second := first.openAgent(a)
		second.askAndCheckAnswer("after")
		second.expectTranscript("before", "after")
	})
}

// By default a daemon holds the transcript open, not the pane's process.
func TestCodexWithItsDaemon(t *testing.T) {
	codex.skipUnlessSelected(t)
	a := codex
	a.args = ""
	checkTurns(startAgent(t, a), a)
}
