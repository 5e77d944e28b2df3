package model

import (
	"slices"
	"strings"
	"testing"
	"time"

	"magmux/panes/agent"
	"magmux/sockapi/expect"
)

func TestPromptRestoredByInterruptIsErased(t *testing.T) {
	const erased, typed = "\x15\x7f\x0b\x15\x7f\x0b", "\x1b[200~b\x1b[201~\r"
	for name, c := range map[string]struct {
		then     func(*driver)
		expected string
	}{
		"not before it is back": {func(d *driver) { d.printOutput(0, "\r❯ ") }, ""},
		"once it is back":       {func(d *driver) { d.printOutput(0, "\x1b[?25l\r❯ a") }, erased + typed},
		"even if never seen":    {func(d *driver) { d.advanceClock(2 * time.Second) }, erased + typed},
		"not after some output": {func(d *driver) {
			d.recordExchange(agent.Exchange{Seq: 2, Response: "half", Outcome: agent.TurnInterrupted, EndedAt: d.clock})
		}, typed},
	} {
		d := startClaude(t, newConfig(100, 30, "claude"))
		// The response of this first turn must not be attributed to the interrupted turn.
		d.reportStates("working")
		d.recordExchange(agent.Exchange{
			Seq:      1,
			Response: "quick",
			Outcome:  agent.TurnFinished,
			IsFinal:  true,
			At:       d.clock,
			EndedAt:  d.clock,
		})
		d.reportStates("done")
		d.sendPrompt("a")
		d.reportStates("working")
		d.advanceClock(time.Millisecond)
		d.reportStates("idle")
		expect.Equal(t, "interrupted", d.getPaneState(0).Interrupted, true)
		before := d.getInput(0)
		d.sendPrompt("b")
		c.then(d)
		d.advanceClock(2 * enterDelay)
		expect.Equal(t, name, strings.TrimPrefix(d.getInput(0), before), c.expected)
	}
}

func TestAgentDraftBlocksSendUntilCleared(t *testing.T) {
	for keys, isBusy := range map[string]bool{
		"a b":                     true,
		"a b backspace":           true,
		"a shift+enter":           true,
		`a \ enter`:               true,
		"a esc":                   true,
		"a shift+enter b ctrl+u":  true,
		"a b backspace backspace": false, "a enter": false, "a ctrl+c": false, "a ctrl+u": false, "a b ctrl+w": false,
		"a esc esc": false, "up down": false, "left": false,
	} {
		d := startClaude(t, newConfig(100, 30, "claude"))
		d.pressKeys(keys)
		d.advanceClock(time.Hour)
		expect.Equal(t, keys, d.sendPrompt("status?") == "busy", isBusy)
	}
}

func TestSendEchoDoesNotRestoreClearedDraft(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.pressKeys("up down")
	d.advanceClock(time.Hour)
	id := d.sendRequest(`{"type":"send","text":"a"}`)
	d.printOutput(0, "a")
	d.advanceClock(enterDelay)
	expect.Equal(t, "reply", d.getReply(id), `{"pane":0,"bytes":1,"enter":true,"turn":1}`)
}

func TestRecalledHistoryLineIsDetectedOnScreen(t *testing.T) {
	const empty, atStart = "\r❯ \x1b[K", "\r❯ earlier\x1b[K\r❯ "
	for name, c := range map[string]struct {
		up, down string
		isBusy   bool
	}{
		"erased":                        {"earlier", empty, false},
		"erased, with the placeholder":  {"earlier", "\r❯ try this\r❯ ", false},
		"erased after the cursor":       {atStart, empty, false},
		"there, behind the cursor":      {"earlier", atStart, true},
		"shown away from the cursor":    {"\x1b7\x1b[5Hearlier\x1b8", "", true},
		"behind a cursor that is shown": {"\x1b[?25h" + atStart, "", true},
	} {
		d := startClaude(t, newConfig(100, 30, "claude"))
		d.printOutput(0, "\x1b[?25l\r❯ try this\r❯ ")
		d.pressKeys("up")
		d.printOutput(0, c.up)
		d.pressKeys("down")
		d.printOutput(0, c.down)
		d.advanceClock(time.Hour)
		expect.Equal(t, name, d.sendPrompt("status?") == "busy", c.isBusy)
	}
}

func TestUnsubmittedTextIsErasedBeforeNextSend(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude"))
	d.sendRequest(`{"type":"send","text":"/unknown"}`)
	echoing := slices.Clone(d.echoingRuns)
	d.echoingRuns = nil
	d.advanceClock(enterDelay)
	d.echoingRuns = echoing
	d.sendRequest(`{"type":"send","text":"b"}`)
	d.advanceClock(5 * time.Second)
	expect.Equal(t, "input", d.getInput(0), formatPaste("/unknown ")+"\r\x15\x7f\x0b\x15\x7f\x0b"+formatPaste("b")+"\r")
}
