package viewport

import (
	"unicode"
	"unicode/utf8"

	"magmux/panes/grid"
)

// A class is a category of characters. A word is a run of characters of one class other than blank.
type class uint8

const (
	blank class = iota
	// emptyLine counts as a word for NextWord and PreviousWord.
	emptyLine
	punctuation
	letter
	// Width separates emoji and scripts without spaces from adjacent text.
	wideLetter
	wideSymbol
)

func classifyCharacter(c grid.Cell, text []byte) class {
	r, _ := utf8.DecodeRune(text)
	inWord := r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M)
	switch {
	case unicode.IsSpace(r):
		return blank
	case inWord && c.IsWide():
		return wideLetter
	case inWord:
		return letter
	case c.IsWide():
		return wideSymbol
	}
	return punctuation
}

type character struct {
	x     int
	class class
}

// A wordScanner iterates over the pane's text by character. Each line ends with a virtual blank, which has the column
// of the preceding character.
type wordScanner struct {
	viewport *Viewport
	y, index int
	row      []character
}

func (v *Viewport) newWordScanner(point grid.Point) *wordScanner {
	s := &wordScanner{viewport: v}
	s.loadRow(point.Y)
	for s.index < len(s.row)-1 && s.row[s.index].x < point.X {
		s.index++
	}
	return s
}

func (s *wordScanner) loadRow(y int) {
	v := s.viewport
	s.y, s.index, s.row = y, 0, s.row[:0]
	var text []byte
	for x, c := range v.getRowCells(y) {
		text = v.terminal().Table().AppendText(text[:0], c)
		if !c.IsTail() {
			s.row = append(s.row, character{x, classifyCharacter(c, text)})
		}
	}
	switch {
	case len(s.row) == 0 && y > -v.Depth() && v.terminal().IsWrapped(y-1):
		s.row = append(s.row, character{0, blank})
	case len(s.row) == 0:
		s.row = append(s.row, character{0, emptyLine})
	case !v.terminal().IsWrapped(y):
		s.row = append(s.row, character{s.row[len(s.row)-1].x, blank})
	}
}

func (s *wordScanner) class() class         { return s.row[s.index].class }
func (s *wordScanner) position() grid.Point { return grid.Point{X: s.row[s.index].x, Y: s.y} }

// advance moves one character in direction (1 or -1). It returns false at either end of the text.
func (s *wordScanner) advance(direction int) bool {
	_, rows := s.viewport.terminal().Size()
	switch i, y := s.index+direction, s.y+direction; {
	case 0 <= i && i < len(s.row):
		s.index = i
	case y < -s.viewport.Depth() || y >= rows:
		return false
	default:
		s.loadRow(y)
		if direction < 0 {
			s.index = len(s.row) - 1
		}
	}
	return true
}

// moveToWordBoundary moves to the last character of the current word in direction (1 or -1).
func (s *wordScanner) moveToWordBoundary(direction int) {
	for word := s.class(); word > emptyLine && s.advance(direction); {
		if s.class() != word {
			s.advance(-direction)
			return
		}
	}
}

// skipSeparators advances at least once, and continues until the class is greater than maxSeparator.
func (s *wordScanner) skipSeparators(direction int, maxSeparator class) {
	for s.advance(direction) {
		if s.class() > maxSeparator {
			return
		}
	}
}

func (s *wordScanner) findNextWordStart() grid.Point {
	s.moveToWordBoundary(1)
	s.skipSeparators(1, blank)
	return s.position()
}

func (s *wordScanner) findWordEnd() grid.Point {
	start := s.position()
	s.skipSeparators(1, emptyLine)
	if s.class() <= emptyLine {
		return start
	}
	s.moveToWordBoundary(1)
	return s.position()
}

func (s *wordScanner) findPreviousWordStart() grid.Point {
	s.skipSeparators(-1, blank)
	s.moveToWordBoundary(-1)
	return s.position()
}
