package model

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/sockapi/expect"
)

func TestSendWaitsForStartingAgent(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "claude"))
	d.job = []agent.Program{{PID: fakeAgentPID, Name: "claude"}}
	d.sendPrompt("hi")
	expect.Equal(t, "while it starts", d.getInput(0), "")
	d.showInputBox(0, "claude")
	d.reportStates("idle")
	d.advanceClock(enterDelay)
	expect.Equal(t, "once it is ready", d.getInput(0), "\x1b[200~hi\x1b[201~\r")
}

func TestBlockedAgentAcceptsKeysButNotText(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.reportStates("working")
	id := d.sendRequest(`{"type":"send","text":"a"}`)
	d.reportStates("blocked may I?")
	d.advanceClock(enterDelay)
	actual := []string{d.getReply(id), d.sendPrompt("b"), d.getInput(0)}
	expect.Equal(t, "blocked before the Enter", actual, []string{"blocked", "blocked", "\x1b[200~a\x1b[201~"})
	expect.Equal(t, "question", d.getPaneState(0).Blocked, "may I?")
	id = d.sendRequest(`{"type":"send","keys":["1"]}`)
	d.advanceClock(700*time.Millisecond - 3*enterDelay) // Claude Code ignores keys for about 700 ms
	expect.Equal(t, "a key, while the dialog is too new for one", d.getReply(id), "")
	d.advanceClock(time.Second)
	expect.Equal(t, "a key", d.getReply(id), `{"pane":0,"bytes":0,"enter":false,"turn":1}`)
	d.pressKeys("2")
	d.reportStates("working", "done")
	d.sendPrompt("c")
	expect.Equal(t, "the next prompt", strings.HasSuffix(d.getInput(0), "\x15\x7f\x0b\x1b[200~c\x1b[201~\r"), true)
}

func TestOnlyExplicitEnterAnswersDialog(t *testing.T) {
	for request, expected := range map[string]string{
		`{"type":"send","text":""}`:              "",
		`{"type":"send","text":"","force":true}`: "",
		`{"type":"send","text":"","enter":true}`: "\r",
		`{"type":"send","keys":["enter"]}`:       "\r",
	} {
		d := startClaude(t, newConfig(100, 30, "claude"))
		d.printOutput(0, drawMenu)
		d.reportStates("working", "blocked may I?")
		id := d.sendRequest(request)
		d.advanceClock(time.Minute)
		expect.Equal(t, request, []any{d.getInput(0), d.getReply(id) == "blocked"}, []any{expected, expected == ""})
	}
}

func TestForcedTextGoesOnlyToFocusedTextField(t *testing.T) {
	for name, c := range map[string]struct {
		isKnownAgent   bool
		screen, report string
		expected       string
	}{
		"a menu":                        {true, drawMenu, "blocked", ""},
		"the input box":                 {true, "", "blocked", ""},
		"a field":                       {true, drawField, "blocked", formatPaste("no") + "\r"},
		"another program's question":    {false, "Name: ", "blocked:kind=question", "no\r"},
		"another program's permission":  {false, "[y/n] ", "blocked:kind=permission", ""},
		"another program's option list": {false, drawMenu, "blocked:kind=question", ""},
	} {
		d := startReportingAgent(t, newConfig(100, 30, "agent"))
		if c.isKnownAgent {
			d = startClaude(t, newConfig(100, 30, "claude"))
		}
		d.printOutput(0, c.screen)
		d.reportStates("working", c.report+" which?")
		id := d.sendRequest(`{"type":"send","text":"no","force":true}`)
		d.advanceClock(time.Minute)
		expect.Equal(t, name, []any{d.getInput(0), d.getReply(id) == "blocked"}, []any{c.expected, c.expected == ""})
	}
}

