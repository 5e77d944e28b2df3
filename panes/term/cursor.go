package term

import "magmux/panes/grid"

// cursor is the state that DECSC saves.
type cursor struct {
	x, y int
	// wrapPending is set after the last column is filled. The cursor stays in it, and the next character wraps.
	wrapPending bool
	style       grid.Style
	charsets    charsets
	// originMode (DECOM) makes positions relative to the margins, and clamps them to the margins.
	originMode bool
}

// margins is the scroll region. bottom and right are exclusive.
type margins struct{ top, bottom, left, right int }

func (t *Terminal) resetMargins() { t.margins = margins{bottom: t.rows, right: t.cols} }

// getAddressableArea returns the area that cursor positions are relative to.
func (t *Terminal) getAddressableArea() margins {
	if t.originMode {
		return t.margins
	}
	return margins{bottom: t.rows, right: t.cols}
}

// getPosition returns the zero-based cursor position relative to the addressable area.
func (t *Terminal) getPosition() (x, y int) {
	area := t.getAddressableArea()
	return t.x - area.left, t.y - area.top
}

func (t *Terminal) moveTo(x, y int) {
	area := t.getAddressableArea()
	t.x = clamp(area.left+x, area.left, area.right-1)
	t.y = clamp(area.top+y, area.top, area.bottom-1)
	t.wrapPending = false
}

func (t *Terminal) setPosition(p parameters) {
	t.moveTo(p.getOrDefault(1, 1)-1, p.getOrDefault(0, 1)-1)
}

func (t *Terminal) setColumn(p parameters) {
	_, y := t.getPosition()
	t.moveTo(p.getCount()-1, y)
}

func (t *Terminal) moveDown(n int) {
	t.y = moveWithinMargins(t.y, n, t.margins.top, t.margins.bottom, t.rows)
	t.wrapPending = false
}

func (t *Terminal) moveRight(n int) {
	t.x = moveWithinMargins(t.x, n, t.margins.left, t.margins.right, t.cols)
	t.wrapPending = false
}

// moveWithinMargins moves position by n along one axis. A margin stops the cursor unless it is already past it.
func moveWithinMargins(position, n, low, high, size int) int {
	if position < low {
		low = 0
	}
	if position >= high {
		high = size
	}
	return clamp(position+n, low, high-1)
}

func (t *Terminal) carriageReturn() {
	t.wrapPending = false
	if t.x >= t.margins.left {
		t.x = t.margins.left
	} else {
		t.x = 0
	}
}

// getRightLimit returns the first column that the cursor cannot reach by moving right.
func (t *Terminal) getRightLimit() int {
	if t.x < t.margins.right {
		return t.margins.right
	}
	return t.cols
}

func (t *Terminal) isWithinSideMargins() bool { return t.margins.left <= t.x && t.x < t.margins.right }

func (t *Terminal) isInScrollRegion() bool {
	return t.isWithinSideMargins() && t.margins.top <= t.y && t.y < t.margins.bottom
}

func (t *Terminal) saveCursor() { t.screen.saved = t.cursor }

func (t *Terminal) restoreCursor() {
	t.cursor = t.screen.saved
	t.updatePen()
	if t.originMode {
		t.moveTo(t.getPosition())
	}
}

func (t *Terminal) setVerticalMargins(p parameters) {
	if top, bottom := p.getOrDefault(0, 1)-1, min(p.getOrDefault(1, t.rows), t.rows); top < bottom-1 {
		t.margins.top, t.margins.bottom = top, bottom
		t.moveTo(0, 0)
	}
}

// lockMemory keeps the rows above the cursor from scrolling, as on an HP terminal.
func (t *Terminal) lockMemory() {
	if t.y < t.margins.bottom-1 {
		t.margins.top = t.y
	}
}

// setSideMarginsOrSaveCursor is DECSLRM while mode 69 is set, and SCOSC otherwise.
func (t *Terminal) setSideMarginsOrSaveCursor(p parameters) {
	if !t.modes.sideMargins {
		t.saveCursor()
	} else if left, right := p.getOrDefault(0, 1)-1, min(p.getOrDefault(1, t.cols), t.cols); left < right-1 {
		t.margins.left, t.margins.right = left, right
		t.moveTo(0, 0)
	}
}

const tabWidth = 8

// extendTabs sets the default tab stops in the columns that a resize has added.
func (t *Terminal) extendTabs() {
	for x := len(t.tabs); x < t.cols; x++ {
		t.tabs = append(t.tabs, x%tabWidth == 0)
	}
}

// tabForward keeps a pending wrap. It stops at the right margin, even if the cursor starts beyond it.
func (t *Terminal) tabForward(n int) {
	last := t.margins.right - 1
	for t.x = min(t.x, last); n > 0 && t.x < last; {
		t.x++
		if t.tabs[t.x] {
			n--
		}
	}
}

func (t *Terminal) tabBack(n int) {
	for first := t.getAddressableArea().left; n > 0 && t.x > first; {
		t.x--
		if t.tabs[t.x] {
			n--
		}
	}
	t.wrapPending = false
}

func (t *Terminal) clearTabs(p parameters) {
	switch p.get(0) {
	case 0:
		t.tabs[t.x] = false
	case 3:
		clear(t.tabs)
	}
}
