package grid

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// A lazyRow is a row stored as text. Most rows are printed once, from left to right, and under heavy output they reach
// the history without being read. So a row keeps this form, which is close to both the output bytes and the packed
// form, until its cells are accessed.
type lazyRow struct {
	cols int
	text []byte
	// runs never end with a gap.
	runs []styleRun
	// tails may be shorter than cols, or have trailing zeros.
	tails cellSet
}

// A styleRun is a range of columns in a lazyRow, and the size of their text in bytes.
type styleRun struct {
	// kind is a space in the style of a run of single runes, or the cell of one cluster, or gapKind.
	kind       Cell
	cols, size int32
}

// gapKind marks the columns that the cursor skipped. Their text is spaces.
const gapKind Cell = 0

// An Extent describes the columns that a text occupies.
type Extent struct {
	Cols int
	// Tails has a bit for each column that is a right half. Only the first MaxTails bits may be set.
	Tails uint64
}

// MaxTails leaves enough spare bits to shift an Extent's Tails to any bit of a byte.
const MaxTails = 64 - 8

func (s *lazyRow) clear() {
	s.cols = 0
	s.text = s.text[:0]
	s.runs = s.runs[:0]
	s.tails = s.tails[:0]
}

// extendRuns adds the last size bytes of the text to the runs.
func (s *lazyRow) extendRuns(kind Cell, cols, size int) {
	s.cols += cols
	if n := len(s.runs) - 1; n >= 0 && s.runs[n].kind == kind && !kind.IsCluster() {
		s.runs[n].cols += int32(cols)
		s.runs[n].size += int32(size)
	} else {
		s.runs = append(s.runs, styleRun{kind, int32(cols), int32(size)})
	}
}

// markTails records the Extent.Tails of the text that is about to be added.
func (s *lazyRow) markTails(tails uint64) {
	for len(s.tails) < s.cols/8+8 {
		s.tails = binary.LittleEndian.AppendUint64(s.tails, 0)
	}
	word := s.tails[s.cols/8:]
	binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)|tails<<(s.cols%8))
}

// skipTo adds a gap up to column x.
func (s *lazyRow) skipTo(x int) {
	n := x - s.cols
	for range n {
		s.text = append(s.text, ' ')
	}
	s.extendRuns(gapKind, n, n)
}

// addCharacter appends c. An empty cell is added as a space.
func (s *lazyRow) addCharacter(c Cell, t *Table) {
	if c.IsWide() {
		s.markTails(0b10)
	}
	kind, before := c, len(s.text)
	if !c.IsCluster() {
		kind = c.Pen().Cell(' ')
	}
	s.text = t.AppendText(s.text, c)
	s.extendRuns(kind, c.Width(), len(s.text)-before)
}

func (s *lazyRow) addCells(cells []Cell, t *Table) {
	for len(cells) > 0 {
		pen, n := cells[0].Pen(), 0
		s.text = slices.Grow(s.text, len(cells))
		// After subtracting the blank, a cell with a different pen still has high bits set.
		ascii := s.text[len(s.text):][:len(cells)]
		for ; n < len(cells) && cells[n]-pen.Blank()-1 < utf8.RuneSelf-1; n++ {
			ascii[n] = byte(cells[n])
		}
		if n > 0 {
			s.text = s.text[:len(s.text)+n]
			s.extendRuns(pen.Cell(' '), n, n)
		} else {
			s.addCharacter(cells[0], t)
			n = cells[0].Width()
		}
		cells = cells[n:]
	}
}

// getLastCharacter returns the last character, and the size of its text.
func (s *lazyRow) getLastCharacter() (c Cell, size int) {
	end := &s.runs[len(s.runs)-1]
	if end.kind.IsCluster() {
		return end.kind, int(end.size)
	}
	r, size := utf8.DecodeLastRune(s.text)
	c = end.kind.Pen().Cell(r)
	if s.tails.has(s.cols - 1) {
		c = c.Widened()
	}
	return c, size
}

// prepareAppend positions the end of the row at column x. It returns false unless x is at or after the end, or c covers
// the last character from its first column.
func (s *lazyRow) prepareAppend(x int, c Cell) bool {
	if x >= s.cols {
		if x > s.cols {
			s.skipTo(x)
		}
		return true
	}
	last, size := s.getLastCharacter()
	if x+last.Width() != s.cols || last.Width() > c.Width() {
		return false
	}
	s.cols, s.text = x, s.text[:len(s.text)-size]
	end := &s.runs[len(s.runs)-1]
	end.cols -= int32(last.Width())
	end.size -= int32(size)
	if end.cols == 0 {
		s.runs = s.runs[:len(s.runs)-1]
	}
	return true
}

// countInvisibleSuffix counts the trailing columns that are gaps or unstyled spaces.
func (s *lazyRow) countInvisibleSuffix() (n int) {
	for i := len(s.runs) - 1; i >= 0 && s.runs[i].kind&^' ' == 0; i-- {
		for range s.runs[i].size {
			if s.text[len(s.text)-1-n] != ' ' {
				return n
			}
			n++
		}
	}
	return n
}

// expandInto writes the row into cells, which must be zero.
func (s *lazyRow) expandInto(cells []Cell) {
	x, text := 0, s.text
	for _, r := range s.runs {
		switch end := x + int(r.cols); {
		case r.kind.IsCluster():
			cells[end-1], cells[x] = r.kind.RightHalf(), r.kind
		case r.kind != gapKind:
			decodeRunes(cells[x:end], text[:r.size], r.kind.Pen(), s.tails, x)
		}
		x += int(r.cols)
		text = text[r.size:]
	}
}

// decodeRunes fills cells with the runes of text and then with blanks, and returns the remaining text. x is the index
// of cells[0] in tails.
func decodeRunes(cells []Cell, text []byte, pen Pen, tails cellSet, x int) []byte {
	i, blank := 0, pen.Blank()
	if len(tails) == 0 {
		for ascii := text[:min(len(text), len(cells))]; i < len(ascii) && ascii[i] < utf8.RuneSelf; i++ {
			cells[i] = blank | Cell(ascii[i])
		}
	}
	for text = text[i:]; i < len(cells); i++ {
		c := blank
		if r, size := utf8.DecodeRune(text); size > 0 {
			c, text = c|Cell(r), text[size:]
		}
		cells[i] = c
		if tails.has(x+i+1) && i+1 < len(cells) {
			cells[i], cells[i+1] = c.Widened(), c.RightHalf()
			i++
		}
	}
	return text
}
