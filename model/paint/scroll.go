package paint

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
)

const (
	// minMovedRows is the smallest number of changed rows for which scrolling is considered.
	minMovedRows = 2
	// scrollSamples is the number of changed rows that are searched for elsewhere in their area.
	scrollSamples = 4

	// The approximate costs, in bytes, of setting a pair of margins, moving to a row, and erasing its end.
	marginsCost, rowCost, eraseCost = 14, 4, 3
)

// A scrollMove scrolls an area up by distance rows (down if negative), which saves savedBytes of output.
type scrollMove struct {
	area
	distance, savedBytes int
}

// scrollArea scrolls rows that the terminal already displays, so that a new line of output does not repaint the screen.
func (p *Painter) scrollArea(a area) {
	by := p.findScrollDistance(a)
	if by == 0 {
		return
	}
	if p.capabilities.sideMargins != supported || p.IsRecording || !p.isSeparable(a) {
		// It may still be cheaper to scroll the adjacent panes too, and repaint them.
		a.left, a.right = 0, p.screen().right
	}
	best := p.findBestMove(a, by)
	if best.savedBytes <= rowCost {
		return
	}
	p.setRegion(best.area)
	if p.hasSideMargins() {
		p.displayed.ScrollColumns(best.top, best.bottom, best.left, best.right, by, 0)
	} else {
		p.displayed.Scroll(best.top, best.bottom, by, 0)
	}
	for y := best.top; y < best.bottom; y++ {
		p.dirty[y] = true
	}
	if by > 0 {
		p.scrollUp(best)
		return
	}
	p.moveTo(best.left, best.top)
	p.prepareErase()
	if by == -1 {
		p.out = append(p.out, ansi.ReverseIndex...)
	} else {
		p.writeCSI(-by, 'L') // unlike SD, every terminal supports IL
		p.cursor.Point = grid.Point{X: unknownPosition, Y: unknownPosition}
	}
}

// scrollUp prints each new row at the bottom of the region, so that the cursor never moves up.
func (p *Painter) scrollUp(m scrollMove) {
	last := m.bottom - 1
	for y := m.top; y < m.bottom; y++ {
		if y+m.distance > last {
			if p.cursor.Y != last || !p.isCursorInMargins() {
				p.moveTo(m.left, last)
			}
			p.prepareErase()
			p.out = append(p.out, '\n')
		}
		p.paintSpan(y, min(y+m.distance, last), m.left, m.right)
		p.dirty[y] = m.right-m.left < p.screen().right // for the columns beside the move
	}
}

// findScrollDistance returns how far most rows of a have moved up, or 0.
func (p *Painter) findScrollDistance(a area) (by int) {
	height, maxMoved := a.bottom-a.top, minMovedRows-1
	for y, probes := a.top, 0; height > minMovedRows && y < a.bottom && probes < scrollSamples; y++ {
		cells := getTrimmedCells(p.target.Row(y), a.left, a.right)
		if len(cells) == 0 || p.rowsMatch(a, y, y) {
			continue
		}
		for from := a.top; from < a.bottom; from++ {
			used := p.displayed.Row(from).UsedCells()
			if len(used) < a.left+len(cells) || !slices.Equal(cells, used[a.left:][:len(cells)]) {
				continue
			}
			if from-y != by {
				if moved := p.countMovedRows(a, y, from-y); moved > maxMoved {
					by, maxMoved = from-y, moved
				}
			}
		}
		probes++
		y += max(height/scrollSamples-1, 0)
	}
	return by
}

// rowsMatch reports whether target row y equals the terminal's row from, within the columns of a.
func (p *Painter) rowsMatch(a area, y, from int) bool {
	cells := getTrimmedCells(p.target.Row(y), a.left, a.right)
	return slices.Equal(cells, getTrimmedCells(p.displayed.Row(from), a.left, a.right))
}

