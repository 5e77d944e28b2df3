package viewport

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"magmux/panes/term"
	"magmux/sockapi/expect"
)

func getTopRow(p *testPane) string {
	return string(p.Term.AppendText(nil, -p.Offset(), 1-p.Offset(), term.TextOptions{}))
}

func newPaneWithNumberedLines(scrollback int) *testPane {
	p := newTestPane(term.Options{Cols: 130, Rows: 24, Scrollback: scrollback})
	for number := 1; number <= 150; number++ {
		p.Term.Write(fmt.Appendf(nil, "%03d%s\r\n", number, strings.Repeat(".", 92)))
	}
	p.ScrollTo(p.Term.ScrolledRowCount() - 60)
	return p
}

func TestRewrapKeepsTopLine(t *testing.T) {
	for name, laterOutput := range map[string]string{"primary screen": "", "alternate screen": "\x1b[?1049h\x1b[H"} {
		t.Run(name, func(t *testing.T) {
			p := newPaneWithNumberedLines(1000)
			p.Term.Write([]byte(laterOutput))
			for _, size := range [][2]int{{64, 23}, {130, 24}, {130, 10}, {20, 50}} {
				p.Resize(size[0], size[1])
				expect.Equal(t, fmt.Sprint("top line at ", size), getTopRow(p)[:3], "061")
			}
		})
	}
}

func TestTopLineReturnsAfterSizeThatCannotShowItFirst(t *testing.T) {
	for name, size := range map[string][2]int{"past the history's limit": {20, 24}, "on the live screen": {130, 120}} {
		t.Run(name, func(t *testing.T) {
			p := newPaneWithNumberedLines(200)
			p.Resize(size[0], size[1])
			p.Resize(130, 24)
			expect.Equal(t, "top line", getTopRow(p)[:3], "061")
		})
	}
}

func TestScrollPositionFollowsTextThroughResizesAndOutput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newTestPane(term.Options{Cols: 20, Rows: 4, Scrollback: 10_000})
		// Every character is printed once, so it identifies a position. The first range is narrow, the second wide.
		nextRunes := []rune{'\u0100', '\u4e00'}
		printLines := func(count int) {
			for range count {
				for range rapid.IntRange(1, 30).Draw(t, "length") {
					kind := rapid.IntRange(0, 1).Draw(t, "kind")
					if nextRunes[0] > '\u02af' {
						kind = 1
					}
					p.Term.Write([]byte(string(nextRunes[kind])))
					nextRunes[kind]++
				}
				p.Term.Write([]byte("\r\n"))
			}
		}
		printLines(15)
		p.ScrollTo(rapid.IntRange(1, p.Depth()).Draw(t, "offset"))
		expected := []rune(getTopRow(p))[0]
		for range 6 {
			p.Resize(rapid.IntRange(2, 70).Draw(t, "cols"), rapid.IntRange(2, 8).Draw(t, "rows"))
			shown := getTopRow(p)
			if p.Offset() == 0 {
				shown = string(p.Term.AppendText(nil, 0, p.Term.TextEnd(), term.TextOptions{}))
			}
			if !strings.ContainsRune(shown, expected) {
				t.Fatalf("at offset %d the view starts with %q, expected %q in it", p.Offset(), shown, expected)
			}
			if p.Offset() > 0 {
				printLines(rapid.IntRange(0, 2).Draw(t, "new lines"))
			}
		}
	})
}
