package term

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	"magmux/panes/grid"
	"magmux/sockapi/expect"
)

var lightColors = Colors{Foreground: color.RGBA{R: 0x11, G: 0x22, B: 0x33, A: 0xff}, Background: color.White}

// checkWholeAndBytewise runs check on a terminal that received output in one write, and on one that received it a byte
// at a time.
func checkWholeAndBytewise(cols, rows int, output string, check func(*Terminal)) {
	for _, size := range []int{len(output), 1} {
		term := newTerminal(cols, rows)
		term.SetColors(lightColors)
		writeInChunks(term, output, size)
		check(term)
	}
}

// getCellTexts returns the text of each cell of row y, with "" for the right half of a wide character.
func getCellTexts(term *Terminal, y int) (cells []string) {
	for _, c := range grid.TrimEmptyCells(term.Row(y).UsedCells()) {
		cells = append(cells, string(term.Table().AppendText(nil, c)))
	}
	return cells
}

func getStyleAt(term *Terminal, x, y int) grid.Style {
	return term.Table().Style(term.Row(y).At(x).Pen())
}

func TestTitleIsParsedAndNotPrinted(t *testing.T) {
	for output, expected := range map[string]string{
		"\x1b]0;Übersicht ✓\a":                          "Übersicht ✓",
		"\x1b]2;a;b\x1b\\":                              "a;b",
		"\x1bkvim\x1b\\":                                "vim",
		"\x1b]2;kept\a\x1b]1;icon\a":                    "kept",
		"\x1b]2;kept\a\x1b]2;cancelled\x18":             "kept",
		"\x1b]2;a\u009b\x7f\xff\rb\a":                   "ab",
		"\x1b]2;a\a\x1b[22t\x1b]2;b\a\x1b[23t\x1b[23t":  "a",
		"\x1b]2;x" + strings.Repeat("é", 2000) + "\a":   "x" + strings.Repeat("é", 511),
		"\x1b]2;kept\a\x1b_Gf=1;Ü\x1b\\\x1bPq#0Ü\x1b\\": "kept",
	} {
		checkWholeAndBytewise(20, 2, output+"$ ", func(term *Terminal) {
			expect.Equal(t, "title", term.Title(), expected)
			expect.Equal(t, "screen", getAllText(term, TextOptions{}), "$")
		})
	}
}

func TestStringOverTheLimitIsIgnored(t *testing.T) {
	term := newTerminal(20, 2, "\x1b]2;kept\a\x1b]2;", strings.Repeat("x", MaxSequenceBytes), "\a$")
	expect.Equal(t, "title", term.Title(), "kept")
	expect.Equal(t, "screen", getAllText(term, TextOptions{}), "$")
}

func TestAClusterIsOneCharacter(t *testing.T) {
	for output, expected := range map[string][]string{
		"⚠️ 👩‍💻 e\u0301|":     {"⚠️", "", " ", "👩‍💻", "", " ", "e\u0301", "|"},
		"⚠|":                  {"⚠", "|"},
		"1️⃣|":                {"1️⃣", "", "|"},
		"👍🏽👍|":                {"👍🏽", "", "👍", "", "|"},
		"👨‍👩‍👧‍👦|":            {"👨‍👩‍👧‍👦", "", "|"},
		"🏳️‍🌈|":               {"🏳️‍🌈", "", "|"},
		"🇯🇵🇫🇷|":               {"🇯🇵", "", "🇫🇷", "", "|"},
		"\u0301|":             {"|"},
		"\u1112\u1161\u11ab|": {"\u1112\u1161\u11ab", "", "|"},
		"e" + strings.Repeat("\u0301", 500) + "|": {"e" + strings.Repeat("\u0301", 31), "|"},
	} {
		checkWholeAndBytewise(20, 2, output, func(term *Terminal) {
			expect.Equal(t, "cells", getCellTexts(term, 0), expected)
			expect.Equal(t, "cursor", term.Cursor().Point, grid.Point{X: len(expected)})
		})
	}
}

