package viewport

import "magmux/panes/input"

// scroll is the scroll position and search state of a viewport.
type scroll struct {
	// active is set in scroll mode, in which keys move the view and are not sent to the program.
	active bool
	// pinned is set if new output does not move the view. top is then its first row, numbered as in a mark.
	pinned bool
	top    int
	// remainder is set by a resize, and cleared when the view moves.
	remainder *anchorRemainder
	// scrollsProgram is set if scroll keys go to the program. It applies only while ScrollsItself is true.
	scrollsProgram bool
	search         search
}

// IsScrolling reports whether the viewport is in scroll mode.
func (v *Viewport) IsScrolling() bool { return v.scroll.active }

// Depth returns the maximum offset. On the alternate screen, the history is available only in scroll mode.
func (v *Viewport) Depth() int {
	if v.ScrollsProgram() || v.terminal().IsAlternateScreen() && !v.IsScrolling() {
		return 0
	}
	return v.terminal().HistoryLen()
}

// Offset returns the number of rows that the view is scrolled back.
func (v *Viewport) Offset() int {
	if !v.scroll.pinned {
		return 0
	}
	return clamp(v.terminal().ScrolledRowCount()-v.scroll.top, 0, v.Depth())
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }

// ScrollTo enters scroll mode and scrolls to offset, clamped to Depth. It moves the selection cursor into view.
func (v *Viewport) ScrollTo(offset int) {
	s := &v.scroll
	s.active = true
	if offset > 0 {
		offset = min(offset, v.Depth())
	}
	offset = max(offset, 0)
	s.remainder = nil
	_, onMatch := v.currentMatch()
	s.pinned = !v.ScrollsProgram() && (offset > 0 || onMatch || v.HasCursor())
	s.top = v.terminal().ScrolledRowCount() - offset
	if v.HasCursor() {
		_, rows := v.terminal().Size()
		if y := v.cursor().Y; y < -offset || y >= rows-offset {
			v.moveCursorToRow(clamp(y, -offset, rows-offset-1))
		}
	}
}

// ScrollBy moves the view n rows further back.
func (v *Viewport) ScrollBy(n int) { v.ScrollTo(v.Offset() + n) }

// ScrollByMouse is like ScrollBy, but leaves scroll mode at offset 0 unless there is a selection cursor or a query.
func (v *Viewport) ScrollByMouse(n int) {
	if v.Depth() == 0 && (v.ScrollsProgram() || !v.IsScrolling()) {
		return
	}
	v.ScrollBy(n)
	if v.Offset() == 0 && !v.HasCursor() && v.Query() == "" {
		v.LeaveScroll()
	}
}

// EnterScroll enters scroll mode, with scroll keys going to the program if ScrollsItself is true. It does nothing if
// the viewport is already in scroll mode.
func (v *Viewport) EnterScroll() {
	if !v.IsScrolling() {
		v.scroll = scroll{active: true, scrollsProgram: v.ScrollsItself()}
	}
}

// LeaveScroll returns to the live screen, and clears the search and any keyboard selection.
func (v *Viewport) LeaveScroll() {
	v.scroll = scroll{}
	if v.selection.isKeyboard {
		v.ClearSelection()
	}
}

// ScrollsItself reports whether the program handles scrolling: it uses the alternate screen or mouse reporting.
func (v *Viewport) ScrollsItself() bool {
	return v.pane.Running() && (v.terminal().IsAlternateScreen() || v.terminal().InputModes().Mouse != input.MouseOff)
}

// ScrollsProgram reports whether scroll keys go to the program instead of scrolling the history.
func (v *Viewport) ScrollsProgram() bool { return v.scroll.scrollsProgram && v.ScrollsItself() }

// ToggleProgramScrolling switches between scrolling the program and scrolling the history. It returns false and does
// nothing unless ScrollsItself is true.
func (v *Viewport) ToggleProgramScrolling() bool {
	if !v.ScrollsItself() {
		return false
	}
	v.scroll.scrollsProgram = !v.scroll.scrollsProgram
	v.ScrollTo(0)
	return true
}

// isRowVisible reports whether row y is in the view.
func (v *Viewport) isRowVisible(y int) bool {
	_, rows := v.terminal().Size()
	y += v.Offset()
	return 0 <= y && y < rows
}
