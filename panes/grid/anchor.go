package grid

// An Anchor identifies a position in text independently of the wrap width.
type Anchor struct {
	// LineEnds is the number of line ends between the position and a reference point below it.
	LineEnds int
	// Cell is the position's offset in its line.
	Cell int
}

// GetAnchor returns the start of the row that is offset rows above the screen, for offset in [0, Len]. The reference
// point is the top of the screen.
func (h *History) GetAnchor(offset int) Anchor {
	start := rowBreak{row: h.store.end - offset}
	if freshCount := h.countFreshRows(); offset > freshCount {
		start, _ = h.findRowBounds(offset - freshCount)
	}
	anchor := Anchor{Cell: start.cell}
	for n := start.row - 1; n >= h.store.first && h.store.isWrapped(n); n-- {
		anchor.Cell += h.store.getLocation(n).summary.getPrintedCount()
	}
	for n := start.row; n < h.store.end; n++ {
		if !h.store.isWrapped(n) {
			anchor.LineEnds++
		}
	}
	return anchor
}

// FindAnchor returns the number of rows between anchor and the screen: 0 if anchor is on the screen, and Len if it is
// above the oldest readable row.
func (h *History) FindAnchor(anchor Anchor) (offset int) {
	position := rowBreak{row: h.store.end, cell: anchor.Cell}
	for lineEnds := 0; position.row > h.store.first; position.row-- {
		if !h.store.isWrapped(position.row - 1) {
			lineEnds++
		}
		if lineEnds > anchor.LineEnds {
			break
		}
	}
	for ; position.row < h.store.end && h.store.isWrapped(position.row); position.row++ {
		cellCount := h.store.getLocation(position.row).summary.getPrintedCount()
		if position.cell < cellCount {
			break
		}
		position.cell -= cellCount
	}
	if position.row >= h.staleEnd {
		return h.store.end - position.row
	}
	return min(h.countFreshRows()+h.countBreaksAfter(position)+1, h.Len())
}
