package paint

import (
	"fmt"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
	"magmux/panes/term"
)

// unknownPosition is the cursor's column or row when the terminal's value may differ from the painter's.
const unknownPosition = -1

// An area is the columns [left, right) of the rows [top, bottom).
type area struct{ left, right, top, bottom int }

func (a area) hasRow(y int) bool    { return a.top <= y && y < a.bottom }
func (a area) hasColumn(x int) bool { return a.left <= x && x < a.right }

func (p *Painter) screen() area {
	cols, rows := p.displayed.Size()
	return area{0, cols, 0, rows}
}

// hasSideMargins reports whether the scroll region is narrower than the screen.
func (p *Painter) hasSideMargins() bool {
	return p.region.left > 0 || p.region.right < p.screen().right
}

// isCursorInMargins is false after printing up to a side margin, where some terminals move the cursor past it.
func (p *Painter) isCursorInMargins() bool {
	return !p.hasSideMargins() || p.region.hasColumn(p.cursor.X)
}

// setRegion sets the scroll region. It stays set, because the same area is likely to scroll again.
func (p *Painter) setRegion(to area) {
	from, screen := p.region, p.screen()
	if to == from {
		return
	}
	switch {
	case to.top == from.top && to.bottom == from.bottom:
	case to.top == 0 && to.bottom == screen.bottom:
		p.out = append(p.out, resetRows...)
	default:
		p.writeCSIPair(to.top+1, to.bottom, 'r')
	}
	switch {
	case to.left == from.left && to.right == from.right:
	case to.left == 0 && to.right == screen.right:
		p.out = append(p.out, resetColumns...)
	default:
		p.setMode(&p.sideMargins, true, ansi.SetModeLeftRightMargin, "")
		p.writeCSIPair(to.left+1, to.right, 's')
	}
	p.region, p.cursor.Point = to, grid.Point{X: unknownPosition, Y: unknownPosition}
}

const resetRows, resetColumns = "\x1b[r", "\x1b[s"

// resetRegion clears the margins of a terminal that may have been resized.
func (p *Painter) resetRegion() {
	if p.region != (area{}) {
		p.out = append(p.out, resetRows...)
	}
	if p.sideMargins {
		p.out = append(p.out, resetColumns...)
	}
	p.region, p.cursor.Point = p.screen(), grid.Point{X: unknownPosition, Y: unknownPosition}
}

// marginsAllow reports whether the side margins allow printing in columns [x, end) of row y.
func (p *Painter) marginsAllow(x, end, y int) bool {
	r := p.region
	return !p.hasSideMargins() || r.hasRow(y) && r.left <= x && end <= r.right
}

func (p *Painter) clearSideMarginsIfNeeded(x, end, y int) {
	if !p.marginsAllow(x, end, y) {
		p.clearSideMargins()
	}
}

func (p *Painter) clearSideMargins() {
	p.setRegion(area{0, p.screen().right, p.region.top, p.region.bottom})
}

// clearRegionIfOutside resets the scroll region if it excludes cell (x, y).
func (p *Painter) clearRegionIfOutside(x, y int) {
	if !p.region.hasRow(y) || !p.region.hasColumn(x) {
		p.setRegion(p.screen())
	}
}

// moveTo moves the cursor to cell (x, y) with the shortest sequence.
func (p *Painter) moveTo(x, y int) {
	at, r, start := p.cursor.Point, p.region, len(p.out)
	if at.X == x && at.Y == y {
		return
	}
	// Margins stop a relative move, or make it scroll.
	relative := r.hasRow(at.Y) && r.hasRow(y) && r.hasColumn(x) && p.isCursorInMargins() ||
		at.Y == y && !p.hasSideMargins()
	if relative {
		p.moveHorizontally(x)
		p.moveVertically(y - at.Y)
	}
	size := len("\x1b[H")
	if x > 0 {
		size += countDigits(y+1) + 1 + countDigits(x+1)
	} else if y > 0 {
		size += countDigits(y + 1)
	}
	if !relative || len(p.out)-start >= size {
		p.out = p.out[:start]
		if x == 0 {
			p.writeCSI(y+1, 'H')
		} else {
			p.writeCSIPair(y+1, x+1, 'H')
		}
	}
	p.cursor.Point, p.cursorPositionUnknown = grid.Point{X: x, Y: y}, false
}

// resyncCursor sets the cursor's column absolutely if it is unknown.
func (p *Painter) resyncCursor() {
	if p.cursorPositionUnknown {
		p.writeCSI(p.cursor.X+1, 'G')
		p.cursorPositionUnknown = false
	}
}

func (p *Painter) moveHorizontally(x int) {
	by, known := x-p.cursor.X, p.cursor.X != unknownPosition && !p.cursorPositionUnknown
	switch {
	case known && by == 0:
	case x == p.region.left:
		p.out = append(p.out, '\r')
	case !known:
		p.writeCSI(x+1, 'G')
	case by > 0:
		p.writeCSI(by, 'C')
	case by >= -3:
		p.out = append(p.out, "\b\b\b"[:-by]...)
	case countDigits(-by) < countDigits(x+1):
		p.writeCSI(-by, 'D')
	default:
		p.writeCSI(x+1, 'G')
	}
}

func (p *Painter) moveVertically(by int) {
	switch {
	case by > 3:
		p.writeCSI(by, 'B')
	case by >= 0:
		p.out = append(p.out, "\n\n\n"[:by]...)
	case by == -1:
		p.out = append(p.out, ansi.ReverseIndex...)
	default:
		p.writeCSI(-by, 'A')
	}
}

func countDigits(n int) (count int) {
	for ; n > 0; n /= 10 {
		count++
	}
	return count
}

// paintCursor also positions a hidden cursor, because input methods open their candidate list at it.
func (p *Painter) paintCursor(target term.Cursor) {
	if screen := p.screen(); screen.hasRow(target.Y) && screen.hasColumn(target.X) {
		p.advanceTo(p.displayed.Row(target.Y), 0, target.X, target.Y)
	}
	if target.Shape != p.cursor.Shape {
		p.out, p.cursor.Shape = append(p.out, ansi.SetCursorStyle(target.Shape)...), target.Shape
	}
	p.paintCursorColor(target.Color)
	p.setMode(&p.cursor.Visible, target.Visible, ansi.ShowCursor, ansi.HideCursor)
}

func (p *Painter) paintCursorColor(c grid.Color) {
	if c == p.cursor.Color || p.Profile < colorprofile.ANSI256 { // the Linux console would print the OSC
		return
	}
	p.cursor.Color = c
	if r, g, b, isSet := c.RGB(); isSet {
		p.out = append(p.out, ansi.SetCursorColor(fmt.Sprintf("#%02x%02x%02x", r, g, b))...)
	} else {
		p.out = append(p.out, ansi.ResetCursorColor...)
	}
}

// ResetCursorColor returns the sequence that resets a pane's cursor color, or "" if none is set. GetRestoreSequence
// omits it, because it would also reset a color that the user's shell has set.
func (p *Painter) ResetCursorColor() string {
	if p.cursor.Color == 0 {
		return ""
	}
	return ansi.ResetCursorColor
}
