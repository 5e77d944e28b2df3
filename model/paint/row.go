package paint

import (
	"slices"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
)

const (
	// minSkipRun is the shortest run of cells that is cheaper to skip than to print, and minEraseRun the shortest that
	// is cheaper to erase and skip.
	minSkipRun, minEraseRun = 4, 9
	// minRepeatBytes is the shortest text that is cheaper to send as a repeat (REP).
	minRepeatBytes = 6
	// minShiftRun is the shortest row suffix that is cheaper to shift than to print.
	minShiftRun = 4
	// maxOverdraw is the width of a family emoji on a terminal that draws its components separately.
	maxOverdraw = 12
)

// isBlank treats an unstyled space as an empty cell.
func isBlank(c grid.Cell) bool       { return c|' ' == ' ' }
func looksEqual(a, b grid.Cell) bool { return a == b || isBlank(a|b) }

func isASCII(c grid.Cell) bool { return c.WithPen(0) < utf8.RuneSelf }

func isBorder(c grid.Cell) bool { return isLine(rune(c.WithPen(0))) }

// getTrimmedCells returns columns [left, right) of row, without trailing blanks.
func getTrimmedCells(row *grid.Row, left, right int) []grid.Cell {
	cells := row.UsedCells()
	cells = cells[min(left, len(cells)):min(right, len(cells))]
	for len(cells) > 0 && isBlank(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// paintSpan paints columns [left, right) of row y, which is currently at row screenY of the terminal.
func (p *Painter) paintSpan(y, screenY, left, right int) {
	target, current := p.target.Row(y), p.displayed.Row(y)
	cells, old := getTrimmedCells(target, left, right), getTrimmedCells(current, left, right)
	if slices.Equal(cells, old) {
		return
	}
	// A terminal may draw a cluster wider than we do, overwriting the cells after it.
	overdrawn, end := 0, left+len(cells)
	for x := left; x < end; {
		c := target.At(x)
		isUpToDate := looksEqual(c, current.At(x)) && x >= overdrawn &&
			(!p.cursorPositionUnknown || !p.mayOverlapBorder(target, x, screenY))
		if isUpToDate || c.IsTail() {
			x++
			continue
		}
		// Extend the run of this character to the last cell that differs on the terminal.
		n := 1
		for next := x + 1; next < end && looksEqual(target.At(next), c) && !c.IsCluster(); next++ {
			if !looksEqual(c, current.At(next)) || next < overdrawn {
				n = next + 1 - x
			}
		}
		if isBlank(c) && n >= minEraseRun {
			p.eraseRun(target, left, x, screenY, n)
			x += n
			continue
		}
		p.clearSideMarginsIfNeeded(x, x+n*c.Width(), screenY)
		p.usePen(c.Pen())
		p.advanceTo(target, left, x, screenY)
		p.printCell(c, n)
		if c.IsCluster() {
			overdrawn = x + maxOverdraw
		}
		x += n
		if isASCII(c) && p.cursor.X != unknownPosition {
			x = p.printASCIIRun(target.UsedCells()[:min(end, p.region.right)], current, x)
		}
	}
	if stale := min(right, max(left+len(old), overdrawn)); end < stale {
		if right == p.screen().right && !p.hasSideMargins() {
			p.erase(end, screenY, 0)
		} else {
			p.erase(end, screenY, stale-end)
		}
	}
	current.ReplaceCells(left, right, cells)
}

// mayOverlapBorder reports whether the last printed glyph, if wider than expected, overwrote a border in column x. Only
// the first cell of a horizontal line counts, or each repainted cell would cause another repaint.
func (p *Painter) mayOverlapBorder(row *grid.Row, x, y int) bool {
	return p.cursor.Point == grid.Point{X: x, Y: y} && isBorder(row.At(x)) && (x == 0 || !isBorder(row.At(x-1)))
}

// eraseRun erases n cells from column x. It starts at the cursor if only blanks precede x, which saves a move.
func (p *Painter) eraseRun(row *grid.Row, left, x, y, n int) {
	from := x
	if here := p.cursor; here.Y == y && left <= here.X && here.X < x && len(getTrimmedCells(row, here.X, x)) == 0 {
		from = here.X
	}
	p.erase(from, y, x+n-from)
}

// printASCIIRun is the fast path for changed, unrepeated ASCII cells in the current pen, starting at column x. It
// returns the first column that it did not print.
func (p *Painter) printASCIIRun(cells []grid.Cell, current *grid.Row, x int) int {
	out, pen := p.out, p.pen.Blank()
	for ; x+1 < len(cells); x++ {
		c := cells[x]
		if c-pen-' ' > '~'-' ' || c == current.At(x) || c == cells[x+1] {
			break
		}
		out = append(out, byte(c-pen))
	}
	p.out, p.cursor.X = out, x
	return x
}

// advanceTo moves the cursor to (x, y), reprinting a short gap if that is cheaper than a move.
func (p *Painter) advanceTo(row *grid.Row, left, x, y int) {
	from := p.cursor.X
	if from == x && y == p.cursor.Y {
		return
	}
	if y != p.cursor.Y || from == unknownPosition || from > x {
		from = p.region.left
	}
	needsSlowPath := func(c grid.Cell) bool { return c.Pen() != p.pen || !isASCII(c) }
	if max(left, p.region.left) <= from && from < x && x-from < minSkipRun && !p.lineDrawing &&
		p.marginsAllow(from, x+1, y) {
		gap := make([]grid.Cell, 0, minSkipRun)
		for i := from; i < x; i++ {
			gap = append(gap, row.At(i))
		}
		if !slices.ContainsFunc(gap, needsSlowPath) {
			p.moveTo(from, y)
			p.out, p.cursor.X = p.table.AppendPlain(p.out, gap), x
		}
	}
	p.moveTo(x, y)
}

// erase erases n cells, or the rest of the row if n is 0.
func (p *Painter) erase(x, y, n int) {
	p.clearSideMarginsIfNeeded(x, x+n, y)
	p.moveTo(x, y)
	p.resyncCursor()
	p.prepareErase()
	if n == 0 {
		p.out = append(p.out, ansi.EraseLineRight...)
	} else {
		p.writeCSI(n, 'X')
	}
}

// eraseBottom erases the trailing blank rows with one sequence, if at least two need erasing.
func (p *Painter) eraseBottom() {
	screen := p.screen()
	top, stale := screen.bottom, 0
	for y := screen.bottom - 1; y >= 0 && len(getTrimmedCells(p.target.Row(y), 0, screen.right)) == 0; y-- {
		if p.dirty[y] && len(getTrimmedCells(p.displayed.Row(y), 0, screen.right)) > 0 {
			top, stale = y, stale+1
		}
	}
	if stale < 2 {
		return
	}
	p.clearSideMargins()
	p.moveTo(0, top)
	p.prepareErase()
	p.out = append(p.out, ansi.EraseScreenBelow...)
	for y := top; y < screen.bottom; y++ {
		p.displayed.Row(y).Reset(0)
	}
}

// shiftRow shifts the end of row y by inserting or deleting cells, as when the user types in the middle of a line.
func (p *Painter) shiftRow(y int) {
	cols, current := p.screen().right, p.displayed.Row(y)
	cells, old := getTrimmedCells(p.target.Row(y), 0, cols), getTrimmedCells(current, 0, cols)
	x, by, shorter := 0, len(cells)-len(old), min(len(cells), len(old))
	if by == 0 {
		return
	}
	for x < shorter && cells[x] == old[x] {
		x++
	}
	kept := shorter - x
	// Some terminals lose a wide character when they shift it.
	isUnsafeToShift := func(c grid.Cell) bool { return c.IsCluster() || c.IsWide() }
	if kept < minShiftRun || !slices.Equal(cells[len(cells)-kept:], old[len(old)-kept:]) ||
		slices.ContainsFunc(old[x:], isUnsafeToShift) {
		return
	}
	p.clearSideMargins()
	p.clearRegionIfOutside(x, y) // some terminals do not shift outside the region
	p.moveTo(x, y)
	p.resyncCursor()
	p.prepareErase()
	if by > 0 {
		p.writeCSI(by, '@')
	} else {
		p.writeCSI(-by, 'P')
	}
	current.Shift(x, cols, by, 0)
}
