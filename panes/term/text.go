package term

import (
	"bytes"
	"iter"
	"slices"

	"magmux/panes/grid"
)

// TextOptions controls how AppendText formats rows.
type TextOptions struct {
	// Styled keeps styles and links, as escape sequences.
	Styled bool
	// Join undoes soft wraps.
	Join bool
}

// AppendText appends the rows [from, to), numbered as for Row, separated by newlines and without trailing spaces.
func (t *Terminal) AppendText(dst []byte, from, to int, o TextOptions) []byte {
	for y, lineStart := from, len(dst); y < to; y++ {
		var wrapped bool
		dst, wrapped = t.appendRow(dst, y, o.Styled)
		if wrapped && o.Join && y < to-1 {
			continue
		}
		dst = grid.TrimSpaces(dst, lineStart)
		if y < to-1 {
			dst = append(dst, '\n')
		}
		lineStart = len(dst)
	}
	return dst
}

func (t *Terminal) appendRow(dst []byte, y int, styled bool) (_ []byte, wrapped bool) {
	if y < 0 && !styled {
		if text, wrapped, ok := t.history.GetRowText(-y); ok {
			return append(dst, text...), wrapped
		}
	}
	row := t.Row(y)
	if styled {
		return t.table.AppendStyled(dst, row), row.Wrapped
	}
	return t.table.AppendRow(dst, row), row.Wrapped
}

// TextEnd returns the index of the screen row after the last one that has text.
func (t *Terminal) TextEnd() int {
	end := t.rows
	for end > 0 && !slices.ContainsFunc(t.screen.Row(end-1).UsedCells(), grid.Cell.HasGlyph) {
		end--
	}
	return end
}

// iterateRows yields the newest rowCount stored rows of the history, then the primary screen, and then the overflow
// rows. Each text is valid until the next.
func (t *Terminal) iterateRows(rowCount int) iter.Seq[grid.StoredRow] {
	return func(yield func(grid.StoredRow) bool) {
		for n := rowCount; n > 0; n-- {
			if !yield(t.history.GetStoredRow(n)) {
				return
			}
		}
		var text []byte
		for _, g := range []*grid.Grid{&t.primary.Grid, &t.overflow.Grid} {
			_, rows := g.Size()
			for y := range rows {
				row := g.Row(y)
				text = t.table.AppendRow(text[:0], row)
				if !yield(grid.StoredRow{Text: text, Wrapped: row.Wrapped, Line: row.Line, Verbatim: row.Verbatim}) {
					return
				}
			}
		}
	}
}

// GetFullText returns the history and the primary screen, whichever screen is active, as unwrapped lines with newlines
// and no trailing spaces.
func (t *Terminal) GetFullText() []byte {
	size := 0
	for row := range t.iterateRows(t.history.StoredRowCount()) {
		size += len(row.Text) + 1
	}
	text, start := make([]byte, 0, size), 0
	for row := range t.iterateRows(t.history.StoredRowCount()) {
		text = append(text, row.Text...)
		if !row.Wrapped {
			text = append(grid.TrimSpaces(text, start), '\n')
			start = len(text)
		}
	}
	text = bytes.TrimRight(text, " \n")
	if len(text) == 0 {
		return text
	}
	return append(text, '\n')
}

// StyledTextEnd is TextEnd, but also counts the blank cells that their style makes visible.
func (t *Terminal) StyledTextEnd() int {
	end, textEnd := t.rows, t.TextEnd()
	for end > textEnd && !slices.ContainsFunc(t.screen.Row(end-1).UsedCells(), t.hasVisibleStyle) {
		end--
	}
	return end
}

func (t *Terminal) hasVisibleStyle(c grid.Cell) bool {
	style := t.table.Style(c.Pen())
	return style.Bg != 0 || style.Attrs&(grid.Reverse|grid.Strike|grid.Overline|grid.AnyUnderline) != 0
}
