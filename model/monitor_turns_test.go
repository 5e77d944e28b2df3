package model

import (
	"fmt"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestFinishedTurnWaitsForItsTranscriptResponse(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	for n, answer := range []string{"first", "second"} {
		expect.Equal(t, "reply", d.sendPrompt("go"), fmt.Sprintf(`{"pane":0,"bytes":2,"enter":true,"turn":%d}`, n+1))
		d.reportStates("working")
		d.recordTurn(n+1, "go", "")
		d.reportStates("done")
		s := d.getPaneState(0)
		actual := []any{s.State, s.AnswerPending, s.Response}
		expect.Equal(t, "before the transcript has it", actual, []any{sockapi.Running, true, ""})
		d.recordTurn(n+1, "go", answer)
		s = d.getPaneState(0)
		expect.Equal(t, "after", []any{s.State, s.InputSignal, s.Response}, []any{sockapi.AwaitingInput, "osc", answer})
	}
	turn, _ := d.getPane(0).Agent.FindTurn(1)
	expect.Equal(t, "the first turn, looked up", turn.Response, "first")
}

func TestOverlappingTurnsKeepTheirOwnResponses(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.reportStates("working")
	d.recordTurn(1, "a", "")
	d.reportStates("done", "working")
	d.recordTurn(1, "a", "A")
	d.recordTurn(2, "b", "B")
	d.reportStates("done")
	first, _ := d.getPane(0).Agent.FindTurn(1)
	second, _ := d.getPane(0).Agent.FindTurn(2)
	expect.Equal(t, "answers", []string{first.Response, second.Response}, []string{"A", "B"})
}

func TestPromptSentDuringTurnJoinsThatTurn(t *testing.T) {
	for name, between := range map[string][]string{"with no gap": nil, "with a gap": {"done", "working"}} {
		d := startClaude(t, newConfig(100, 30, "claude"))
		first := d.sendPrompt("a")
		d.reportStates("working")
		d.recordTurn(1, "a", "")
		expect.Equal(t, name, d.sendPrompt("b"), first)
		d.recordTurn(1, "a", "A")
		d.reportStates(between...)
		d.recordTurn(2, "b", "B")
		expect.Equal(t, name+", before the end", d.getPaneState(0).State, sockapi.Running)
		d.reportStates("done")
		turn := d.getPane(0).Agent.CurrentTurn()
		expect.Equal(t, name, []any{turn.ID, turn.SendCount, turn.Response}, []any{agent.TurnID(1), 2, "A\n\nB"})
	}
}

func TestPromptThatStartsNoTurnIsMarkedInterrupted(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.sendPrompt("/nonsense")
	d.advanceClock(agent.TurnStartTimeout)
	d.reportStates("working", "done")
	turn, _ := d.getPane(0).Agent.FindTurn(1)
	expect.Equal(t, "outcome", []any{turn.Outcome, d.getPaneState(0).Turn}, []any{agent.TurnInterrupted, 2})
}

func TestDeniedPermissionInOpencodeInterruptsTurn(t *testing.T) {
	const answer = "\x1b[H\x1b[2J┃ go\r\n\r\n  Starting.\r\n\r\n▣ Build · model"
	const box = "\r\n\r\n┃\r\n╹▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀\r\n"
	for taken, expected := range map[string]agent.Outcome{"": agent.TurnInterrupted, " · 2s": agent.TurnFinished} {
		d := newDriver(t, newConfig(100, 30, "opencode"))
		d.job = []agent.Program{{PID: fakeAgentPID, Name: "opencode", Args: []string{"opencode"}}}
		d.advanceClock(time.Second)
		d.update(effect.TranscriptUpdated{Run: d.getRunID(0), PID: fakeAgentPID}) // no transcript database is found
		working := answer + box + "esc interrupt"
		for _, screen := range []string{
			answer + box,
			working,
			answer + "\x1b[30Henter confirm",
			working,
			answer + taken + box,
		} {
			d.printOutput(0, screen)
			d.advanceClock(time.Second)
		}
		expect.Equal(t, "with the time taken "+taken, d.getPane(0).Agent.CurrentTurn().Outcome, expected)
	}
}

func TestWeakSignalsEndTurnButNotSession(t *testing.T) {
	for signal, output := range map[string]string{
		"osc": "\x1b]133;D;0\a", "2004": "\x1b[?2004h", "title": "\x1b]0;done\a", "idle": "\x1b]0;done\a",
	} {
		d := newDriver(t, newWaitConfig("repl"))
		d.printOutput(0, "> ")
		d.sendPrompt("6*7")
		d.printOutput(0, "6*7\r\n")
		if signal == "title" {
			d.printOutput(0, "\x1b]0;⠋ thinking\a")
			d.advanceClock(time.Minute)
		}
		d.printOutput(0, "42\r\n> "+output)
		d.advanceClock(time.Minute)
		s := d.getPaneState(0)
		actual := []any{s.State, s.InputSignal, s.Response, d.describeExit()}
		expect.Equal(t, signal, actual, []any{sockapi.AwaitingInput, signal, "42", "running"})
		d.pressKeys("a")
		expect.Equal(t, signal+", after a key", d.getPaneState(0).State, sockapi.Running)
	}
}

func TestQuietShellCommandStaysRunning(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "bash"))
	d.printOutput(0, "\x1b[?2004h$ ")
	d.sendPrompt("make")
	d.printOutput(0, "make\r\n\x1b[?2004l")
	d.advanceClock(time.Hour)
	expect.Equal(t, "state", d.getPaneState(0).State, sockapi.Running)
}

