package viewport

import (
	"math"
	"slices"

	"magmux/panes/grid"
)

// A Motion is a movement of the selection cursor.
type Motion uint8

// The motions, with their vim keys.
const (
	Left          Motion = iota // h
	Down                        // j
	Up                          // k
	Right                       // l
	NextWord                    // w
	WordEnd                     // e
	PreviousWord                // b
	LineStart                   // 0
	FirstNonBlank               // ^
	LineEnd                     // $
	ViewTop                     // H
	ViewMiddle                  // M
	ViewBottom                  // L
	Top                         // gg
	Bottom                      // G
	HalfPageUp                  // C-u
	HalfPageDown                // C-d
	PageUp                      // C-b
	PageDown                    // C-f
)

// endOfRow is the preferred column of a cursor that stays at the end of each row.
const endOfRow = math.MaxInt

// Move moves the selection cursor, if there is one, and scrolls to keep it in view.
func (v *Viewport) Move(motion Motion) {
	if !v.HasCursor() {
		return
	}
	// The next search starts from the cursor.
	v.scroll.search.currentLayout = screenLayout{}
	_, rows := v.terminal().Size()
	point, offset := v.alignToCharacter(v.cursor()), v.Offset()
	moveByRows := func(n int) {
		v.moveCursorToRow(point.Y + n)
		offset -= n
	}
	switch motion {
	case Left:
		v.setCursor(v.getPreviousCell(point))
	case Right:
		v.setCursor(v.getNextCell(point))
	case Up:
		v.moveCursorToRow(point.Y - 1)
	case Down:
		v.moveCursorToRow(point.Y + 1)
	case NextWord:
		v.setCursor(v.newWordScanner(point).findNextWordStart())
	case WordEnd:
		v.setCursor(v.newWordScanner(point).findWordEnd())
	case PreviousWord:
		v.setCursor(v.newWordScanner(point).findPreviousWordStart())
	case LineStart:
		v.setCursor(grid.Point{Y: v.findLineStart(point.Y, -v.Depth())})
	case FirstNonBlank:
		v.setCursor(v.findFirstNonBlank(v.findLineStart(point.Y, -v.Depth())))
	case LineEnd:
		v.selection.preferredColumn = endOfRow
		v.moveCursorToRow(v.findLineEnd(point.Y, rows))
	case ViewTop:
		v.setCursor(v.findFirstNonBlank(-offset))
	case ViewMiddle:
		v.setCursor(v.findFirstNonBlank((rows-1)/2 - offset))
	case ViewBottom:
		v.setCursor(v.findFirstNonBlank(rows - 1 - offset))
	case Top:
		v.setCursor(v.findFirstNonBlank(-v.Depth()))
	case Bottom:
		v.setCursor(v.findFirstNonBlank(max(v.terminal().TextEnd()-1, 0)))
		offset = 0
	case HalfPageUp:
		moveByRows(-rows / 2)
	case HalfPageDown:
		moveByRows(rows / 2)
	case PageUp:
		moveByRows(-rows)
	case PageDown:
		moveByRows(rows)
	}
	y := v.cursor().Y
	v.ScrollTo(clamp(offset, -y, rows-1-y))
}

// setCursor moves the cursor to point, and makes its column the preferred column.
func (v *Viewport) setCursor(point grid.Point) {
	point = v.alignToCharacter(point)
	v.selection.head, v.selection.preferredColumn = v.toMark(point), point.X
}

// moveCursorToRow moves the cursor to row y, as near to the preferred column as the text allows.
func (v *Viewport) moveCursorToRow(y int) {
	_, rows := v.terminal().Size()
	s := &v.selection
	point := grid.Point{X: s.preferredColumn, Y: clamp(y, -v.Depth(), rows-1)}
	if s.shape != Block || s.preferredColumn == endOfRow {
		point.X = min(point.X, v.getLastColumn(point.Y))
	}
	s.head = v.toMark(v.alignToCharacter(point))
}

// getRowCells returns the cells of row y, without the trailing blanks of a line.
func (v *Viewport) getRowCells(y int) []grid.Cell {
	wraps := v.terminal().IsWrapped(y)
	cells := grid.TrimEmptyCells(v.terminal().VisibleRow(y).UsedCells())
	for n := len(cells); !wraps && n > 0 && !cells[n-1].HasGlyph() && !cells[n-1].IsTail(); n-- {
		cells = cells[:n-1]
	}
	return cells
}

func (v *Viewport) getLastColumn(y int) int { return max(len(v.getRowCells(y))-1, 0) }

// findFirstNonBlank returns the first non-blank character from row y to the end of its line.
func (v *Viewport) findFirstNonBlank(y int) grid.Point {
	for row := y; ; row++ {
		if x := slices.IndexFunc(v.getRowCells(row), grid.Cell.HasGlyph); x >= 0 {
			return grid.Point{X: x, Y: row}
		}
		if !v.terminal().IsWrapped(row) {
			return grid.Point{Y: y}
		}
	}
}

func (v *Viewport) getPreviousCell(point grid.Point) grid.Point {
	if point.X == 0 && v.selection.shape != Block && point.Y > -v.Depth() && v.terminal().IsWrapped(point.Y-1) {
		return grid.Point{X: v.getLastColumn(point.Y - 1), Y: point.Y - 1}
	}
	return grid.Point{X: max(point.X-1, 0), Y: point.Y}
}

// getNextCell returns the cell to the right of point. Only a Block selection can move past the end of the text.
func (v *Viewport) getNextCell(point grid.Point) grid.Point {
	cols, _ := v.terminal().Size()
	switch x, block := v.getColumnAfter(point), v.selection.shape == Block; {
	case x <= v.getLastColumn(point.Y) || block && x < cols:
		point.X = x
	case !block && v.terminal().IsWrapped(point.Y):
		point = grid.Point{Y: point.Y + 1}
	}
	return point
}
