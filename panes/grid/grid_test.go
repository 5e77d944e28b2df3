package grid

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
	"unsafe"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"magmux/panes/term/termtest"
)

var (
	colorGenerator = rapid.SampledFrom([]Color{
		0, Indexed(0), Indexed(9), Indexed(255), RGB(0, 0, 0), RGB(255, 255, 255),
	})
	styleGenerator = rapid.OneOf(rapid.Just(Style{}), rapid.Custom(func(t *rapid.T) Style {
		return Style{
			Fg:             colorGenerator.Draw(t, "fg"),
			Bg:             colorGenerator.Draw(t, "bg"),
			UnderlineColor: colorGenerator.Draw(t, "underline"),
			Attrs:          Attrs(rapid.IntRange(0, int(Protected<<1-1)).Draw(t, "attrs")),
			Link:           rapid.SampledFrom([]string{"", "", "id=7;https://example.com"}).Draw(t, "link"),
		}
	}))
)

func newCharacterCell(table *Table, text string, style Style) Cell {
	r, size := utf8.DecodeRuneInString(text)
	c := table.Pen(&style).Cell(r)
	if size < len(text) {
		c = table.WithCluster(c, text)
	}
	if ansi.StringWidth(text) == 2 {
		c = c.Widened()
	}
	return c
}

// applyRandomEdit makes one random change to row.
func applyRandomEdit(t *rapid.T, row *Row, table *Table) {
	cols := len(row.getAllCells())
	from := rapid.IntRange(0, cols-2).Draw(t, "from")
	to := rapid.IntRange(from, cols).Draw(t, "to")
	style := styleGenerator.Draw(t, "style")
	blank := table.Pen(&Style{Bg: style.Bg}).Blank()
	switch rapid.SampledFrom([]string{"put", "put", "ascii", "fill", "shift", "paste"}).Draw(t, "change") {
	case "put":
		c := newCharacterCell(table, rapid.SampledFrom(termtest.Characters).Draw(t, "text"), style)
		for x := from; x <= min(to, cols-2); x += 2 {
			row.Put(x, c)
		}
	case "ascii":
		printASCII(row, from, "some text", table.Pen(&style))
	case "fill":
		row.Fill(from, to, blank)
	case "shift":
		row.Shift(from, to, rapid.IntRange(-cols, cols).Draw(t, "by"), blank)
	case "paste":
		row.ReplaceCells(from, to, slices.Clone(row.getAllCells()[rapid.IntRange(0, cols).Draw(t, "source"):]))
	}
}

// describeCells formats cells so that they can be compared across tables.
func describeCells(cells []Cell, table *Table) (descriptions []string) {
	for _, c := range cells {
		text, style := table.AppendText(nil, c), table.Style(c.Pen())
		descriptions = append(descriptions, fmt.Sprintf("%q wide=%t %v", text, c.IsWide(), style))
	}
	return descriptions
}

func printASCII(row *Row, x int, text string, pen Pen) {
	text = text[:min(len(text), len(row.cells)-x)]
	row.PrintText(x, []byte(text), Extent{Cols: len(text)}, pen)
}

func newTextRow(cols int, text string) *Row {
	row := NewRow(cols)
	printASCII(row, 0, text, 0)
	return row
}

func TestACellIsEightBytes(t *testing.T) {
	if size := unsafe.Sizeof(Cell(0)); size != 8 {
		t.Fatalf("a cell is %d bytes", size)
	}
}

func TestCellRoundTripsTextAndStyle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table Table
		text, style := rapid.SampledFrom(termtest.Characters).Draw(t, "text"), styleGenerator.Draw(t, "style")
		c := newCharacterCell(&table, text, style)
		actualText, actualStyle := string(table.AppendText(nil, c)), table.Style(c.Pen())
		if actualText != text || actualStyle != style {
			t.Fatalf("the cell has text %q and style %+v", actualText, actualStyle)
		}
	})
}

func TestCommonStylesNeedNoTable(t *testing.T) {
	var table Table
	table.Pen(&Style{Fg: RGB(1, 2, 3), Bg: Indexed(255), Attrs: Bold | Dim | Italic | Reverse | Strike | Underline})
	if table.Len() != 0 {
		t.Fatalf("the table has %d entries", table.Len())
	}
}

func TestRowEditsNeverSplitAWideCharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table Table
		cols := rapid.IntRange(2, 20).Draw(t, "cols")
		row := NewRow(cols)
		for range 30 {
			applyRandomEdit(t, row, &table)
			for x, c := range row.getAllCells() {
				if c.IsWide() != (x+1 < cols && row.At(x+1).IsTail()) || x == 0 && c.IsTail() {
					t.Fatalf("half a character at column %d of %q", x, describeCells(row.getAllCells(), &table))
				}
				if x >= len(row.UsedCells()) && c != 0 {
					t.Fatalf("column %d is not zero, and only %d are used", x, len(row.UsedCells()))
				}
			}
		}
	})
}

func TestHistoryRoundTripsCellsAcrossTables(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var writer, reader Table
		cols := rapid.IntRange(2, 40).Draw(t, "cols")
		row, history := NewRow(cols), NewHistory(1, cols)
		for range 10 {
			applyRandomEdit(t, row, &writer)
			row.Wrapped = rapid.Bool().Draw(t, "wrapped")
			history.Push(row, &writer)

			actual := newTextRow(cols, "left over")
			history.ReadRow(1, actual, &reader)
			expected := NewRow(cols)
			expected.ReplaceCells(0, cols, row.getLineCells())
			actualCells, expectedCells := describeCells(actual.cells, &reader), describeCells(expected.cells, &writer)
			if !slices.Equal(actualCells, expectedCells) || actual.Wrapped != row.Wrapped {
				t.Fatalf("wrapped %t:\n  actual %q\nexpected %q", actual.Wrapped, actualCells, expectedCells)
			}
			expectedText := string(writer.AppendPlain(nil, TrimEmptyCells(row.getLineCells())))
			if text, _, _ := history.GetRowText(1); string(text) != expectedText {
				t.Fatalf("the text is %q for %q", text, describeCells(row.getAllCells(), &writer))
			}
		}
	})
}

func TestLazyRowEqualsMaterializedRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table Table
		const cols = 100
		lazy, eager, x := NewRow(cols), NewRow(cols), 0
		for range rapid.IntRange(0, 30).Draw(t, "steps") {
			x = max(0, x+rapid.SampledFrom([]int{0, 0, 0, 0, 0, 0, 3, -1, -2}).Draw(t, "move"))
			style := styleGenerator.Draw(t, "style")
			texts := rapid.SliceOfN(rapid.SampledFrom([]string{" ", "a", "é", "語"}), 0, 6).Draw(t, "texts")
			if x+12 > cols {
				break
			}
			var extent Extent
			for _, text := range texts {
				c := newCharacterCell(&table, text, style)
				eager.Put(x+extent.Cols, c)
				extent.Tails |= uint64(c.Width()&2) << extent.Cols
				extent.Cols += c.Width()
			}
			if len(texts) > 0 {
				lazy.PrintText(x, []byte(strings.Join(texts, "")), extent, table.Pen(&style))
			} else {
				c := newCharacterCell(&table, rapid.SampledFrom(termtest.Characters).Draw(t, "text"), style)
				eager.Put(x, c)
				lazy.Print(x, c, &table)
				extent.Cols = c.Width()
			}
			x += extent.Cols
			actual, _ := lazy.CharBefore(x)
			if expected, _ := eager.CharBefore(x); actual != expected {
				cells := describeCells([]Cell{actual, expected}, &table)
				t.Fatalf("the last character is %q, expected %q", cells[0], cells[1])
			}
		}
		lazy.Wrapped = rapid.Bool().Draw(t, "wrapped")
		eager.Wrapped = lazy.Wrapped
		describe := func(row *Row) string {
			bytes, summary := new(packer).pack(row, &table)
			text := table.AppendRow(nil, row)
			return fmt.Sprintf("%q %x %q %q", bytes, summary, text, describeCells(row.getAllCells(), &table))
		}
		if actual, expected := describe(lazy), describe(eager); actual != expected {
			t.Fatalf("  actual %s\nexpected %s", actual, expected)
		}
	})
}

func TestHistoryKeepsTheNewestRowsInBoundedMemory(t *testing.T) {
	const limit, pushed, cols = 500, 20_000, 80
	var table Table
	history := NewHistory(limit, cols)
	line := func(n int) string { return fmt.Sprint(strings.Repeat("x", n%70), n) }
	for n := range pushed {
		history.Push(newTextRow(cols, line(n)), &table)
	}
	if history.Len() != limit || history.End() != pushed {
		t.Fatalf("%d rows, ending at %d", history.Len(), history.End())
	}
	for offset := 1; offset <= limit; offset++ {
		if text, _, _ := history.GetRowText(offset); string(text) != line(pushed-offset) {
			t.Fatalf("%d rows back is %q", offset, text)
		}
	}
	if blocks := len(history.store.blocks); blocks > 3 {
		t.Fatalf("about 22 KB of text is held in %d blocks", blocks)
	}
}

func TestHistoryWithZeroLimitCountsRows(t *testing.T) {
	history := NewHistory(0, 10)
	history.Push(newTextRow(10, "evicted"), new(Table))
	if history.Len() != 0 || history.End() != 1 {
		t.Fatalf("%d rows, ending at %d", history.Len(), history.End())
	}
}

func TestCompactKeepsOnlyReferencedEntries(t *testing.T) {
	var table Table
	g := New(4, 1)
	for n := range compactionSlack {
		g.Row(0).Put(1, newCharacterCell(&table, "👍🏽", Style{Link: fmt.Sprint(";", n)}))
	}
	expected := describeCells(g.Row(0).cells, &table)
	if !table.Compact(&g) || table.Len() != 2 {
		t.Fatalf("%d entries are left for one style and one cluster", table.Len())
	}
	if actual := describeCells(g.Row(0).cells, &table); !slices.Equal(actual, expected) {
		t.Fatalf("actual %q, expected %q", actual, expected)
	}
}

func TestStyleChangeEmitsOnlyTheDifference(t *testing.T) {
	red := Style{Fg: Indexed(1)}
	for _, c := range []struct {
		from, to Style
		expected string
	}{
		{red, red, ""},
		{Style{}, red, "\x1b[31m"},
		{red, Style{}, "\x1b[0m"},
		{red, Style{Fg: Indexed(1), Bg: Indexed(12), Attrs: Bold}, "\x1b[1;104m"},
		{red, Style{Bg: Indexed(200)}, "\x1b[39;48;5;200m"},
		{Style{Attrs: Bold}, Style{Fg: RGB(1, 2, 3)}, "\x1b[0;38;2;1;2;3m"},
		{Style{}, Style{Attrs: CurlyUnderline, UnderlineColor: RGB(1, 2, 3)}, "\x1b[4:3;58:2::1:2:3m"},
		{Style{}, Style{Attrs: Protected}, ""},
		{Style{}, Style{Link: "id=1;https://example.com"}, "\x1b]8;id=1;https://example.com\a"},
		{Style{Link: ";https://example.com"}, Style{}, "\x1b]8;;\a"},
	} {
		if actual := string(AppendStyleChange(nil, &c.from, &c.to)); actual != c.expected {
			t.Errorf("%+v to %+v: actual %q, expected %q", c.from, c.to, actual, c.expected)
		}
	}
}
