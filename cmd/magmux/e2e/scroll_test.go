package e2e

import (
	"fmt"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

func TestScrollModeMovesByItsKeysAndTypesNothing(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	p.writeAndSync(formatNumberedLines(1, 124, "\r\n"))
	for _, step := range []struct {
		keys string
		back int
	}{
		{prefixKey + "[", 24}, {"k", 25}, {"\x1b[A", 26}, {"j", 25}, {"\x1b[B", 24}, {"b", 48}, {"\x1b[5~", 72},
		{" ", 48}, {"\x1b[6~", 24}, {"g", 100}, {"kxyzj", 99}, {"G", 0},
	} {
		s.term.pressKeys(step.keys)
		top, _, _ := strings.Cut(s.term.waitForText(fmt.Sprintf("↑ %d/100", step.back)), "\n")
		expectContains(t, top, fmt.Sprint("line ", 101-step.back, " "), "q leaves")
	}
	for _, leave := range []string{"q", "\r", "\x1b"} {
		s.term.pressKeys("b" + leave)
		expectContains(t, s.term.waitForTextAbsent("↑"), "line 124")
		s.term.pressKeys("kq" + prefixKey + "[")
		p.expectInput("kq")
		s.term.waitForText("↑ 24/100")
	}
}

func TestNewOutputDoesNotMoveAScrolledView(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	p.writeAndSync(formatNumberedLines(1, 124, "\r\n"))
	s.term.pressKeys(prefixKey + "[")
	s.term.waitForText("↑ 24/100")
	p.writeAndSync("\r\n" + formatNumberedLines(125, 134, "\r\n"))
	expectContains(t, s.term.waitForText("↑ 34/110"), "line 77 ", "line 100")
}

func TestScrollRegionAtTopAddsToHistory(t *testing.T) {
	t.Parallel()
	s := launchOptions{tty: &terminalOptions{rows: 30}}.start(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	lines := strings.ReplaceAll(formatNumberedLines(1, 200, "\r\n"), "0\r", "0"+strings.Repeat("-", 100)+"\r")
	p.writeAndSync("\x1b[28Hinput box\x1b[1;26r" + lines)
	actual := s.capture(jsonObject{"history": 1000, "join": true}).Text
	expect.Equal(t, "the text", actual, strings.ReplaceAll(lines, "\r", "")+"\n\ninput box")

	s.term.pressKeys(prefixKey + "[g")
	s.term.waitForText("line 1 ")
	p.writeAndSync("\x1b[3J\r\n" + formatNumberedLines(201, 240, "\r\n"))
	s.term.waitForText("↑ 40/40")
	c := s.capture(jsonObject{"offset": 150})
	expect.Equal(t, "offset, scrollback and atTop", []any{c.Offset, c.Scrollback, c.AtTop}, []any{40, 40, true})
}
