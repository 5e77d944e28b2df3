// Package paint converts a composed frame to terminal output that contains only the changes since the previous frame.
// It does no I/O.
package paint

import (
	"github.com/charmbracelet/colorprofile"

	"magmux/panes/grid"
	"magmux/panes/term"
)

// A Frame is the target contents of the whole window. Drawing outside its bounds is ignored.
type Frame struct {
	Cursor term.Cursor
	Modes  Modes

	cells grid.Grid
	table grid.Table
	// dirty marks the rows modified since the last Paint.
	dirty []bool
	// drawnAreas lists the blocks of rows that DrawRow has filled since the last Paint. Each may have scrolled.
	drawnAreas []area
	// verticalLines lists the vertical lines that Fill has drawn since the last Paint.
	verticalLines []area
}

// Modes holds the modes that the panes require of the user's terminal.
type Modes struct {
	MouseMotion, AppKeypad bool
	KittyFlags             int
	Title                  string
}

// Clear empties the frame and sets its size.
func (f *Frame) Clear(cols, rows int) {
	if c, r := f.cells.Size(); c != cols || r != rows {
		f.cells, f.dirty = grid.New(cols, rows), make([]bool, rows)
	}
	f.drawnAreas, f.verticalLines = f.drawnAreas[:0], f.verticalLines[:0]
	for y := range rows {
		f.cells.Row(y).Reset(0)
		f.dirty[y] = true
	}
}

// beginSpan marks row y dirty and returns it, with x+width clipped to the frame. row is nil outside the frame.
func (f *Frame) beginSpan(x, y, width int) (row *grid.Row, end int) {
	cols, rows := f.cells.Size()
	if x < 0 || x >= cols || y < 0 || y >= rows || width <= 0 {
		return nil, 0
	}
	f.dirty[y] = true
	return f.cells.Row(y), min(x+width, cols)
}

// DrawRow copies the row from, whose cells index table, into width columns starting at x.
func (f *Frame) DrawRow(x, y, width int, from *grid.Row, table *grid.Table) {
	if row, end := f.beginSpan(x, y, width); row != nil {
		f.table.ImportCells(row.ReplaceCells(x, end, from.UsedCells()), table)
		f.recordDrawnRow(area{x, end, y, y + 1})
	}
}

func (f *Frame) recordDrawnRow(row area) {
	// Rows of badges and boxes are interleaved with the rows of the pane beneath them.
	const lookBack = 8
	for i := len(f.drawnAreas) - 1; i >= max(0, len(f.drawnAreas)-lookBack); i-- {
		if a := &f.drawnAreas[i]; a.left == row.left && a.right == row.right && a.bottom == row.top {
			a.bottom++
			return
		}
	}
	f.drawnAreas = append(f.drawnAreas, row)
}

// PutRune draws one narrow character.
func (f *Frame) PutRune(x, y int, r rune, style *grid.Style) { f.Fill(x, y, 1, 1, r, style) }

// Fill draws a narrow character in every cell of a rectangle.
func (f *Frame) Fill(x, y, width, height int, r rune, style *grid.Style) {
	c := f.table.Pen(style).Cell(r)
	for i := range height {
		if row, end := f.beginSpan(x, y+i, width); row != nil {
			row.Fill(x, end, c)
		}
	}
	if cols, rows := f.cells.Size(); width == 1 && height > 1 && 0 <= x && x < cols {
		f.verticalLines = append(f.verticalLines, area{x, x + 1, max(y, 0), min(y+height, rows)})
	}
}

// Restyle applies change to the style of width columns starting at x.
func (f *Frame) Restyle(x, y, width int, change func(*grid.Style)) {
	row, end := f.beginSpan(x, y, width)
	if row == nil {
		return
	}
	if row.At(x).IsTail() {
		x--
	}
	var style grid.Style
	for ; x < end; x++ {
		if c := row.At(x); !c.IsTail() {
			style = f.table.Style(c.Pen())
			change(&style)
			row.Put(x, c.WithPen(f.table.Pen(&style)))
		}
	}
}

// String returns the frame's styled rows, in the format of a Bubble Tea view.
func (f *Frame) String() string {
	var text []byte
	var shown Frame
	cols, rows := f.cells.Size()
	shown.Clear(cols, 1)
	for y := range rows {
		if y > 0 {
			text = append(text, '\n')
		}
		// Use the styles that Paint sends to a true-color terminal.
		shown.DrawRow(0, 0, cols, f.cells.Row(y), &f.table)
		shown.Restyle(0, 0, cols, func(s *grid.Style) { *s = degradeStyle(*s, colorprofile.TrueColor) })
		text = shown.table.AppendStyled(text, shown.cells.Row(0))
	}
	return string(text)
}
