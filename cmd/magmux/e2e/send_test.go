package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"magmux/sockapi/expect"
)

func TestSendTypesTextThenKeysThenEnter(t *testing.T) {
	t.Parallel()
	type send struct {
		modes    string
		args     jsonObject
		expected string
	}
	const bracketing = "\x1b[?2004h"
	runCases(t, map[string]send{
		"text has Enter by default": {"", jsonObject{"text": "é"}, "é\r"},
		"keys alone have none":      {"", jsonObject{"keys": []string{"tab"}}, "\t"},
		"Enter can be left out":     {"", jsonObject{"text": "a", "enter": false}, "a"},
		"Enter alone":               {"", jsonObject{"enter": true}, "\r"},
		"all three":                 {"", jsonObject{"text": "a", "keys": []string{"esc", "b"}}, "a\x1bb\r"},
		"keys follow the pane's mode": {
			"\x1b[?1h\x1b[>4;2m", jsonObject{"keys": []string{"up", "shift+enter"}}, "\x1bOA\x1b[27;2;13~",
		},
		"one line is not bracketed": {bracketing, jsonObject{"text": "a"}, "a\r"},
		"several lines are bracketed": {
			bracketing, jsonObject{"text": "a\n\tb"}, pasteStart + "a\n\tb" + pasteEnd + "\r",
		},
		"no brackets without the mode": {"", jsonObject{"text": "a\nb"}, "a\nb\r"},
		"text cannot end its paste": {
			bracketing, jsonObject{"text": "a\n\x1b[20" + pasteEnd + "1~b"}, pasteStart + "a\nb" + pasteEnd + "\r",
		},
	}, func(t *testing.T, c send) {
		s := startHeadless(t, paneFlags(fakeProgramCommand)...)
		p := s.openFakeProgram(0)
		p.writeAndSync(c.modes)
		s.call("send", c.args)
		p.expectInput(c.expected)
		p.writeAndSync("")
	})
}

