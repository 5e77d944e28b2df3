package window

import (
	"cmp"
	"fmt"
	"slices"

	"magmux/model/layout"
	"magmux/sockapi"
)

// A Placement is the position of a new pane in a split tree. A named layout ignores it.
type Placement struct {
	// Target is the pane to split, or nil for the current pane.
	Target *sockapi.PaneID
	// Axes are tried in order. If it is nil, the longer side is split first.
	Axes []layout.Axis
	// Ratio is the share that Target keeps, or 0 for half.
	Ratio float64
	// FallsBackToLargest splits the largest pane if Target is too small.
	FallsBackToLargest bool
}

// Tree returns the window's tree.
func (w *Window) Tree() *Tree { return w.tree }

// SetTree replaces the tree, and identifies the control panel, which need not be in it.
func (w *Window) SetTree(tree *Tree, panel sockapi.PaneID) {
	w.tree, w.panel = tree, panel
	w.slots, _ = w.listSlots()
}

// withTree returns a copy of the window that has another tree.
func (w Window) withTree(tree *Tree) *Window {
	w.tree = tree
	return &w
}

// Measure returns the size that Insert would give the pane id, or an error if it would be too small.
func (w *Window) Measure(id sockapi.PaneID, placement Placement) (layout.Rect, error) {
	tree, err := w.buildTreeWith(id, placement)
	_, sizes, _ := w.withTree(tree).computeTiles()
	size, _ := Plan{Tiles: sizes}.FindRect(id)
	return size, err
}

// Insert adds the pane id to the tree, even if that makes some panes too small.
func (w *Window) Insert(id sockapi.PaneID, placement Placement) {
	tree, _ := w.buildTreeWith(id, placement)
	w.SetTree(tree, w.panel)
}

// buildTreeWith returns the tree with the pane id added. The tree is valid even with an error.
func (w *Window) buildTreeWith(id sockapi.PaneID, placement Placement) (*Tree, error) {
	if !w.IsFramed() && len(w.slots) > 0 {
		return w.splitTarget(id, placement)
	}
	tree := layout.NewInitialTree(append(slices.Clone(w.slots), id))
	if w.IsPanelShown() {
		tree = w.joinPanel(tree, layout.SideBySide)
	}
	if candidate := w.withTree(tree); !candidate.Fits() {
		return tree, candidate.newTooSmallError()
	}
	return tree, nil
}

func (w *Window) splitTarget(id sockapi.PaneID, placement Placement) (*Tree, error) {
	target := w.findCurrent()
	if placement.Target != nil && w.tree.Has(*placement.Target) {
		target = *placement.Target
	} else if target == sockapi.NoPane || target == w.panel {
		target = w.slots[0]
	}
	// The status bar may appear with the new pane.
	area := w.withTree(layout.Join(w.tree, layout.NewLeaf(id), 0, 0)).Area()
	rect, _ := w.tree.ComputePlan(area).FindRect(target)
	ratio := cmp.Or(placement.Ratio, 0.5)
	axes := placement.Axes
	if axes == nil {
		axes = []layout.Axis{rect.LongerAxis(), layout.SideBySide, layout.Stacked}
	}
	for _, axis := range axes {
		if first, second := rect.Split(axis, ratio); first.HasMinSize() && second.HasMinSize() {
			return w.tree.Split(target, id, axis, ratio), nil
		}
	}
	if placement.FallsBackToLargest {
		return w.splitTarget(id, Placement{Target: new(w.FindLargest())})
	}
	return w.tree.Split(target, id, axes[0], ratio), sockapi.TooSmall.Errorf(
		"pane %d is %dx%d, and each half needs at least %d rows and %d columns",
		target, rect.W, rect.H, layout.MinRows, layout.MinCols)
}

// FindLargest returns the slotted pane with the largest area in the split tree. There must be one.
func (w *Window) FindLargest() sockapi.PaneID {
	tiles := slices.DeleteFunc(w.tree.ComputePlan(w.Area()).Tiles, func(tile Tile) bool { return tile.Pane == w.panel })
	return slices.MaxFunc(tiles, func(a, b Tile) int { return cmp.Compare(a.W*a.H, b.W*b.H) }).Pane
}

// Remove takes the pane id out of the window. If it had the focus, no pane has it now, and nextFocus
// is the pane that takes its position in a split tree, or else the previously focused pane.
func (w *Window) Remove(id sockapi.PaneID) (nextFocus sockapi.PaneID) {
	vacated, _ := w.plan.FindRect(id)
	wasCurrent := w.findCurrent() == id
	isRemoved := func(other sockapi.PaneID) bool { return other == id }
	w.tree = w.tree.Remove(id)
	w.isZoomed = w.isZoomed && !wasCurrent
	w.focusHistory = slices.DeleteFunc(w.focusHistory, isRemoved)
	w.floating = slices.DeleteFunc(slices.Clone(w.floating), isRemoved)
	if w.focus != id {
		return w.focus
	}
	w.focus = sockapi.NoPane
	w.Arrange()
	if tile, ok := w.plan.FindTileAt(vacated.X, vacated.Y); ok && wasCurrent && !w.IsFramed() {
		return tile.Pane
	}
	return w.FindByOffset(0)
}

// Swap exchanges the positions of two panes.
func (w *Window) Swap(a, b sockapi.PaneID) {
	w.tree = layout.Map(w.tree, func(id sockapi.PaneID) (sockapi.PaneID, bool) {
		switch id {
		case a:
			return b, true
		case b:
			return a, true
		}
		return id, true
	})
}

// IsPanelShown reports whether the control panel is in the tree.
func (w *Window) IsPanelShown() bool { return w.tree.Has(w.panel) }

// ShowPanel adds the control panel beside the layout or else below it, and ends a zoom.
func (w *Window) ShowPanel() error {
	for _, axis := range []layout.Axis{layout.SideBySide, layout.Stacked} {
		if tree := w.joinPanel(w.tree, axis); w.withTree(tree).Fits() {
			w.tree, w.isZoomed = tree, false
			return nil
		}
	}
	return fmt.Errorf("cannot fit the panel: a pane needs %d rows and %d columns", layout.MinRows, layout.MinCols)
}

// ForcePanel adds the control panel beside the layout even if it does not fit.
func (w *Window) ForcePanel() { w.tree = w.joinPanel(w.tree, layout.SideBySide) }

func (w *Window) joinPanel(tree *Tree, axis layout.Axis) *Tree {
	return layout.Join(tree, layout.NewLeaf(w.panel), axis, 1-panelPercent/100.0)
}
