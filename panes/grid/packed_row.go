package grid

import (
	"encoding/binary"
	"slices"
)

// A packed is about the size of the printed text, and is independent of any Table.
// Every number in it is a uvarint:
//
//	line<<1 | hasVerbatim  the Row's Line, and then its Verbatim if it has one
//	printed<<1 | wrapped   printed counts cells, up to the last with text
//	len(text), text        contiguous, so that reading text is one copy
//	len(tails), tails      a bit for each cell that is a right half; empty if none is
//	runs, then 0           count<<2 | hasPen<<1 | isCluster, then the pen if any
//
// A run is count cells in one style, or one cluster of count bytes. Runs continue
// past the text if an erase left cells with a background color.
type packedRow []byte

const (
	runIsCluster = 1
	runHasPen    = 2
	runShift     = 2
)

// cellSet is a bitset with one bit per cell of a row.
type cellSet []byte

func (s cellSet) has(x int) bool { return x/8 < len(s) && s[x/8]&(1<<(x%8)) != 0 }

func (s cellSet) trimZeros() cellSet {
	for len(s) > 0 && s[len(s)-1] == 0 {
		s = s[:len(s)-1]
	}
	return s
}

// maxRowLinkBytes bounds the total size of the links in one packed row, which repeats a link for each run.
const maxRowLinkBytes = 8 << 10

// packer reuses its buffers across rows.
type packer struct {
	out     []byte
	scratch lazyRow
}

// pack returns the packed form of row, valid until the next call.
func (p *packer) pack(row *Row, t *Table) (packedRow, rowSummary) {
	s, invisibleCount := &row.lazy, 0
	if len(s.runs) == 1 && s.runs[0].kind == ' ' && len(s.tails) == 0 && !row.Wrapped && row.Verbatim.isEmpty() &&
		s.text[len(s.text)-1] != ' ' {
		return p.packPlain(row)
	}
	var erased []Cell
	if row.used > 0 {
		lineCells := row.getLineCells()
		s = &p.scratch
		s.clear()
		s.addCells(TrimEmptyCells(lineCells), t)
		erased = lineCells[s.cols:]
	} else if !row.Wrapped {
		invisibleCount = s.countInvisibleSuffix()
	}
	printedCount, tails := s.cols-invisibleCount, s.tails.trimZeros()
	header := uint64(printedCount) << 1
	if row.Wrapped {
		header |= 1
	}
	out, text := p.out[:0], s.text[:len(s.text)-invisibleCount]
	if row.Verbatim.isEmpty() {
		out = binary.AppendUvarint(out, uint64(row.Line)<<1)
	} else {
		out = row.Verbatim.appendPacked(binary.AppendUvarint(out, uint64(row.Line)<<1|1))
	}
	out = appendBytes(appendBytes(binary.AppendUvarint(out, header), text), tails)

	// Adjacent unstyled text and gaps are merged into one run.
	plainCount, linkBudget := 0, maxRowLinkBytes
	for _, r := range s.runs {
		if r.kind&^' ' == 0 {
			plainCount += int(r.cols)
			continue
		}
		out, plainCount = appendPlainRun(out, plainCount), 0
		run := int(r.cols) << runShift
		if r.kind.IsCluster() {
			run = int(r.size)<<runShift | runIsCluster
		}
		out = appendRun(out, run, r.kind.Pen(), t, &linkBudget)
	}
	for out = appendPlainRun(out, plainCount-invisibleCount); len(erased) > 0; {
		n := 1
		for n < len(erased) && erased[n] == erased[0] {
			n++
		}
		out, erased = appendRun(out, n<<runShift, erased[0].Pen(), t, &linkBudget), erased[n:]
	}
	out = append(out, 0)
	if cap(out) <= 2*blockSize { // do not retain a buffer that a long Verbatim has grown
		p.out = out
	}
	return out, summarizeRow(printedCount, row.Wrapped, tails)
}

// packPlain is the fast path of pack: a whole line of narrow characters with no style or trailing space.
func (p *packer) packPlain(row *Row) (packedRow, rowSummary) {
	s := &row.lazy
	out := binary.AppendUvarint(binary.AppendUvarint(p.out[:0], uint64(row.Line)<<1), uint64(s.cols)<<1)
	out = append(appendBytes(out, s.text), 0)
	p.out = append(binary.AppendUvarint(out, uint64(s.cols)<<runShift), 0)
	return p.out, summarizeRow(s.cols, false, nil)
}

