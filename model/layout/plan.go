package layout

// A Plan holds the positions of the visible panes, and of the borders between them or the frames around them.
type Plan[P comparable] struct {
	// Tiles are in tree order: left before right, top before bottom.
	Tiles   []Tile[P]
	Borders []Rect
	// Frames includes title-only frames, which contain no tile.
	Frames []Tile[P]
}

// A Tile is a pane's rectangle. It may be empty in a window far below the minimum size.
type Tile[P comparable] struct {
	Pane P
	Rect
}

// AddFrame adds a pane with a frame around it.
func (p *Plan[P]) AddFrame(pane P, frame Rect) {
	if frame.W > 0 && frame.H > 0 {
		p.Frames = append(p.Frames, Tile[P]{pane, frame})
	}
	if inside := frame.Grow(-1); inside.W > 0 && inside.H > 0 {
		p.Tiles = append(p.Tiles, Tile[P]{pane, inside})
	}
}

// FindRect returns the rectangle of pane.
func (p Plan[P]) FindRect(pane P) (Rect, bool) {
	for _, tile := range p.Tiles {
		if tile.Pane == pane {
			return tile.Rect, true
		}
	}
	return Rect{}, false
}

// FindTileAt returns the tile that contains cell (x, y).
func (p Plan[P]) FindTileAt(x, y int) (Tile[P], bool) {
	for _, tile := range p.Tiles {
		if tile.Contains(x, y) {
			return tile, true
		}
	}
	return Tile[P]{}, false
}

// Fits reports whether every pane gets the minimum size in area. The minimum applies only to splits, so a single pane
// always fits.
func (t *Tree[P]) Fits(area Rect) bool {
	return t == nil || t.isLeaf() ||
		t.computeMinLength(SideBySide, MinCols) <= area.W && t.computeMinLength(Stacked, MinRows) <= area.H
}

// computeMinLength returns the length that t needs along axis to give each pane minLength.
func (t *Tree[P]) computeMinLength(axis Axis, minLength int) int {
	switch {
	case t.isLeaf():
		return minLength
	case t.axis == axis:
		return t.first.computeMinLength(axis, minLength) + 1 + t.second.computeMinLength(axis, minLength)
	}
	return max(t.first.computeMinLength(axis, minLength), t.second.computeMinLength(axis, minLength))
}

// ComputePlan positions the panes in area. Split ratios are clamped to give each pane the minimum size or, if that is
// impossible, one cell.
func (t *Tree[P]) ComputePlan(area Rect) Plan[P] {
	var plan Plan[P]
	if t != nil {
		t.addToPlan(area, &plan)
	}
	return plan
}

func (t *Tree[P]) addToPlan(area Rect, plan *Plan[P]) {
	if t.isLeaf() {
		plan.Tiles = append(plan.Tiles, Tile[P]{t.pane, area})
		return
	}
	n := area.computeFirstLength(t.axis, t.ratio)
	for _, minLength := range []int{Rect{W: MinCols, H: MinRows}.length(t.axis), 1} {
		low := t.first.computeMinLength(t.axis, minLength)
		high := area.length(t.axis) - 1 - t.second.computeMinLength(t.axis, minLength)
		if low <= high {
			n = max(low, min(n, high))
			break
		}
	}
	first, border, second := area.splitAt(t.axis, n)
	plan.Borders = append(plan.Borders, border)
	t.first.addToPlan(first, plan)
	t.second.addToPlan(second, plan)
}
