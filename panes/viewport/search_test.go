package viewport

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"magmux/panes/grid"
	"magmux/panes/term"
)

var letters = []string{"a", "a", "b", "A", " ", "é", "É", "я", "Я", "語", "e\u0301", "."}

// drawRandomPane generates a pane with random output and resizes.
func drawRandomPane(t *rapid.T) *testPane {
	p := newPaneWithOutput("")
	pieces := append([]string{"\r\n", "\r\n", "\x1b[31m", "\x1b[m", "\t", "aab語Яя.ab"}, letters...)
	for range rapid.IntRange(1, 3).Draw(t, "rounds") {
		p.Term.Write([]byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 10, 80).Draw(t, "output"), "")))
		if rapid.Bool().Draw(t, "resize") {
			p.Resize(rapid.IntRange(2, 14).Draw(t, "cols"), rapid.IntRange(2, 5).Draw(t, "rows"))
		}
	}
	return p
}

// A plainLine is a whole line, with the cells of each of its bytes.
type plainLine struct {
	text  string
	cells []term.Occurrence
}

func getPlainLines(p *testPane) []plainLine {
	_, rows := p.Term.Size()
	var lines []plainLine
	var line plainLine
	for y := -p.Term.HistoryLen(); y < rows; y++ {
		row, start := p.Term.Row(y), len(line.text)
		for x, c := range grid.TrimEmptyCells(row.UsedCells()) {
			for _, b := range p.Term.Table().AppendText(nil, c) {
				line.text += string([]byte{b})
				first, last := grid.Point{X: x, Y: y}, grid.Point{X: x + c.Width() - 1, Y: y}
				line.cells = append(line.cells, term.Occurrence{First: first, Last: last})
			}
		}
		if !row.Wrapped || y == rows-1 {
			line.text = line.text[:start] + strings.TrimRight(line.text[start:], " ")
			lines, line = append(lines, line), plainLine{}
		}
	}
	return lines
}

func TestSearchMatchesLinearScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawRandomPane(t)
		query := strings.Join(rapid.SliceOfN(rapid.SampledFrom(letters), 1, 3).Draw(t, "query"), "")
		backward := rapid.Bool().Draw(t, "backward")
		p.ScrollTo(rapid.IntRange(0, 10).Draw(t, "offset"))
		_, rows := p.Term.Size()

		var starts []grid.Point
		highlighted := map[grid.Point]bool{}
		for _, line := range getPlainLines(p) {
			if query == strings.ToLower(query) {
				line.text = strings.ToLower(line.text)
			}
			for i := range len(line.text) {
				if strings.HasPrefix(line.text[i:], query) {
					starts = append(starts, line.cells[i].First)
					for _, c := range line.cells[i:][:len(query)] {
						highlighted[c.First], highlighted[c.Last] = true, true
					}
				}
			}
		}
		if backward {
			slices.Reverse(starts)
		}
		next := max(0, slices.IndexFunc(starts, func(point grid.Point) bool {
			return backward && point.Y < rows-p.Offset() || !backward && point.Y >= -p.Offset()
		}))

		if found := p.Search(query, backward); found != (len(starts) > 0) {
			t.Fatalf("found is %v, with matches at %v", found, starts)
		}
		for range 2 * len(starts) {
			expected := starts[next%len(starts)]
			actual, _ := p.currentMatch()
			if actual != expected || p.Offset() != clamp(rows/2-expected.Y, 0, p.Depth()) {
				t.Fatalf("at %v with offset %d, expected %v of %v", actual, p.Offset(), expected, starts)
			}
			isExpected := func(m Match) bool { return m.Current && m.From == expected.X }
			if !slices.ContainsFunc(p.Matches(expected.Y), isExpected) {
				t.Fatalf("%v is not current in %v", expected, p.Matches(expected.Y))
			}
			reverse := rapid.IntRange(0, 4).Draw(t, "reverse") == 4
			p.SearchAgain(reverse)
			if reverse {
				next += len(starts) - 2
			}
			next++
		}
		for y := -p.Depth(); y < rows; y++ {
			for _, m := range p.Matches(y) {
				for x := m.From; x < m.To; x++ {
					if !highlighted[grid.Point{X: x, Y: y}] {
						t.Fatalf("row %d has %v", y, p.Matches(y))
					}
					delete(highlighted, grid.Point{X: x, Y: y})
				}
			}
		}
		if len(highlighted) > 0 {
			t.Fatalf("not highlighted: %v", highlighted)
		}
	})
}