func TestExpectedAgentIsInspectedAtFirstReport(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "claude"))
	d.job = []agent.Program{{PID: 7, Name: "claude"}}
	d.printOutput(0, "\x1b]7501;app=claude-code:state=idle\a")
	expect.Equal(t, "its process", d.getPane(0).Agent.PID(), 7)
}

func TestUnreadInputKeepsTurnOpen(t *testing.T) {
	for name, c := range map[string]struct {
		then     func(*driver)
		expected agent.Outcome
	}{
		"still unread":  {func(*driver) {}, agent.TurnOpen},
		"read at last":  {func(d *driver) { d.inputState.HasUnread = false }, agent.TurnFinished},
		"after an exit": {func(d *driver) { d.exitProcess(0, 0) }, agent.TurnInterrupted},
	} {
		d := newDriver(t, newConfig(100, 30, "sleep 100"))
		d.inputState = program.InputState{HasUnread: true}
		d.sendPrompt("hello")
		d.printOutput(0, "hello\r\n")
		d.advanceClock(time.Minute)
		c.then(d)
		d.advanceClock(time.Minute)
		expect.Equal(t, name, d.getPane(0).Agent.CurrentTurn().Outcome, c.expected)
	}
}

func TestRejectedAPIKeyIsErrorUnlessLoginDialogIsShown(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.reportStates("working", "blocked:kind=auth API Error: 401", "blocked:kind=auth API Error: 401")
	s := d.getPaneState(0)
	expect.Equal(t, "state", []any{s.Agent, s.Error, s.Turn}, []any{"errored", "API Error: 401", 1})
	expectContains(t, "the next send", d.sendPrompt("again"), `"turn":2`)
	d.reportStates("working")
	d.printOutput(0, drawMenu)
	d.reportStates("blocked:kind=auth log in")
	expect.Equal(t, "at a dialog", d.getPaneState(0).Agent, "blocked")
}

func TestRejectedAPIKeyIsErrorWithoutPriorWorkingReport(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.sendPrompt("hello")
	d.reportStates("blocked:kind=auth API Error: 401")
	d.advanceClock(10 * time.Second)
	s := d.getPaneState(0)
	expect.Equal(t, "state", []any{s.Agent, s.Error, s.Turn}, []any{"errored", "API Error: 401", 1})
}
