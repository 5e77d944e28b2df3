package window

import (
	"slices"

	"magmux/model/layout"
	"magmux/sockapi"
)

// Focus returns the focused pane, or sockapi.NoPane.
func (w *Window) Focus() sockapi.PaneID { return w.focus }

// SetFocus focuses the pane id, and reports whether that changes the plan.
func (w *Window) SetFocus(id sockapi.PaneID) (needsArrange bool) {
	previous := w.focus
	w.focus = id
	if id != sockapi.NoPane {
		others := slices.DeleteFunc(w.focusHistory, func(other sockapi.PaneID) bool { return other == id })
		w.focusHistory = slices.Insert(others, 0, id)
	}
	return !w.hasFixedPosition(previous) || !w.hasFixedPosition(id)
}

// hasFixedPosition reports whether the pane id is on screen, at a position that does not depend on the focus.
func (w *Window) hasFixedPosition(id sockapi.PaneID) bool {
	return !w.isZoomed && !w.resolvedLayout.ShowsOnePane() && w.Shows(id) && !w.IsFloating(id)
}

// FindLastFocused returns the candidate that had the focus most recently, or sockapi.NoPane if none has had it.
func (w *Window) FindLastFocused(candidates []sockapi.PaneID) sockapi.PaneID {
	for _, id := range w.focusHistory {
		if slices.Contains(candidates, id) {
			return id
		}
	}
	return sockapi.NoPane
}

// findCurrent returns the pane of the tree that has the focus, or had it before a floating pane.
func (w *Window) findCurrent() sockapi.PaneID { return w.FindLastFocused(w.tree.Panes()) }

// FindByOffset returns the pane that is offset positions after the current one, or sockapi.NoPane in an empty tree.
func (w *Window) FindByOffset(offset int) sockapi.PaneID {
	ids := w.tree.Panes()
	if len(ids) == 0 {
		return sockapi.NoPane
	}
	index := max(0, slices.Index(ids, w.findCurrent()))
	return ids[(index+offset+len(ids))%len(ids)]
}

// FindNeighbor returns the pane beside the current one, or sockapi.NoPane.
// Where one pane is shown at a time, that is the next or the previous pane.
func (w *Window) FindNeighbor(direction layout.Direction) sockapi.PaneID {
	current := w.findCurrent()
	if current == sockapi.NoPane {
		return sockapi.NoPane
	}
	if w.isZoomed || w.resolvedLayout.ShowsOnePane() {
		return w.FindByOffset(direction.Sign())
	}
	_, tiles, _ := w.computeTiles()
	from, _ := Plan{Tiles: tiles}.FindRect(current)
	if id, found := layout.FindNeighbor(tiles, from, direction); found {
		return id
	}
	return sockapi.NoPane
}

// GetNoticeArea returns the focused pane's rectangle if it can hold a notice, and otherwise the whole area.
func (w *Window) GetNoticeArea() layout.Rect {
	if rect, isShown := w.plan.FindRect(w.focus); isShown && rect.HasMinSize() {
		return rect
	}
	return w.Area()
}
