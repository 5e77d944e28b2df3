package window

import (
	"slices"

	"magmux/model/layout"
	"magmux/sockapi"
)

const (
	// A floating pane takes floatingPercent of the window's height, and at least minFloatingRows.
	floatingPercent, minFloatingRows = 35, 16
	// panelPercent is the control panel's share of the window.
	panelPercent = 40
)

// Arrange recomputes the plan, and returns the size of every pane in the window, whether it is shown or not.
func (w *Window) Arrange() (sizes []Tile) {
	w.slots, _ = w.listSlots()
	w.plan, sizes, w.resolvedLayout = w.computeTiles()
	if w.isZoomed {
		current := w.findCurrent()
		for i := range sizes {
			if sizes[i].Pane == current {
				w.plan, sizes[i].Rect = w.computeZoomedPlan(current)
			}
		}
	}
	for _, id := range w.floating {
		sizes = append(sizes, Tile{Pane: id, Rect: w.GetFloatingSize()})
		if id == w.focus {
			w.addFloatingFrame(id)
		}
	}
	return sizes
}

// Fits reports whether the layout can give every pane the minimum size.
func (w *Window) Fits() bool {
	if !w.IsFramed() {
		return w.tree.Fits(w.Area())
	}
	_, _, fits := w.divideArea()
	return fits
}

// listSlots returns the panes of the tree except the control panel, and whether that is in the tree.
func (w *Window) listSlots() (slots []sockapi.PaneID, hasPanel bool) {
	slots = w.tree.Panes()
	if i := slices.Index(slots, w.panel); i >= 0 {
		return slices.Delete(slots, i, i+1), true
	}
	return slots, false
}

// divideArea divides the area between a named layout and the control panel, which goes beside it or else below it.
func (w *Window) divideArea() (layoutArea, panelArea layout.Rect, fits bool) {
	area := w.Area()
	slots, hasPanel := w.listSlots()
	if !hasPanel || len(slots) == 0 {
		return area, area, w.layout.Fits(len(slots), area, w.options)
	}
	options := layout.Options{MasterPercent: 100 - panelPercent, MasterCount: 1}
	for _, division := range []layout.Name{layout.Tall, layout.Wide} {
		parts := division.ComputeFrames(2, 0, area, options)
		if division.Fits(2, area, options) && w.layout.Fits(len(slots), parts[0], w.options) {
			return parts[0], parts[1], true
		}
	}
	parts := layout.Tall.ComputeFrames(2, 0, area, options)
	return parts[0], parts[1], false
}

// computeTiles returns the plan without zoom and floating panes, and the size of every pane in the tree.
func (w *Window) computeTiles() (plan Plan, sizes []Tile, resolved layout.Name) {
	if !w.IsFramed() {
		plan = w.tree.ComputePlan(w.Area())
		return plan, slices.Clone(plan.Tiles), layout.Split
	}
	slots, hasPanel := w.listSlots()
	layoutArea, panelArea, _ := w.divideArea()
	resolved = w.layout.Resolve(len(slots), layoutArea, w.options)
	openIndex := max(0, slices.Index(slots, w.FindLastFocused(slots)))
	frames := resolved.ComputeFrames(len(slots), openIndex, layoutArea, w.options)
	sizes = make([]Tile, 0, len(slots)+1)
	for i, id := range slots {
		plan.AddFrame(id, frames[i])
		if resolved.ShowsOnePane() {
			i = openIndex
		}
		sizes = append(sizes, Tile{Pane: id, Rect: frames[i].Grow(-1)})
	}
	if hasPanel {
		plan.AddFrame(w.panel, panelArea)
		sizes = append(sizes, Tile{Pane: w.panel, Rect: panelArea.Grow(-1)})
	}
	return plan, sizes, resolved
}

func (w *Window) computeZoomedPlan(id sockapi.PaneID) (plan Plan, size layout.Rect) {
	if !w.IsFramed() {
		return layout.NewLeaf(id).ComputePlan(w.Area()), w.Area()
	}
	plan.AddFrame(id, w.Area())
	return plan, w.Area().Grow(-1)
}

// Floating returns the floating panes. The caller must not change the slice.
func (w *Window) Floating() []sockapi.PaneID { return w.floating }

// SetFloating replaces the floating panes.
func (w *Window) SetFloating(ids []sockapi.PaneID) { w.floating = ids }

// IsFloating reports whether the pane id is above the layout.
func (w *Window) IsFloating(id sockapi.PaneID) bool { return slices.Contains(w.floating, id) }

// GetFloatingSize returns the rectangle inside the frame of a floating pane.
func (w *Window) GetFloatingSize() layout.Rect {
	area := w.Area()
	rows := min(area.H, max(minFloatingRows, area.H*floatingPercent/100))
	return layout.Rect{Y: area.H - rows, W: area.W, H: rows}.Grow(-1)
}

// addFloatingFrame adds the pane id to the plan, and crops the other tiles to the rows above it.
func (w *Window) addFloatingFrame(id sockapi.PaneID) {
	frame := w.GetFloatingSize().Grow(1)
	for i := range w.plan.Tiles {
		tile := &w.plan.Tiles[i]
		tile.H = max(0, min(tile.H, frame.Y-tile.Y))
	}
	w.plan.AddFrame(id, frame)
}
