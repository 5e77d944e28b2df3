package term

import "magmux/panes/grid"

// An Occurrence is the first and the last cell of a match, in rows numbered as for Row.
type Occurrence struct{ First, Last grid.Point }

// FindOccurrences returns the matches that have a cell in row y, in order. They may overlap.
func (t *Terminal) FindOccurrences(needle *grid.Needle, y int) []Occurrence {
	first, last := y, y
	var text []byte
	for len(text) < needle.Len()-1 && first > -t.HistoryLen() && t.IsWrapped(first-1) {
		first--
		text = t.appendVisibleText(text, first)
	}
	for text = text[:0]; len(text) < needle.Len()-1 && t.IsWrapped(last); {
		last++
		text = t.appendVisibleText(text, last)
	}
	text = text[:0]
	for row := first; row <= last; row++ {
		text = t.appendVisibleText(text, row)
	}
	offset := needle.Index(text)
	if offset < 0 {
		return nil
	}
	var found []Occurrence
	for cells := t.mapBytesToCells(first, last, len(text)); ; offset++ {
		skip := needle.Index(text[offset:])
		if skip < 0 {
			return found
		}
		offset += skip
		if o := (Occurrence{cells[offset].First, cells[offset+needle.Len()-1].Last}); o.First.Y <= y && y <= o.Last.Y {
			found = append(found, o)
		}
	}
}

// appendVisibleText appends the text of row y. Like the history, it omits a line's trailing spaces.
func (t *Terminal) appendVisibleText(dst []byte, y int) []byte {
	start := len(dst)
	if y < 0 {
		dst, _ = t.appendRow(dst, y, false)
	} else {
		dst = t.table.AppendPlain(dst, grid.TrimEmptyCells(t.VisibleRow(y).UsedCells()))
	}
	if t.IsWrapped(y) {
		return dst
	}
	return grid.TrimSpaces(dst, start)
}

// mapBytesToCells returns the cells of each byte in the text of the rows from first to last.
func (t *Terminal) mapBytesToCells(first, last, size int) []Occurrence {
	cells := make([]Occurrence, 0, size)
	var text []byte
	for y := first; y <= last; y++ {
		for x, c := range grid.TrimEmptyCells(t.VisibleRow(y).UsedCells()) {
			text = t.table.AppendText(text[:0], c)
			for range text {
				cells = append(cells, Occurrence{grid.Point{X: x, Y: y}, grid.Point{X: x + c.Width() - 1, Y: y}})
			}
		}
	}
	return cells
}

// Find returns the nearest match that starts at or after from if step is 1, or at or before from if step is -1. The
// search wraps around.
func (t *Terminal) Find(needle *grid.Needle, from grid.Point, step int) (Occurrence, bool) {
	top, bottom := -t.HistoryLen(), t.rows-1
	if o, ok := t.findInRows(needle, from, step, top, bottom); ok {
		return o, true
	}
	if step < 0 {
		return t.findInRows(needle, grid.Point{X: t.cols, Y: bottom}, step, from.Y, bottom)
	}
	return t.findInRows(needle, grid.Point{Y: top}, step, top, from.Y)
}

func (t *Terminal) findInRows(needle *grid.Needle, from grid.Point, step, top, bottom int) (Occurrence, bool) {
	for y := from.Y; top <= y && y <= bottom; y += step {
		if y < 0 {
			last := min(bottom, -1)
			if step < 0 {
				last = top
			}
			y = -t.history.Seek(needle, -y, -last)
			if y == 0 && (step < 0 || bottom < 0) {
				break
			}
		}
		var nearest *Occurrence
		for _, o := range t.FindOccurrences(needle, y) {
			if o.First.Y == y && (y != from.Y || (o.First.X-from.X)*step >= 0) && (nearest == nil || step < 0) {
				nearest = &o
			}
		}
		if nearest != nil {
			return *nearest, true
		}
	}
	return Occurrence{}, false
}
