// Package window computes the geometry of one window: which panes it shows, where, and which has the focus.
// It refers to panes only by id. After a change, Arrange recomputes the positions.
package window

import (
	"slices"

	"magmux/model/layout"
	"magmux/panes/term"
	"magmux/sockapi"
)

type (
	// A Tree holds the splits of a window. It is immutable.
	Tree = layout.Tree[sockapi.PaneID]
	// A Tile is a pane and its rectangle.
	Tile = layout.Tile[sockapi.PaneID]
	// A Plan has the tiles, frames and borders that are on screen.
	Plan = layout.Plan[sockapi.PaneID]
)

// A StatusBar is the user's choice about the status bar.
type StatusBar uint8

// The choices.
const (
	// StatusBarAuto shows the bar unless a single unframed pane fills the window.
	StatusBarAuto StatusBar = iota
	StatusBarShown
	StatusBarHidden
)

// A Window is a layout of panes, with a layer of floating panes above it.
type Window struct {
	cols, rows int
	statusBar  StatusBar
	// tree has every pane that is laid out, also under a named layout. Its order is the order of the slots.
	tree     *Tree
	layout   layout.Name
	options  layout.Options
	isZoomed bool
	// panel is the control panel. It has no slot, and is in the tree only while it is shown.
	panel sockapi.PaneID
	// floating has the panes above the layout. Each is shown only while it has the focus.
	floating []sockapi.PaneID
	// focus is sockapi.NoPane only when there is no pane to show.
	focus sockapi.PaneID
	// focusHistory has the panes that have had the focus, the latest first.
	focusHistory []sockapi.PaneID

	// Arrange derives these from the fields above.
	slots          []sockapi.PaneID
	resolvedLayout layout.Name
	plan           Plan
}

// New returns an empty window.
func New(cols, rows int, name layout.Name, options layout.Options) *Window {
	w := &Window{layout: name, options: options, panel: sockapi.NoPane, focus: sockapi.NoPane}
	w.SetSize(cols, rows)
	return w
}

// Size returns the size of the window, including the status bar.
func (w *Window) Size() (cols, rows int) { return w.cols, w.rows }

// SetSize sets the size, clamped to what the emulator supports.
func (w *Window) SetSize(cols, rows int) {
	w.cols = max(1, min(cols, term.MaxCols))
	w.rows = max(1, min(rows, term.MaxRows))
}

// Area returns the part of the window that is available to panes.
func (w *Window) Area() layout.Rect {
	area := layout.Rect{W: w.cols, H: w.rows}
	if w.ShowsStatusBar() {
		area.H--
	}
	return area
}

// LastRow returns the row of the status bar and of prompts.
func (w *Window) LastRow() layout.Rect { return layout.Rect{Y: w.rows - 1, W: w.cols, H: 1} }

// StatusBar returns the user's choice.
func (w *Window) StatusBar() StatusBar { return w.statusBar }

// SetStatusBar records the user's choice.
func (w *Window) SetStatusBar(choice StatusBar) { w.statusBar = choice }

// ShowsStatusBar reports whether the status bar takes the last row.
func (w *Window) ShowsStatusBar() bool {
	isAutoShown := w.statusBar == StatusBarAuto && (w.IsFramed() || w.tree.Len() > 1)
	return w.rows > term.MinSize && (w.statusBar == StatusBarShown || isAutoShown)
}

// Layout returns the chosen layout and its parameters.
func (w *Window) Layout() (layout.Name, layout.Options) { return w.layout, w.options }

// ResolvedLayout returns the layout that is drawn. It differs from the chosen one for auto, or if that does not fit.
func (w *Window) ResolvedLayout() layout.Name { return w.resolvedLayout }

// IsFramed reports whether the layout is a named one, in which every pane has a frame.
func (w *Window) IsFramed() bool { return w.layout != layout.Split }

// HasFrame reports whether the pane id, which is on screen, has a frame.
func (w *Window) HasFrame(id sockapi.PaneID) bool { return w.IsFramed() || w.IsFloating(id) }

// ForceLayout sets the layout even if it does not fit.
func (w *Window) ForceLayout(name layout.Name, options layout.Options) {
	w.layout, w.options = name, options
}

// SetLayout sets the layout and ends a zoom. If the layout does not fit, it changes nothing.
func (w *Window) SetLayout(name layout.Name, options layout.Options) error {
	candidate := *w
	candidate.ForceLayout(name, options)
	candidate.isZoomed = false
	if !candidate.IsFramed() && !candidate.Fits() {
		candidate.tree = layout.NewInitialTree(w.tree.Panes()) // the splits may have been made for fewer panes
	}
	if !candidate.Fits() {
		return candidate.newTooSmallError()
	}
	*w = candidate
	return nil
}

// CycleLayout sets the next named layout that fits. Monocle always fits.
func (w *Window) CycleLayout(options layout.Options) {
	index := slices.Index(layout.FramedLayouts, w.layout)
	for step := range layout.FramedLayouts {
		if w.SetLayout(layout.FramedLayouts[(index+1+step)%len(layout.FramedLayouts)], options) == nil {
			return
		}
	}
}

func (w *Window) newTooSmallError() error {
	return sockapi.TooSmall.Errorf("the %s layout cannot fit %d panes in %dx%d: each needs %d rows and %d columns",
		w.layout, w.tree.Len(), w.cols, w.rows, layout.MinRows, layout.MinCols)
}

// IsZoomed reports whether the current pane fills the window.
func (w *Window) IsZoomed() bool { return w.isZoomed }

// SetZoom starts or ends a zoom.
func (w *Window) SetZoom(isZoomed bool) { w.isZoomed = isZoomed && w.tree != nil }

// Slots returns the panes of the layout in order, without the control panel. The caller must not change the slice.
func (w *Window) Slots() []sockapi.PaneID { return w.slots }

// GetSlotNumber returns the slot of the pane id, counting from 1, or 0 if it has none.
func (w *Window) GetSlotNumber(id sockapi.PaneID) int { return slices.Index(w.slots, id) + 1 }

// Plan returns what is on screen.
func (w *Window) Plan() Plan { return w.plan }

// Shows reports whether the pane id is on screen.
func (w *Window) Shows(id sockapi.PaneID) bool {
	_, isShown := w.plan.FindRect(id)
	return isShown
}