func TestAWideCharacterWithOneColumnLeftMovesWholeToTheNextRow(t *testing.T) {
	for _, wide := range []string{"語", "⚠️", "👩‍💻", "🇯🇵"} {
		checkWholeAndBytewise(4, 2, "abc"+wide, func(term *Terminal) {
			expect.Equal(t, "rows", getRowTexts(term, 0, 2), []string{"abc", wide})
			expect.Equal(t, "line", getAllText(term, TextOptions{Join: true}), "abc"+wide)
			expect.Equal(t, "cursor", term.Cursor().Point, grid.Point{X: 2, Y: 1})
		})
	}
}

func TestASymbolThatCannotWidenInTheLastColumnStaysNarrow(t *testing.T) {
	checkWholeAndBytewise(4, 2, "\x1b[?7labc⚠️", func(term *Terminal) {
		expect.Equal(t, "rows", getRowTexts(term, 0, 2), []string{"abc⚠", ""})
	})
}

func TestREPIsLimitedToTheScreenSize(t *testing.T) {
	term := newTerminal(4, 2, "x\x1b[999999999b")
	expect.Equal(t, "text", getAllText(term, TextOptions{}), "xxxx\nxxxx\nx")
}

func TestStylesAndLinksReachTheCells(t *testing.T) {
	const link = "\x1b]8;id=a;https://example.com/?q=1;2\x1b\\"
	for output, expected := range map[string]grid.Style{
		"\x1b[38;2;1;2;3;48;2;4;5;6m":  {Fg: grid.RGB(1, 2, 3), Bg: grid.RGB(4, 5, 6)},
		"\x1b[38:2::1:2:3;48:2:4:5:6m": {Fg: grid.RGB(1, 2, 3), Bg: grid.RGB(4, 5, 6)},
		"\x1b[38;2;0;0;0m":             {Fg: grid.RGB(0, 0, 0)},
		"\x1b[31m\x1b[38;2;256;0;0;1m": {Fg: grid.Indexed(1), Attrs: grid.Bold},
		"\x1b[38;2;1m":                 {},
		"\x1b[4:2m":                    {Attrs: grid.DoubleUnderline},
		"\x1b[4;4:3;58;5;9m":           {Attrs: grid.CurlyUnderline, UnderlineColor: grid.Indexed(9)},
		"\x1b[4:4;58:2::1:2:3m":        {Attrs: grid.DottedUnderline, UnderlineColor: grid.RGB(1, 2, 3)},
		"\x1b[4:5;58:5:9;59m":          {Attrs: grid.DashedUnderline},
		"\x1b[4:3m\x1b[4:0m":           {},
		"\x1b[4;3m":                    {Attrs: grid.Underline | grid.Italic},
		"\x1b[>4;2m":                   {},
		link:                           {Link: "id=a;https://example.com/?q=1;2"},
		link + "\x1b[1m\x1b[m":         {Link: "id=a;https://example.com/?q=1;2"},
		link + "\x1b]8;;\a":            {},
		"\x1b]8;;https://a/\u009b2J\a": {Link: ";https://a/2J"},
	} {
		checkWholeAndBytewise(10, 2, output+"x", func(term *Terminal) {
			expect.Equal(t, fmt.Sprintf("%q", output), getStyleAt(term, 0, 0), expected)
		})
	}
}

func TestColorOverridesApplyUntilReset(t *testing.T) {
	term := newTerminal(10, 2, "\x1b]4;1;#010203\a\x1b]11;rgb:04/05/06\a")
	style := grid.Style{Fg: grid.Indexed(1)}
	term.GetStyleMapper()(&style)
	expect.Equal(t, "style", style, grid.Style{Fg: grid.RGB(1, 2, 3), Bg: grid.RGB(4, 5, 6)})
	term.Write([]byte("\x1b]104\a\x1b]111\a"))
	expect.Equal(t, "the style mapper is nil", term.GetStyleMapper() == nil, true)
}

