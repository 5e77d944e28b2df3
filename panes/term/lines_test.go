package term

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"magmux/panes/grid"
	"magmux/sockapi/expect"
)

func newSmallTerminal(scrollback int) *Terminal {
	return New(new(Parser), Options{Cols: 10, Rows: 4, Scrollback: scrollback})
}

func TestLinesAfterACursor(t *testing.T) {
	const clearCommand = "\x1b[H\x1b[2J\x1b[3J"
	long := strings.Repeat("y", 85)
	for name, c := range map[string]struct{ before, after, expected, partial string }{
		"only the new ones":          {"old\r\n", "one\r\n\r\ntwo\r\n$ ", "one\n\ntwo\n", "$ "},
		"wraps are undone":           {"", "0123456789abcdefghij!\r\n", "0123456789abcdefghij!\n", ""},
		"a line begun before":        {"half", " whole\r\n", "half whole\n", ""},
		"tabs":                       {"", "0123456789\tOK\r\n\tcc\t", "0123456789\tOK\n", "\tcc\t"},
		"separators":                 {"", "a\x00b\x1fc\x00\r\n\x00", "a\x00b\x1fc\x00\n", "\x00"},
		"trailing spaces":            {"", " \r\na  \r\r\n", " \na  \n", ""},
		"no carriage returns":        {"", "a\nb\nc\n", "a\nb\nc\n", ""},
		"no autowrap":                {"\x1b[?7l", long + "\r\n", long + "\n", ""},
		"after the screen is clear":  {"a\r\nb\r\n", "\x1b[H\x1b[Jc\r\n", "c\n", ""},
		"cleared from under a wrap":  {strings.Repeat("y", 55), "\x1b[H\x1b[Jc\r\n", "c\n", ""},
		"cleared before it was read": {"", long + "\r\na\t\r\n" + clearCommand + "b\r\n", long + "\na\t\nb\n", ""},
		"reset before it was read":   {"", "a\r\n\x1bcb\r\n", "a\nb\n", ""},
		"moving down is no new line": {"a\r\nb\r\n", "\x1b[H\n\nc\r\n", "c\n", ""},
		"a redrawn line is new":      {"10%\r\n", "\x1b[A99%\r\n", "99%\n", ""},
		"a redraw replaces lines":    {"\r\n", "a\r\nb\r\n\x1b[2A\x1b[Jc\r\nd\r\n", "c\nd\n", ""},
		"an update in place":         {"\r\n", "a ..\r\nb ..\r\n\x1b[2Aa ok\r\x1b[2B", "a ok\nb ..\n", ""},
		"past the history's limit":   {"", strings.Repeat(long+"\r\n", 10), strings.Repeat(long+"\n", 10), ""},
		"in a scroll region":         {"", "a\r\nb\r\n\x1b[2;3r\x1b[3Hc\r\nd\r\ne\r\n", "a\nb\nc\nd\ne\n", ""},
		"below a scroll region":      {"\x1b[1;2r\x1b[4H", "long\r\na\r\n", "long\na\n", ""},
		"not the alternate screen":   {"", "a\r\n\x1b[?1049hfull\r\n\x1b[?1049lb\r\n", "a\nb\n", ""},
		"an open line that scrolled": {"", long + long, "", long + long},
		"over a wide character":      {"", "語語\rabc\r\n語b\ra\r\n", "abc\na b\n", ""},
		"over a tab":                 {"", "9\tx\r10\ty\r\nabc\r\tX\r\n", "10\ty\nabc     X\n", ""},
		"erased with spaces":         {"", "wait\r    \rok\r\nab\b \b\r\nwait\r    \r", "ok\na\n", ""},
		"an edit in the line":        {"", "ac\x1b[D\x1b[@b\r\nabc\b\b\x1b[P\r\n", "abc\nac\n", ""},
		"drawn after a tab":          {"", "a\tbcd\x1b[2Ce\r\n", "a\tbcd  e\n", ""},
		"left without a line feed":   {"", "a\tb\x1b[Ec\x1b[Ed\r\n\r\n\r\n", "a\tb\nc\nd\n\n\n", ""},
		"zsh's partial line marker":  {"", "a\tb%         \r \r$ \r\n", "a\tb%$ \n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			term := newSmallTerminal(5)
			term.Write([]byte(c.before))
			since := term.LineCount()
			term.Write([]byte(c.after))
			text, lostCount := term.GetLinesAfter(since)
			partial, _ := term.GetPartialLine()
			expect.Equal(t, "lines", []any{string(text), lostCount, partial}, []any{c.expected, 0, c.partial})
		})
	}
}

