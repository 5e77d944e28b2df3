package layout

import "cmp"

// A Direction is a side of a pane.
type Direction string

// The directions.
const (
	Left  Direction = "left"
	Down  Direction = "down"
	Up    Direction = "up"
	Right Direction = "right"
)

// Sign returns -1 for Left and Up, and 1 for Right and Down.
func (d Direction) Sign() int {
	if d == Left || d == Up {
		return -1
	}
	return 1
}

// orient transforms r so that d is the direction of increasing X.
func (d Direction) orient(r Rect) Rect {
	if d == Up || d == Down {
		r = Rect{r.Y, r.X, r.H, r.W}
	}
	if d.Sign() < 0 {
		r.X = -r.X - r.W
	}
	return r
}

// FindNeighbor returns the nearest tile beside from in direction d. Ties go to the longest shared edge, and then to the
// first tile.
func FindNeighbor[P comparable](tiles []Tile[P], from Rect, d Direction) (neighbor P, found bool) {
	from = d.orient(from)
	var nearest, longest int
	for _, tile := range tiles {
		r := d.orient(tile.Rect)
		gap, shared := r.X-(from.X+from.W), min(r.Y+r.H, from.Y+from.H)-max(r.Y, from.Y)
		// An edge that is one cell longer is a rounding difference, and counts as a tie.
		if gap >= 0 && shared > 0 && (!found || cmp.Or(nearest-gap, shared-longest-1) > 0) {
			neighbor, found, nearest, longest = tile.Pane, true, gap, shared
		}
	}
	return neighbor, found
}
