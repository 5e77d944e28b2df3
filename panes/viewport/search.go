package viewport

import (
	"slices"

	"magmux/panes/grid"
	"magmux/panes/term"
)

type search struct {
	query  string
	needle *grid.Needle
	// direction is 1 for a forward search and -1 for a backward search.
	direction int
	// currentStart is the start of the current match. It is valid while the screen's layout equals currentLayout.
	currentStart  mark
	currentLayout screenLayout
}

// A screenLayout is the terminal state that a mark depends on.
type screenLayout struct {
	cols, rows int
	alternate  bool
}

func (v *Viewport) getScreenLayout() screenLayout {
	cols, rows := v.terminal().Size()
	return screenLayout{cols, rows, v.terminal().IsAlternateScreen()}
}

// A Match is the column range [From, To) of a row.
type Match struct {
	From, To int
	Current  bool
}

// Query returns the search query, or "" if there is no search.
func (v *Viewport) Query() string { return v.scroll.search.query }

// Search scrolls to the nearest match of query, and reports whether there is one. It is case-sensitive only if query
// has an uppercase letter. An empty query ends the search.
func (v *Viewport) Search(query string, backward bool) bool {
	s := &v.scroll.search
	if query == "" {
		*s = search{}
		return false
	}
	// An edited query keeps the current position while it still matches there.
	_, onMatch := v.currentMatch()
	includeCurrent := onMatch && query != s.query
	s.query = query
	s.needle = grid.NewNeedle(query)
	s.direction = 1
	if backward {
		s.direction = -1
	}
	return v.findMatch(s.direction, includeCurrent)
}

// SearchAgain scrolls to the next match, or to the previous one if reverse is set, and reports whether there is one.
func (v *Viewport) SearchAgain(reverse bool) bool {
	s := &v.scroll.search
	if reverse {
		return s.needle != nil && v.findMatch(-s.direction, false)
	}
	return s.needle != nil && v.findMatch(s.direction, false)
}

func (v *Viewport) findMatch(direction int, includeCurrent bool) bool {
	v.scroll.active = true
	v.scroll.scrollsProgram = false
	cols, rows := v.terminal().Size()
	from, onMatch := v.currentMatch()
	switch {
	case onMatch:
	case v.HasCursor():
		from = v.cursor()
	case direction > 0:
		from = grid.Point{X: -1, Y: -v.Offset()}
	default:
		from = grid.Point{X: cols, Y: rows - 1 - v.Offset()}
	}
	if !includeCurrent {
		from.X += direction
	}
	s := &v.scroll.search
	found, ok := v.terminal().Find(s.needle, from, direction)
	if !ok {
		return false
	}
	s.currentStart, s.currentLayout = v.toMark(found.First), v.getScreenLayout()
	if v.HasCursor() {
		v.setCursor(found.First)
	}
	v.ScrollTo(rows/2 - found.First.Y)
	return true
}

func (v *Viewport) currentMatch() (grid.Point, bool) {
	s := &v.scroll.search
	point := v.toPoint(s.currentStart)
	return point, s.currentLayout == v.getScreenLayout() && point.Y >= -v.Depth()
}

// Matches returns the ranges to highlight in row y, in order, with overlapping matches merged.
func (v *Viewport) Matches(y int) []Match {
	needle := v.scroll.search.needle
	if needle == nil {
		return nil
	}
	point, onMatch := v.currentMatch()
	var matches []Match
	var current Match
	for _, o := range v.terminal().FindOccurrences(needle, y) {
		m := v.getMatchColumns(o, y)
		if onMatch && o.First == point {
			current = Match{m.From, m.To, true}
		}
		if last := len(matches) - 1; last >= 0 && m.From < matches[last].To {
			matches[last].To = m.To
		} else {
			matches = append(matches, m)
		}
	}
	i := slices.IndexFunc(matches, func(m Match) bool { return m.From <= current.From && current.To <= m.To })
	if current.Current {
		enclosing := matches[i]
		before, after := Match{From: enclosing.From, To: current.From}, Match{From: current.To, To: enclosing.To}
		matches = slices.Replace(matches, i, i+1, before, current, after)
	}
	return slices.DeleteFunc(matches, func(m Match) bool { return m.From == m.To })
}

func (v *Viewport) getMatchColumns(o term.Occurrence, y int) Match {
	m := Match{From: o.First.X, To: o.Last.X + 1}
	if o.First.Y < y {
		m.From = 0
	}
	if o.Last.Y > y {
		m.To = len(grid.TrimEmptyCells(v.terminal().VisibleRow(y).UsedCells()))
	}
	return m
}