func TestLongQueryMustMatchCompletely(t *testing.T) {
	long := strings.Repeat("Яb", 25)
	p := newPaneWithOutput(long + "x\r\n\r\n\r\n")
	for query, expected := range map[string]bool{
		long + "x": true, long + "y": false, strings.ToLower(long) + "x": true, long + "X": false,
	} {
		if actual := p.Search(query, true); actual != expected {
			t.Errorf("%q: actual %v, expected %v", query, actual, expected)
		}
	}
}

func TestCurrentMatchFollowsTextUntilScrollModeEnds(t *testing.T) {
	p := newPaneWithOutput("one\r\ntwo one")
	p.Search("o", true)
	p.Search("on", true)
	p.Term.Write([]byte(formatNumberedLines(1, 4)))
	actual, expected := p.Matches(1-p.Offset()), []Match{{4, 6, true}}
	if p.Offset() != 3 || !slices.Equal(actual, expected) {
		t.Errorf("offset %d, matches %v; expected 3, %v", p.Offset(), actual, expected)
	}
	p.Term.Write([]byte(formatNumberedLines(1, 20) + "on"))
	if !p.SearchAgain(false) || p.Offset() != 0 {
		t.Errorf("after the match was evicted, the offset is %d", p.Offset())
	}
	p.LeaveScroll()
	if p.Query() != "" || p.Matches(2) != nil || p.SearchAgain(false) {
		t.Error("the search is still active after LeaveScroll")
	}
}

func BenchmarkSearchWithNoMatch(b *testing.B) {
	for _, text := range []struct{ name, line, query string }{
		{"plain", "ok  example.com/project/internal/package%d  0.012s  coverage: 81.5%% of statements", "error"},
		{"coloured", "\x1b[32mok\x1b[m  example.com/\x1b[1;38;2;1;2;3mproject\x1b[m/internal/package%d  " +
			"\x1b[33m0.012s\x1b[m  coverage: 81.5%%", "error"},
		{"cyrillic", "Съешь же ещё этих мягких французских булок, да выпей чаю %d раз подряд", "ошибка"},
		{"wide", "日本語のテキストと絵文字 🙂 が混ざった行 %d、まだまだ続きます", "エラー"},
	} {
		for _, rows := range []int{50_000, 500_000} {
			p := newTestPane(term.Options{Cols: 120, Rows: 50, Scrollback: rows})
			b.Run(fmt.Sprint(text.name, "/", rows), func(b *testing.B) {
				for n := range rows + 50 {
					p.Term.Write(fmt.Appendf(nil, text.line+"\r\n", n))
				}
				for b.Loop() {
					p.Search(text.query, true)
				}
			})
			b.Run(fmt.Sprint(text.name, "/", rows, "/resized"), func(b *testing.B) {
				for cols := 0; b.Loop(); cols++ {
					p.Resize(100+cols%2, 50)
					p.Search(text.query, true)
				}
			})
		}
	}
}

func BenchmarkMatchesPerFrame(b *testing.B) {
	p := newTestPane(term.Options{Cols: 200, Rows: 50, Scrollback: 1000})
	p.Term.Write([]byte(strings.Repeat(strings.Repeat("some text to see ", 8)+"\r\n", 1000)))
	p.ScrollTo(500)
	p.Search("text", false)
	for b.Loop() {
		for y := range 50 {
			p.Matches(y - 500)
		}
	}
}
