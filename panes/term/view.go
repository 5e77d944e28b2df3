package term

import "magmux/panes/grid"

// A Cursor is the position and appearance of the cursor.
type Cursor struct {
	grid.Point
	Visible bool
	// Shape is the argument of DECSCUSR; 0 is the user's default.
	Shape int
	// Color is set by OSC 12; 0 is the user's default.
	Color grid.Color
}

// Cursor returns the current cursor.
func (t *Terminal) Cursor() Cursor {
	shape := t.modes.cursorShape
	if t.modes.cursorBlinks && shape%2 == 0 { // each steady shape is its blinking variant plus 1
		shape = max(1, shape-1)
	}
	return Cursor{X: t.x, Y: t.y, Visible: t.modes.cursorVisible, Shape: shape, Color: t.colors.overrides[CursorSlot]}
}

// Table returns the table that the cells of this terminal's rows belong to.
func (t *Terminal) Table() *grid.Table { return &t.table }

// Scrollback returns the number of history rows above the screen. The alternate screen has none.
func (t *Terminal) Scrollback() int {
	if t.IsAlternateScreen() {
		return 0
	}
	return t.HistoryLen()
}

// HistoryLen is Scrollback, whichever screen is active. Row accepts y down to -HistoryLen.
func (t *Terminal) HistoryLen() int { return t.history.Len() }

// ScrolledRowCount returns the total number of rows that have scrolled into the history. Adding it to a row's y gives a
// row number that does not change with scrolling.
func (t *Terminal) ScrolledRowCount() int { return t.history.End() }

// Row returns row y, from -Scrollback to the bottom of the screen. A row of
// history is valid until the next call.
func (t *Terminal) Row(y int) *grid.Row {
	if y >= 0 {
		return t.screen.Row(y)
	}
	if t.historyRow == nil {
		t.historyRow = grid.NewRow(t.cols)
	}
	t.compactTable()
	t.history.ReadRow(-y, t.historyRow, &t.table)
	return t.historyRow
}

// VisibleRow is Row for display: during a synchronized update it returns the frozen frame's row.
func (t *Terminal) VisibleRow(y int) *grid.Row {
	if t.frozen.active && y >= 0 {
		return t.frozen.Row(y)
	}
	return t.Row(y)
}

// VisibleCursor returns the cursor that matches VisibleRow.
func (t *Terminal) VisibleCursor() Cursor {
	if t.frozen.active {
		return t.frozen.cursor
	}
	return t.Cursor()
}

// IsWrapped reports whether the line in VisibleRow(y) continues in the next row.
func (t *Terminal) IsWrapped(y int) bool {
	if y == t.rows-1 || y == -1 && t.IsAlternateScreen() {
		return false
	}
	if y < 0 {
		if _, wrapped, ok := t.history.GetRowText(-y); ok {
			return wrapped
		}
	}
	return t.VisibleRow(y).Wrapped
}
