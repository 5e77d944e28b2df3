// Package layout computes pane geometry: pure functions from a split tree or a named layout, and an area, to
// rectangles.
package layout

import "math"

// The minimum size of a pane after a split: enough for a prompt and a line of output.
const (
	MinCols = 20
	MinRows = 3
)

// A Rect is an area of the window, in zero-based cells.
type Rect struct{ X, Y, W, H int }

// Contains reports whether the cell is inside r.
func (r Rect) Contains(x, y int) bool { return r.X <= x && x < r.X+r.W && r.Y <= y && y < r.Y+r.H }

// Grow returns r with n more cells on every side.
func (r Rect) Grow(n int) Rect { return Rect{r.X - n, r.Y - n, r.W + 2*n, r.H + 2*n} }

// HasMinSize reports whether r is at least MinCols by MinRows.
func (r Rect) HasMinSize() bool { return r.W >= MinCols && r.H >= MinRows }

// An Axis is the orientation of a split.
type Axis uint8

// The axes.
const (
	SideBySide Axis = iota
	Stacked
)

// LongerAxis returns the axis that splits the visually longer side of r. A cell is about twice as tall as it is wide.
func (r Rect) LongerAxis() Axis {
	if r.W >= 2*r.H {
		return SideBySide
	}
	return Stacked
}

func (r Rect) length(axis Axis) int {
	if axis == SideBySide {
		return r.W
	}
	return r.H
}

// computeFirstLength returns the length of the first part of a split. Each part includes one border, so that equal
// ratios in a column give equal lengths.
func (r Rect) computeFirstLength(axis Axis, ratio float64) int {
	return int(math.Round(float64(r.length(axis)+1)*ratio)) - 1
}

// splitAt divides r into a first part of length n, a border, and the rest. If r is too small for all three, the last
// ones are empty.
func (r Rect) splitAt(axis Axis, n int) (first, border, second Rect) {
	total := r.length(axis)
	n = max(min(n, total-2), min(1, total))
	gap := min(1, total-n)
	if axis == SideBySide {
		return Rect{r.X, r.Y, n, r.H}, Rect{r.X + n, r.Y, gap, r.H}, Rect{r.X + n + gap, r.Y, total - n - gap, r.H}
	}
	return Rect{r.X, r.Y, r.W, n}, Rect{r.X, r.Y + n, r.W, gap}, Rect{r.X, r.Y + n + gap, r.W, total - n - gap}
}

// Split returns the two pane rectangles that splitting r would produce.
func (r Rect) Split(axis Axis, ratio float64) (first, second Rect) {
	first, _, second = r.splitAt(axis, r.computeFirstLength(axis, ratio))
	return first, second
}

// A Tree is a pane or a split of two trees; nil has no panes. Trees are immutable: methods return new trees.
type Tree[P comparable] struct {
	pane          P
	first, second *Tree[P]
	axis          Axis
	// ratio is the share of first.
	ratio float64
	// count is the number of panes.
	count int
}

// NewLeaf returns a tree of one pane.
func NewLeaf[P comparable](pane P) *Tree[P] { return &Tree[P]{pane: pane, count: 1} }

// Join returns a split of two trees. If either has no panes it returns the other.
func Join[P comparable](first, second *Tree[P], axis Axis, ratio float64) *Tree[P] {
	if first == nil {
		return second
	}
	if second == nil {
		return first
	}
	return &Tree[P]{first: first, second: second, axis: axis, ratio: ratio, count: first.count + second.count}
}

// NewInitialTree arranges a session's initial panes: three as two above one, and any other number in two columns,
// filled from the top left downwards.
func NewInitialTree[P comparable](panes []P) *Tree[P] {
	if len(panes) == 3 {
		return Join(NewInitialTree(panes[:2]), NewLeaf(panes[2]), Stacked, 0.5)
	}
	left := (len(panes) + 1) / 2
	return Join(newColumn(panes[:left]), newColumn(panes[left:]), SideBySide, 0.5)
}

func newColumn[P comparable](panes []P) *Tree[P] {
	if len(panes) == 0 {
		return nil
	}
	return Join(NewLeaf(panes[0]), newColumn(panes[1:]), Stacked, 1/float64(len(panes)))
}

func (t *Tree[P]) isLeaf() bool { return t.first == nil }

// replace returns t with the leaf of pane replaced by with.
func (t *Tree[P]) replace(pane P, with *Tree[P]) *Tree[P] {
	switch {
	case t == nil:
		return nil
	case !t.isLeaf():
		return Join(t.first.replace(pane, with), t.second.replace(pane, with), t.axis, t.ratio)
	case t.pane == pane:
		return with
	}
	return t
}

// Split puts added to the right of target or below it. Target keeps ratio of its area.
func (t *Tree[P]) Split(target, added P, axis Axis, ratio float64) *Tree[P] {
	if t == nil {
		return NewLeaf(added)
	}
	return t.replace(target, Join(NewLeaf(target), NewLeaf(added), axis, ratio))
}

// Remove gives a pane's area to its sibling.
func (t *Tree[P]) Remove(pane P) *Tree[P] { return t.replace(pane, nil) }

// Len returns the number of panes.
func (t *Tree[P]) Len() int {
	if t == nil {
		return 0
	}
	return t.count
}

// Panes returns the panes in order: left before right, top before bottom.
func (t *Tree[P]) Panes() []P { return t.appendPanes(make([]P, 0, t.Len())) }

func (t *Tree[P]) appendPanes(panes []P) []P {
	switch {
	case t == nil:
		return panes
	case t.isLeaf():
		return append(panes, t.pane)
	}
	return t.second.appendPanes(t.first.appendPanes(panes))
}

// Has reports whether a pane is in the tree.
func (t *Tree[P]) Has(pane P) bool {
	if t == nil || t.isLeaf() {
		return t != nil && t.pane == pane
	}
	return t.first.Has(pane) || t.second.Has(pane)
}

// Fold reduces t to one value, starting at the leaves. An empty tree yields the zero value.
func Fold[P comparable, V any](
	t *Tree[P], leaf func(P) V, join func(first, second V, axis Axis, ratio float64) V,
) (value V) {
	switch {
	case t == nil:
		return value
	case t.isLeaf():
		return leaf(t.pane)
	}
	return join(Fold(t.first, leaf, join), Fold(t.second, leaf, join), t.axis, t.ratio)
}

// Map returns a tree of the same shape with each pane replaced by the result of change. A pane for which change returns
// false is removed.
func Map[P, Q comparable](t *Tree[P], change func(P) (Q, bool)) *Tree[Q] {
	switch {
	case t == nil:
		return nil
	case !t.isLeaf():
		return Join(Map(t.first, change), Map(t.second, change), t.axis, t.ratio)
	}
	if pane, keep := change(t.pane); keep {
		return NewLeaf(pane)
	}
	return nil
}
