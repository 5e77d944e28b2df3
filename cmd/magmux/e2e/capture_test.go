package e2e

import (
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

func TestCaptureReadsTheScreenAndLinesKeepsTheLastRows(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(fakeProgramCommand)...)
	s.openFakeProgram(0).writeAndSync("one  \r\n\r\nthree\r\n")
	expect.Equal(t, "the result", s.call("capture", jsonObject{"pane": 0, "lines": 40}), jsonObject{
		"pane": 0.0, "rows": 24.0, "cols": 80.0, "alt": false, "truncated": false,
		"cursor": jsonObject{"y": 3.0, "x": 0.0},
		"text":   "one\n\nthree", "offset": 0.0, "scrollback": 0.0, "atTop": true,
	})
	last := s.capture(jsonObject{"lines": 1})
	expect.Equal(t, "one line", []any{last.Text, last.Truncated}, []any{"three", true})
}

func TestCaptureOffsetsDoNotOverlapAndAreClamped(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(fakeProgramCommand)...)
	s.openFakeProgram(0).writeAndSync(formatNumberedLines(1, 96, "\r\n"))
	for _, requested := range []int{0, 24, 48, 72, 1 << 62} {
		c, offset := s.capture(jsonObject{"offset": requested}), min(requested, 72)
		expect.Equal(t, "text", c.Text, formatNumberedLines(73-offset, 96-offset, "\n"))
		actual := []any{c.Offset, c.Scrollback, c.AtTop, c.Truncated}
		expect.Equal(t, "offset, scrollback, atTop, truncated", actual, []any{offset, 72, offset == 72, false})
	}
	expected := formatNumberedLines(39, 72, "\n")
	expect.Equal(t, "with history", s.capture(jsonObject{"offset": 24, "history": 10}).Text, expected)
}

func TestHistoryIsBoundedAndDropsTheOldest(t *testing.T) {
	t.Parallel()
	type bound struct {
		env  string
		rows int
	}
	runCases(t, map[string]bound{
		"default": {"MAGMUX_SCROLLBACK", 1000},
		"set":     {"MAGMUX_SCROLLBACK=5", 5},
		"off":     {"MAGMUX_SCROLLBACK=0", 0},
	}, func(t *testing.T, b bound) {
		s := launchOptions{env: []string{b.env}}.start(t, paneFlags(fakeProgramCommand)...)
		s.openFakeProgram(0).writeAndSync(formatNumberedLines(1, 3000, "\r\n"))
		c := s.capture(jsonObject{"history": 5000})
		expect.Equal(t, "scrollback", c.Scrollback, b.rows)
		expect.Equal(t, "text", c.Text, formatNumberedLines(3000-23-b.rows, 3000, "\n"))
	})
}

func TestAlternateScreenHasNoHistoryAndKeepsPrimaryHistory(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	p.writeAndSync(formatNumberedLines(1, 50, "\r\n") + "\x1b[?1049h\r" + formatNumberedLines(101, 200, "\r\n"))
	c := s.capture(jsonObject{"offset": 10})
	actual := []any{c.Alt, *s.getPane(0).AltMode, c.Scrollback, c.Text}
	expect.Equal(t, "alt, altMode, scrollback, text", actual, []any{true, true, 0, formatNumberedLines(177, 200, "\n")})
	p.writeAndSync("\x1b[?1049l")
	expect.Equal(t, "afterwards", s.capture(jsonObject{"history": 1000}).Text, formatNumberedLines(1, 50, "\n"))
}

func TestCaptureWithStylesAndJoinedLines(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(fakeProgramCommand)...)
	long := strings.Repeat("x", 100)
	s.openFakeProgram(0).writeAndSync("\x1b[31mred\x1b[m \"<é>\"\r\n" + long)
	expect.Equal(t, "plain", s.captureText(0), "red \"<é>\"\n"+long[:80]+"\n"+long[80:])
	expect.Equal(t, "joined", s.capture(jsonObject{"join": true}).Text, "red \"<é>\"\n"+long)
	expectContains(t, s.capture(jsonObject{"ansi": true}).Text, "31mred\x1b[")
}

func TestDeadPaneAndThePanelCanBeCaptured(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-e", "echo last output")
	s.waitForDead(0)
	expect.Equal(t, "the dead pane", s.captureText(0), "last output")
	expectContains(t, s.captureText(1), "Nothing is driving this session")
}
