package term

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"magmux/panes/grid"
	"magmux/panes/term/termtest"
	"magmux/sockapi/expect"
)

var sharedParser Parser

func newTerminal(cols, rows int, output ...string) *Terminal {
	term := New(&sharedParser, Options{
		Cols: cols, Rows: rows, Scrollback: 1000, Version: "magmux 1.2", ImagePrefix: "/my images/a-",
	})
	for _, text := range output {
		term.Write([]byte(text))
	}
	return term
}

func writeInChunks(term *Terminal, text string, size int) {
	for chunk := range slices.Chunk([]byte(text), size) {
		term.Write(chunk)
	}
}

// getAllText returns the history and the screen, without trailing blank rows.
func getAllText(term *Terminal, o TextOptions) string {
	return strings.TrimRight(string(term.AppendText(nil, -term.Scrollback(), term.rows, o)), "\n")
}

// describeTerminal formats all externally observable state of term.
func describeTerminal(term *Terminal) string {
	var visibleText []byte
	for y := range term.rows {
		visibleText = append(term.table.AppendStyled(visibleText, term.LinkedRow(y)), '\n')
	}
	events, _ := json.Marshal(term.TakeEvents(), jsontext.AllowInvalidUTF8(true))
	return fmt.Sprintf("%q %q %q %+v %+v %+v %q %q %s",
		getAllText(term, TextOptions{Styled: true}), getAllText(term, TextOptions{Join: true}),
		visibleText, term.Cursor(), term.VisibleCursor(), term.InputModes(), term.Title(), term.TakeReplies(), events)
}

func checkInvariants(t testingT, term *Terminal) {
	t.Helper()
	if term.x < 0 || term.x >= term.cols || term.y < 0 || term.y >= term.rows {
		t.Fatalf("the cursor is at %d,%d on %dx%d", term.x, term.y, term.cols, term.rows)
	}
	m := term.margins
	if m.top < 0 || m.top >= m.bottom || m.bottom > term.rows ||
		m.left < 0 || m.left >= m.right || m.right > term.cols {
		t.Fatalf("the margins are %+v on %dx%d", m, term.cols, term.rows)
	}
	for y := -term.Scrollback(); y < term.rows; y++ {
		row := term.Row(y)
		for x := range term.cols {
			if c := row.At(x); c.IsWide() != (x+1 < term.cols && row.At(x+1).IsTail()) || x == 0 && c.IsTail() {
				t.Fatalf("half a character at %d,%d", x, y)
			}
		}
		cells := grid.TrimSpaces(term.table.AppendPlain(nil, row.UsedCells()), 0)
		expect.Equal(t, fmt.Sprint("the text of row ", y), getRowTexts(term, y, y+1)[0], string(cells))
	}
}

var colsGenerator, rowsGenerator = rapid.IntRange(MinSize, 30), rapid.IntRange(MinSize, 10)

func TestChunkBoundariesNeverChangeTheState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cols, rows := colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows")
		whole, chunked := newTerminal(cols, rows), newTerminal(cols, rows)
		for range 5 {
			output := termtest.Noise().Draw(t, "output")
			whole.Write([]byte(output))
			writeInChunks(chunked, output, rapid.IntRange(1, 9).Draw(t, "size"))
			expect.Equal(t, "the state after chunked writes", describeTerminal(chunked), describeTerminal(whole))
		}
	})
}

func TestInvariantsHoldAfterAnyOutputAndResize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scrollback := rapid.SampledFrom([]int{40, 3, 0}).Draw(t, "scrollback")
		term := New(&sharedParser, Options{Cols: 20, Rows: 6, Scrollback: scrollback})
		for range 10 {
			term.Write([]byte(termtest.Noise().Draw(t, "output")))
			checkInvariants(t, term)
			term.Resize(colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows"))
			checkInvariants(t, term)
		}
	})
}

func TestEveryRowThatChangesIsReportedAsChanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term := newTerminal(colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows"))
		previousRows := make([]string, term.rows)
		for range 10 {
			for chunk := range slices.Chunk([]byte(termtest.Noise().Draw(t, "output")), 7) {
				version := term.Version()
				term.Write(chunk)
				for y := range previousRows {
					row := grid.NewRow(term.cols) // without Wrapped, which is not drawn
					row.ReplaceCells(0, term.cols, term.LinkedRow(y).UsedCells())
					current := string(term.table.AppendStyled(nil, row))
					if current != previousRows[y] && !term.ChangedSince(y, version) {
						t.Fatalf("%q changed row %d from %q to %q, but ChangedSince is false",
							chunk, y, previousRows[y], current)
					}
					previousRows[y] = current
				}
			}
		}
	})
}

// styledLinesGenerator generates styled lines, followed by a prompt.
var styledLinesGenerator = rapid.Custom(func(t *rapid.T) string {
	var text strings.Builder
	for range rapid.IntRange(0, 15).Draw(t, "lines") {
		for range rapid.IntRange(0, 3).Draw(t, "runs") {
			style := rapid.SampledFrom([]string{"", "1", "38;2;1;2;3", "4:3"}).Draw(t, "style")
			fmt.Fprintf(&text, "\x1b[%sm%s.\x1b[m", style, termtest.Text(15).Draw(t, "text"))
		}
		text.WriteString("\r\n")
	}
	return text.String() + "$"
})

func TestReflowEqualsPrintingAtTheNewWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var printed string
		term := newTerminal(colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows"))
		for range 4 {
			lines := styledLinesGenerator.Draw(t, "lines")
			term.Write([]byte(lines))
			printed += lines
			for range rapid.IntRange(1, 3).Draw(t, "resizes") {
				term.Resize(max(4, colsGenerator.Draw(t, "cols")), rowsGenerator.Draw(t, "rows"))
			}
			fresh := newTerminal(term.cols, term.rows, printed)
			for _, o := range []TextOptions{{}, {Join: true}, {Styled: true}} {
				expect.Equal(t, fmt.Sprintf("text with %+v", o), getAllText(term, o), getAllText(fresh, o))
			}
			expect.Equal(t, "the cursor's column", term.x, fresh.x)
			expect.Equal(t, "the cursor's row from the top", term.Scrollback()+term.y, fresh.Scrollback()+fresh.y)
		}
	})
}

func TestNarrowingAndWideningLosesNoText(t *testing.T) {
	// A tab or a cursor move leaves empty cells, which are also part of the line.
	word := rapid.OneOf(termtest.Text(4), rapid.SampledFrom([]string{"\t", "\x1b[5C"}))
	line := rapid.Map(rapid.SliceOfN(word, 0, 8), func(words []string) string {
		return strings.Join(words, "") + "\r\n"
	})
	rapid.Check(t, func(t *rapid.T) {
		term := newTerminal(80, 10, rapid.SliceOfN(line, 1, 20).Draw(t, "lines")...)
		expected := getAllText(term, TextOptions{})
		for range 3 {
			term.Resize(colsGenerator.Draw(t, "cols"), rowsGenerator.Draw(t, "rows"))
			expect.Equal(t, "the joined text", getAllText(term, TextOptions{Join: true}), expected)
		}
		term.Resize(80, 10)
		expect.Equal(t, "the text", getAllText(term, TextOptions{}), expected)
	})
}

func TestTableStaysBoundedWithDistinctStylesAndClusters(t *testing.T) {
	const count, bound = 20_000, 5000
	for name, formatOutput := range map[string]func(n int) string{
		"colors":   func(n int) string { return fmt.Sprintf("\x1b[48;2;0;%d;%dmx\x1b[0m", n>>8, n&0xff) },
		"links":    func(n int) string { return fmt.Sprintf("\x1b]8;;https://example.com/%d\ax\x1b]8;;\a", n) },
		"clusters": func(n int) string { return string([]rune{0x4e00 + rune(n), 0x301}) },
	} {
		t.Run(name, func(t *testing.T) {
			term := New(&sharedParser, Options{Cols: 10, Rows: 4, Scrollback: count})
			for n := range count {
				term.Write([]byte("\r\n" + formatOutput(n)))
				if term.table.Len() > bound {
					t.Fatalf("%d entries after printing %d", term.table.Len(), n)
				}
			}
			for n := range count {
				y := term.rows - count + n
				expect.Equal(t, "row", string(term.AppendText(nil, y, y+1, TextOptions{Styled: true})), formatOutput(n))
				if term.table.Len() > bound {
					t.Fatalf("%d entries after reading %d", term.table.Len(), n)
				}
			}
		})
	}
}

// FuzzWrite resizes the terminal at each NUL, to the size that the next byte encodes.
func FuzzWrite(f *testing.F) {
	f.Add("語語語\x00\x01\x1b[3;38r\x1b[L\x00\xff👩‍💻\x1b[?1049h\x00\x22\x1b[?1049l")
	f.Add("\x1b[?69h\x1b[2;5s\x1b[?6h\x1b[4h⚠️⚠️⚠️\x1b7\x00\x13\x1b8\x1b['~\x1b[9b")
	f.Add("\x1b]8;;x\a\x1b[48:2::1:2:3m\x1b[?2026h\x1b[2J\x1bP+q436f\x1b\\\x1b]4;1;?\a\x1b[?2026l")
	f.Add("\x1b_Ga=T,f=24,s=1,v=1,i=1,m=1;AQID\x1b\\\x1b_Gm=0\x1b\\\x00\x35\x1b_Ga=p,i=1,C=1\x1b\\http://example.com/語")
	f.Fuzz(func(t *testing.T, script string) {
		options := Options{Cols: 10, Rows: 4, Scrollback: 12, ImagePrefix: "/i/"}
		whole, chunked := New(&sharedParser, options), New(&sharedParser, options)
		for i, step := range strings.Split(script, "\x00") {
			if i > 0 && step != "" {
				cols, rows := int(step[0]&0xf), int(step[0]>>4)
				whole.Resize(cols, rows)
				chunked.Resize(cols, rows)
				step = step[1:]
			}
			whole.Write([]byte(step))
			writeInChunks(chunked, step, 1)
			checkInvariants(t, whole)
			expect.Equal(t, "a byte at a time", describeTerminal(chunked), describeTerminal(whole))
		}
	})
}
