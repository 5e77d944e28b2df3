package term

import (
	"bytes"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
)

// frozenFrame is a copy of the screen from when the program began a synchronized update (mode 2026). Displaying it,
// instead of waiting for a gap between updates, keeps a pane updating even when every read ends inside one.
type frozenFrame struct {
	grid.Grid
	cursor Cursor
	active bool
	// count is the number of frames that have been frozen.
	count int
	// lastEndDistance is the distance in bytes from the current Write's last end-of-update sequence to the end of its
	// input: 0 if there is no such sequence, and -1 before the input has been searched.
	lastEndDistance int
}

func (t *Terminal) beginSyncUpdate() {
	frame, unread := &t.frozen, t.splitter.input[len(t.splitter.input)-t.splitter.unread:]
	if frame.lastEndDistance < 0 {
		frame.lastEndDistance = 0
		if i := bytes.LastIndex(unread, []byte(ansi.ResetModeSynchronizedOutput)); i >= 0 {
			frame.lastEndDistance = len(unread) - i
		}
	}
	// Nothing is painted during a Write, so an update that ends in the same Write needs no copy, unless so little of
	// the budget is left that the write may stop inside the update.
	if frame.active || frame.lastEndDistance > 0 && len(unread) >= frame.lastEndDistance && t.budget > writeBudget/2 {
		return
	}
	t.chargeRows(t.rows)
	if cols, _ := frame.Size(); cols == 0 {
		frame.Grid = grid.New(t.cols, t.rows)
	}
	frame.CopyFrom(&t.screen.Grid)
	frame.cursor, frame.active = t.Cursor(), true
	frame.count++
	t.damage.markRow(0) // a link can no longer extend into the history, which keeps scrolling
}

// SyncUpdateID returns the ID of the synchronized update in progress, or 0 if there is none.
func (t *Terminal) SyncUpdateID() int {
	if t.frozen.active {
		return t.frozen.count
	}
	return 0
}

// EndSyncUpdate ends a synchronized update, whether or not the program has finished it.
func (t *Terminal) EndSyncUpdate() {
	t.modes.synchronized = false
	if t.frozen.active {
		t.frozen.active = false
		t.damage.version++
		t.damage.markAll()
	}
}