func TestTheCursorKeepsItsShapeAndVisibility(t *testing.T) {
	for output, expected := range map[string]Cursor{
		"\x1b[5 q":               {Visible: true, Shape: 5},
		"\x1b[5 q\x1b[9 q":       {Visible: true, Shape: 5},
		"\x1b[5 q\x1b[ q":        {Visible: true},
		"\x1b[2 q\x1b[?25l":      {Shape: 2},
		"\x1b[2 q\x1b[?25l\x1bc": {Visible: true},
	} {
		checkWholeAndBytewise(10, 2, output, func(term *Terminal) {
			expect.Equal(t, fmt.Sprintf("%q", output), term.Cursor(), expected)
		})
	}
}

func TestEachScreenHasItsOwnStackOfKittyFlags(t *testing.T) {
	term := newTerminal(10, 2)
	for _, step := range []struct {
		output   string
		expected int
	}{
		{"\x1b[>5u", 5}, {"\x1b[>1u", 1}, {"\x1b[=8;2u", 9}, {"\x1b[=1;3u", 8}, {"\x1b[<u", 5},
		{"\x1b[?1049h", 0}, {"\x1b[=3u", 3}, {"\x1b[?1049l", 5}, {"\x1b[<9u", 0},
		{"\x1b[>2u" + strings.Repeat("\x1b[>1u", 100) + "\x1b[<16u", 0}, {"\x1b[>255u", 31}, {"\x1bc", 0},
	} {
		term.Write([]byte(step.output))
		expect.Equal(t, fmt.Sprintf("after %q", step.output), term.InputModes().KittyFlags, step.expected)
	}
}

func TestQueryReplies(t *testing.T) {
	for query, expected := range map[string]string{
		"\x1b[c":                         "\x1b[?62;22;52c",
		"\x1b[>c":                        "\x1b[>1;277;0c",
		"\x1b[>q":                        "\x1bP>|magmux 1.2\x1b\\",
		"\x1b[5n":                        "\x1b[0n",
		"\x1b[3;7H\x1b[6n":               "\x1b[3;7R",
		"\x1b[3;9r\x1b[?6h\n\x1b[6n":     "\x1b[2;1R",
		"\x1b[3;7H\x1b[?6n":              "\x1b[?3;7;1R",
		"\x1b[?996n":                     "\x1b[?997;2n",
		"\x1b[4h\x1b[4$p":                "\x1b[4;1$y",
		"\x1b[?2026$p":                   "\x1b[?2026;2$y",
		"\x1b[?2027$p":                   "\x1b[?2027;3$y",
		"\x1b[?1002h\x1b[?1002$p":        "\x1b[?1002;1$y",
		"\x1b[?1049h\x1b[?1049$p":        "\x1b[?1049;1$y",
		"\x1b[?31337$p":                  "\x1b[?31337;0$y",
		"\x1b[>4;2m\x1b[?4m":             "\x1b[>4;2m",
		"\x1b[>5u\x1b[?u":                "\x1b[?5u",
		"\x1b[14t":                       "\x1b[4;160;320t",
		"\x1b[16t":                       "\x1b[6;16;8t",
		"\x1b[18t":                       "\x1b[8;10;40t",
		"\x1b[19t":                       "\x1b[9;10;40t",
		"\x1b]10;?\a":                    "\x1b]10;rgb:1111/2222/3333\a",
		"\x1b]11;?\x1b\\":                "\x1b]11;rgb:ffff/ffff/ffff\x1b\\",
		"\x1b]12;?\a":                    "\x1b]12;rgb:1111/2222/3333\a",
		"\x1b]4;196;?\a":                 "\x1b]4;196;rgb:ffff/0000/0000\a",
		"\x1b]11;#010203\a\x1b]11;?\a":   "\x1b]11;rgb:0101/0202/0303\a",
		"\x1b[4:3;31m\x1bP$qm\x1b\\":     "\x1bP1$r0;4:3;31m\x1b\\",
		"\x1b[2;5r\x1bP$qr\x1b\\":        "\x1bP1$r2;5r\x1b\\",
		"\x1bP$qs\x1b\\":                 "\x1bP1$r1;40s\x1b\\",
		"\x1b[4 q\x1bP$q q\x1b\\":        "\x1bP1$r4 q\x1b\\",
		"\x1bP$qrm -rf\x1b\\":            "\x1bP0$r\x1b\\",
		"\x1bP+q436f;7878\x1b\\":         "\x1bP1+r436f=323536\x1b\\\x1bP0+r\x1b\\",
		"\x1b]2;typed\a\x1b[21t\x1b[20t": "",
	} {
		checkWholeAndBytewise(40, 10, query, func(term *Terminal) {
			expect.Equal(t, fmt.Sprintf("%q", query), string(term.TakeReplies()), expected)
		})
	}
}

