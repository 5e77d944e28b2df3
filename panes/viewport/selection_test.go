package viewport

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"magmux/panes/grid"
)

// motionKeys has a key for each Motion, in order.
const motionKeys = "hjklweb0^$HMLgGudUD"

func pressKeys(p *testPane, keys string) {
	for _, key := range keys {
		if shape := strings.IndexRune(" vVB", key); shape > 0 {
			p.Select(Shape(shape))
		} else {
			p.Move(Motion(strings.IndexRune(motionKeys, key)))
		}
	}
}

func TestKeyboardSelectionMatchesVim(t *testing.T) {
	// The fourth line wraps inside "wrapped".
	const text = "  foo.bar\r\n\r\na語語b c\r\nit is wrapped here\r\nend"
	for keys, expected := range map[string]string{
		"v0":           "end",
		"vb":           "end",
		"vbb":          "here\nend",
		"Vk":           "it is wrapped here\nend",
		"vvgve":        "foo",
		"vvgvw":        "foo.",
		"vvgvwww":      "foo.bar\n",
		"vvgveeee":     "foo.bar\n\na",
		"vvg0v$":       "  foo.bar",
		"vvg$vlll":     "r",
		"vvg$v^":       "foo.bar",
		"vvgjjv":       "語",
		"vvgjjvl":      "語語",
		"vvgjjvh":      "a語",
		"vvgjj0vee":    "a語語b",
		"vvgjjjwwve":   "wrapped",
		"vvgjjjwwevb":  "wrapped",
		"vvgjjjv$":     " is wrapped here",
		"vvk0v":        "i",
		"vvg$jjv":      "c",
		"vvgBjjl":      "foo\n\n語語",
		"vvgBjjlv":     "foo.bar\n\na語語",
		"vvgBjj$":      "foo.bar\n\n語語b c",
		"vvgVjj":       "  foo.bar\n\na語語b c",
		"vvgvL":        "foo.bar\n\na",
		"vvgLvM":       "\na",
		"vvgLvH":       "foo.bar\n\na",
		"vvg0vD":       "  foo.bar\n\na語語b c\ni",
		"vvg0vDu":      "  foo.bar\n\na",
		"vvgVG":        "  foo.bar\n\na語語b c\nit is wrapped here\nend",
		"vvgvwwwwwwvv": "b",
	} {
		p := newPaneWithOutput(text)
		pressKeys(p, keys)
		if p.SelectedText() != expected {
			t.Errorf("%s: actual %q, expected %q", keys, p.SelectedText(), expected)
		}
	}
}

func TestSelectionStartsAtMatchAndFollowsSearch(t *testing.T) {
	p := newPaneWithOutput("one two\r\n" + formatNumberedLines(1, 5) + "three")
	p.Search("two", true)
	pressKeys(p, "ve")
	p.Term.Write([]byte("\r\n"))
	if p.SelectedText() != "two" {
		t.Errorf("selected %q, expected the match", p.SelectedText())
	}
	p.Search("2", false)
	if p.SelectedText() != "two\n1\n2" {
		t.Errorf("selected %q, expected the text up to the second match", p.SelectedText())
	}
}

func TestCursorStaysVisibleAndSelectedTextMatchesHighlight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawRandomPane(t)
		pressKeys(p, "v")
		otherActions := []func(){
			func() { p.Term.Write([]byte("ab語\r\n語語\r\n")) },
			func() { p.Term.Write([]byte(formatNumberedLines(1, 12))) },
			func() { p.Term.Write([]byte("\x1b[3J")) },
			func() { p.ScrollByMouse(2) },
			func() { p.ScrollByMouse(-3) },
			func() { p.Search("a", true) },
		}
		for range 30 {
			if i := rapid.IntRange(0, 30).Draw(t, "other"); i < len(otherActions) {
				otherActions[i]()
			} else {
				pressKeys(p, string(rapid.SampledFrom([]rune(motionKeys+"vVB")).Draw(t, "key")))
			}
			cols, rows := p.Term.Size()
			if x, y, ok := p.SelectionCursor(); !ok || x < 0 || x >= cols || y < 0 || y >= rows {
				t.Fatalf("the cursor is at %d,%d (%v)", x, y, ok)
			}
			var highlighted []byte
			for y := -p.Depth(); y < rows; y++ {
				for x, to := p.Selected(y); x < to; x++ {
					highlighted = p.Term.Table().AppendText(highlighted, p.Term.Row(y).At(x))
				}
			}
			removeSpaces := strings.NewReplacer(" ", "", "\n", "").Replace
			if removeSpaces(string(highlighted)) != removeSpaces(p.SelectedText()) {
				t.Fatalf("%q is highlighted, and %q selected", highlighted, p.SelectedText())
			}
		}
	})
}

func TestWordMotionsVisitEveryWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[abя]{1,7}|語{1,4}|[.-]{1,3}`), 1, 5).Draw(t, "words")
		var text string
		for _, word := range words {
			text += word + rapid.SampledFrom([]string{" ", "   ", "\r\n", " \r\n "}).Draw(t, "gap")
		}
		p := newPaneWithOutput(text)
		pressKeys(p, "vvg")
		var starts []grid.Point
		for _, word := range words {
			starts = append(starts, p.cursor())
			pressKeys(p, "v")
			if len([]rune(word)) > 1 {
				pressKeys(p, "e")
			}
			if p.SelectedText() != word {
				t.Fatalf("actual %q, expected %q", p.SelectedText(), word)
			}
			pressKeys(p, "vw")
		}
		p.setCursor(starts[len(starts)-1])
		for _, expected := range slices.Backward(starts) {
			if p.cursor() != expected {
				t.Fatalf("at %v, expected %v", p.cursor(), expected)
			}
			pressKeys(p, "b")
		}
	})
}

func TestMouseSelectionCoversWholeCharactersAndFollowsText(t *testing.T) {
	for drag, expected := range map[[4]int]string{
		{0, 0, 0, 0}: "",
		{2, 0, 3, 0}: "語語",
		{1, 2, 6, 0}: "long line\nen",
		{8, 1, 9, 2}: "\nend",
	} {
		p := newPaneWithOutput("a語語 long line\r\nend")
		p.StartSelection(drag[0], drag[1])
		p.ExtendSelection(drag[2], drag[3])
		p.Term.Write([]byte("\r\n\r\n"))
		if actual := p.SelectedText(); actual != expected {
			t.Errorf("%v: actual %q, expected %q", drag, actual, expected)
		}
	}
}
