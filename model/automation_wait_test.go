package model

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestWaitForTextMatchesScreenAndLaterOutput(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"on the screen already": {"listening on :8080\r\n", ""},
		"printed later":         {"", "listening on :8080\r\n"},
		"with no newline yet":   {"", "listening on :8080"},
		"across two reads":      {"listening o", "n :8080\r\n"},
		"wrapped":               {"", strings.Repeat(".", 30) + "listening on :8080\r\n"},
		"beyond the history":    {"", "listening on :8080\r\n" + strings.Repeat("more\r\n", 500)},
		"cleared at once":       {"", "listening on :8080\x1b[H\x1b[2J"},
		"on the other screen":   {"", "\x1b[?1049h\x1b[3;3H\x1b[1mlistening\x1b[m on :8080"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t, newConfig(40, 5, "server"))
			d.printOutput(0, c.before)
			id := d.sendRequest(`{"type":"wait","until":"text","pattern":"listening on :(\\d+)"}`)
			d.printOutput(0, c.after)
			expectContains(t, "reply", d.getReply(id), `"groups":["listening on :8080","8080"]`)
		})
	}
}

func TestWaitForTextSearchesEarlierOutput(t *testing.T) {
	const ready, wait = "database\tready \r\n", `{"type":"wait","until":"text","pattern":"^database\\tready$"`
	for name, c := range map[string]struct {
		printed, arguments string
		isFound            bool
	}{
		"in the history":           {ready + strings.Repeat("more\r\n", 40), "", true},
		"past the history's limit": {ready + strings.Repeat("more\r\n", 3000), "", true},
		"erased from the screen":   {ready + "\x1b[H\x1b[2J", "", true},
		"before clear":             {ready + "\x1b[H\x1b[2J\x1b[3J", "", false},
		"before clear, with since": {ready + "\x1b[H\x1b[2J\x1b[3J", `,"since":0`, true},
		"after lost lines":         {overflowingOutput + ready + "\r\n", `,"since":0`, true},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t, newConfig(40, 5, "server"))
			d.printOutput(0, c.printed)
			reply := d.callVerb(wait + c.arguments + "}")
			expect.Equal(t, "found", strings.Contains(reply, `"line":"database\tready"`), c.isFound)
		})
	}
}

func TestWaitForTextIgnoresOutputBeforeRespawn(t *testing.T) {
	d := newDriver(t, newConfig(40, 5, "server"))
	d.printOutput(0, "ready\r\n")
	d.exitProcess(0, 1)
	d.callVerb(`{"type":"respawn"}`)
	expect.Equal(t, "wait", d.callVerb(`{"type":"wait","until":"text","pattern":"ready"}`), "")
	expectContains(t, "read", d.callVerb(`{"type":"read"}`), `"text":"ready\n"`)
}

func TestWaitSinceCursorIgnoresEarlierLines(t *testing.T) {
	d := newDriver(t, newConfig(40, 5, "tests"))
	d.printOutput(0, "PASS 1\r\n")
	early := d.sendRequest(`{"type":"wait","until":"text","pattern":"PASS","since":1}`)
	expect.Equal(t, "before the second", d.getReply(early), "")
	d.printOutput(0, "PASS 2\r\n"+strings.Repeat("\r\n", 20))
	expectContains(t, "reply", d.getReply(early), `"line":"PASS 2"`)
	fromHistory := d.callVerb(`{"type":"wait","until":"text","pattern":"PASS","since":1}`)
	expectContains(t, "from history", fromHistory, `"line":"PASS 2"`)
	reply := d.callVerb(`{"type":"wait","until":"text","pattern":"PASS","since":99}`)
	expect.Equal(t, "a cursor past the end", reply, "bad_request")
}

func TestWaitForTextMatchesLastLineBeforeExit(t *testing.T) {
	config := newConfig(40, 5, "build")
	config.Wait = true
	d := newDriver(t, config)
	found := d.sendRequest(`{"type":"wait","until":"text","pattern":"built"}`)
	missed := d.sendRequest(`{"type":"wait","until":"text","pattern":"never"}`)
	d.holdResults = true
	d.printOutput(0, "built\r\n")
	d.exitProcess(0, 0)
	d.deliverResults()
	expectContains(t, "found", d.getReply(found), `"line":"built"`)
	expect.Equal(t, "missed", d.getReply(missed), "pane_dead")
	expect.Equal(t, "finishes", len(findEffects[effect.Finish](d)), 1)
}

