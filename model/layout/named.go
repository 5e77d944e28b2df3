package layout

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Name identifies a layout.
type Name string

// The layouts. Split is the split tree. The others are functions of a pane count, an area and Options, and draw a frame
// around each pane.
const (
	Split    Name = "split"
	Tall     Name = "tall"
	Wide     Name = "wide"
	Columns  Name = "columns"
	Rows     Name = "rows"
	Grid     Name = "grid"
	Spiral   Name = "spiral"
	Centered Name = "centered"
	Stack    Name = "stack"
	Monocle  Name = "monocle"
	Auto     Name = "auto"
)

// FramedLayouts lists every layout except Split, in cycling order.
var FramedLayouts = []Name{Tall, Wide, Columns, Rows, Grid, Spiral, Centered, Stack, Monocle, Auto}

// ListNames returns the names of all layouts.
func ListNames() (names []string) {
	for _, name := range append(slices.Clip(FramedLayouts), Split) {
		names = append(names, string(name))
	}
	return names
}

// Parse accepts a layout name or a unique prefix, in any letter case.
func Parse(text string) (Name, error) {
	prefix := strings.ToLower(strings.TrimSpace(text))
	found := slices.DeleteFunc(ListNames(), func(word string) bool {
		return prefix == "" || !strings.HasPrefix(word, prefix)
	})
	if len(found) > 1 { // "sp" selects spiral
		found = slices.DeleteFunc(found, func(word string) bool { return word == string(Split) })
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("no layout is called %.40q: there are %s", text, strings.Join(ListNames(), ", "))
	case 1:
		return Name(found[0]), nil
	}
	return "", fmt.Errorf("layout %q could be %s", prefix, strings.Join(found, " or "))
}

// The limits of Options.
const (
	MinMasterPercent = 10
	MaxMasterPercent = 90
	MaxMasterCount   = 99
)

// Options holds the user-adjustable parameters of the framed layouts.
type Options struct {
	// MasterPercent is the master area's share of the window, and MasterCount its number of panes.
	MasterPercent, MasterCount int
	// SpiralCols and SpiralRows are the minimum size at which Auto resolves to Spiral.
	SpiralCols, SpiralRows int
}

// minFrame is the minimum pane size, including its frame.
var minFrame = Rect{W: MinCols, H: MinRows}.Grow(1)

// HasMaster reports whether the layout has a master area.
func (n Name) HasMaster() bool { return n == Tall || n == Wide || n == Centered }

// ShowsOnePane reports whether only one pane is expanded at a time.
func (n Name) ShowsOnePane() bool { return n == Stack || n == Monocle }

// Fits reports whether each of count panes gets the minimum size. A single pane always fits.
func (n Name) Fits(count int, area Rect, options Options) bool {
	if count <= 1 || n == Monocle || n == Auto {
		return true
	}
	frames := n.ComputeFrames(count, 0, area, options)
	if n.ShowsOnePane() {
		frames = frames[:1]
	}
	return !slices.ContainsFunc(frames, func(frame Rect) bool { return !frame.Grow(-1).HasMinSize() })
}

// Resolve returns the layout that is drawn for n. It is Monocle while the panes do not fit in area.
func (n Name) Resolve(count int, area Rect, options Options) Name {
	if n == Auto {
		n = Spiral
		if area.W < options.SpiralCols || area.H < options.SpiralRows || !n.Fits(count, area, options) {
			n = Stack
		}
	}
	if !n.Fits(count, area, options) {
		return Monocle
	}
	return n
}

// ComputeFrames returns one rectangle per slot. Together they cover area exactly. In a layout that shows only the slot
// at index expanded, the others get one title row or an empty rectangle.
func (n Name) ComputeFrames(count, expanded int, area Rect, options Options) []Rect {
	if count <= 1 {
		return slices.Repeat([]Rect{area}, count)
	}
	switch n {
	case Tall:
		return arrangeWithMaster(count, area, SideBySide, options)
	case Wide:
		return arrangeWithMaster(count, area, Stacked, options)
	case Columns:
		return area.divide(SideBySide, count)
	case Rows:
		return area.divide(Stacked, count)
	case Grid:
		return arrangeGrid(count, area)
	case Spiral:
		return arrangeSpiral(count, area)
	case Centered:
		return arrangeCentered(count, area, options)
	case Stack:
		return arrangeStack(count, expanded, area)
	case Auto:
		return n.Resolve(count, area, options).ComputeFrames(count, expanded, area, options)
	}
	frames := make([]Rect, count)
	frames[expanded] = area
	return frames
}

