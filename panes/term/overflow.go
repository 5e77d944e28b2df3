package term

import "magmux/panes/grid"

// overflow holds the rows below the cursor that did not fit after a shrink. They return when the screen grows, or
// follow the rows above them into the history. Erasing to the end of the screen, as a redraw does, also erases them.
type overflow struct {
	grid.Grid
	// scrolledCount is the number of rows that have scrolled off the screen since the resize.
	scrolledCount int
}

// advanceOverflow must be called for each row that scrolls into the history.
func (t *Terminal) advanceOverflow(scrolledRow *grid.Row) {
	o := &t.overflow
	_, rows := o.Size()
	if rows == 0 {
		return
	}
	o.scrolledCount++
	if o.scrolledCount < t.rows || scrolledRow.Wrapped {
		return
	}
	var line []byte
	for y := range rows {
		// The row's line number would be out of order in the history, so its line is archived.
		row := o.Row(y)
		line = t.table.AppendRow(line, row)
		if row.Line != 0 {
			t.history.Archive(row.Line, row.Verbatim.Apply(line, 0))
		}
		if !row.Wrapped {
			line = line[:0]
		}
		row.Line = 0
		row.Wrapped = row.Wrapped && y < rows-1
		t.history.Push(row, &t.table)
	}
	*o = overflow{}
}
