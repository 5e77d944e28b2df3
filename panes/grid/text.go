package grid

import (
	"slices"
	"unicode/utf8"
)

// AppendRow appends the text of row, up to its last printed character.
func (t *Table) AppendRow(dst []byte, row *Row) []byte {
	if row.used == 0 {
		return append(dst, row.lazy.text...)
	}
	return t.AppendPlain(dst, TrimEmptyCells(row.UsedCells()))
}

// GetRowText returns the text that AppendRow appends, valid until row or buffer changes. A lazy row is not copied.
func (t *Table) GetRowText(row *Row, buffer *[]byte) []byte {
	if row.used == 0 {
		return row.lazy.text
	}
	*buffer = t.AppendRow((*buffer)[:0], row)
	return *buffer
}

// AppendPlain appends the text of cells.
func (t *Table) AppendPlain(dst []byte, cells []Cell) []byte {
	dst = slices.Grow(dst, len(cells))
	ascii, n := dst[len(dst):][:len(cells)], 0
	for ; n < len(cells) && cells[n]&contentMask-1 < utf8.RuneSelf-1; n++ {
		ascii[n] = byte(cells[n])
	}
	dst = dst[:len(dst)+n]
	for _, c := range cells[n:] {
		dst = t.AppendText(dst, c)
	}
	return dst
}

// CountTrailingSpaces returns the number of spaces at the end of text.
func CountTrailingSpaces(text []byte) int { return len(text) - len(TrimSpaces(text, 0)) }

// TrimSpaces removes the trailing spaces of text[start:].
func TrimSpaces(text []byte, start int) []byte {
	end := len(text)
	for end > start && text[end-1] == ' ' {
		end--
	}
	return text[:end]
}
