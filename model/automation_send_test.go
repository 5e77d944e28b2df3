package model

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestSendDelaysEnterAfterText(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "agent"))
	id := d.sendRequest(`{"type":"send","text":"fix it"}`)
	d.advanceClock(149 * time.Millisecond)
	expect.Equal(t, "before the pause is over", d.getInput(0), "fix it")
	expect.Equal(t, "the reply by then", d.getReply(id), "")
	d.advanceClock(time.Millisecond)
	expect.Equal(t, "reply", d.getReply(id), `{"pane":0,"bytes":6,"enter":true,"turn":1}`)
	d.advanceClock(time.Minute)
	expect.Equal(t, "input after a minute without output", d.getInput(0), "fix it\r")
}

func TestSendEncodesTextAndKeys(t *testing.T) {
	for _, c := range []struct{ modes, fields, expected string }{
		{"", `"text":"ls"`, "ls\r"},
		{"", `"text":"ls","enter":false`, "ls"},
		{"", `"text":""`, "\r"},
		{"", `"enter":true`, "\r"},
		{"", `"keys":["ctrl-d"]`, "\x04"},
		{"", `"text":"l","keys":["tab","up"]`, "l\t\x1b[A\r"},
		{"\x1b[?1h", `"keys":["up"]`, "\x1bOA"},
		{"\x1b[>1u", `"keys":["shift+enter"]`, "\x1b[13;2u"},
		{"", `"text":"a\nb"`, "a\nb\r"},
		{"\x1b[?2004h", `"text":"ab"`, "ab\r"},
		{"\x1b[?2004h", `"text":"a\n\u001b[201~b"`, "\x1b[200~a\nb\x1b[201~\r"},
		{"", `"text":"a","keys":["pagedwn"]`, ""},
	} {
		d := newDriver(t, newConfig(80, 24, "sh"))
		d.quickEnter = true
		d.printOutput(0, c.modes)
		d.sendRequest(`{"type":"send",` + c.fields + `}`)
		expect.Equal(t, c.fields, d.getInput(0), c.expected)
	}
}

func TestSendDelaysKeyAfterEsc(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "vim"))
	d.sendRequest(`{"type":"send","keys":["i","esc",":","q"]}`)
	expect.Equal(t, "at once", d.getInput(0), "i\x1b")
	d.advanceClock(enterDelay)
	expect.Equal(t, "after the pause", d.getInput(0), "i\x1b:q")
}

func TestSendsAreOrderedPerPaneAndIndependentAcrossPanes(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a", "b"))
	d.sendRequest(`{"type":"send","pane":0,"text":"one"}`)
	d.sendRequest(`{"type":"send","pane":0,"text":"two"}`)
	d.sendRequest(`{"type":"send","pane":0,"keys":["ctrl-c"]}`)
	d.sendRequest(`{"type":"send","pane":1,"text":"other"}`)
	expect.Equal(t, "at once", []string{d.getInput(0), d.getInput(1)}, []string{"one", "other"})
	d.advanceClock(time.Second)
	expect.Equal(t, "in the end", d.getInput(0), "one\rtwo\r\x03")
}

func TestSendRepliesOnlyAfterDelivery(t *testing.T) {
	for err, expected := range map[error][2]string{
		program.ErrStalled:  {"timeout", "timeout"},
		program.ErrClosed:   {"pane_dead", "pane_dead"},
		program.ErrLongLine: {"busy", `{"pane":0,"bytes":0,"enter":false}`},
	} {
		d := newDriver(t, newConfig(80, 24, "a"))
		d.holdResults = true
		first, second := d.sendRequest(`{"type":"send","text":"one"}`), d.sendRequest(`{"type":"send","keys":["x"]}`)
		expect.Equal(t, "before the outcome", d.getReply(first), "")
		d.failNextResult(err)
		d.deliverResults()
		d.advanceClock(time.Second)
		expect.Equal(t, err.Error(), [2]string{d.getReply(first), d.getReply(second)}, expected)
		expect.Equal(t, "Enter pressed", strings.Contains(d.getInput(0), "\r"), false)
	}
}

func TestSendFailsWhenPaneExits(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	id := d.sendRequest(`{"type":"send","text":"one"}`)
	d.exitProcess(0, 0)
	d.advanceClock(time.Second)
	expect.Equal(t, "the send in progress", d.getReply(id), "pane_dead")
	expect.Equal(t, "a later one", d.callVerb(`{"type":"send","text":"two"}`), "pane_dead")
	expect.Equal(t, "written", d.getInput(0), "one")
}

func TestSendQueueHasByteLimit(t *testing.T) {
	const sendCount = 64
	d := newDriver(t, newConfig(80, 24, "a"))
	d.holdResults = true
	// Each send counts for 256 bytes more than its text.
	text := strings.Repeat("x", queuedSendByteLimit/sendCount-256)
	for range sendCount {
		d.update(sockapi.Request{Verb: sockapi.Send.VerbInfo, Args: &sockapi.SendArgs{Text: &text}})
	}
	expect.Equal(t, "replies up to the limit", len(findEffects[effect.Reply](d)), 0)
	expect.Equal(t, "the reply over the limit", d.callVerb(`{"type":"send","text":"one more"}`), "busy")
}

func TestSendRefusesTextWhileUserHasDraft(t *testing.T) {
	const text, ok = `{"type":"send","text":"?","enter":false}`, `{"pane":0,"bytes":1,"enter":false}`
	for name, c := range map[string]struct {
		then              func(*driver)
		request, expected string
	}{
		"just typed":      {func(*driver) {}, text, "busy"},
		"nine seconds on": {func(d *driver) { d.advanceClock(9 * time.Second) }, text, "busy"},
		"ten seconds on":  {func(d *driver) { d.advanceClock(10 * time.Second) }, text, ok},
		"still editing": {func(d *driver) {
			d.advanceClock(9 * time.Second)
			d.pressKeys("left")
			d.advanceClock(9 * time.Second)
		}, text, "busy"},
		"submitted":   {func(d *driver) { d.pressKeys("enter") }, text, ok},
		"interrupted": {func(d *driver) { d.pressKeys("ctrl+c") }, text, ok},
		"pasted": {func(d *driver) {
			d.pressKeys("enter")
			d.update(tea.PasteMsg{Content: "x"})
		}, text, "busy"},
		"in a former run": {func(d *driver) {
			d.exitProcess(0, 0)
			d.sendRequest(`{"type":"respawn"}`)
		}, text, ok},
		"forced": {func(*driver) {}, `{"type":"send","text":"?","enter":false,"force":true}`, ok},
		"keys are not text": {
			func(*driver) {},
			`{"type":"send","keys":["ctrl-c"]}`,
			`{"pane":0,"bytes":0,"enter":false}`,
		},
	} {
		d := newDriver(t, newConfig(80, 24, "a"))
		d.pressKeys("r m")
		c.then(d)
		expect.Equal(t, name, d.callVerb(c.request), c.expected)
		expect.Equal(t, name+": typed", strings.Contains(d.getInput(0), "?"), c.expected == ok)
	}
}

func TestQueuedSendChecksDraftWhenDequeued(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	d.holdResults = true
	d.sendRequest(`{"type":"send","keys":["enter"]}`)
	queued := d.sendRequest(`{"type":"send","text":"status?"}`)
	d.pressKeys("x")
	d.deliverResults()
	expect.Equal(t, "reply", d.getReply(queued), "busy")
	expect.Equal(t, "written", d.getInput(0), "\rx")
}
