package model

import (
	"strings"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/panes/grid"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// overflowingOutput has more text than a pane retains beside a small history.
var overflowingOutput = strings.Repeat(strings.Repeat("x", 31)+"\r\n", grid.RetainedTextBytes/16)

func TestReadReturnsNewLines(t *testing.T) {
	d := newDriver(t, newConfig(40, 5, "a"))
	d.printOutput(0, "one\r\ntwo\r\n$ ")
	expected := `{"pane":0,"text":"one\ntwo\n","partial":"$ ","cursor":2,"lost":0,"alt":false}`
	expect.Equal(t, "first", d.callVerb(`{"type":"read"}`), expected)
	d.printLines(0, 110)
	expectContains(t, "second", d.callVerb(`{"type":"read","since":2}`), `"text":"$ line 1\n`, `"cursor":112,"lost":0`)
	d.exitProcess(0, 0)
	d.callVerb(`{"type":"respawn"}`)
	d.printOutput(0, "again\r\n")
	expectContains(t, "after a respawn", d.callVerb(`{"type":"read","since":112}`), `"text":"again\n"`, `"lost":0`)
}

func TestLostLinesAreAnError(t *testing.T) {
	d := newDriver(t, newConfig(40, 5, "server"))
	d.printOutput(0, "ready\r\n"+overflowingOutput)
	for _, request := range []string{
		`"read"`,
		`"read","since":1`,
		`"wait","until":"text","pattern":"ready","since":0`,
	} {
		expect.Equal(t, request, d.callVerb(`{"type":`+request+`}`), "incomplete")
	}
	rest := decodeReply[sockapi.ReadResult](t, d.callVerb(`{"type":"read","allow_loss":true}`))
	expect.Equal(t, "lines given and lost", strings.Count(rest.Text, "\n")+rest.Lost, int(rest.Cursor))

	id := d.sendRequest(`{"type":"wait","until":"text","pattern":"ready","timeout_ms":100}`)
	d.advanceClock(time.Second)
	expect.Equal(t, "a wait with no cursor", d.getReply(id), "timeout")
	expectContains(t, "its error", findLastError(d).Message, "may have been missed")
}

func TestTextClearedWhilePrivateCannotBeRead(t *testing.T) {
	d := newDriver(t, newConfig(40, 5, "shell"))
	d.runCommand("private")
	d.printOutput(0, "secret\r\n\x1b[H\x1b[2J\x1b[3Jpublic\r\n")
	d.runCommand("private")
	expectContains(t, "read", d.callVerb(`{"type":"read","allow_loss":true}`), `"text":"public\n"`, `"lost":1`)
}

func TestSubscriberGetsOutputUntilUnsubscribe(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a", "b"))
	d.callVerb(`{"type":"subscribe","pane":1}`)
	d.callVerb(`{"type":"subscribe","pane":1}`)
	d.printOutput(0, "other")
	d.printOutput(1, "\x1b[1m\xff")
	d.callVerb(`{"type":"unsubscribe","pane":1}`)
	d.printOutput(1, "later")
	output := sockapi.Output{Pane: 1, Data: []byte("\x1b[1m\xff")}
	expected := []effect.ForwardOutput{{Clients: []sockapi.ClientID{0}, Output: output}}
	expect.Equal(t, "forwarded", findEffects[effect.ForwardOutput](d), expected)
}
