package paint

import (
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"pgregory.net/rapid"

	"magmux/panes/term"
)

// Each list holds replacement pairs that make the emulator draw glyphs at another terminal's widths.
var (
	eastAsian = []string{
		"─", "一", "│", "丨", "╭", "厂", "╮", "乛", "▌", "片",
		"●", "丸", "★", "星", "…", "点", "·", "丶", "я", "牙", "\ue000", "私",
	}
	noLineDrawing = append([]string{lineDrawingOn + "q", "一"}, eastAsian...)
	emojiInParts  = []string{"\u200d", "", "\ufe0f", "", "🏽", "肤", "🇯", "日", "🇵", "本"}
	narrowEmoji   = []string{"😀", "e", "\ufe0f", ""}
	// These two differ only for a skin tone after an emoji with text presentation.
	toneSeparate = []string{"☝🏽", "☝肤"}
	toneNarrow   = []string{"☝🏽", "☝"}
)

func TestProbePreservesScreenAndIsSentOnce(t *testing.T) {
	s := newFixture(3, 20)
	s.writeAndPaint(0, "one\r\n\x1b[31mtwo")
	before, cursor := s.readScreen(term.TextOptions{Styled: true}), s.terminal.Cursor()
	s.runProbe()
	if s.readScreen(term.TextOptions{Styled: true}) != before || s.terminal.Cursor() != cursor {
		t.Errorf("the terminal shows %q, with the cursor at %v",
			s.readScreen(term.TextOptions{Styled: true}), s.terminal.Cursor())
	}
	if s.NeedsRepaint() || s.StartProbe() != nil {
		t.Error("a terminal with matching widths needs a repaint or a second probe")
	}
	if actual := s.writeAndPaint(0, strings.Repeat("─", 10)); actual != "─\x1b[9b" {
		t.Errorf("a horizontal line was painted as %q", actual)
	}
}

func TestNonUTF8TerminalNeverRepliesFromFirstRow(t *testing.T) {
	s := newFixture(3, 20)
	s.quirks = strings.NewReplacer("\u200d", "\x1bM") // its last byte is the eight-bit form of that
	s.writeAndPaint(0, "")
	s.send(s.StartProbe())
	if strings.Contains(string(s.terminal.TakeReplies()), "\x1b[1;") {
		t.Error("a reply looks like F3")
	}
}

func TestProbeRequiresMinimumSize(t *testing.T) {
	var p Painter
	for _, size := range [][2]int{{80, 1}, {5, 24}, {80, 24}} {
		p.Clear(size[0], size[1])
		p.Paint()
		if (p.StartProbe() != nil) != (size == [2]int{80, 24}) {
			t.Errorf("wrong probe decision at size %v", size)
		}
	}
}

func TestInvalidOrIncompleteProbeRepliesAreIgnored(t *testing.T) {
	s := newFixture(3, 20)
	s.writeAndPaint(0, "")
	s.StartProbe()
	for range classCount - 1 {
		s.HandleProbeReply(uv.CursorPositionEvent{X: 9, Y: 5})
		s.HandleProbeReply(uv.CursorPositionEvent{X: 9, Y: probeRow})
	}
	if s.NeedsRepaint() || s.capabilities != (capabilities{}) {
		t.Errorf("the capabilities are %+v", s.capabilities)
	}
}