func TestSendTimesOutWithoutInputBox(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.reportStates("working")
	d.printOutput(0, clearScreen+"a transcript viewer")
	first := d.sendRequest(`{"type":"send","text":"a"}`)
	d.advanceClock(inputBoxWaitLimit)
	expect.Equal(t, "reply and input", []string{d.getReply(first), d.getInput(0)}, []string{"timeout", ""})
	expectContains(t, "message", findLastError(d).Message, "shows no input box", "nothing was typed")

	d.sendRequest(`{"type":"send","text":"b"}`)
	d.advanceClock(inputBoxWaitLimit - time.Second)
	d.showInputBox(0, "claude")
	d.advanceClock(enterDelay)
	expect.Equal(t, "once the box is back", d.getInput(0), formatPaste("b")+"\r")
}

func TestAgentWithoutInputBoxStaysStarting(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "gemini"))
	d.job = []agent.Program{{PID: fakeAgentPID, Name: "gemini"}}
	d.printOutput(0, "\x1b[?2004h\x1b]0;◇  Ready (project)\aloading")
	id := d.sendRequest(`{"type":"send","text":"a"}`)
	d.advanceClock(agentStartLimit)
	actual := []string{d.getReply(id), d.getInput(0), d.getPaneState(0).Agent}
	expect.Equal(t, "result", actual, []string{"timeout", "", "starting"})
}

func TestEnterIsNotSentToDialogThatOpensAfterText(t *testing.T) {
	for name, requests := range map[string][]string{
		"in one send":  {`{"type":"send","text":"a"}`},
		"in two sends": {`{"type":"send","text":"a","enter":false}`, `{"type":"send","keys":["enter"]}`},
	} {
		d := startClaude(t, newConfig(100, 30, "claude"))
		id := d.sendRequest(requests[0])
		d.printOutput(0, drawMenu)
		for _, request := range requests[1:] {
			id = d.sendRequest(request)
		}
		d.advanceClock(time.Second)
		expect.Equal(t, name, []string{d.getReply(id), d.getInput(0)}, []string{"blocked", formatPaste("a")})
	}
}

func TestEnterIsNotSentWithoutEcho(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.echoingRuns = nil
	id := d.sendRequest(`{"type":"send","text":"a"}`)
	d.advanceClock(time.Minute)
	expect.Equal(t, "reply and input", []string{d.getReply(id), d.getInput(0)}, []string{"timeout", formatPaste("a")})
	expectContains(t, "message", findLastError(d).Message, "Enter was not pressed")
}

func TestAgentOverSSHIsDetectedByTitleAndGated(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "ssh host"))
	d.job = []agent.Program{{PID: 9, Name: "ssh"}}
	d.printOutput(0, "\x1b]0;◇  Ready (project)\a")
	d.showInputBox(0, "gemini")
	actual := []string{d.getPaneState(0).Controller, d.getPaneState(0).Agent}
	expect.Equal(t, "state", actual, []string{"gemini", "ready"})
	d.printOutput(0, drawMenu)
	d.advanceClock(time.Second)
	expect.Equal(t, "a send at its menu", d.sendPrompt("a"), "blocked")
	d.printOutput(0, "\x1b[?2004l"+clearScreen+"$ ")
	d.sendPrompt("ls")
	expect.Equal(t, "input after it has exited", strings.TrimSpace(d.getInput(0)), "ls")
}

func TestSendWaitsForStartingAgentOverSSH(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "ssh host"))
	d.job = []agent.Program{{PID: 9, Name: "ssh"}}
	d.printOutput(0, "\x1b]0;◇  Ready (project)\aLoading")
	d.sendRequest(`{"type":"send","text":"a"}`)
	d.advanceClock(time.Second)
	expect.Equal(t, "before its input box", []string{d.getPaneState(0).Agent, d.getInput(0)}, []string{"starting", ""})
	d.showInputBox(0, "gemini")
	d.advanceClock(time.Second)
	expectContains(t, "after it", d.getInput(0), formatPaste("a"))
}

