package render

import (
	"cmp"
	"image/color"

	"magmux/model/layout"
	"magmux/panes"
	"magmux/panes/grid"
)

// The directions in which a border cell has a neighbor. Their sum is an index in borderGlyphs.
const (
	toUp = 1 << iota
	toDown
	toLeft
	toRight
)

var borderGlyphs = []rune(" │││─┘┐┤─└┌├─┴┬┼")

func isVertical(border layout.Rect) bool { return border.W == 1 && border.H > 1 }

// drawBorders draws the lines between the panes of a split tree.
func (r *renderer) drawBorders() {
	frame, borders := r.canvas.Frame, r.window.Plan().Borders
	// Each border connects to the borders at its two ends.
	junctions := map[grid.Point]uint8{}
	for _, border := range borders {
		if isVertical(border) {
			junctions[grid.Point{X: border.X, Y: border.Y - 1}] |= toDown
			junctions[grid.Point{X: border.X, Y: border.Y + border.H}] |= toUp
		} else {
			junctions[grid.Point{X: border.X - 1, Y: border.Y}] |= toRight
			junctions[grid.Point{X: border.X + border.W, Y: border.Y}] |= toLeft
		}
	}
	for _, border := range borders {
		directions := uint8(toLeft | toRight)
		if isVertical(border) {
			directions = toUp | toDown
			frame.Fill(border.X, border.Y, 1, border.H, '│', &grid.Style{}) // so that the painter draws it downwards
		}
		length := border.W * border.H
		for i := range length {
			point := grid.Point{X: border.X + i%border.W, Y: border.Y + i/border.W}
			cellStyle := grid.Style{Fg: grid.TrueColor(r.getBorderColor(r.getBorderTone(point, 2*i < length)))}
			frame.PutRune(point.X, point.Y, borderGlyphs[directions|junctions[point]], &cellStyle)
		}
	}
}

// getBorderColor returns the color of tone in a border, where panes.Info stands for the focus.
func (r *renderer) getBorderColor(tone panes.Tone) color.Color {
	switch {
	case tone == panes.Info:
		return r.getFocusColor()
	case tone == panes.NoTone && r.Client.IsSynced(r.focused):
		return r.theme.Failure
	}
	return r.getToneColor(tone)
}

// getBorderTone marks the cells around the focused pane and around any tinted one.
// Two panes have only one border, so each colors its own half of it.
func (r *renderer) getBorderTone(point grid.Point, isFirstHalf bool) panes.Tone {
	plan := r.window.Plan()
	if len(plan.Borders) == 1 {
		own, other := r.getPane(plan.Tiles[0].Pane), r.getPane(plan.Tiles[1].Pane)
		if !isFirstHalf {
			own, other = other, own
		}
		if own.Tint == panes.NoTone && own == r.focused {
			return panes.Info
		}
		return cmp.Or(own.Tint, other.Tint)
	}
	tone := panes.NoTone
	for _, tile := range plan.Tiles {
		if tile.Grow(1).Contains(point.X, point.Y) {
			tone = max(tone, r.getPane(tile.Pane).Tint)
			if tile.Pane == r.window.Focus() {
				tone = max(tone, panes.Info)
			}
		}
	}
	return tone
}
