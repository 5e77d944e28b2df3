package viewport

import "magmux/panes/grid"

// A Shape determines which text between the endpoints of a selection is selected.
type Shape uint8

// The shapes. Lines selects whole lines, including all their wrapped rows.
const (
	NoShape Shape = iota
	Characters
	Lines
	Block
)

// A mark is a cell position that is stable under scrolling: row 0 is the first row that ever entered the history.
type mark grid.Point

func (v *Viewport) toMark(point grid.Point) mark {
	return mark{X: point.X, Y: point.Y + v.terminal().ScrolledRowCount()}
}

// toPoint converts m to terminal coordinates.
func (v *Viewport) toPoint(m mark) grid.Point {
	return grid.Point{X: m.X, Y: m.Y - v.terminal().ScrolledRowCount()}
}

// selection is the text from anchor to head, inclusive.
type selection struct {
	anchor, head mark
	// shape is NoShape for a click, and for a cursor with no selected text.
	shape Shape
	// isDragging is set by StartSelection. Clearing the selection resets it, so the rest of that drag is ignored.
	isDragging bool
	// isKeyboard is set if head is a cursor. preferredColumn is the cursor's column in a row that is long enough.
	isKeyboard      bool
	preferredColumn int
	alternate       bool
}

func (v *Viewport) viewToMark(x, y int) mark { return v.toMark(grid.Point{X: x, Y: y - v.Offset()}) }

// StartSelection starts a mouse selection at x, y in view coordinates.
func (v *Viewport) StartSelection(x, y int) {
	v.selection = selection{anchor: v.viewToMark(x, y), isDragging: true, alternate: v.terminal().IsAlternateScreen()}
}

// ExtendSelection moves the head of a mouse selection to x, y in view coordinates.
func (v *Viewport) ExtendSelection(x, y int) {
	s := &v.selection
	if !s.isDragging {
		return
	}
	s.head = v.viewToMark(x, y)
	if s.head != s.anchor {
		s.shape = Characters
	}
}

// Select starts a keyboard selection at the cursor, or changes its shape. If shape is the current shape or NoShape, it
// deselects the text and keeps the cursor.
func (v *Viewport) Select(shape Shape) {
	s := &v.selection
	if !v.HasCursor() {
		v.EnterScroll()
		*s = selection{isKeyboard: true, alternate: v.terminal().IsAlternateScreen()}
		v.setCursor(v.getInitialCursor())
		v.ScrollBy(0)
	}
	if s.shape == NoShape {
		s.anchor = v.toMark(v.cursor())
	}
	if shape == s.shape {
		shape = NoShape
	}
	s.shape = shape
}

func (v *Viewport) getInitialCursor() grid.Point {
	if point, ok := v.currentMatch(); ok && v.isRowVisible(point.Y) {
		return point
	}
	if point := v.terminal().VisibleCursor().Point; v.isRowVisible(point.Y) {
		return point
	}
	_, rows := v.terminal().Size()
	return grid.Point{Y: rows - 1 - v.Offset()}
}

// ClearSelection removes the selection and its cursor.
func (v *Viewport) ClearSelection() { v.selection = selection{} }

// SelectionShape returns NoShape if nothing is selected.
func (v *Viewport) SelectionShape() Shape {
	if s := &v.selection; s.shape != NoShape && s.alternate == v.terminal().IsAlternateScreen() {
		return s.shape
	}
	return NoShape
}

// IsSelecting reports whether any text is selected.
func (v *Viewport) IsSelecting() bool { return v.SelectionShape() != NoShape }

// HasCursor reports whether there is a selection cursor, which Select creates.
func (v *Viewport) HasCursor() bool {
	return v.selection.isKeyboard && v.selection.alternate == v.terminal().IsAlternateScreen()
}

func (v *Viewport) cursor() grid.Point {
	point := v.toPoint(v.selection.head)
	if top := -v.Depth(); point.Y < top {
		return grid.Point{Y: top}
	}
	return point
}