func TestSendWaitsForAgentNamedInCommand(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "npm ci && ./run.sh claude"))
	d.inputState = program.InputState{}
	d.sendRequest(`{"type":"send","text":"a"}`)
	d.advanceClock(time.Minute)
	expect.Equal(t, "before the agent starts", d.getInput(0), "")
	d.job = []agent.Program{{PID: 9, Name: "claude", Args: []string{"claude"}}}
	d.advanceClock(time.Second)
	d.reportStates("idle")
	d.showInputBox(0, "claude")
	d.advanceClock(2 * time.Second)
	expect.Equal(t, "at its input box", d.getInput(0), formatPaste("a")+"\r")
}

func TestSendReachesOtherReaderOfCommandNamingAgent(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "grep claude"))
	d.inputState = program.InputState{HasReader: true}
	d.sendRequest(`{"type":"send","text":"a"}`)
	d.advanceClock(time.Second)
	expect.Equal(t, "input", d.getInput(0), "a\r")
}

func TestSendWaitsForBracketedPasteMode(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.printOutput(0, "\x1b[?2004l")
	d.sendRequest(`{"type":"send","text":"a b"}`)
	d.advanceClock(time.Second)
	expect.Equal(t, "without bracketed paste", d.getInput(0), "")
	d.printOutput(0, "\x1b[?2004h")
	d.advanceClock(time.Second)
	expect.Equal(t, "with it", d.getInput(0), formatPaste("a b")+"\r")
}

func TestTextForExitedAgentNeverReachesShell(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "bash"))
	d.holdResults = true
	id := d.sendRequest(`{"type":"send","text":"rm -rf"}`)
	expect.Equal(t, "the target process", findEffects[effect.Write](d)[0].Reader, fakeAgentPID)
	d.failNextResult(program.ErrNoReader)
	expect.Equal(t, "outcome", []string{d.getReply(id), d.getPaneState(0).Agent}, []string{"pane_dead", "left"})
}

func TestPromptIsNotResentToSilentAgent(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.sendPrompt("fix the lint errors")
	d.advanceClock(2 * agent.TurnStartTimeout)
	expect.Equal(t, "input", d.getInput(0), "\x1b[200~fix the lint errors\x1b[201~\r")
}

func TestIdenticalPromptsToCodexAreSerialized(t *testing.T) {
	found := agent.TranscriptUpdate{
		ExpectsTranscript: true,
		Path:              "/t",
		Exchanges:         []agent.Exchange{{Seq: 1, Prompt: "go"}},
	}
	for name, release := range map[string]func(*driver){
		"the first finds its transcript": func(d *driver) {
			d.update(effect.TranscriptUpdated{Run: d.getRunID(0), PID: fakeAgentPID, TranscriptUpdate: found})
		},
		"the first never does": func(d *driver) { d.advanceClock(5 * time.Second) },
	} {
		d := newDriver(t, newConfig(200, 30, "codex", "codex", "codex"))
		d.job = []agent.Program{{PID: fakeAgentPID, Name: "codex", Args: []string{"codex"}}}
		d.advanceClock(time.Second)
		for i, text := range []string{"go", "go", "something else"} {
			d.showInputBox(i, "codex")
			d.printOutput(i, formatStatusReport("idle", ""))
			d.sendRequest(fmt.Sprintf(`{"type":"send","pane":%d,"text":%q}`, i, text))
			d.advanceClock(2 * enterDelay)
		}
		submitted := func() (turns []agent.TurnID) {
			for paneID := range 3 {
				turns = append(turns, d.getPane(paneID).Agent.CurrentTurn().ID)
			}
			return turns
		}
		d.reportStates("working")
		expect.Equal(t, "before "+name, submitted(), []agent.TurnID{1, 0, 1})
		release(d)
		d.advanceClock(2 * enterDelay)
		expect.Equal(t, "after "+name, submitted(), []agent.TurnID{1, 1, 1})
	}
}
