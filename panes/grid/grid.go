package grid

import "slices"

// A Grid is the rows of one screen. The zero Grid has no rows.
type Grid struct {
	rows []*Row
	cols int
}

// A Point is the position of a cell.
type Point struct{ X, Y int }

// New returns an empty grid.
func New(cols, rows int) Grid {
	cells, backingRows := make([]Cell, cols*rows), make([]Row, rows)
	g := Grid{rows: make([]*Row, rows), cols: cols}
	for y := range backingRows {
		backingRows[y].cells = cells[y*cols:][:cols:cols]
		g.rows[y] = &backingRows[y]
	}
	return g
}

// Size returns the grid's width and height.
func (g *Grid) Size() (cols, rows int) { return g.cols, len(g.rows) }

// Row returns row y.
func (g *Grid) Row(y int) *Row { return g.rows[y] }

// Scroll moves the rows [top, bottom) by n, upwards if n is positive. The rows that scroll out are cleared and reused
// at the other end, so no cell is copied.
func (g *Grid) Scroll(top, bottom, n int, blank Cell) {
	rows := g.rows[top:bottom]
	if n == 1 { // a line feed
		recycled := rows[0]
		rows[copy(rows, rows[1:])] = recycled
		recycled.Reset(blank)
		return
	}
	pivot := min(n, len(rows))
	scrolledOut := rows[:max(0, pivot)]
	if n < 0 {
		pivot = max(0, len(rows)+n)
		scrolledOut = rows[pivot:]
	}
	for _, row := range scrolledOut {
		row.Reset(blank)
	}
	slices.Reverse(rows[:pivot])
	slices.Reverse(rows[pivot:])
	slices.Reverse(rows)
}

// ScrollColumns is Scroll for only the columns [left, right).
func (g *Grid) ScrollColumns(top, bottom, left, right, n int, blank Cell) {
	y, step := top, 1
	if n < 0 {
		y, step = bottom-1, -1
	}
	for ; top <= y && y < bottom; y += step {
		if from := y + n; top <= from && from < bottom {
			g.rows[y].ReplaceCells(left, right, g.rows[from].getAllCells()[left:right])
		} else {
			g.rows[y].Fill(left, right, blank)
		}
	}
}

// CopyFrom copies the top left corner of src into g, without rewrapping it.
func (g *Grid) CopyFrom(src *Grid) {
	for y, row := range g.rows {
		row.Reset(0)
		if y < len(src.rows) {
			row.ReplaceCells(0, g.cols, src.rows[y].UsedCells())
			row.Wrapped = src.rows[y].Wrapped && g.cols == src.cols
		}
	}
}