func TestRepliesStayInOrderBehindADeferredColorReply(t *testing.T) {
	term := newTerminal(10, 2, "\x1b[5n\x1b]11;?\a\x1b[6n")
	expect.Equal(t, "at first", string(term.TakeReplies()), "\x1b[0n")
	term.Write([]byte("ab\x1b[6n"))
	expect.Equal(t, "while the colors are unknown", string(term.TakeReplies()), "")
	term.SetColors(lightColors)
	expect.Equal(t, "once they are known", string(term.TakeReplies()), "\x1b]11;rgb:ffff/ffff/ffff\a\x1b[1;1R\x1b[1;3R")
	expect.Equal(t, "after that", string(term.TakeReplies()), "")
}

func TestUnreadRepliesAreBoundedAndDoNotBlockOutput(t *testing.T) {
	term := newTerminal(10, 2, strings.Repeat("\x1b[5n", 3*maxReplies), "drawn")
	expect.Equal(t, "screen", getAllText(term, TextOptions{}), "drawn")
	expect.Equal(t, "replies", strings.Count(string(term.TakeReplies()), "\x1b[0n"), maxReplies)
}

func TestAPathRewrapsAndRejoinsAroundStaleMargins(t *testing.T) {
	path := strings.Repeat("/directory", 11)
	var text string
	for n := range 30 {
		text += fmt.Sprintf("line %d\n", n)
	}
	text += path + "\n$"
	term := newTerminal(120, 40, strings.ReplaceAll(text, "\n", "\r\n")+" ")

	term.Resize(45, 12)
	expect.Equal(t, "the bottom rows", getRowTexts(term, 8, 12), []string{path[:45], path[45:90], path[90:], "$"})
	expect.Equal(t, "history", term.Scrollback(), 22)
	expect.Equal(t, "cursor", term.Cursor().Point, grid.Point{X: 2, Y: 11})
	term.Resize(120, 40)
	expect.Equal(t, "text", getAllText(term, TextOptions{}), text)
	expect.Equal(t, "cursor", term.Cursor().Point, grid.Point{X: 2, Y: 31})

	term.Resize(45, 12)
	term.Write([]byte("\x1b[3;38r\x1b[3H\x1b[L"))
	expect.Equal(t, "margins", term.margins, margins{top: 2, bottom: 12, right: 45})
	term.Resize(120, 40)
	expected := strings.Replace(strings.TrimSuffix(text, "\n$"), "line 24", "\nline 24", 1)
	expect.Equal(t, "text after the insert", getAllText(term, TextOptions{}), expected)
	expect.Equal(t, "cursor after the insert", term.Cursor().Point, grid.Point{Y: 24})
}

