package e2e

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestIDRoundTripsVerbatim(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand)...)
	for _, id := range []string{
		`7`,
		`"7"`,
		`0`,
		`""`,
		`-1`,
		`1.50`,
		`1e3`,
		`123456789012345678901234567890`,
		`"<é\u00e9>"`,
		`{"a":[1]}`,
	} {
		s.write(`{"type":"list","id":` + id + `,"fieldOfTheFuture":[]}` + "\r\n")
		reply := s.waitForEvent("reply")
		expect.Equal(t, "id and ok", []any{string(reply.ID), reply.OK}, []any{id, true})
	}
}

func TestOnlyARequestWithAnIDIsAnsweredOnceAndOnlyToItsSender(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(fakeProgramCommand)...)
	other, p := s.connect(), s.openFakeProgram(0)
	s.write(`{"type":"list"}` + "\n" + `{"type":"nonsense"}` + "\n" + `{"type":"capture","pane":9}` + "\n\n" +
		`{"type":"send","text":"executed"}` + "\n")
	p.expectInput("executed\r")
	s.listPanes()
	s.sendSignal(syscall.SIGTERM)
	expect.Equal(t, "more replies", slices.Contains(getMessageTypes(s.readRemaining()), "reply"), false)
	expect.Equal(t, "replies to the other", slices.Contains(getMessageTypes(other.readRemaining()), "reply"), false)
}

func TestEachErrorHasItsCode(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(idleCommand, "true", idleCommand)...)
	const dead, closed, panel = 1, 2, 3
	s.waitForDead(dead)
	s.call("close_pane", jsonObject{"pane": closed})
	s.expectError("unknown_verb", "nonsense", nil)
	s.expectError("unsupported", "resize", jsonObject{"cols": 100, "rows": 30})
	s.expectError("pane_dead", "send", jsonObject{"pane": dead, "text": "hi"})
	s.expectError("busy", "respawn", jsonObject{"pane": 0})
	for _, verb := range []string{"send", "close_pane", "respawn", "focus"} {
		s.expectError("pane_is_control", verb, jsonObject{"pane": panel, "text": "hi"})
	}
	for _, pane := range []any{closed, 9, -1, "nobody"} {
		for _, verb := range []string{"capture", "send", "close_pane", "respawn", "focus", "tint", "overlay"} {
			s.expectError("no_such_pane", verb, jsonObject{"pane": pane, "text": "hi"})
		}
		s.expectError("no_such_pane", "open_pane", jsonObject{"target": pane, "cmd": idleCommand})
	}
}

func TestMalformedRequestErrorNamesField(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(idleCommand)...)
	for _, c := range []struct {
		verb, field string
		value       any
	}{
		{"list", "type", 5}, {"list", "type", ""},
		{"capture", "pane", 0.5}, {"capture", "pane", nil}, {"capture", "pane", ""},
		{"capture", "pane", true}, {"capture", "pane", []int{0}},
		{"capture", "lines", "ten"}, {"capture", "lines", -1}, {"capture", "offset", -1}, {"capture", "ansi", 1},
		{"send", "text", 5}, {"send", "keys", "enter"}, {"send", "keys", []int{1}}, {"send", "enter", "yes"},
		{"open_pane", "target", 0.5}, {"open_pane", "target", nil},
		{"open_pane", "split", "diagonal"}, {"open_pane", "ratio", 1},
		{"open_pane", "env", []string{"FOO"}}, {"open_pane", "label", "12"}, {"open_pane", "cwd", "/no/such/dir"},
		{"open_pane", "cmd", ""}, {"open_pane", "cmd", "a\x00b"}, {"open_pane", "argv", []string{"true"}},
		{"tint", "color", "mauve"}, {"overlay", "style", "loud"},
		{"status", "text", strings.Repeat("x", 1<<20)}, {"resize", "cols", 1 << 30},
	} {
		args := jsonObject{"cmd": idleCommand}
		args[c.field] = c.value
		expectContains(t, s.expectError("bad_request", c.verb, args), c.field)
	}
	expect.Equal(t, "panes, with the panel", len(s.listPanes()), 2)
}

func TestAmbiguousPaneIsRejected(t *testing.T) {
	t.Parallel()
	s := startHeadless(t,
		"-e", idleCommand, "--label", "duplicate",
		"-e", idleCommand, "--label", "duplicate",
		"-e", idleCommand, "--label", "only",
	)
	for _, verb := range []string{"capture", "send", "close_pane", "respawn", "focus", "overlay"} {
		s.expectError("bad_request", verb, jsonObject{"text": "hi"})
		s.expectError("bad_request", verb, jsonObject{"text": "hi", "pane": "duplicate"})
	}
	resolvePane := func(args jsonObject) int { return int(s.capture(args).Pane) }
	expect.Equal(t, "by label", resolvePane(jsonObject{"pane": "only"}), 2)
	expect.Equal(t, "digits in a string", resolvePane(jsonObject{"pane": "1"}), 1)
	s.call("close_pane", jsonObject{"pane": 0})
	expect.Equal(t, "a label that is no longer shared", resolvePane(jsonObject{"pane": "duplicate"}), 1)
	s.call("close_pane", jsonObject{"pane": "duplicate"})
	expect.Equal(t, "the only pane left", resolvePane(nil), 2)
}

func TestCapabilitiesDescribesTheSession(t *testing.T) {
	t.Parallel()
	options := launchOptions{env: []string{"COLUMNS=180", "LINES=48", "MAGMUX_SCROLLBACK=77"}}
	s := options.start(t, paneFlags(idleCommand)...)
	expected := "attached cols commit dir events gridMode kind name pid protocol rows scrollback sock verbs version"
	expect.Equal(t, "fields", formatFieldNames(s.call("capabilities", nil)), expected)
	c := callAs[sockapi.CapabilitiesResult](s.client, "capabilities", nil)
	actual := []any{c.Protocol, c.PID, c.Sock, c.Cols, c.Rows, c.GridMode, c.Scrollback}
	expect.Equal(t, "values", actual, []any{1, s.pid(), s.sock, 180, 48, true, 77})
	expectContains(t, strings.Join(c.Verbs, " "),
		"capabilities", "list", "capture", "send", "open_pane", "close_pane", "respawn",
		"focus", "resize", "status", "tint", "overlay", "shutdown")
	expectContains(t, strings.Join(c.Events, " "),
		"snapshot", "exit", "results", "shutdown", "pane_opened", "pane_closed", "reply", "events_dropped")
}

func TestClientThatHalfClosesStillGetsRepliesAndEvents(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-w", "-e", fakeProgramCommand)
	p, c := s.openFakeProgram(0), s.dial()
	c.write(`{"type":"send","id":1,"text":"hi"}` + "\n" + `{"type":"list","id":2}`) // the last line has no newline
	expect.NoError(t, c.conn.CloseWrite())
	expect.Equal(t, "replies", []bool{c.waitForReply(1).OK, c.waitForReply(2).OK}, []bool{true, true})
	p.expectInput("hi\r")
	p.exit(0)
	c.waitForExitEvent(0)
	c.readResults()
}
