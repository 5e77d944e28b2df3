package layout

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func newTestTree(count int) *Tree[int] {
	panes := make([]int, count)
	for i := range panes {
		panes[i] = i
	}
	return NewInitialTree(panes)
}

func getTileRects(plan Plan[int]) (rects []Rect) {
	for _, tile := range plan.Tiles {
		rects = append(rects, tile.Rect)
	}
	return rects
}

var (
	axisGenerator  = rapid.SampledFrom([]Axis{SideBySide, Stacked})
	ratioGenerator = rapid.Float64Range(0.001, 0.999)
	areaGenerator  = rapid.Custom(func(t *rapid.T) Rect {
		return Rect{X: 2, Y: 1, W: rapid.IntRange(0, 130).Draw(t, "w"), H: rapid.IntRange(0, 40).Draw(t, "h")}
	})
	treeGenerator = rapid.Custom(func(t *rapid.T) *Tree[int] {
		count := rapid.IntRange(1, 6).Draw(t, "count")
		tree := newTestTree(count)
		for added := range rapid.IntRange(0, 8).Draw(t, "changes") {
			if target := drawPane(t, tree); tree.Len() > 1 && rapid.Bool().Draw(t, "remove") {
				tree = tree.Remove(target)
			} else {
				tree = tree.Split(target, count+added, axisGenerator.Draw(t, "axis"), ratioGenerator.Draw(t, "ratio"))
			}
		}
		return tree
	})
)

func drawPane(t *rapid.T, tree *Tree[int]) int {
	return rapid.SampledFrom(tree.ComputePlan(Rect{}).Tiles).Draw(t, "pane").Pane
}

func TestTilesAndBordersCoverAnyAreaExactlyOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := treeGenerator.Draw(t, "tree")
		for _, area := range []Rect{areaGenerator.Draw(t, "area"), {}, {W: 1, H: 1}, {W: 2, H: 2}, {W: 9}, {H: 9}} {
			plan := tree.ComputePlan(area)
			if len(plan.Tiles) != tree.Len() {
				t.Fatalf("%d tiles for %d panes", len(plan.Tiles), tree.Len())
			}
			covered := map[[2]int]bool{}
			for _, r := range append(getTileRects(plan), plan.Borders...) {
				if r.W < 0 || r.H < 0 {
					t.Fatalf("%+v in %+v", r, area)
				}
				for i := range r.W * r.H {
					x, y := r.X+i%r.W, r.Y+i/r.W
					if covered[[2]int{x, y}] || !area.Contains(x, y) {
						t.Fatalf("%d,%d is covered twice, or is outside %+v", x, y, area)
					}
					covered[[2]int{x, y}] = true
				}
			}
			if len(covered) != area.W*area.H {
				t.Fatalf("%d cells of %+v are covered", len(covered), area)
			}
		}
	})
}

func TestEveryPaneHasMinSizeExactlyWhenTreeFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := Join(
			treeGenerator.Draw(t, "tree"), NewLeaf(-1), axisGenerator.Draw(t, "axis"), ratioGenerator.Draw(t, "ratio"),
		)
		cols, rows := tree.computeMinLength(SideBySide, MinCols), tree.computeMinLength(Stacked, MinRows)
		for _, area := range []Rect{
			areaGenerator.Draw(t, "area"), {W: cols, H: rows}, {W: cols - 1, H: rows}, {W: cols, H: rows - 1},
		} {
			rects := getTileRects(tree.ComputePlan(area))
			isTooSmall := slices.ContainsFunc(rects, func(r Rect) bool { return !r.HasMinSize() })
			if tree.Fits(area) == isTooSmall {
				t.Fatalf("Fits(%+v) is %t, and the tiles are %+v", area, tree.Fits(area), rects)
			}
		}
	})
}

func TestRemoveRevertsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree, area := treeGenerator.Draw(t, "tree"), areaGenerator.Draw(t, "area")
		before := tree.ComputePlan(area).Tiles
		split := tree.Split(drawPane(t, tree), -1, axisGenerator.Draw(t, "axis"), ratioGenerator.Draw(t, "ratio"))
		if _, found := split.ComputePlan(area).FindRect(-1); !found || split.Len() != tree.Len()+1 {
			t.Fatalf("the split gave %+v", split.ComputePlan(area).Tiles)
		}
		if after := split.Remove(-1).ComputePlan(area).Tiles; !slices.Equal(after, before) {
			t.Fatalf("actual %+v, expected %+v", after, before)
		}
	})
}

func TestTreeSplitMatchesRectSplitAndMovesNoOtherPane(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree, area := treeGenerator.Draw(t, "tree"), Rect{W: 500, H: 120}
		target, axis := drawPane(t, tree), axisGenerator.Draw(t, "axis")
		ratio := rapid.Float64Range(0.2, 0.8).Draw(t, "ratio")
		var expected []Rect
		for _, tile := range tree.ComputePlan(area).Tiles {
			if tile.Pane != target {
				expected = append(expected, tile.Rect)
			} else if kept, given := tile.Split(axis, ratio); kept.HasMinSize() && given.HasMinSize() {
				expected = append(expected, kept, given)
			} else {
				return
			}
		}
		actual := getTileRects(tree.Split(target, -1, axis, ratio).ComputePlan(area))
		if !slices.Equal(actual, expected) {
			t.Fatalf("actual %+v, expected %+v", actual, expected)
		}
	})
}

func TestInitialTreeGeometry(t *testing.T) {
	for count, expected := range map[int][]Rect{
		1: {{0, 0, 81, 23}},
		2: {{0, 0, 40, 23}, {41, 0, 40, 23}},
		3: {{0, 0, 40, 11}, {41, 0, 40, 11}, {0, 12, 81, 11}},
		4: {{0, 0, 40, 11}, {0, 12, 40, 11}, {41, 0, 40, 11}, {41, 12, 40, 11}},
		5: {{0, 0, 40, 7}, {0, 8, 40, 7}, {0, 16, 40, 7}, {41, 0, 40, 11}, {41, 12, 40, 11}},
	} {
		if actual := getTileRects(newTestTree(count).ComputePlan(Rect{W: 81, H: 23})); !slices.Equal(actual, expected) {
			t.Errorf("%d panes: actual %v, expected %v", count, actual, expected)
		}
	}
}

func TestMaxPaneCountByArea(t *testing.T) {
	for area, most := range map[Rect]int{
		{W: 80, H: 23}: 12, {W: 80, H: 49}: 24, {W: 40, H: 49}: 1, {W: 41, H: 3}: 2, {W: 41, H: 7}: 4, {W: 2, H: 2}: 1,
	} {
		if !newTestTree(most).Fits(area) || newTestTree(most+1).Fits(area) {
			t.Errorf("%dx%d should hold %d panes and no more", area.W, area.H, most)
		}
	}
}

func TestEmptyTreeCanBeSplit(t *testing.T) {
	area, empty := Rect{W: 80, H: 24}, NewLeaf(0).Remove(0)
	if empty.Len() != 0 || len(empty.ComputePlan(area).Tiles) != 0 {
		t.Fatalf("%d panes are left", empty.Len())
	}
	if tile, _ := empty.Split(0, 7, Stacked, 0.5).ComputePlan(area).FindTileAt(79, 23); tile != (Tile[int]{7, area}) {
		t.Fatalf("actual %+v", tile)
	}
}
