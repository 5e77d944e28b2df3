package term

// moveLeft handles CUB and BS. With autowrap on, mode 45 lets the cursor move up through the rows of a wrapped line as
// far as the top margin, and mode 1045 through any row and from the top margin to the bottom one.
func (t *Terminal) moveLeft(count int) {
	if !t.modes.autowrap || !t.modes.reverseWrap && !t.modes.extendedReverseWrap {
		t.moveRight(-count)
		return
	}
	if t.wrapPending { // the cursor counts as one column past the margin
		count--
	}
	t.wrapPending = false
	left := t.margins.left
	if t.x < left {
		left = 0
	}
	if count <= t.x-left {
		t.x -= count
		return
	}
	// Counted from the last column of the previous row.
	remaining, width := count-(t.x-left)-1, t.margins.right-left
	rowCount := 1 + remaining/width
	t.x = t.margins.right - 1 - remaining%width
	if t.modes.extendedReverseWrap {
		rowCount = t.moveUpCyclically(rowCount)
	} else {
		for ; rowCount > 0 && t.y > 0 && t.y != t.margins.top && t.screen.Row(t.y-1).Wrapped; rowCount-- {
			t.y--
		}
	}
	if rowCount > 0 {
		t.x = left
	}
}

// moveUpCyclically continues at the bottom margin after the top one. Above the scroll region
// it stops at the first row, and returns how many of rowCount rows it could not move.
func (t *Terminal) moveUpCyclically(rowCount int) (remaining int) {
	top, height := t.margins.top, t.margins.bottom-t.margins.top
	y := t.y - rowCount
	if t.y >= top && y < top {
		y = t.margins.bottom - 1 - (top-1-y)%height
	}
	t.y = max(y, 0)
	return t.y - y
}
