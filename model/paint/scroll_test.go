package paint

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"
	"pgregory.net/rapid"

	"magmux/panes/grid"
	"magmux/panes/term"
	"magmux/panes/term/termtest"
)

func fillPane(s *fixture, pane int, first rune) {
	for y := range 12 {
		s.writeAndPaint(pane, fmt.Sprintf("\x1b[%dH%s", y+1, strings.Repeat(string(first+rune(y))+"-", 10)))
	}
}

func TestScrolledRowsAreNotReprinted(t *testing.T) {
	for _, c := range []struct {
		name             string
		widths           []int
		busy             bool
		output, expected string
	}{
		{"a log", []int{40}, false, "%s\r\n", "third\r\n"},
		{"down", []int{40}, false, "\x1b[H\x1bM%s", "\r\x1bMthird"},
		{"in a region", []int{40}, false, "\x1b[3;10r\x1b[10H\n\n%s", "\n\n\rthird"},
		{"beside a full pane", []int{40, 30}, true, "%s\r\n", "third\r\n"},
		{"beside a blank pane", []int{40, 30}, false, "\r\n%s", "\n\rthird"},
	} {
		s := newFixture(12, c.widths...)
		fillPane(s, 0, 'A')
		s.runProbe()
		if c.busy {
			fillPane(s, 1, 'a')
		}
		var actual string
		for _, word := range []string{"first", "second", "third"} {
			actual = s.writeAndPaint(0, fmt.Sprintf(c.output, word))
		}
		if len(actual) > len(c.expected) || s.readScreen(term.TextOptions{}) != s.String() {
			t.Errorf("%s: painted %q, expected no more than %q; the terminal shows\n%s",
				c.name, actual, c.expected, s.readScreen(term.TextOptions{}))
		}
	}
}

func TestTerminalMatchesFrameAfterRandomScrolling(t *testing.T) {
	line := rapid.Map(termtest.Text(14), func(text string) string { return text + "\r\n" })
	output := rapid.OneOf(line, line, termtest.Output(), rapid.SampledFrom([]string{
		"\x1b[H\x1bM", "\x1b[2S", "\x1b[3T", "\x1b[3H\x1b[L", "\x1b[2H\x1b[2M", "\x1b[2;2H\x1b[@", "\x1b[2;2H\x1b[2P",
		"\x1b[44m", "\x1b[m",
		"one two 3\r\n3 two one\r\nxxxxxxxxxxxx\r\n────────\r\na          b\r\n",
	}))
	reference := vt.NewEmulator(1, 1)
	_ = reference.InputPipe().(io.Closer).Close() // a query reply would block
	rapid.Check(t, func(t *rapid.T) {
		s := newFixture(
			rapid.IntRange(3, 12).Draw(t, "rows"), rapid.SliceOfN(rapid.IntRange(12, 24), 1, 3).Draw(t, "widths")...,
		)
		if rapid.Bool().Draw(t, "a line in the last column") {
			s.addLastBorder()
		}
		s.mirror = reference
		reference.Resize(s.terminal.Size())
		_, _ = reference.WriteString(GetRestoreSequence() + GetSetupSequence())
		// x/vt has this limitation, and the probe must detect it.
		repeatsOnlyASCII := rapid.Bool().Draw(t, "repeats only ASCII")
		if repeatsOnlyASCII {
			s.quirks = strings.NewReplacer(samples[classRepeated], "😀qq")
		}
		probeAt := rapid.IntRange(0, 40).Draw(t, "probe at")
		for step := range 30 {
			if rapid.IntRange(0, 4).Draw(t, "recolor") == 4 {
				s.lineStyle.Fg = grid.Indexed(uint8(step))
			}
			painted := s.writeAndPaint(
				rapid.IntRange(0, len(s.panes)-1).Draw(t, "pane"),
				strings.Join(rapid.SliceOfN(output, 1, 4).Draw(t, "output"), ""),
			)
			if step == probeAt {
				s.runProbe()
			}
			frame := term.New(&testParser, term.Options{})
			frame.Resize(s.terminal.Size())
			frame.Write([]byte("\x1b[?7l" + strings.ReplaceAll(s.String(), "\n", "\r\n")))
			cols, rows := frame.Size()
			for i := 0; repeatsOnlyASCII && i < cols*rows; i++ {
				x, y := i%cols, i/cols
				expected := string(frame.Table().AppendText(nil, frame.Row(y).At(x)))
				if actual := reference.CellAt(x, y).Content; actual != expected {
					t.Fatalf("after %q: x/vt has %q at %d,%d, expected %q:\n%s",
						painted, actual, x, y, expected, reference.String())
				}
			}
			expected := string(frame.AppendText(nil, 0, rows, term.TextOptions{Styled: true}))
			if actual := s.readScreen(term.TextOptions{Styled: true}); actual != expected {
				t.Fatalf("after %q:\n  actual %q\nexpected %q", painted, actual, expected)
			}
			cursor := s.terminal.Cursor()
			if cursor.Visible != s.Cursor.Visible || cursor.Visible && cursor != s.Cursor {
				t.Fatalf("after %q: the cursor is %v, expected %v", painted, cursor, s.Cursor)
			}
		}
	})
}
