package grid

import (
	"encoding/binary"
	"math"
	"unicode"

	"magmux/panes/grid/codec"
)

// Serialize saves or loads a color.
func (color *Color) Serialize(c *codec.Codec) { codec.Number(c, color, 0, trueColor<<1-1) }

// Serialize saves or loads a style.
func (s *Style) Serialize(c *codec.Codec) {
	s.Fg.Serialize(c)
	s.Bg.Serialize(c)
	s.UnderlineColor.Serialize(c)
	codec.Number(c, &s.Attrs, 0, math.MaxUint16)
	c.Text(&s.Link)
}

// Serialize saves t, or loads into t, which must then be empty.
func (t *Table) Serialize(c *codec.Codec) {
	styles := make([]Style, len(t.styles.keys))
	for i := range styles {
		styles[i] = t.styles.getStyle(i)
	}
	codec.List(c, &styles, codec.MaxCounter, func(s *Style) {
		s.Serialize(c)
		if c.Loading {
			t.styles.keys = append(t.styles.keys, t.styles.makeKey(s))
		}
	})
	codec.List(c, &t.clusters.values, codec.MaxCounter, c.Text)
	if clusters := t.clusters.values; c.Loading {
		t.clusters.values = clusters[:0]
		for _, text := range clusters {
			t.clusters.add(text)
		}
	}
	codec.Number(c, &t.liveCount, 0, t.Len())
	codec.Number(c, &t.linkBytes, 0, maxLinkBytes)
	codec.Number(c, &t.newLinkBytes, 0, codec.MaxCounter)
}

// Serialize saves or loads a grid of cols columns and up to maxRows rows, whose cells belong to t.
func (g *Grid) Serialize(c *codec.Codec, t *Table, cols, maxRows int) {
	if rows := c.Length(len(g.rows), maxRows); c.Loading && rows > 0 {
		*g = New(cols, rows)
	}
	for _, row := range g.rows {
		row.materialize()
		c.Flags(&row.Wrapped)
		codec.Number(c, &row.Marks, 0, math.MaxUint8)
		codec.Number(c, &row.Line, 0, codec.MaxCounter)
		row.Verbatim.serialize(c)
		codec.Number(c, &row.used, 0, cols)
		var previous Cell
		for x := range row.UsedCells() {
			c.Uint64((*uint64)(&row.cells[x]))
			c.Require(t.isValidCell(row.cells[x]) && row.cells[x].IsTail() == previous.IsWide(), "cell")
			previous = row.cells[x]
		}
		c.Require(!previous.IsWide(), "cell")
	}
}

func (v *Verbatim) serialize(c *codec.Codec) {
	c.Flags(&v.HasText)
	if v.HasText {
		c.Bytes(&v.Text)
	}
	codec.Number(c, &v.SpaceCount, 0, MaxVerbatimSpaces)
}

// isValidCell reports whether t could have produced c.
func (t *Table) isValidCell(c Cell) bool {
	switch content := c & contentMask; {
	case c.Pen().isInterned() && c.Pen().getStyleID() >= len(t.styles.keys):
		return false
	case content == 0 || c.IsTail():
		return content == 0 && !c.IsWide()
	case c.IsCluster():
		return int(content-firstCluster) < len(t.clusters.values)
	default:
		return !unicode.IsControl(rune(content))
	}
}

// Save saves at most maxRows of the newest rows, in their packed form.
func (h *History) Save(c *codec.Codec, maxRows int) {
	s := &h.store
	first := s.end - min(maxRows, h.StoredRowCount())
	saved := History{store: rowStore{first: first, end: s.end}, staleEnd: h.staleEnd, archive: h.archive}
	saved.store.limit = min(maxRows, max(h.StoredRowCount(), h.Len()))
	if first > s.first {
		saved.archive = archive{isHeadLost: s.isWrapped(first - 1), lastLostLine: h.archive.lastLostLine}
		for n := first - 1; n >= s.first; n-- {
			if line := s.getRow(n).readLine(); line > 0 {
				saved.MarkLost(line)
				break
			}
		}
	}
	saved.serializeBounds(c)
	if first < s.end {
		c.Data = s.appendFrom(c.Data, first)
	}
}

func (h *History) serializeBounds(c *codec.Codec) {
	s := &h.store
	codec.Number(c, &s.first, 0, codec.MaxCounter)
	codec.Number(c, &s.end, s.first, codec.MaxCounter)
	codec.Number(c, &s.limit, s.end-s.first, math.MaxInt32)
	codec.Number(c, &h.staleEnd, 0, s.end)
	h.archive.serialize(c)
}

// Load fills an empty history with rows of up to maxCols cells. It raises the row limit if the rows exceed it.
func (h *History) Load(c *codec.Codec, maxCols int) {
	s, limit := &h.store, h.store.limit
	h.serializeBounds(c)
	rows := s.end - s.first
	if !c.Require(rows <= len(c.Data)/minPackedRowSize, "history") {
		return
	}
	*s = rowStore{limit: max(limit, s.limit), base: s.first, first: s.first, end: s.first}
	for range rows {
		size := measurePackedRow(c.Data, maxCols)
		if !c.Require(size > 0, "row of history") {
			return
		}
		header, _, _ := packedRow(c.Data).split()
		summary := summarizeRow(header.printedCount, header.wrapped, header.tails)
		s.push(c.Data[:size], summary)
		h.textSize += summary.getTextSize()
		c.Data = c.Data[size:]
	}
}

// minPackedRowSize is the size of an empty packed row.
const minPackedRowSize = 5

// measurePackedRow returns the size of the packed row at the start of data, or 0 if it is not safe to unpack.
func measurePackedRow(data []byte, maxCols int) int {
	r := validatingReader{rest: data}
	if r.readUvarint()&1 != 0 {
		r.skipVerbatim()
	}
	printedCount := r.readUvarint() >> 1
	r.readBytes()
	tails, x := cellSet(r.readBytes()), 0
	for run := r.readUvarint(); run != 0 && x <= maxCols && !tails.has(x); run = r.readUvarint() {
		if run&runHasPen != 0 && Pen(r.readUvarint()).isInterned() {
			for range styleFieldCount {
				r.readUvarint()
			}
			r.readBytes()
		}
		if run&runIsCluster == 0 {
			x += run >> runShift
		} else {
			x++
			if tails.has(x) {
				x++
			}
		}
	}
	if r.failed || x < printedCount || x > maxCols || tails.has(x) {
		return 0
	}
	return len(data) - len(r.rest)
}

// styleFieldCount is the number of integers that precede the link in a packed style.
const styleFieldCount = 4

// validatingReader reads the packedRow format from untrusted bytes.
type validatingReader struct {
	rest   []byte
	failed bool
}

func (r *validatingReader) readUvarint() int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n > codec.MaxCounter {
		r.rest, r.failed = nil, true
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

func (r *validatingReader) skipVerbatim() {
	switch n := r.readUvarint(); {
	case n&1 == 0 && n>>1 <= MaxVerbatimSpaces:
	case n&1 != 0 && n>>1 <= len(r.rest):
		r.rest = r.rest[n>>1:]
	default:
		r.rest, r.failed = nil, true
	}
}

func (r *validatingReader) readBytes() (b []byte) {
	if n := r.readUvarint(); n <= len(r.rest) {
		b, r.rest = r.rest[:n], r.rest[n:]
	} else {
		r.rest, r.failed = nil, true
	}
	return b
}
