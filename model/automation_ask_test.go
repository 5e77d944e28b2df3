package model

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestAskWaitsForRunningTurnAndReturnsItsOwn(t *testing.T) {
	d := startReportingAgent(t, newConfig(80, 24, "agent"))
	d.reportState(0, "working")
	first, second := d.sendRequest(`{"type":"ask","text":"one"}`), d.sendRequest(`{"type":"ask","text":"two"}`)
	d.advanceClock(time.Minute)
	expect.Equal(t, "typed while it works", d.getInput(0), "")
	d.reportState(0, "done")
	d.playTurn(0, "done")
	expectContains(t, "first", d.getReply(first), `"state":"`, `"turn":2,"outcome":"finished"`, `"durationMs":3`)
	expect.Equal(t, "second", d.getReply(second), "")
	d.playTurn(0, "error", "overloaded")
	expectContains(t, "second", d.getReply(second), `"turn":3,"outcome":"errored"`, `"error":"overloaded"`)
	expect.Equal(t, "typed", d.getInput(0), "one\rtwo\r")
}

func TestAskReturnsWhenBlockedAndWaitResumesTurn(t *testing.T) {
	d := startReportingAgent(t, newConfig(80, 24, "agent"))
	id := d.sendRequest(`{"type":"ask","text":"deploy"}`)
	d.playTurn(0, "blocked:kind=permission", "run rm?")
	expectContains(t, "ask", d.getReply(id), `"turn":1,"outcome":"blocked"`, `"blocked":"run rm?"`)
	expect.Equal(t, "another ask", d.callVerb(`{"type":"ask","text":"y"}`), "blocked")

	d.callVerb(`{"type":"send","keys":["enter"]}`)
	again := d.sendRequest(`{"type":"wait","until":"turn","turn":1}`)
	expect.Equal(t, "while the dialog is still up", d.getReply(again), "")
	d.playTurn(0, "done")
	expectContains(t, "wait", d.getReply(again), `"turn":1,"outcome":"finished"`)
	expect.Equal(t, "an unknown turn", d.callVerb(`{"type":"wait","until":"turn","turn":7}`), "bad_request")
}

func TestAskTimeoutReportsTurnOrNothingSent(t *testing.T) {
	d := startReportingAgent(t, newConfig(80, 24, "agent"))
	sent := d.sendRequest(`{"type":"ask","text":"one","timeout_ms":10}`)
	d.advanceClock(enterDelay)
	expect.Equal(t, "code", d.getReply(sent), "timeout")
	expect.Equal(t, "turn", findLastError(d).Turn, 1)
	d.reportState(0, "working")
	unsent := d.sendRequest(`{"type":"ask","text":"two","timeout_ms":10}`)
	d.advanceClock(time.Second)
	expect.Equal(t, "code", d.getReply(unsent), "timeout")
	expectContains(t, "message", findLastError(d).Message, "nothing was sent")
	d.reportState(0, "done")
	d.advanceClock(time.Second)
	expect.Equal(t, "typed", d.getInput(0), "one\r")
}

func TestAskFailsWhenNoTurnStarts(t *testing.T) {
	d := startReportingAgent(t, newConfig(80, 24, "agent"))
	id := d.sendRequest(`{"type":"ask","text":"/nothing"}`)
	d.advanceClock(enterDelay + turnStartLimit)
	expect.Equal(t, "code", d.getReply(id), "no_turn")
	expect.Equal(t, "typed", d.getInput(0), "/nothing\r")
}

func TestAskFailsAfterAgentExits(t *testing.T) {
	d := startReportingAgent(t, newConfig(80, 24, "sh"))
	d.reportState(0, "clear")
	id := d.sendRequest(`{"type":"ask","text":"rm the old files"}`)
	d.advanceClock(5 * time.Second)
	expect.Equal(t, "reply and input", []string{d.getReply(id), d.getInput(0)}, []string{"pane_dead", ""})
}

func TestAskWaitsForAgentInNewPane(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "./wrapper"))
	d.sendRequest(`{"type":"ask","text":"one"}`)
	d.advanceClock(2 * time.Second)
	expect.Equal(t, "typed", d.getInput(0), "")
	d.reportState(0, "idle")
	d.advanceClock(time.Second)
	expect.Equal(t, "typed", d.getInput(0), "one\r")
}