func TestTopRegionScrollsIntoHistoryAndKeepsTheRowsBelow(t *testing.T) {
	term := newTerminal(20, 30, "\x1b[28Hprompt box\x1b[1;26r\x1b[26H")
	writeLines := func(count int) (lines string) {
		for n := range count {
			line := fmt.Sprint(n, strings.Repeat(".", n%4*9))
			term.Write([]byte("\r\n" + line))
			lines += "\n" + line
		}
		return lines
	}
	text := func() string { return string(term.AppendText(nil, -term.Scrollback(), 26, TextOptions{Join: true})) }

	lines := writeLines(200)
	expect.Equal(t, "text", text(), strings.Repeat("\n", 25)+lines)
	term.Write([]byte("\x1b[3J"))
	expect.Equal(t, "history after the erase", term.Scrollback(), 0)
	kept := text()
	lines = writeLines(40)
	expect.Equal(t, "text after the erase", text(), kept+lines)
	expect.Equal(t, "the rows below", getRowTexts(term, 26, 30), []string{"", "prompt box", "", ""})
}

func getFirstVisibleRow(term *Terminal) string {
	return string(term.Table().AppendRow(nil, term.VisibleRow(0)))
}

func TestASynchronizedUpdateShowsTheOldFrameAndThenTheNew(t *testing.T) {
	term := newTerminal(10, 2, "old")
	for _, output := range []string{"\x1b[?2026h", "\x1b[2J\x1b[H", "ne", "\x1b[?2026hw!"} {
		term.Write([]byte(output))
		expect.Equal(t, "during the update", getFirstVisibleRow(term), "old")
		expect.Equal(t, "its cursor", term.VisibleCursor().X, 3)
	}
	term.Write([]byte("\x1b[?2026l"))
	expect.Equal(t, "after it", getFirstVisibleRow(term), "new!")
	expect.Equal(t, "SyncUpdateID", term.SyncUpdateID(), 0)
}

func TestFramesAdvanceWhenEveryWriteEndsInsideAnUpdate(t *testing.T) {
	term := newTerminal(10, 2, "\x1b[?2026h\r0")
	for n := range 3 {
		term.Write(fmt.Appendf(nil, "\x1b[?2026l\x1b[?2026h\r%d", n+1))
		expect.Equal(t, "the visible row", getFirstVisibleRow(term), fmt.Sprint(n))
	}
}

func TestEndSyncUpdateDisplaysAnUnfinishedUpdate(t *testing.T) {
	term := newTerminal(10, 2, "old\x1b[?2026h\rnew")
	version := term.Version()
	term.EndSyncUpdate()
	expect.Equal(t, "the visible row", getFirstVisibleRow(term), "new")
	expect.Equal(t, "changed", term.ChangedSince(0, version), true)
}

func TestAProgramMayWriteTheClipboardAndNeverReadIt(t *testing.T) {
	checkWholeAndBytewise(10, 2, "\x1b]52;c;Z2l0IHJlYmFzZQ==\x1b\\\x1b]52;c;?\a\a\a", func(term *Terminal) {
		expect.Equal(t, "events", term.TakeEvents(), []Event{{Kind: CopyEvent, Text: "git rebase"}, {Kind: BellEvent}})
		expect.Equal(t, "events taken again", len(term.TakeEvents()), 0)
		expect.Equal(t, "reply", string(term.TakeReplies()), "")
	})
}

func TestProgressIsCoalescedAndIsNotANotification(t *testing.T) {
	term := newTerminal(10, 2, "\x1b]9;4;1;50\a\x1b]9;4;2;60\a\x1b]9;4;long\a")
	expect.Equal(t, "events", term.TakeEvents(), []Event{{Kind: ProgressEvent, Text: "2"}})
}

