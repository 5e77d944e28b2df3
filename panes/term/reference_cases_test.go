package term

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"magmux/panes/grid"
	"magmux/sockapi/expect"
)

// A referenceCase is a line of testdata/cases.jsonl. testdata/README.md describes the format.
type referenceCase struct {
	Name       string
	Cols, Rows int
	Steps      []struct {
		Write  string
		Bytes  []byte `json:"write_b64"`
		Resize *struct{ Cols, Rows int }
	}
	Screen  []string
	Cursor  *grid.Point
	Alt     *bool
	History *[]string
	Reply   *string
	Styles  *[]struct {
		X, Y, N int
		styleSpec
	}
}

type styleSpec struct {
	Fg, Bg any
	Attrs  []string
}

func TestReferenceCases(t *testing.T) {
	data, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	parser := new(Parser)
	for line := range bytes.Lines(data) {
		var c referenceCase
		if err := json.Unmarshal(line, &c, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatal(err)
		}
		for name, size := range map[string]int{"whole": len(line), "bytewise": 1} {
			t.Run(c.Name+"/"+name, func(t *testing.T) {
				term := New(parser, Options{Cols: c.Cols, Rows: c.Rows, Scrollback: 1000})
				for _, step := range c.Steps {
					for chunk := range slices.Chunk(append([]byte(step.Write), step.Bytes...), size) {
						term.Write(chunk)
					}
					if step.Resize != nil {
						term.Resize(step.Resize.Cols, step.Resize.Rows)
					}
				}
				c.check(t, term)
			})
		}
	}
}

func (c *referenceCase) check(t *testing.T, term *Terminal) {
	if c.Screen != nil {
		expect.Equal(t, "screen", getRowTexts(term, 0, term.rows), c.Screen)
	}
	if c.Cursor != nil {
		expect.Equal(t, "cursor", term.Cursor().Point, *c.Cursor)
	}
	if c.Alt != nil {
		expect.Equal(t, "alternate", term.IsAlternateScreen(), *c.Alt)
	}
	if c.History != nil {
		expect.Equal(t, "history", getRowTexts(term, -term.history.Len(), 0), *c.History)
	}
	if c.Reply != nil {
		expect.Equal(t, "reply", string(term.TakeReplies()), *c.Reply)
	}
	if c.Styles == nil {
		return
	}
	expected := map[grid.Point]styleSpec{}
	for _, run := range *c.Styles {
		for x := run.X; x < run.X+run.N; x++ {
			expected[grid.Point{X: x, Y: run.Y}] = run.styleSpec
		}
	}
	for y := range term.rows {
		for x := range term.cols {
			actual := fmt.Sprint(getStyleSpec(term, x, y))
			expect.Equal(t, fmt.Sprintf("style at %d,%d", x, y), actual, fmt.Sprint(expected[grid.Point{X: x, Y: y}]))
		}
	}
}

var attrNames = map[grid.Attrs]string{
	grid.Blink: "blink", grid.Bold: "bold", grid.Dim: "dim", grid.Hidden: "hidden", grid.Italic: "italic",
	grid.Reverse: "reverse", grid.Strike: "strike", grid.Underline: "underline",
	grid.DoubleUnderline: "double-underline", grid.CurlyUnderline: "curly-underline",
	grid.DottedUnderline: "dotted-underline", grid.DashedUnderline: "dashed-underline",
}

func getStyleSpec(term *Terminal, x, y int) styleSpec {
	cell := term.Row(y).At(x)
	s := term.table.Style(cell.Pen())
	if string(term.table.AppendText(nil, cell)) == " " {
		s.Attrs &= grid.Reverse | grid.Strike | grid.AnyUnderline
		if s.Attrs == 0 {
			s.Fg = 0
		}
	}
	l := styleSpec{Fg: formatColor(s.Fg), Bg: formatColor(s.Bg)}
	for attr, name := range attrNames {
		if s.Attrs&attr != 0 {
			l.Attrs = append(l.Attrs, name)
		}
	}
	slices.Sort(l.Attrs)
	return l
}

func formatColor(c grid.Color) any {
	if i, ok := c.Index(); ok {
		return i
	}
	if r, g, b, ok := c.RGB(); ok {
		return fmt.Sprintf("#%02x%02x%02x", r, g, b)
	}
	return nil
}

func getRowTexts(term *Terminal, from, to int) []string {
	if from == to {
		return []string{}
	}
	return strings.Split(string(term.AppendText(nil, from, to, TextOptions{})), "\n")
}

type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
}