func TestLineEditorCarriageReturnMovesToTheRowStart(t *testing.T) {
	term := newSmallTerminal(5)
	term.Write([]byte("> "))
	term.RecordInput([]byte("abcdefghij\r"))
	term.Write([]byte("abcdefgh \rij\r\n" + "0123456789a\rb\r\n"))
	text, _ := term.GetLinesAfter(0)
	expect.Equal(t, "lines", string(text), "> abcdefghij\nb123456789a\n")
}

func TestLinesPastTheRetainedSizeAreCountedAsLost(t *testing.T) {
	const lineCount = 200_000
	for _, scrollback := range []int{0, 1000, 150_000} {
		term := newSmallTerminal(scrollback)
		var expected []string
		for n := range lineCount {
			term.Write(fmt.Appendf(nil, "%d\r\n", n))
			expected = append(expected, fmt.Sprintln(n))
		}
		text, lostCount := term.GetLinesAfter(0)
		expect.Equal(t, "lines are lost", lostCount > 0, true)
		expect.Equal(t, "RetainedTextBytes are kept", len(text) >= grid.RetainedTextBytes, true)
		expect.Equal(t, "the rest is the newest lines", string(text) == strings.Join(expected[lostCount:], ""), true)
		_, lostLater := term.GetLinesAfter(lostCount)
		expect.Equal(t, "lostCount after the lost lines", lostLater, 0)
	}
}

func TestALineLongerThanTheRetainedSize(t *testing.T) {
	for _, c := range []struct {
		unit       string
		scrollback int
		isReadable bool
	}{{"語ab", 0, false}, {"語ab", 1_000_000, true}, {"a\tb", 1_000_000, false}} {
		line := strings.Repeat(c.unit, grid.RetainedTextBytes/2) + " "
		term, tracked := newSmallTerminal(c.scrollback), newSmallTerminal(c.scrollback)
		term.StartLog()
		command := tracked.TrackCommand()
		writeInChunks(term, line, batchSize)
		writeInChunks(tracked, line, batchSize)
		partial, isWhole := term.GetPartialLine()
		expect.Equal(t, "the partial line", []bool{isWhole, partial == line}, []bool{c.isReadable, c.isReadable})
		term.Write([]byte("\r\n"))
		text, lostCount := term.GetLinesAfter(0)
		expect.Equal(t, "no line is lost", lostCount == 0, c.isReadable)
		expect.Equal(t, "the line is returned", string(text) == line+"\n", c.isReadable)
		expect.Equal(t, "no fragment is returned as the line", c.isReadable || len(text) == 0, true)
		expect.Equal(t, "the log has it", string(term.TakeLog()) == line+"\n", true)
		output := tracked.GetCommandOutput(command)
		expect.Equal(t, "the command's output has it", output == Output{Text: line, HasEcho: true}, true)
	}
}

func TestOutputOverMaxOutputBytesIsAnError(t *testing.T) {
	term := New(&sharedParser, Options{Cols: 200, Rows: 4})
	command := term.TrackCommand()
	line := []byte(strings.Repeat("x", 1023) + "\r\n")
	for range MaxOutputBytes / 1024 {
		term.Write(line)
	}
	output := term.GetCommandOutput(command)
	expect.Equal(t, "at the limit", []any{len(output.Text), output.Err}, []any{MaxOutputBytes, nil})
	term.Write([]byte("x"))
	expect.Equal(t, "past it", errors.Is(term.GetCommandOutput(command).Err, ErrTooLong), true)
}

func TestNewTerminalInheritsPreviousLines(t *testing.T) {
	previous := newTerminal(10, 4, "a\tb\r\n")
	term := New(&sharedParser, Options{Cols: 10, Rows: 4, InitialLineCount: previous.LineCount(), Previous: previous})
	term.Write([]byte("c\r\n"))
	text, lostCount := term.GetLinesAfter(0)
	expect.Equal(t, "lines", []any{string(text), lostCount, term.GetClearedCursor()}, []any{"a\tb\nc\n", 0, 1})
}

func TestChangedLinesIncludeTextOverwrittenInTheSameWrite(t *testing.T) {
	term := newSmallTerminal(0)
	term.Write([]byte("before\r\n"))
	term.SetWatching(true)
	term.Write([]byte("50%\r99%\x1b[2K\x1b[?1049h\x1b[3Hmenu\x1b[2J\x1b[Hname? "))
	changedLines := strings.Split(string(term.TakeChangedLines(nil)), "\n")
	changedLines = slices.DeleteFunc(changedLines, func(s string) bool { return s == "" })
	expect.Equal(t, "changed lines", changedLines, []string{"50%", "99%", "menu", "name? ", "name?"})
	expect.Equal(t, "again", string(term.TakeChangedLines(nil)), "")
}