// countMovedRows counts the contiguous changed rows around row y that have moved by the same distance.
func (p *Painter) countMovedRows(a area, y, by int) (moved int) {
	for _, step := range [...]int{1, -1} {
		for y := y + min(step, 0); a.hasRow(y) && a.hasRow(y+by) && p.rowsMatch(a, y, y+by); y += step {
			if !p.rowsMatch(a, y, y) {
				moved++
			}
		}
	}
	return moved
}

// isSeparable reports whether no wide character straddles the left or right edge of a.
func (p *Painter) isSeparable(a area) bool {
	for y := a.top; y < a.bottom; y++ {
		for _, row := range [...]*grid.Row{p.target.Row(y), p.displayed.Row(y)} {
			if row.At(a.left).IsTail() || row.At(a.right-1).IsWide() {
				return false
			}
		}
	}
	return a.right-a.left > 1
}

// findBestMove returns the range of rows in a for which scrolling by that distance saves the most bytes.
func (p *Painter) findBestMove(a area, by int) scrollMove {
	// Rows are indexed from the edge at which they scroll out. moved and blanked are prefix sums of the bytes saved by
	// moving each row and by blanking it.
	height, n := a.bottom-a.top, max(by, -by)
	moved, blanked := make([]int, height+1), make([]int, height+1)
	for i := range height {
		y := a.top + i
		if by < 0 {
			y = a.bottom - 1 - i
		}
		cells := getTrimmedCells(p.target.Row(y), a.left, a.right)
		old := getTrimmedCells(p.displayed.Row(y), a.left, a.right)
		if i+n < height && !slices.Equal(cells, old) && p.rowsMatch(a, y, y+by) {
			// This is the common case, and moving is always cheaper, so an estimate suffices.
			moved[i+1], blanked[i+1] = moved[i]+rowCost+len(cells)/2, blanked[i]
			continue
		}
		repaintCost := estimateCost(cells, old)
		blanked[i+1] = blanked[i] + repaintCost - estimateCost(cells, nil)
		if i+n < height {
			source := getTrimmedCells(p.displayed.Row(y+by), a.left, a.right)
			moved[i+1] = moved[i] + repaintCost - estimateCost(cells, source)
		}
	}
	var best scrollMove
	consider := func(from, to int) {
		savedBytes := moved[to-n] - moved[from] + blanked[to] - blanked[to-n]
		m := scrollMove{area{a.left, a.right, a.top + from, a.top + to}, by, savedBytes}
		if by < 0 {
			m.top, m.bottom = a.bottom-to, a.bottom-from
		}
		if m.top != p.region.top || m.bottom != p.region.bottom {
			m.savedBytes -= marginsCost
		}
		if m.left != p.region.left || m.right != p.region.right {
			m.savedBytes -= marginsCost
		}
		if m.savedBytes > best.savedBytes {
			best = m
		}
	}
	consider(0, height)
	if r := p.region; r.top >= a.top && r.bottom <= a.bottom && r.bottom-r.top > n {
		if by > 0 {
			consider(r.top-a.top, r.bottom-a.top)
		} else {
			consider(a.bottom-r.bottom, a.bottom-r.top)
		}
	}
	for from, to := 0, n+1; to <= height; to++ {
		if moved[to-n-1] < moved[from] {
			from = to - n - 1
		}
		consider(from, to)
	}
	return best
}

// estimateCost estimates the bytes needed to change the row old into cells.
func estimateCost(cells, old []grid.Cell) (bytes int) {
	if slices.Equal(cells, old) {
		return 0
	}
	if len(old) > len(cells) {
		bytes = eraseCost
	}
	// An erase or a cursor move replaces the rest of a long run of blanks.
	blanks := 0
	for x, c := range cells {
		var oldCell grid.Cell
		if x < len(old) {
			oldCell = old[x]
		}
		blanks++
		if !isBlank(c) {
			blanks = 0
		}
		if !looksEqual(c, oldCell) && blanks < minEraseRun {
			bytes++
		}
	}
	return bytes + rowCost
}
