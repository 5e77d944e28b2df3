package model

import (
	"testing"
	"time"

	"magmux/panes/agent"
	"magmux/sockapi/expect"
)

func TestMenuCountsAsDialogOnlyWhenItReplacesInputBox(t *testing.T) {
	const menu = "Trust this folder?\r\n ❯ 1. Yes\r\n   2. No"
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.printOutput(0, clearScreen+"\x1b[?25l"+menu)
	d.advanceClock(time.Second)
	expect.Equal(t, "a menu that replaces the input box", d.getPaneState(0).Blocked,
		"Trust this folder?\n❯ 1. Yes\n2. No")
	d.showInputBox(0, "claude")
	d.reportStates("working", "done")
	d.printOutput(0, clearScreen+menu+"\r\n────\r\n❯ ")
	d.advanceClock(time.Minute)
	expect.Equal(t, "a menu inside a response", d.getPaneState(0).Agent, "finished")
}

func TestTurnThatEndsAtMenuIsBlocked(t *testing.T) {
	for name, c := range map[string]struct {
		reportsAfter []string
		expected     string
	}{
		"dismissed": {[]string{"idle"}, "finished"},
		"accepted":  {[]string{"idle", "working"}, "working"},
	} {
		d := startAgent(t, "codex")
		d.reportStates("idle")
		id := d.sendRequest(`{"type":"ask","text":"design"}`)
		d.advanceClock(enterDelay)
		d.reportStates("working")
		d.printOutput(0, "\x1b[9HPlan mode\x1b8")
		d.recordTurn(1, "design", "the plan")
		d.reportStates("done")
		d.advanceClock(100 * time.Millisecond)
		d.printOutput(0, drawMenu)
		d.advanceClock(time.Second)
		expectContains(t, "ask", d.getReply(id), `"outcome":"blocked"`, `"response":"the plan"`, "Implement this plan?")
		expect.Equal(t, "the next ask", d.callVerb(`{"type":"ask","text":"else"}`), "blocked")
		expect.Equal(t, "input", d.getInput(0), formatPaste("design")+"\r")

		d.showInputBox(0, "codex")
		d.reportStates(c.reportsAfter...)
		d.advanceClock(time.Second)
		expect.Equal(t, name, []any{d.getPaneState(0).Agent, d.getPaneState(0).Turn}, []any{c.expected, 1})
	}
}

func TestGeminiWithStaticTitleIsTrackedByScreen(t *testing.T) {
	const drawSpinner = clearScreen + " ⠋ Thinking... (esc to cancel, 0s)\r\n▄▄▄▄\r\n > "
	d := startAgent(t, "gemini")
	d.printOutput(0, "\x1b]0;Gemini CLI (project)\a")
	id := d.sendRequest(`{"type":"ask","text":"create"}`)
	d.advanceClock(time.Second)
	d.printOutput(0, drawSpinner)
	d.recordTurn(1, "create", "Starting step 1.")
	d.advanceClock(time.Second)
	expect.Equal(t, "while it works", d.getReply(id), "")
	d.printOutput(0, clearScreen+"╭──\r\n│ Allow execution?\r\n│ ● 1. Allow once\r\n│   2. No\r\n╰──\r\n")
	d.advanceClock(time.Second)
	expectContains(t, "ask", d.getReply(id), `"outcome":"blocked"`, "Allow execution?")
	expect.Equal(t, "the next ask", d.callVerb(`{"type":"ask","text":"else"}`), "blocked")

	d.printOutput(0, drawSpinner)
	d.advanceClock(time.Second)
	d.recordTurn(1, "create", "Created.")
	d.showInputBox(0, "gemini")
	s := d.getPaneState(0)
	expect.Equal(t, "once approved", []any{s.Agent, s.Turn, s.Response}, []any{"finished", 1, "Created."})
}

func TestSubagentDialogStaysBlockedAfterParentResponse(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.reportStates("working", "working:id=a")
	d.recordTurn(1, "delegate", "")
	d.reportStates("blocked may I?")
	d.recordTurn(1, "delegate", "Delegated.")
	d.advanceClock(time.Minute)
	actual := []string{d.getPaneState(0).Agent, d.sendPrompt("more")}
	expect.Equal(t, "state and send", actual, []string{"blocked", "blocked"})
}

func TestPromptInterceptedByDialogIsInterrupted(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.sendPrompt("a")
	d.printOutput(0, drawMenu)
	d.advanceClock(time.Second)
	d.showInputBox(0, "claude")
	d.advanceClock(time.Minute)
	turn := d.getPane(0).Agent.CurrentTurn()
	expect.Equal(t, "turn", []any{turn.Outcome, turn.Error}, []any{agent.TurnInterrupted, "no turn started"})
}

func TestStartupDialogReportedAsTaskBlocksRemoteAgent(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "ssh host"))
	d.job = []agent.Program{{PID: 9, Name: "ssh"}}
	d.printOutput(0, drawMenu+"\x1b]7501;state=blocked:app=codex:kind=permission:id=startup/trust\a")
	d.advanceClock(time.Second)
	expect.Equal(t, "a send at the dialog", []string{d.sendPrompt("a"), d.getInput(0)}, []string{"blocked", ""})
	d.printOutput(0, clearScreen+"\x1b]7501;state=clear:id=startup/trust\a")
	expect.Equal(t, "after the dialog", d.getPaneState(0).Agent, "starting")
	d.printOutput(0, "\x1b]7501;state=idle:app=codex\a")
	d.showInputBox(0, "codex")
	expect.Equal(t, "at the input box", d.getPaneState(0).Agent, "ready")
}

func TestClosedDialogStillOnScreenIsNotNewDialog(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.printOutput(0, drawMenu)
	d.reportStates("working", "blocked may I?")
	d.advanceClock(time.Minute)
	d.reportStates("idle")
	d.recordTurn(1, "create", "Starting step 1.")
	id := d.sendRequest(`{"type":"send","text":"a"}`)
	d.advanceClock(time.Second)
	expect.Equal(t, "before the redraw", []string{d.getReply(id), d.getInput(0)}, []string{"", ""})
	d.showInputBox(0, "claude")
	d.advanceClock(3 * time.Second)
	expectContains(t, "after it", d.getInput(0), formatPaste("a")+"\r")
}
