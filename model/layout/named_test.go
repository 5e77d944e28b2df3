package layout

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func drawLayout(t *rapid.T) (name Name, count int, area Rect, options Options) {
	number := func(label string, low, high int) int { return rapid.IntRange(low, high).Draw(t, label) }
	return rapid.SampledFrom(FramedLayouts).Draw(t, "layout"), number("count", 1, 20),
		Rect{number("x", 0, 3), number("y", 0, 3), number("cols", 0, 250), number("rows", 0, 70)},
		Options{
			MasterPercent: number("percent", MinMasterPercent, MaxMasterPercent), MasterCount: number("masters", 1, 5),
			SpiralCols: 180, SpiralRows: 30,
		}
}

func TestFramesCoverAreaExactlyOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name, count, area, options := drawLayout(t)
		frames := name.ComputeFrames(count, rapid.IntRange(0, count-1).Draw(t, "open"), area, options)
		if len(frames) != count {
			t.Fatalf("%d frames", len(frames))
		}
		covered := make([]int, area.W*area.H)
		for _, frame := range frames {
			if frame.W < 0 || frame.H < 0 {
				t.Fatalf("a frame has a negative size: %v", frame)
			}
			for i := range frame.W * frame.H {
				x, y := frame.X+i%frame.W, frame.Y+i/frame.W
				if !area.Contains(x, y) {
					t.Fatalf("%v extends outside the area", frame)
				}
				covered[(y-area.Y)*area.W+x-area.X]++
			}
		}
		if i := slices.IndexFunc(covered, func(n int) bool { return n != 1 }); i >= 0 {
			t.Fatalf("cell %d is in %d frames of %v", i, covered[i], frames)
		}
	})
}

func TestResolvedLayoutGivesVisiblePanesMinSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name, count, area, options := drawLayout(t)
		drawn := name.Resolve(count, area, options)
		if name != Auto && name.Fits(count, area, options) != (drawn == name) {
			t.Fatalf("%s is drawn as %s", name, drawn)
		}
		open := rapid.IntRange(0, count-1).Draw(t, "open")
		for i, frame := range drawn.ComputeFrames(count, open, area, options) {
			if count > 1 && drawn != Monocle && (drawn != Stack || i == open) && !frame.Grow(-1).HasMinSize() {
				t.Fatalf("slot %d of %s has %v", i, drawn, frame)
			}
		}
	})
}

func TestFramedLayoutGeometry(t *testing.T) {
	options := Options{MasterPercent: 50, MasterCount: 1, SpiralCols: 180, SpiralRows: 30}
	for name, expected := range map[Name]string{
		Tall:     "[{0 0 60 40} {60 0 60 14} {60 14 60 13} {60 27 60 13}]",
		Wide:     "[{0 0 120 20} {0 20 40 20} {40 20 40 20} {80 20 40 20}]",
		Columns:  "[{0 0 30 40} {30 0 30 40} {60 0 30 40} {90 0 30 40}]",
		Rows:     "[{0 0 120 10} {0 10 120 10} {0 20 120 10} {0 30 120 10}]",
		Grid:     "[{0 0 60 20} {60 0 60 20} {0 20 60 20} {60 20 60 20}]",
		Spiral:   "[{0 0 60 40} {60 0 60 20} {90 20 30 20} {60 20 30 20}]",
		Centered: "[{30 0 60 40} {0 0 30 20} {90 0 30 40} {0 20 30 20}]",
		Stack:    "[{0 0 120 1} {0 1 120 37} {0 38 120 1} {0 39 120 1}]",
		Monocle:  "[{0 0 0 0} {0 0 120 40} {0 0 0 0} {0 0 0 0}]",
		Auto:     "[{0 0 120 1} {0 1 120 37} {0 38 120 1} {0 39 120 1}]",
	} {
		if actual := fmt.Sprint(name.ComputeFrames(4, 1, Rect{W: 120, H: 40}, options)); actual != expected {
			t.Errorf("%s: actual %s, expected %s", name, actual, expected)
		}
	}
	if actual := Auto.Resolve(4, Rect{W: 180, H: 30}, options); actual != Spiral {
		t.Errorf("auto in a large window is %s", actual)
	}
	options.MasterPercent, options.MasterCount = 90, 2
	actual := fmt.Sprint(Tall.ComputeFrames(3, 0, Rect{W: 100, H: 20}, options))
	if actual != "[{0 0 78 10} {0 10 78 10} {78 0 22 20}]" {
		t.Errorf("two masters, clamped by the minimum size: %s", actual)
	}
}

func TestParseAcceptsUniquePrefix(t *testing.T) {
	for text, expected := range map[string]string{
		"t": "tall", " Grid ": "grid", "sp": "spiral", "spl": "split", "ce": "centered",
		"c": "could be columns or centered", "s": "could be spiral or stack", "": "no layout is called",
		"taller": "there are tall, wide",
	} {
		name, err := Parse(text)
		if string(name) != expected && (err == nil || !strings.Contains(err.Error(), expected)) {
			t.Errorf("%q: actual %q, %v", text, name, err)
		}
	}
}

func TestNeighborSharesEdge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name, count, area, options := drawLayout(t)
		name = name.Resolve(count, area, options)
		if name == Monocle || count == 1 {
			return
		}
		var tiles []Tile[int]
		for i, frame := range name.ComputeFrames(count, 0, area, options) {
			tiles = append(tiles, Tile[int]{i, frame})
		}
		from := rapid.SampledFrom(tiles).Draw(t, "from").Rect
		d := rapid.SampledFrom([]Direction{Left, Down, Up, Right}).Draw(t, "direction")
		edge := func(r Rect) int { return d.orient(r).X + d.orient(r).W }
		i, found := FindNeighbor(tiles, from, d)
		if found != (edge(from) < edge(area)) || found && d.orient(tiles[i].Rect).X != edge(from) {
			t.Fatalf("%s of %v in %v: %d, %t", d, from, tiles, i, found)
		}
	})
}
