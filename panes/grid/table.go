package grid

import (
	"strings"
	"unicode/utf8"
)

// A Table holds the styles and clusters that do not fit in a Cell. A cell is valid only with the table that produced
// it. The zero Table is ready for use.
type Table struct {
	styles   styleSet
	clusters textSet
	// liveCount is the number of entries that the last Compact found in use.
	liveCount int
	// linkBytes is the total size of the styles' links, and newLinkBytes that of the links seen since the last Compact.
	linkBytes, newLinkBytes int
}

const (
	// maxLinkBytes bounds a table's links. Beyond it, text is drawn without its link.
	maxLinkBytes = 8 << 20
	// compactionLinkBytes is the size of new links that triggers a compaction.
	compactionLinkBytes = 1 << 20
)

// textSet interns strings, assigning each a small ID.
type textSet struct {
	values []string
	ids    map[string]uint32
}

func (set *textSet) has(text string) bool {
	_, found := set.ids[text]
	return found
}

func (set *textSet) intern(text string) uint32 {
	if n, found := set.ids[text]; found {
		return n
	}
	return set.add(text)
}

// takeValues empties the set, and returns its strings indexed by ID. It keeps the map's memory for reuse.
func (set *textSet) takeValues() (old []string) {
	old, set.values = set.values, nil
	clear(set.ids)
	return old
}

func (set *textSet) add(text string) uint32 {
	if set.ids == nil {
		set.ids = map[string]uint32{}
	}
	n := uint32(len(set.values))
	set.values = append(set.values, text)
	set.ids[text] = n
	return n
}

// Pen returns the pen for the style s.
func (t *Table) Pen(s *Style) Pen {
	if s.Attrs <= penAttrs && s.Bg < trueColor && s.UnderlineColor == 0 && s.Link == "" {
		return Pen(s.Attrs)<<attrsShift | Pen(s.Fg)<<fgShift | Pen(s.Bg)<<bgShift
	}
	return t.intern(s)
}

func (t *Table) intern(s *Style) Pen {
	fits := s.Link == "" || t.linkBytes+len(s.Link) <= maxLinkBytes
	if fits || t.styles.links.has(s.Link) {
		n, found := t.styles.findID(t.styles.makeKey(s), fits)
		if found {
			return newInternedPen(n)
		}
		if fits {
			t.newLinkBytes += len(s.Link)
			t.linkBytes += len(s.Link)
			return newInternedPen(n)
		}
	}
	t.newLinkBytes += len(s.Link)
	unlinked := *s
	unlinked.Link = ""
	return t.Pen(&unlinked)
}

// Style returns the style of the pen p.
func (t *Table) Style(p Pen) Style {
	if p.isInterned() {
		return t.styles.getStyle(p.getStyleID())
	}
	return Style{
		Attrs: Attrs(p>>attrsShift) & penAttrs,
		Fg:    Color(uint32(p) >> fgShift),
		Bg:    Color(p >> bgShift),
	}
}

// WithCluster returns c with its content set to text, which is one grapheme cluster of several runes.
func (t *Table) WithCluster(c Cell, text string) Cell {
	id, found := t.clusters.ids[text]
	if !found {
		id = t.clusters.add(strings.Clone(text)) // the clone keeps the caller's text from escaping to the heap
	}
	content := firstCluster + Cell(id)
	if content > contentMask {
		content = utf8.RuneError
	}
	return c&^contentMask | content
}

// Cluster returns the text of c, which must be a cluster.
func (t *Table) Cluster(c Cell) string { return t.clusters.values[c&contentMask-firstCluster] }

// AppendText appends the text of c: a space if it is empty, and nothing for the right half of a wide character.
func (t *Table) AppendText(dst []byte, c Cell) []byte {
	switch content := c & contentMask; {
	case c.IsTail():
		return dst
	case content == 0:
		return append(dst, ' ')
	case content < firstCluster:
		return utf8.AppendRune(dst, rune(content))
	default:
		return append(dst, t.Cluster(c)...)
	}
}

// ImportCells rewrites cells, which belong to the table from, so that they belong to t.
func (t *Table) ImportCells(cells []Cell, from *Table) {
	if from.Len() == 0 {
		return
	}
	var sourcePen, importedPen Pen
	for i, c := range cells {
		if pen := c.Pen(); pen.isInterned() {
			if pen != sourcePen {
				style := from.styles.getStyle(pen.getStyleID())
				sourcePen, importedPen = pen, t.Pen(&style)
			}
			cells[i] = c.WithPen(importedPen)
		}
		if c.IsCluster() {
			cells[i] = t.WithCluster(cells[i], from.Cluster(c))
		}
	}
}

// compactionSlack is the number of excess entries at which Compact is worth a pass over the cells.
const compactionSlack = 4096

// Compact removes the entries that no cell of grids uses, if there may be many. If it returns true, cells and pens held
// elsewhere are invalid.
func (t *Table) Compact(grids ...*Grid) bool {
	if t.Len() < 2*t.liveCount+compactionSlack && t.newLinkBytes < compactionLinkBytes {
		return false
	}
	var rows [][]Cell
	for _, g := range grids {
		for _, row := range g.rows {
			rows = append(rows, row.UsedCells())
		}
	}
	t.styles.compact(rows)
	t.compactClusters(rows)
	t.liveCount = t.Len()
	t.newLinkBytes = 0
	t.linkBytes = 0
	for i := range t.styles.keys {
		t.linkBytes += len(t.styles.getStyle(i).Link)
	}
	return true
}

func (t *Table) compactClusters(rows [][]Cell) {
	old := t.clusters.takeValues()
	if len(old) == 0 {
		return
	}
	for _, cells := range rows {
		for x, c := range cells {
			if c.IsCluster() {
				cells[x] = t.WithCluster(c, old[c&contentMask-firstCluster])
			}
		}
	}
}

// Len returns the number of styles and clusters in the table.
func (t *Table) Len() int { return len(t.styles.keys) + len(t.clusters.values) }
