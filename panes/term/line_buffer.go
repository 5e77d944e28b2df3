package term

import (
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
)

// A lineBuffer is one line of unlimited width, which can be overwritten after a carriage return or a backspace. It is a
// gap buffer, so the cost of a move is proportional to the text that it passes.
type lineBuffer struct {
	// text is the part to the left of the cursor. Printing only appends to it.
	text []byte
	// tail[tailStart:] is the old text that text[overwriteStart:] is printed over.
	tail                      []byte
	tailStart, overwriteStart int
	// overwriteColumn is the column of text[overwriteStart], for the width of the tail's tabs.
	overwriteColumn int
}

// maxReusedLineBytes bounds the capacity of a buffer that is kept for the next line.
const maxReusedLineBytes = 16 << 10

func (b *lineBuffer) clear() {
	if cap(b.text) > maxReusedLineBytes || cap(b.tail) > maxReusedLineBytes {
		*b = lineBuffer{}
	}
	b.text = b.text[:0]
	b.tailStart = len(b.tail)
	b.overwriteStart = 0
	b.overwriteColumn = 0
}

func (b *lineBuffer) hasTail() bool { return b.tailStart < len(b.tail) }

func (b *lineBuffer) isEmpty() bool { return len(b.text) == 0 && !b.hasTail() }

func (b *lineBuffer) eraseTail() { b.tailStart = len(b.tail) }

// getText returns the whole line, valid until the next change.
func (b *lineBuffer) getText(p *Parser) []byte {
	if !b.hasTail() {
		return b.text
	}
	rest, _, isPadded := b.findRemainingTail(p)
	text := b.text
	if isPadded {
		text = append(text, ' ')
	}
	return append(text, rest...)
}

// findRemainingTail returns the part of the tail that is not overwritten, and its start column. isPadded is set if it
// follows the blanked right half of a wide character.
func (b *lineBuffer) findRemainingTail(p *Parser) (rest []byte, column int, isPadded bool) {
	rest, column = b.tail[b.tailStart:], b.overwriteColumn
	oldColumn := column
	for text := b.text[b.overwriteStart:]; len(text) > 0 && len(rest) > 0; {
		if column == oldColumn {
			n := max(0, countCommonASCII(text, rest)-1) // the last character may have combining marks
			text, rest, column, oldColumn = text[n:], rest[n:], column+n, column+n
		}
		size, width := p.measureCharacter(text)
		text = text[size:]
		column += width
		for oldColumn < column && len(rest) > 0 {
			size, width = p.measureCharacter(rest)
			if rest[0] == '\t' {
				width = tabWidth - oldColumn&(tabWidth-1)
				if oldColumn+width > column {
					break // a shorter tab remains
				}
			}
			rest = rest[size:]
			oldColumn += width
		}
	}
	return rest, column, oldColumn > column && len(rest) > 0
}

// countCommonASCII returns the length, up to blockSize, of the prefix that is printable ASCII in both a and b.
func countCommonASCII(a, b []byte) int {
	const blockSize = 256 // bounds the scan of one text when the other is not ASCII
	return countASCII(b[:countASCII(a[:min(len(a), len(b), blockSize)])])
}

// applyOverwrite removes the overwritten part of the tail.
func (b *lineBuffer) applyOverwrite(p *Parser) {
	if b.hasTail() {
		rest, column, isPadded := b.findRemainingTail(p)
		b.tailStart, b.overwriteColumn = len(b.tail)-len(rest), column
		if isPadded {
			b.prependToTail([]byte{' '})
		}
	}
	b.overwriteStart = len(b.text)
}

func (b *lineBuffer) prependToTail(text []byte) {
	if len(text) > b.tailStart {
		rest := b.tail[b.tailStart:]
		b.tail = make([]byte, 2*(len(rest)+len(text)))
		b.tailStart = len(b.tail) - len(rest)
		copy(b.tail[b.tailStart:], rest)
	}
	b.tailStart -= len(text)
	copy(b.tail[b.tailStart:], text)
}

// moveToOffset moves the cursor left, to text[offset]. The old text's trailing spaces are padding, and are dropped.
func (b *lineBuffer) moveToOffset(offset, column int) {
	skipped := b.text[offset:]
	if !b.hasTail() {
		skipped = grid.TrimSpaces(skipped, 0)
	}
	b.prependToTail(skipped)
	b.text = b.text[:offset]
	b.overwriteStart = offset
	b.overwriteColumn = column
}

func (b *lineBuffer) moveToStart(p *Parser) {
	b.applyOverwrite(p)
	b.moveToOffset(0, 0)
}

// moveLeft reports false if the move passes a tab or an emoji sequence, or ends inside a character.
func (b *lineBuffer) moveLeft(p *Parser, columnCount int) bool {
	b.applyOverwrite(p)
	offset, remaining := len(b.text), columnCount
	for remaining > 0 && offset > 0 {
		r, size := utf8.DecodeLastRune(b.text[:offset])
		class := p.getClass(r)
		isModifier := class&joinsRunes != 0 && class.width() > 0
		if r == '\t' || r == emojiSelector || isModifier || string(r) == zeroWidthJoiner {
			return false
		}
		offset -= size
		remaining -= class.width()
	}
	b.moveToOffset(offset, b.overwriteColumn-columnCount+remaining)
	return remaining >= 0
}

// addTab reports false if the tab would pass over old text other than a tab.
func (b *lineBuffer) addTab(p *Parser) bool {
	b.applyOverwrite(p)
	if b.hasTail() {
		if b.tail[b.tailStart] != '\t' {
			return false
		}
		b.tailStart++
	}
	b.text = append(b.text, '\t')
	b.overwriteStart, b.overwriteColumn = len(b.text), 0
	return true
}

// measureCharacter returns the size and the width of the first character of text, including its combining marks.
func (p *Parser) measureCharacter(text []byte) (size, width int) {
	r, size := utf8.DecodeRune(text)
	if size < len(text) && text[size] >= utf8.RuneSelf {
		if next, _ := utf8.DecodeRune(text[size:]); p.getClass(next)&joinsRunes != 0 {
			cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
			return len(cluster), width
		}
	}
	return size, p.getClass(r).width()
}