func TestWaitForExitReturnsFirstPaneAndStatus(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a", "b"))
	id := d.sendRequest(`{"type":"wait","panes":[0,1],"until":"exit"}`)
	d.exitProcess(1, 3)
	expect.Equal(t, "reply", d.getReply(id), `{"pane":1,"state":"failed","cursor":0,"exitCode":3}`)
	expect.Equal(t, "afterwards", d.callVerb(`{"type":"wait","pane":1,"until":"exit"}`), d.getReply(id))
	closed := d.sendRequest(`{"type":"wait","pane":0,"until":"exit"}`)
	d.callVerb(`{"type":"close_pane","pane":0}`)
	expect.Equal(t, "closed", d.getReply(closed), "pane_dead")
}

func TestWaitForQuietRestartsAtEachOutput(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	d.advanceClock(time.Minute)
	id := d.sendRequest(`{"type":"wait","until":"quiet","quiet_ms":100}`)
	d.advanceClock(99 * time.Millisecond)
	d.printOutput(0, "x")
	d.advanceClock(99 * time.Millisecond)
	expect.Equal(t, "too early", d.getReply(id), "")
	d.advanceClock(time.Millisecond)
	expectContains(t, "reply", d.getReply(id), `"pane":0`)
}

func TestWaitForSettledIncludesPendingSend(t *testing.T) {
	d := startReportingAgent(t, newConfig(80, 24, "agent"))
	d.sendRequest(`{"type":"send","text":"one"}`)
	id := d.sendRequest(`{"type":"wait","until":"settled"}`)
	d.advanceClock(time.Second)
	expect.Equal(t, "before the turn", d.getReply(id), "")
	d.playTurn(0, "done")
	expectContains(t, "reply", d.getReply(id), `"state":"awaiting_input"`, `"outcome":"finished"`)
	expect.Equal(t, "when idle", strings.Count(d.callVerb(`{"type":"wait","until":"settled"}`), "finished"), 1)
}

func TestWaitTimeoutDescribesPane(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "make all"))
	d.printOutput(0, "compiling\r\n")
	id := d.sendRequest(`{"type":"wait","until":"exit","timeout_ms":2000}`)
	d.advanceClock(2 * time.Second)
	expect.Equal(t, "code", d.getReply(id), "timeout")
	expectContains(t, "message", findLastError(d).Message, "pane 0 (make all) is running", `2s ago: "compiling"`)
}

func TestWaitEndsOnCancelOrDisconnect(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	first := d.sendRequest(`{"type":"wait","until":"text","pattern":"x","timeout_ms":9000}`)
	second := d.sendRequest(`{"type":"wait","until":"exit"}`)
	expect.Equal(t, "cancel", d.callVerb(fmt.Sprintf(`{"type":"cancel","request":%d}`, first)), `{"canceled":true}`)
	expect.Equal(t, "again", d.callVerb(fmt.Sprintf(`{"type":"cancel","request":%d}`, first)), `{"canceled":false}`)
	expect.Equal(t, "replies", []string{d.getReply(first), d.getReply(second)}, []string{"canceled", ""})
	d.update(sockapi.Left{})
	d.advanceClock(2 * time.Second)
	expect.Equal(t, "timers", len(d.timers), 0)
	replyCount := len(findEffects[effect.Reply](d))
	d.printOutput(0, "x\r\n")
	d.exitProcess(0, 0)
	d.update(effect.Stop{})
	expect.Equal(t, "replies after the client disconnected", len(findEffects[effect.Reply](d)), replyCount)
}

func TestInvalidWaitErrorNamesField(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	for request, field := range map[string]string{
		`"until":"later"`:                     "until",
		`"until":"text"`:                      "pattern",
		`"until":"text","pattern":"("`:        "pattern",
		`"until":"exit","timeout_ms":-1`:      "timeout_ms",
		`"until":"quiet","quiet_ms":-1`:       "quiet_ms",
		`"until":"exit","pane":0,"panes":[0]`: "panes",
		`"until":"exit","panes":[]`:           "panes",
		`"until":"exit","timeout_ms":0.5`:     "timeout_ms",
	} {
		expect.Equal(t, request, d.callVerb(`{"type":"wait",`+request+`}`), "bad_request")
		expectContains(t, request, findLastError(d).Message, field)
	}
}