func TestAskWaitsForSlowLauncher(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "./install-and-run"))
	d.inputState = program.InputState{}
	d.printOutput(0, "installing\r\n")
	id := d.sendRequest(`{"type":"ask","text":"hello"}`)
	d.advanceClock(time.Minute)
	d.inputState.HasReader = true
	d.job = []agent.Program{{PID: fakeAgentPID, Name: "claude"}}
	d.advanceClock(time.Minute)
	expect.Equal(t, "input before the input box", d.getInput(0), "")
	d.showInputBox(0, "claude")
	d.reportStates("idle")
	d.advanceClock(enterDelay)
	d.reportStates("working")
	d.recordTurn(1, "hello", "Hello.")
	d.reportStates("done")
	expectContains(t, "reply", d.getReply(id), `"turn":1,"outcome":"finished"`, `"response":"Hello."`)
}

func TestAskNeedsPromptWhenReaderCannotBeInspected(t *testing.T) {
	for name, state := range map[string]program.InputState{
		"behind ssh": {HasReader: true, IsRelayed: true},
		"on macOS":   {IsOpaque: true},
	} {
		d := newDriver(t, newConfig(100, 30, "./run"))
		d.inputState = state
		d.printOutput(0, "installing\r\n\x1b[?2004h")
		d.sendRequest(`{"type":"ask","text":"6*7"}`)
		d.advanceClock(quietTimeWithoutPrompt - time.Second)
		expect.Equal(t, name+", with no prompt", d.getInput(0), "")
		d.printOutput(0, "> ")
		d.advanceClock(quietTimeAtPrompt + maxReaderPollInterval + enterDelay)
		expect.Equal(t, name+", at a prompt", d.getInput(0), formatPaste("6*7")+"\r")
	}
}

func TestAskWaitsForSlowTurnStartOfKnownAgent(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	id := d.sendRequest(`{"type":"ask","text":"a"}`)
	d.advanceClock(agent.TurnStartTimeout - time.Second)
	d.reportStates("working", "done")
	d.advanceClock(time.Minute)
	expectContains(t, "reply", d.getReply(id), `"outcome":"finished"`)
}

func TestShellResponseWithoutMarksEndsAtPrompt(t *testing.T) {
	d := startAtPrompt(t, plainShell, "$ ")
	d.advanceClock(time.Minute)
	id := d.sendRequest(`{"type":"ask","text":"it"}`)
	d.advanceClock(time.Second)
	d.printOutput(0, "it\r\n\tone \r\ntwo$ ")
	d.advanceClock(time.Minute)
	expect.Equal(t, "the response", decodeReply[sockapi.AskResult](t, d.getReply(id)).Response, "\tone \ntwo")
}

func TestShellResponseMatchesOutput(t *testing.T) {
	many := strings.Repeat("\trow \n", 20_000)
	for name, expected := range map[string]string{"short": " a\tb \n\nend ", "long": many + "end"} {
		t.Run(name, func(t *testing.T) {
			d := startAtPrompt(t, markedShell, formatEndMark(0)+"$ ")
			d.advanceClock(time.Minute)
			id := d.sendRequest(`{"type":"ask","text":"it"}`)
			d.advanceClock(time.Second)
			d.printOutput(0, "it"+outputMark+strings.ReplaceAll(expected, "\n", "\r\n")+formatEndMark(0)+"top\r\n$ ")
			d.advanceClock(time.Second)
			actual := decodeReply[sockapi.AskResult](t, d.getReply(id)).Response == expected
			expect.Equal(t, "the response", actual, true)
			listing := d.callVerb(`{"type":"list"}`)
			expect.Equal(t, "the listing marks a part", strings.Contains(listing, "omitted"), name == "long")
		})
	}
}

func TestLongShellResponseIsCompleteOrError(t *testing.T) {
	d := startAtPrompt(t, markedShell, formatEndMark(0)+"$ ")
	d.sendRequest(`{"type":"run","text":"it","timeout_ms":1000}`)
	d.printOutput(0, "it"+outputMark)
	d.advanceClock(time.Second)
	id := d.sendRequest(fmt.Sprintf(`{"type":"wait","until":"turn","turn":%d}`, findLastError(d).Turn))
	d.printOutput(0, overflowingOutput+formatEndMark(0)+"$ ")
	d.advanceClock(time.Second)
	response := decodeReply[sockapi.WaitResult](t, d.getReply(id)).Response
	expect.Equal(t, "after a run timed out", response+"\n" == strings.ReplaceAll(overflowingOutput, "\r", ""), true)

	id = d.sendRequest(`{"type":"ask","text":"it"}`)
	d.advanceClock(time.Second)
	d.printOutput(0, "it"+outputMark+overflowingOutput+formatEndMark(0)+"$ ")
	d.advanceClock(time.Second)
	expect.Equal(t, "ask", d.getReply(id), "incomplete")
}
