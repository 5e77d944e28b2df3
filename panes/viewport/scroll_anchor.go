package viewport

import "magmux/panes/grid"

// A Position identifies the text at the top of a viewport, independently of the terminal's width.
// It is valid until the terminal receives more output.
type Position struct {
	anchor grid.Anchor
	// isScrolled is false for the live screen, which needs no anchor.
	isScrolled bool
}

// An anchorRemainder is the position of the text that the user scrolled to, relative to the top row of the view.
// A resize cannot always put that text first: it may be inside a row, on the live screen, or past the history's limit.
type anchorRemainder struct {
	linesAbove int
	// cell is the text's offset in its line.
	cell int
}

// GetPosition returns the scroll position. Call it before the terminal is resized or replaced.
func (v *Viewport) GetPosition() Position {
	offset, remainder := v.Offset(), v.scroll.remainder
	if offset == 0 && remainder == nil {
		return Position{}
	}
	anchor := v.terminal().GetAnchor(offset)
	if remainder != nil {
		anchor.LineEnds += remainder.linesAbove
		anchor.Cell = remainder.cell
	}
	return Position{anchor: anchor, isScrolled: true}
}

// RestorePosition scrolls to position after the terminal is resized or replaced.
// It clears the selection, whose coordinates are no longer valid.
func (v *Viewport) RestorePosition(position Position) {
	v.ClearSelection()
	if !position.isScrolled {
		if v.IsScrolling() {
			v.ScrollTo(0)
		}
		return
	}
	terminal, anchor := v.terminal(), position.anchor
	offset := terminal.FindAnchor(anchor)
	v.scroll.top = terminal.ScrolledRowCount() - offset
	v.scroll.remainder = &anchorRemainder{anchor.LineEnds - terminal.GetAnchor(offset).LineEnds, anchor.Cell}
}
