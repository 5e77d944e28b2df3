//go:build agents && linux

package agenttest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"magmux/sockapi"
)

// Starting an agent is slower than all of these steps, so they share one. Each step leaves it ready for the next.
func TestConversation(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, a agentSpec) {
		p := startAgent(t, a)
		for _, step := range []struct {
			name string
			run  func(pane, agentSpec)
		}{
			{"turns", checkTurns}, {"long text", checkLongText}, {"interrupt", checkInterrupt},
			{"permission", checkPermission}, {"error", checkFailure},
		} {
			step.run(p, a)
			if t.Failed() {
				t.Fatalf("failed at: %s", step.name)
			}
		}
	})
}

// checkTurns sends its first prompt as soon as the pane opens.
func checkTurns(p pane, a agentSpec) {
	first, second := p.askAndCheckAnswer("the first question"), p.askAndCheckAnswer("the second question")
	if second.Turn <= first.Turn {
		p.t.Errorf("turn %d came after turn %d", second.Turn, first.Turn)
	}
	state := p.getState()
	if state.State != sockapi.AwaitingInput || state.Controller != a.name || state.Project != "project" ||
		state.Model == "" || state.Prompt != "the second question" || state.Response != second.Response ||
		state.CompletedAt.Before(state.StartedAt) {
		p.t.Errorf("after a turn, the state is %+v", state)
	}
	p.expectPrompts("the first question", "the second question")
	p.expectLedger(sockapi.LedgerCounts{Sent: 2, Done: 2})
	p.expectTranscript("the first question", "the second question")
}

func checkLongText(p pane, _ agentSpec) {
	text := "a long one"
	for i := range 60 {
		text += fmt.Sprintf("\nline %d has \"quotes\", $signs and ünïcödé 日本語, and goes on for a while", i)
	}
	before := p.readPrompts()
	p.askAndCheckAnswer(text)
	p.expectPrompts(append(before, text)...)
}

func checkPermission(p pane, a agentSpec) {
	if a.lacksPermissionDialog {
		return
	}
	before, made := p.readPrompts(), filepath.Join(p.scratch.Project(), "made.txt")
	blocked := p.ask("make a file [permission]", sockapi.TurnBlocked)
	if state := p.getState(); !strings.Contains(blocked.Blocked, "touch made.txt") || state.InputSignal != "perm" {
		p.t.Errorf("blocked on %q, by the signal %q", blocked.Blocked, state.InputSignal)
	}
	if _, err := p.tryAsk("yes"); !errors.Is(err, sockapi.Blocked) {
		p.t.Errorf("ask at a dialog: actual %v, expected blocked", err)
	}
	_, err := p.Send(p.newContext(), sockapi.SendArgs{PaneArgs: p.args(), Text: new("1")})
	if !errors.Is(err, sockapi.Blocked) {
		p.t.Errorf("text at a dialog: actual %v, expected blocked", err)
	}
	if _, err := os.Stat(made); err == nil {
		p.t.Error("the command ran before it was approved")
	}

	p.pressKeys("enter")
	turn := p.waitForTurn(blocked.Turn)
	if turn.Outcome != sockapi.TurnFinished || turn.Response != formatMockAnswer("make a file") || turn.Tool == "" {
		p.t.Errorf("once approved, the turn is %+v", turn)
	}
	_, err = os.Stat(made)
	p.expectNoError(err)
	p.expectPrompts(append(before, "make a file [permission]")...)
}

// checkInterrupt interrupts before the first output, when an agent restores the prompt to its input box. It follows a
// quick turn, whose answer must not be attributed to this one.
func checkInterrupt(p pane, a agentSpec) {
	const prompt = "think hard [stall]"
	before, id := p.readPrompts(), p.send(prompt)
	p.waitUntil("the model has the prompt", func() bool { return slices.Contains(p.readPrompts(), prompt) })
	p.pressKeys(a.interruptKeys...)
	if turn := p.waitForTurn(id); turn.Outcome != sockapi.TurnInterrupted {
		p.t.Errorf("once interrupted, the turn is %+v", turn)
	}
	p.askAndCheckAnswer("something else")
	p.expectPrompts(append(before, prompt, "something else")...)
}

