package term

import "magmux/panes/grid"

// GetAnchor returns the position of the row that is offset rows above the screen, for offset in [0, HistoryLen]. It is
// relative to the cursor's line, which a resize preserves, and is valid until the next output.
func (t *Terminal) GetAnchor(offset int) grid.Anchor {
	anchor := t.history.GetAnchor(offset)
	anchor.LineEnds += t.countLineEndsAboveCursor()
	return anchor
}

// FindAnchor returns the number of rows between anchor and the screen, or 0 if anchor is on the screen.
func (t *Terminal) FindAnchor(anchor grid.Anchor) (offset int) {
	anchor.LineEnds -= t.countLineEndsAboveCursor()
	if anchor.LineEnds < 0 {
		return 0
	}
	return t.history.FindAnchor(anchor)
}

func (t *Terminal) countLineEndsAboveCursor() (count int) {
	cursorRow := t.y
	if t.IsAlternateScreen() {
		cursorRow = t.primary.saved.y
	}
	for y := range cursorRow {
		if !t.primary.Row(y).Wrapped {
			count++
		}
	}
	return count
}
