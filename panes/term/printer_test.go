package term

import (
	"testing"

	"magmux/sockapi/expect"
)

func TestPrinterModeAlsoEndsAtAResetOrAPromptMark(t *testing.T) {
	checkScreens(t, map[string]string{
		"a\x1b[5ib\x1bcc":         "c",
		"a\x1b[5ib\x1b]133;A\ac":  "ac",
		"a\x1b[5ib\x1b]13;\x1b[c": "a",
	})
}

func TestPrinterTextIsReadLoggedAndWatchedButNotShown(t *testing.T) {
	const output = "a\x1b[5ib\r\n\x1b[2J\x1b]0;title\a語\t \r\nc\x1b[4id\r\n\x1b[5ie"
	for _, size := range []int{len(output), 1} {
		term := newTerminal(5, 4)
		term.StartLog()
		term.SetWatching(true)
		writeInChunks(term, output, size)
		expect.Equal(t, "screen", getAllText(term, TextOptions{}), "ad")
		expect.Equal(t, "watched lines", string(term.TakeChangedLines(nil)), "ab\n語\t \n語\t\ncd\ne\n")
		expect.Equal(t, "log", string(term.FinishLog()), "ab\n語\t \ncd\ne\n")
		term = cloneBySnapshot(t, term, AllHistory, 0)
		term.Write([]byte("f\r\n"))
		text, lostCount := term.GetLinesAfter(0)
		expect.Equal(t, "lines", string(text), "ab\n語\t \ncd\nef\n")
		expect.Equal(t, "lostCount", lostCount, 0)
		expect.Equal(t, "screen after a snapshot", getAllText(term, TextOptions{}), "ad")
	}
}