func checkFailure(p pane, _ agentSpec) {
	if turn := p.ask("go wrong [error]", sockapi.TurnErrored); !strings.Contains(turn.Error, "The mock refuses") {
		p.t.Errorf("the error is %q", turn.Error)
	}
	p.askAndCheckAnswer("try again")
	if state := p.getState(); state.Error != "" {
		p.t.Errorf("the error was not cleared by the next turn: %q", state.Error)
	}
	// Only the interrupt and the error count as failed.
	ledger, err := p.Ledger(p.newContext(), sockapi.LedgerArgs{})
	p.expectNoError(err)
	if ledger.Failed != 2 || ledger.InFlight != 0 {
		p.t.Errorf("the ledger counts %+v", ledger.LedgerCounts)
	}
}

func TestHundredTurns(t *testing.T) {
	claude.skipUnlessSelected(t)
	p := startAgent(t, claude)
	var prompts, expected, actual []string
	for i := range 100 {
		prompt := fmt.Sprintf("question %d", i)
		p.askAndCheckAnswer(prompt)
		prompts, expected = append(prompts, prompt), append(expected, prompt, formatMockAnswer(prompt))
	}
	p.expectPrompts(prompts...)
	p.expectTranscript(prompts...)
	for _, entry := range p.expectLedger(sockapi.LedgerCounts{Sent: 100, Done: 100}).Entries {
		actual = append(actual, entry.Text)
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("the ledger has %q", actual)
	}
}

func TestTwoClaudesInOneDirectory(t *testing.T) {
	claude.skipUnlessSelected(t)
	left := startAgent(t, claude)
	left.askAndCheckAnswer("left one")
	right := left.openAgent(claude)
	right.askAndCheckAnswer("right one")
	left.askAndCheckAnswer("left two")
	first := left.expectTranscript("left one", "left two")
	right.expectTranscript("right one")

	left.waitForTurn(left.send("/clear"))
	// Both turns run concurrently, so the newest file does not identify the pane.
	leftTurn, rightTurn := left.send("left three"), right.send("right two")
	l, r := left.waitForTurn(leftTurn), right.waitForTurn(rightTurn)
	if l.Response != formatMockAnswer("left three") || r.Response != formatMockAnswer("right two") {
		t.Errorf("the answers are %+v and %+v", l, r)
	}
	if left.expectTranscript("left three") == first {
		t.Errorf("after /clear, the transcript is still %s", first)
	}
	right.expectTranscript("right one", "right two")
}

// Gemini does not report its transcript's path, so only the order of the prompts distinguishes the transcripts.
func TestSamePromptToTwoAgentsInOneDirectory(t *testing.T) {
	gemini.skipUnlessSelected(t)
	left := startAgent(t, gemini)
	// A starting Gemini deletes the empty sessions of other instances, so both start new sessions afterwards.
	left.askAndCheckAnswer("warm up")
	panes := []pane{left, left.openAgent(gemini)}
	panes[1].askAndCheckAnswer("warm up too")
	for _, p := range panes {
		p.waitForTurn(p.send("/clear"))
	}
	var asks sync.WaitGroup
	for _, p := range panes {
		asks.Go(func() {
			if result, err := p.tryAsk("the same"); err != nil || result.Response != formatMockAnswer("the same") {
				t.Errorf("pane %d: actual %+v, %v", p.id, result, err)
			}
		})
	}
	asks.Wait()
	for _, p := range panes {
		own := fmt.Sprintf("only for pane %d", p.id)
		p.askAndCheckAnswer(own)
		p.expectTranscript("the same", own)
	}
}