func TestCharacterThatInterruptsASequenceIsDiscarded(t *testing.T) {
	for _, broken := range []string{
		"\x1bé", "\x1b語", "\x1b[1😀", "\x1b(é", "\x1b\xff", "\x1b\xe8\xaa", "\x1b]2;x\x1bé",
	} {
		checkWholeAndBytewise(20, 2, "a"+broken+"bé", func(term *Terminal) {
			expect.Equal(t, fmt.Sprintf("the screen after %q", broken), getAllText(term, TextOptions{}), "abé")
		})
	}
}

func TestShrinkingKeepsTheCursorOnItsLine(t *testing.T) {
	term := newTerminal(10, 6, "one\r\ntwo\r\nthree\r\nfour\r\nfive\r\nsix\x1b[2;4H")
	term.Resize(10, 3)
	term.Write([]byte("!"))
	term.Resize(10, 6)
	expect.Equal(t, "the text", getAllText(term, TextOptions{}), "one\ntwo!\nthree\nfour\nfive\nsix")
}

func TestShrinkingTheAlternateScreenKeepsTheCursorsRow(t *testing.T) {
	for move, expected := range map[string]string{
		"":          "four\nfive\nsix!",
		"\x1b[4;5H": "two\nthree\nfour!",
		"\x1b[2;4H": "one\ntwo!\nthree",
	} {
		term := newTerminal(10, 6, "\x1b[?1049hone\r\ntwo\r\nthree\r\nfour\r\nfive\r\nsix"+move+"\x1b7")
		term.Resize(10, 3)
		term.Write([]byte("?\x1b8!"))
		expect.Equal(t, fmt.Sprintf("after %q", move), getAllText(term, TextOptions{}), expected)
	}
}

func TestOverflowRowsPersistUntilErased(t *testing.T) {
	for output, expected := range map[string]string{
		"\x1b[3H\n\n\nnew": "one\ntwo\nthree\nfour\nfive\nsix\n\n\nnew",
		"\x1b[3H\nnew":     "one\ntwo\nthree\nnew\nfour\nfive\nsix",
		"\x1b[2H\x1b[J":    "one",
		"\x1b[2J":          "",
		"\x1bc":            "",
	} {
		term := newTerminal(10, 6, "one\r\ntwo\r\nthree\r\nfour\r\nfive\r\nsix\x1b[H")
		term.Resize(10, 3)
		term.Write([]byte(output))
		term.Resize(10, 9)
		expect.Equal(t, fmt.Sprintf("the text after %q", output), getAllText(term, TextOptions{}), expected)
	}
}

func TestOverflowRowsAreReadable(t *testing.T) {
	const text = "one\ntwo\nthree wraps\nfour\nfive\n"
	term := newTerminal(10, 7, strings.ReplaceAll(text, "\n", "\r\n"), "\x1b[H")
	term.Resize(10, 3)
	expect.Equal(t, "the whole text", string(term.GetFullText()), text)
	lines, lostCount := term.GetLinesAfter(0)
	expect.Equal(t, "the lines and lostCount", fmt.Sprint(string(lines), lostCount), text+"0")
}

func TestGrowingRestoresTheRowsBelowTheCursor(t *testing.T) {
	const text = "one\ntwo\nthree\nfour\nfive\nsix"
	for _, sequences := range [][2]string{
		{"\x1b[H", ""}, {"\x1b[2;3H", ""}, {"\x1b[?47h", "\x1b[?47l"}, {"\x1b[?1047h", "\x1b[?1047l"},
	} {
		for _, size := range []grid.Point{{X: 10, Y: 3}, {X: 2, Y: 6}} {
			term := newTerminal(10, 6, strings.ReplaceAll(text, "\n", "\r\n"), sequences[0])
			term.Resize(size.X, size.Y)
			if sequences[1] != "" {
				term.Write([]byte(sequences[1]))
			}
			term.Resize(10, 6)
			label := fmt.Sprintf("the text after %v and %q", size, sequences[0])
			expect.Equal(t, label, getAllText(term, TextOptions{}), text)
		}
	}
}