func TestSendEncodesEveryNamedKey(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	for name, expected := range map[string]string{
		"enter": "\r", "esc": "\x1b", "Escape": "\x1b", "tab": "\t", "shift+tab": "\x1b[Z",
		"space": " ", "backspace": "\x7f",
		"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "ctrl+left": "\x1b[1;5D",
		"home": "\x1b[H", "insert": "\x1b[2~", "delete": "\x1b[3~", "end": "\x1b[F",
		"pageup": "\x1b[5~", "pgdown": "\x1b[6~",
		"f1": "\x1bOP", "f5": "\x1b[15~", "f12": "\x1b[24~",
		"ctrl-c": "\x03", "C-g": "\x07", "alt-b": "\x1bb", "y": "y", "-": "-",
	} {
		s.call("send", jsonObject{"keys": []string{name}})
		p.expectInput(expected)
	}
}

func TestMisspeltKeyTypesNothingAndCtrlDEndsCat(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-e", "cat")
	actual := s.expectError("bad_request", "send", jsonObject{"text": "typed", "keys": []string{"a", "pagedwn"}})
	expectContains(t, actual, "pagedwn")
	s.call("send", jsonObject{"keys": []string{"ctrl-d"}})
	exit := s.waitForExitEvent(0)
	expect.Equal(t, "status and last line", []any{exit.ExitCode, strings.TrimPrefix(exit.LastLine, "^D")}, []any{0, ""})
}

func TestEnterIsDelayedAfterTextForNonShellProgram(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-e", "stty raw -echo; echo ready; exec cat")
	waitUntil(t, "cat", func() (any, bool) { return s.getPane(0), s.getPane(0).Command == "cat" })
	startTime := time.Now()
	s.sendLine(0, "fix the lint errors")
	if elapsed := time.Since(startTime); elapsed < 150*time.Millisecond {
		t.Errorf("Enter came after %v", elapsed)
	}
}

func TestSendsFromSeveralClientsNeverInterleave(t *testing.T) {
	t.Parallel()
	const clients, sends, size = 4, 3, 100_000
	s := startHeadless(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	line := func(client, send int) string { return strings.Repeat(fmt.Sprint(client, ":", send, " "), size/4) }
	var all []*client
	for i := range clients {
		all = append(all, s.connect())
		for n := range sends {
			all[i].sendRequest("send", jsonObject{"text": line(i, n)})
		}
	}
	var seen [clients]int
	for range clients * sends {
		from := int(p.readInput(1)[0] - '0')
		p.expectInput(line(from, seen[from])[1:] + "\r")
		seen[from]++
	}
	for _, c := range all {
		expect.Equal(t, "the last reply", c.waitForReply(sends).OK, true)
	}
}

func TestSendToBlockedProgramTimesOutWithoutBlockingOthers(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(fakeProgramCommand, fakeProgramCommand)...)
	nonReader, other := s.openFakeProgram(0), s.openFakeProgram(1)
	nonReader.writeAndSync("\x1b[?2004h")
	blocked := s.sendRequest("send", jsonObject{"pane": 0, "text": strings.Repeat("xxxxxxxxx\n", 30_000)})
	behind := s.sendRequest("send", jsonObject{"pane": 0, "text": "behind"})
	s.sendLine(1, "hi")
	other.expectInput("hi\r")
	expected := []string{"timeout", "timeout"}
	expect.Equal(t, "codes", []string{s.waitForReply(blocked).Code, s.waitForReply(behind).Code}, expected)

	// Input that timed out is never delivered later, and the paste that it opened is closed.
	nonReader.expectInput(pasteStart)
	for actual := nonReader.readInput(1); actual != "\x1b"; actual = nonReader.readInput(1) {
		if actual != "x" && actual != "\n" {
			t.Fatalf("read %q", actual)
		}
	}
	nonReader.expectInput(pasteEnd[1:])
	nonReader.writeAndSync("")
}

func TestLineOverCanonicalModeLimitIsRejected(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-e", "cat")
	s.expectError("busy", "send", jsonObject{"text": strings.Repeat("x", 5000)})
	s.sendLine(0, "short")
	expect.Equal(t, "the screen", s.waitForText(0, "short\nshort"), "short\nshort")
}

func TestPendingSendFailsWhenPaneExitsOrCloses(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(fakeProgramCommand, fakeProgramCommand)...)
	for pane, end := range []func(*fakePaneProgram){
		func(p *fakePaneProgram) { p.exit(0) },
		func(p *fakePaneProgram) { s.call("close_pane", jsonObject{"pane": p.pane}) },
	} {
		p := s.openFakeProgram(pane)
		id := s.sendRequest("send", jsonObject{"pane": pane, "text": strings.Repeat("x", 1<<20)})
		p.expectInput("x")
		end(p)
		expect.Equal(t, "code", s.waitForReply(id).Code, "pane_dead")
	}
}

func TestSendIsRejectedWhileUserHasDraft(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand, fakeProgramCommand)...)
	p, other := s.openFakeProgram(0), s.openFakeProgram(1)
	typeAndExpect := func(keys string) {
		s.term.pressKeys(keys)
		p.expectInput(keys)
	}
	typeAndExpect("delete the branch after")
	s.expectError("busy", "send", jsonObject{"pane": 0, "text": "status?"})
	s.sendLine(1, "elsewhere")
	other.expectInput("elsewhere\r")
	typeAndExpect(" merging\r")
	s.sendLine(0, "status?")
	p.expectInput("status?\r")

	typeAndExpect("again")
	s.call("send", jsonObject{"pane": 0, "text": "!", "force": true})
	p.expectInput("!\r")
}

func TestLineSentInPartsIsRejectedAtCanonicalModeLimit(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags("stty -echo; echo ready; wc -c")...)
	s.waitForText(0, "ready")
	part := jsonObject{"text": strings.Repeat("x", 997), "keys": []string{"left"}, "enter": false} // 1000 bytes
	taken := 0
	for taken < 10 && s.tryCall("send", part).OK {
		taken++
	}
	s.expectError("busy", "send", part)
	s.call("send", jsonObject{"keys": []string{"enter"}})
	s.call("send", part)
	s.call("send", jsonObject{"keys": []string{"enter", "ctrl-d"}})
	s.waitForText(0, fmt.Sprint((taken+1)*1000+2))
}