func (a Axis) perpendicular() Axis { return 1 - a }

// slice returns the part of r between two offsets along axis.
func (r Rect) slice(axis Axis, from, to int) Rect {
	if axis == SideBySide {
		return Rect{r.X + from, r.Y, to - from, r.H}
	}
	return Rect{r.X, r.Y + from, r.W, to - from}
}

// divide splits r into n parts whose lengths differ by at most one cell.
func (r Rect) divide(axis Axis, n int) []Rect {
	parts, total := make([]Rect, n), r.length(axis)
	for i := range parts {
		parts[i] = r.slice(axis, (i*total+n-1)/n, ((i+1)*total+n-1)/n)
	}
	return parts
}

// computeMasterLength returns percent of total, clamped so that the master area and each of sideCount side areas get
// minLength, if possible.
func computeMasterLength(total, percent, minLength, sideCount int) int {
	length := (total*percent + 50) / 100
	if maxLength := total - sideCount*minLength; minLength <= maxLength {
		return max(minLength, min(length, maxLength))
	}
	return length
}

func arrangeWithMaster(count int, area Rect, axis Axis, options Options) []Rect {
	if count <= options.MasterCount {
		return area.divide(axis.perpendicular(), count)
	}
	total := area.length(axis)
	edge := computeMasterLength(total, options.MasterPercent, minFrame.length(axis), 1)
	return append(area.slice(axis, 0, edge).divide(axis.perpendicular(), options.MasterCount),
		area.slice(axis, edge, total).divide(axis.perpendicular(), count-options.MasterCount)...)
}

// arrangeCentered assigns the non-master panes alternately to the left and the right.
func arrangeCentered(count int, area Rect, options Options) []Rect {
	others := count - options.MasterCount
	if others < 2 {
		return arrangeWithMaster(count, area, SideBySide, options)
	}
	width := computeMasterLength(area.W, options.MasterPercent, minFrame.W, 2)
	left := (area.W - width) / 2
	frames := area.slice(SideBySide, left, left+width).divide(Stacked, options.MasterCount)
	sides := [2][]Rect{
		area.slice(SideBySide, 0, left).divide(Stacked, (others+1)/2),
		area.slice(SideBySide, left+width, area.W).divide(Stacked, others/2),
	}
	for i := range others {
		frames = append(frames, sides[i%2][i/2])
	}
	return frames
}

// arrangeGrid is as square as the minimum pane size allows. An incomplete last row is stretched.
func arrangeGrid(count int, area Rect) (frames []Rect) {
	maxRows := max(1, area.H/minFrame.H)
	columns := max(int(math.Ceil(math.Sqrt(float64(count)))), (count+maxRows-1)/maxRows)
	columns = max(1, min(columns, area.W/minFrame.W))
	for _, row := range area.divide(Stacked, (count+columns-1)/columns) {
		frames = append(frames, row.divide(SideBySide, min(columns, count-len(frames)))...)
	}
	return frames
}

// arrangeSpiral gives each pane half of the remaining area, cycling through left, top, right and bottom.
func arrangeSpiral(count int, rest Rect) (frames []Rect) {
	for i := range count - 1 {
		halves, side := rest.divide(Axis(i%2), 2), i/2%2
		frames, rest = append(frames, halves[side]), halves[1-side]
	}
	return append(frames, rest)
}

func arrangeStack(count, expanded int, area Rect) []Rect {
	frames, y := make([]Rect, count), 0
	for i := range frames {
		end := y + 1
		if i == expanded {
			end = y + max(1, area.H-(count-1))
		}
		frames[i], y = area.slice(Stacked, min(y, area.H), min(end, area.H)), end
	}
	return frames
}
