package model

import (
	"fmt"
	"testing"

	"magmux/model/effect"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestEveryVerbHasHandler(t *testing.T) {
	for _, verb := range sockapi.Verbs {
		d := newDriver(t, newConfig(80, 24, "a"))
		id := d.sendRequest(fmt.Sprintf(`{"type":%q}`, verb.Name))
		d.update(effect.Stop{})
		if replies := d.getReplies(id); len(replies) != 1 || replies[0] == "unknown_verb" || replies[0] == "internal" {
			t.Errorf("%s has no handler: its replies are %q", verb.Name, replies)
		}
	}
}

func TestInvalidRequestsGetTheirErrorCodes(t *testing.T) {
	config := newConfig(60, 8, "a", "b", "c", "d")
	config.Commands[0].Label, config.Commands[1].Label = "twin", "twin"
	d := newDriver(t, config)
	d.exitProcess(2, 0)
	d.sendRequest(`{"type":"close_pane","pane":3}`)
	for request, expected := range map[string]string{
		`{"type":"capture"}`:                                   "bad_request",
		`{"type":"capture","pane":"twin"}`:                     "bad_request",
		`{"type":"capture","pane":"nobody"}`:                   "no_such_pane",
		`{"type":"capture","pane":-1}`:                         "no_such_pane",
		`{"type":"capture","pane":3}`:                          "no_such_pane",
		`{"type":"capture","pane":5}`:                          "no_such_pane",
		`{"type":"capture","pane":0,"offset":-1}`:              "bad_request",
		`{"type":"send","pane":0}`:                             "bad_request",
		`{"type":"send","pane":2,"text":"x"}`:                  "pane_dead",
		`{"type":"send","pane":4,"text":"x"}`:                  "pane_is_control",
		`{"type":"close_pane","pane":4}`:                       "pane_is_control",
		`{"type":"focus","pane":4}`:                            "pane_is_control",
		`{"type":"respawn","pane":0}`:                          "busy",
		`{"type":"resize","cols":90,"rows":30}`:                "unsupported",
		`{"type":"tint","color":"mauve"}`:                      "bad_request",
		`{"type":"overlay","pane":0,"style":"loud"}`:           "bad_request",
		`{"type":"open_pane"}`:                                 "bad_request",
		`{"type":"open_pane","cmd":"x","argv":["x"]}`:          "bad_request",
		`{"type":"open_pane","cmd":"x","label":"12"}`:          "bad_request",
		`{"type":"open_pane","cmd":"x","ratio":1}`:             "bad_request",
		`{"type":"open_pane","cmd":"x","env":["=x"]}`:          "bad_request",
		`{"type":"open_pane","cmd":"x","cwd":"/a","dir":"/b"}`: "bad_request",
		`{"type":"open_pane","cmd":"x","target":4}`:            "pane_is_control",
		`{"type":"open_pane","cmd":"x","target":0}`:            "too_small",
		`{"type":"open_pane","cmd":"x","split":"diagonal"}`:    "bad_request",
	} {
		expect.Equal(t, request, d.callVerb(request), expected)
	}
	expect.Equal(t, "processes started", len(findEffects[effect.Spawn](d)), 4)
}

func TestResizeSetsHeadlessSize(t *testing.T) {
	config := newConfig(80, 24, "a")
	config.Headless = true
	d := newDriver(t, config)
	for _, size := range [][2]int{{1, 24}, {2001, 24}, {80, 1}, {80, 1001}} {
		reply := d.callVerb(fmt.Sprintf(`{"type":"resize","cols":%d,"rows":%d}`, size[0], size[1]))
		expect.Equal(t, fmt.Sprint(size), reply, "bad_request")
	}
	expect.Equal(t, "reply", d.callVerb(`{"type":"resize","cols":100,"rows":30}`), `{"cols":100,"rows":30}`)
	expectEffects(d, "resizes", effect.Resize{Run: d.getRunID(0), Cols: 100, Rows: 30})
}

func TestNotesAreScopedToPaneOrSession(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	d.callVerb(`{"type":"set","key":"branch","value":"main"}`)
	d.callVerb(`{"type":"set","pane":0,"key":"branch","value":""}`)
	d.callVerb(`{"type":"set","pane":0,"key":"owner","value":"ci"}`)
	expect.Equal(t, "session", d.callVerb(`{"type":"get"}`), `{"notes":{"branch":"main"}}`)
	expect.Equal(t, "one", d.callVerb(`{"type":"get","pane":0,"key":"branch"}`), `{"notes":{"branch":""}}`)
	d.callVerb(`{"type":"set","pane":0,"key":"branch"}`)
	expect.Equal(t, "after removing", d.callVerb(`{"type":"get","pane":0}`), `{"notes":{"owner":"ci"}}`)
	expect.Equal(t, "no key", d.callVerb(`{"type":"set","value":"x"}`), "bad_request")
}

func TestStyledCaptureKeepsBlankStyledRows(t *testing.T) {
	for output, expected := range map[string]string{
		"\x1b[48;5;200m\x1b[2K": "title\n\x1b[48;5;200m                    \x1b[0m",
		"\x1b[7m ":              "title\n\x1b[7m \x1b[0m",
		"\x1b[31m ":             "title",
	} {
		d := newDriver(t, newConfig(20, 6, "a"))
		d.printOutput(0, "title\r\n"+output)
		styled := decodeReply[sockapi.CaptureResult](t, d.callVerb(`{"type":"capture","ansi":true}`))
		expect.Equal(t, "styled", styled.Text, expected)
		expect.Equal(t, "plain", d.captureText(0), "title")
	}
}

func TestClaudeDrawerGetsFocusedPaneAndCannotControlItself(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "a", "b"))
	d.pressKeys("ctrl+g 2 ctrl+g C")
	spec := findEffects[effect.Spawn](d)[2].Spec
	expect.Equal(t, "command", spec.Command+" "+program.Getenv(spec.Env, "MAGMUX_FOCUSED_PANE"), "claude 1")
	fromInside := func(line string) string { return d.getReply(d.sendRequestFrom(d.getPID(3), line)) }
	for _, line := range []string{
		`{"type":"send","pane":3,"keys":["a"]}`,
		`{"type":"close_pane","pane":"claude-drawer"}`,
		`{"type":"drawer","claude":true}`,
	} {
		expect.Equal(t, line, fromInside(line), "own_pane")
	}
	expect.Equal(t, "its hook", fromInside(`{"type":"agent","pane":3,"event":"Stop"}`), "{}")
	reply := fromInside(`{"type":"send","pane":1,"keys":["a"]}`)
	expect.Equal(t, "another pane", reply, `{"pane":1,"bytes":0,"enter":false}`)
	reply = d.callVerb(`{"type":"send","pane":3,"keys":["a"]}`)
	expect.Equal(t, "from outside", reply, `{"pane":3,"bytes":0,"enter":false}`)
}