func appendPlainRun(dst []byte, count int) []byte {
	if count == 0 {
		return dst
	}
	return binary.AppendUvarint(dst, uint64(count<<runShift))
}

func appendRun(dst []byte, run int, pen Pen, t *Table, linkBudget *int) []byte {
	if pen == 0 {
		return binary.AppendUvarint(dst, uint64(run))
	}
	dst = binary.AppendUvarint(dst, uint64(run|runHasPen))
	if pen.isInterned() {
		return appendStyle(dst, t.Style(pen), linkBudget)
	}
	return binary.AppendUvarint(dst, uint64(pen))
}

func appendBytes(dst, b []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(b))), b...)
}

func appendStyle(dst []byte, s Style, linkBudget *int) []byte {
	*linkBudget -= len(s.Link)
	if *linkBudget < 0 {
		s.Link = ""
	}
	for _, n := range [...]uint64{
		uint64(internedPen), uint64(s.Fg), uint64(s.Bg), uint64(s.UnderlineColor), uint64(s.Attrs), uint64(len(s.Link)),
	} {
		dst = binary.AppendUvarint(dst, n)
	}
	return append(dst, s.Link...)
}

// rowHeader holds the fields of a packed row that rewrapping needs.
type rowHeader struct {
	printedCount int
	wrapped      bool
	tails        cellSet
}

func (p *packedRow) readUvarint() uint64 {
	n, size := binary.Uvarint(*p)
	*p = (*p)[size:]
	return n
}

func (p *packedRow) readBytes() []byte {
	n := p.readUvarint()
	b := (*p)[:n]
	*p = (*p)[n:]
	return b
}

// split returns the three parts of a packed row.
func (p packedRow) split() (header rowHeader, text []byte, runs packedRow) {
	p.skipLine()
	n := p.readUvarint()
	text = p.readBytes()
	header = rowHeader{printedCount: int(n >> 1), wrapped: n&1 != 0, tails: p.readBytes()}
	return header, text, p
}

func (p *packedRow) skipLine() {
	if p.readUvarint()&1 != 0 {
		p.readVerbatim()
	}
}

// readLine returns the row's Line.
func (p packedRow) readLine() int { return int(p.readUvarint() >> 1) }

// readStoredRow returns the row's text and metadata. The text aliases p.
func (p packedRow) readStoredRow() (stored StoredRow) {
	line := p.readUvarint()
	if line&1 != 0 {
		stored.Verbatim = p.readVerbatim()
	}
	stored.Line, stored.Wrapped = int(line>>1), p.readUvarint()&1 != 0
	stored.Text = p.readBytes()
	return stored
}

// clearWrapped clears the wrapped bit in place. A uvarint's lowest bit is in its first byte.
func (p packedRow) clearWrapped() {
	p.skipLine()
	p[0] &^= 1
}

// appendCells unpacks the row and appends its cells.
func (p packedRow) appendCells(cells []Cell, t *Table) []Cell {
	header, text, runs := p.split()
	start := len(cells)
	for run := runs.readUvarint(); run != 0; run = runs.readUvarint() {
		var pen Pen
		if run&runHasPen != 0 {
			pen = runs.readPen(t)
		}
		count, x := int(run>>runShift), len(cells)-start
		if run&runIsCluster == 0 {
			cells = slices.Grow(cells, count)[:len(cells)+count]
			text = decodeRunes(cells[start+x:], text, pen, header.tails, x)
			continue
		}
		count = min(count, len(text)) // a loaded row's runs are not validated against its text
		c := t.WithCluster(pen.Blank(), string(text[:count]))
		text = text[count:]
		if header.tails.has(x + 1) {
			cells = append(cells, c.Widened(), c.RightHalf())
		} else {
			cells = append(cells, c)
		}
	}
	return cells
}

func (p *packedRow) readPen(t *Table) Pen {
	pen := Pen(p.readUvarint())
	if !pen.isInterned() {
		return pen
	}
	return t.Pen(&Style{
		Fg: Color(p.readUvarint()), Bg: Color(p.readUvarint()), UnderlineColor: Color(p.readUvarint()),
		Attrs: Attrs(p.readUvarint()), Link: string(p.readBytes()),
	})
}