func TestGlyphsAreFittedOnWidthMismatch(t *testing.T) {
	for _, c := range []struct {
		quirks           []string
		output, expected string
		cursor           int
	}{
		{eastAsian, "╭─ ★ a ─╮", "┌─ 星a ─┐   │b", 9},
		{noLineDrawing, "╭─ ★ a ─╮", "+- 星a -+   |b", 9},
		{eastAsian, "●a… ▌ b", "*a点| b     │b", 7},
		{eastAsian, "яя я", "牙牙 牙     │b", 7},
		{eastAsian, "aяяяяяяяя", "a牙牙牙牙牙 │b", 11},
		{eastAsian, "◆ a", "◆ a         │b", 3},
		{emojiInParts, "⚠️ 👩‍💻👍🏽🇯🇵é|", "⚠  👩👍JPé| │b", 11},
		{toneSeparate, "a☝🏽b👍🏽c", "a☝ b👍🏽c     │b", 7},
		{narrowEmoji, "😀a😀b", "e ae b      │b", 6},
	} {
		s := newFixture(2, 12, 4)
		s.quirks = strings.NewReplacer(c.quirks...)
		s.writeAndPaint(1, "b")
		s.writeAndPaint(0, c.output)
		s.runProbe()
		if !s.NeedsRepaint() {
			t.Errorf("%q: no repaint is due", c.output)
		}
		s.writeAndPaint(0, "")
		actual, _, _ := strings.Cut(s.readScreen(term.TextOptions{}), "\n")
		if actual != c.expected || s.terminal.Cursor().X != c.cursor || s.NeedsRepaint() {
			t.Errorf("%q: actual %q with the cursor at %d, expected %q and %d",
				c.output, actual, s.terminal.Cursor().X, c.expected, c.cursor)
		}
	}
}

func TestTextEmojiWithSkinToneReplacesBothCells(t *testing.T) {
	for expected, quirks := range map[string][]string{"a☝🏽d": nil, "a☝ d": toneNarrow} {
		s := newFixture(2, 12)
		s.quirks = strings.NewReplacer(quirks...)
		s.writeAndPaint(0, "abcd")
		s.runProbe()
		s.writeAndPaint(0, "\ra☝🏽")
		if actual := strings.TrimSpace(s.readScreen(term.TextOptions{})); actual != expected {
			t.Errorf("the terminal shows %q, expected %q", actual, expected)
		}
	}
}

func TestBordersStayAlignedOnWidthMismatch(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", "  ", "\r\n", "\r\n", "\x1b[H", "\x1b[K", "─", "╭", "●", "▌", "…", "я", "語",
		"😀", "⚠️", "👩‍💻", "👍🏽", "☝🏽", "🇯🇵",
	})
	rapid.Check(t, func(t *rapid.T) {
		s := newFixture(6, 12, 12)
		quirks := rapid.SampledFrom([][]string{
			eastAsian, emojiInParts, narrowEmoji, toneSeparate, toneNarrow, append(emojiInParts, eastAsian...),
		}).Draw(t, "quirks")
		s.quirks = strings.NewReplacer(quirks...)
		s.writeAndPaint(0, "")
		s.runProbe()
		for range 20 {
			painted := s.writeAndPaint(
				rapid.IntRange(0, 1).Draw(t, "pane"), strings.Join(rapid.SliceOfN(pieces, 1, 20).Draw(t, "output"), ""),
			)
			for y := range 6 {
				if actual := string(s.terminal.Table().AppendText(nil, s.terminal.Row(y).At(12))); actual != "│" {
					t.Fatalf("after %q, row %d has %q for a border:\n%s",
						painted, y, actual, s.readScreen(term.TextOptions{}))
				}
			}
		}
	})
}

func TestProbePreservesScreenIfTerminalPrintsFinalByteOfDECRQM(t *testing.T) {
	s := newFixture(4, 20)
	s.quirks = strings.NewReplacer("\x1b[?2026$p", "p", "\x1b[?69$p", "p")
	s.writeAndPaint(0, "one\r\ntwo\r\nthree\r")
	expected := s.readScreen(term.TextOptions{Styled: true})
	s.runProbe()
	if actual := s.readScreen(term.TextOptions{Styled: true}); actual != expected {
		t.Errorf("the terminal shows %q, expected %q", actual, expected)
	}
	if width := s.capabilities.widths[classLines]; width != 1 {
		t.Errorf("the first sample was measured as %d columns, expected 1", width)
	}
}