// SelectionCursor returns the selection cursor in view coordinates. ok is false if there is no cursor.
func (v *Viewport) SelectionCursor() (x, y int, ok bool) {
	if !v.HasCursor() {
		return 0, 0, false
	}
	point := v.cursor()
	return point.X, point.Y + v.Offset(), true
}

// getEndpoints returns the first and last cell of the selection, in terminal coordinates.
func (v *Viewport) getEndpoints() (first, last grid.Point) {
	first, last = v.toPoint(v.selection.anchor), v.toPoint(v.selection.head)
	if first.Y > last.Y || first.Y == last.Y && first.X > last.X {
		return last, first
	}
	return first, last
}

// findLineStart returns the first row of the line that contains row y, but not less than limit.
func (v *Viewport) findLineStart(y, limit int) int {
	for y > limit && v.terminal().IsWrapped(y-1) {
		y--
	}
	return y
}

// findLineEnd returns the last row of the line that contains row y, but not more than limit.
func (v *Viewport) findLineEnd(y, limit int) int {
	for y < limit && v.terminal().IsWrapped(y) {
		y++
	}
	return y
}

// getSelectedRows returns the first and last selected row. top and bottom bound the scan of wrapped lines.
func (v *Viewport) getSelectedRows(top, bottom int) (first, last int) {
	from, to := v.getEndpoints()
	if !v.IsSelecting() || to.Y < -v.Depth() {
		return 0, -1
	}
	first, last = max(from.Y, -v.Depth()), to.Y
	if v.selection.shape == Lines {
		return v.findLineStart(first, max(top, -v.Depth())), v.findLineEnd(last, bottom)
	}
	return first, last
}

// Selected returns the selected column range [from, to) of row y.
func (v *Viewport) Selected(y int) (from, to int) {
	if first, last := v.getSelectedRows(y, y); y < first || y > last {
		return 0, 0
	}
	return v.getSelectedColumns(y)
}

func (v *Viewport) getSelectedColumns(y int) (from, to int) {
	first, last := v.getEndpoints()
	to, _ = v.terminal().Size()
	switch v.selection.shape {
	case Block:
		from = min(first.X, last.X)
		if v.selection.preferredColumn != endOfRow {
			to = max(v.getColumnAfter(first), v.getColumnAfter(last))
		}
	case Characters:
		if y == first.Y {
			from = first.X
		}
		if y == last.Y {
			to = last.X + 1
		}
	default:
		return 0, to
	}
	return v.alignToCharacter(grid.Point{X: from, Y: y}).X, v.getColumnAfter(grid.Point{X: to - 1, Y: y})
}

// alignToCharacter returns the first cell of the character at point.
func (v *Viewport) alignToCharacter(point grid.Point) grid.Point {
	if v.terminal().VisibleRow(point.Y).At(point.X).IsTail() {
		point.X--
	}
	return point
}

// getColumnAfter returns the column after the character at point.
func (v *Viewport) getColumnAfter(point grid.Point) int {
	if point.Y < -v.Depth() {
		return point.X + 1
	}
	return point.X + v.terminal().VisibleRow(point.Y).At(point.X).Width()
}

// SelectedText returns the selected text. Wrapped rows are joined, except in a Block. No trailing newline is added, so
// that pasting the text does not run a command.
func (v *Viewport) SelectedText() string {
	_, rows := v.terminal().Size()
	first, last := v.getSelectedRows(-v.Depth(), rows)
	var text []byte
	for y := first; y <= last; y++ {
		from, to := v.getSelectedColumns(y)
		text = v.terminal().Table().AppendPlain(text, grid.TrimEmptyCells(v.terminal().VisibleRow(y).Span(from, to)))
		if y < last && (v.selection.shape == Block || !v.terminal().IsWrapped(y)) {
			text = append(grid.TrimSpaces(text, 0), '\n')
		}
	}
	return string(grid.TrimSpaces(text, 0))
}
