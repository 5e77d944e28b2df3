package grid

import (
	"bytes"
	"cmp"
	"slices"

	"magmux/panes/grid/codec"
)

const (
	// RetainedTextBytes is the size of the newest text that a history and its archive retain together, regardless of
	// the row limit.
	RetainedTextBytes = 512 << 10
	// minArchiveSize reserves space for erased lines when the rows alone hold RetainedTextBytes.
	minArchiveSize = 128 << 10
	// segmentOverhead is the size of a Segment struct, which counts towards the archive's size.
	segmentOverhead = 48
)

// A Segment is the text of the lines numbered First to Last, each with a newline.
type Segment struct {
	First, Last int
	Text        []byte
}

// archive holds the text of lines that are no longer in any row: evicted lines and erased lines.
type archive struct {
	// segments are in insertion order, and size is their total size in bytes.
	segments    []Segment
	size        int
	spareBuffer []byte
	// head is the text of the oldest line's evicted rows. It is empty if isHeadLost is set.
	head       []byte
	isHeadLost bool
	// lastLostLine is the highest line number whose text was dropped.
	lastLostLine int
	// reservedSize overrides the size limit until a line after reservedAfter is lost.
	reservedSize, reservedAfter int
}

// Reserve raises the archive's size limit to size for the lines after since. A size of 0 cancels the reservation.
func (h *History) Reserve(since, size int) {
	h.archive.reservedAfter, h.archive.reservedSize = since, size
	h.trimArchive()
}

// GetLineLimit returns the size in bytes of the longest line that is retained without rows.
func (h *History) GetLineLimit() int { return max(RetainedTextBytes, h.archive.reservedSize) }

// GetLastLostLine returns the highest line number whose text was dropped, or 0.
func (h *History) GetLastLostLine() int { return h.archive.lastLostLine }

// MarkLost records that the text of a line is not available.
func (h *History) MarkLost(line int) {
	a := &h.archive
	a.lastLostLine = max(a.lastLostLine, line)
	if line > a.reservedAfter {
		a.reservedSize = 0
	}
}

// GetHead returns the text of the oldest line's evicted rows. That line continues in the oldest stored row.
func (h *History) GetHead() (text []byte, isLost bool) { return h.archive.head, h.archive.isHeadLost }

// Archive stores the text of a line that is not in any row.
func (h *History) Archive(line int, text []byte) {
	a := &h.archive
	last := len(a.segments) - 1
	startsSegment := last < 0 || a.segments[last].Last != line-1 || len(a.segments[last].Text)+len(text) >= blockSize
	if startsSegment {
		if a.spareBuffer == nil && last >= 0 && a.segments[last].Last == line-1 {
			// The last segment is full, and growing a new one would create garbage.
			a.spareBuffer = make([]byte, 0, blockSize)
		}
		a.segments = append(a.segments, Segment{First: line, Text: a.spareBuffer[:0]})
		a.spareBuffer = nil
		a.size += segmentOverhead
		last++
	}
	segment := &a.segments[last]
	segment.Last = line
	segment.Text = append(append(segment.Text, text...), '\n')
	a.size += len(text) + 1
	if startsSegment {
		h.trimArchive()
	}
}

// ClearArchive drops all archived text.
func (h *History) ClearArchive() {
	a := &h.archive
	for _, segment := range a.segments {
		h.MarkLost(segment.Last)
	}
	*a = archive{lastLostLine: a.lastLostLine, isHeadLost: a.isHeadLost || len(a.head) > 0}
}

// trimArchive drops the oldest segments that exceed the size limit.
func (h *History) trimArchive() {
	a := &h.archive
	for len(a.segments) > 0 {
		oldest := &a.segments[0]
		limit := max(a.reservedSize, RetainedTextBytes-h.textSize, minArchiveSize)
		size := len(oldest.Text) + segmentOverhead
		if a.size-size < limit && size <= limit+blockSize {
			return
		}
		h.MarkLost(oldest.Last)
		if cap(oldest.Text) <= 2*blockSize {
			a.spareBuffer = oldest.Text
		}
		*oldest = Segment{}
		a.segments = a.segments[1:]
		a.size -= size
	}
}

// evictRow archives the oldest row as it is removed. If the other rows hold RetainedTextBytes, it copies nothing.
func (h *History) evictRow(row packedRow, summary rowSummary) {
	a := &h.archive
	h.textSize -= summary.getTextSize()
	switch {
	case h.textSize+len(a.head) <= h.GetLineLimit():
		h.archiveRow(row)
	case summary&summaryWrapped != 0:
		a.head, a.isHeadLost = nil, true
	default:
		h.MarkLost(row.readLine())
		a.clearHead()
	}
}

func (h *History) archiveRow(row packedRow) {
	a, stored := &h.archive, row.readStoredRow()
	if stored.Wrapped {
		if !a.isHeadLost {
			a.head = append(a.head, stored.Text...)
		}
		return
	}
	switch {
	case stored.Line == 0:
	case stored.Verbatim.HasText:
		h.Archive(stored.Line, stored.Verbatim.Text)
	case a.isHeadLost:
		h.MarkLost(stored.Line)
	case len(a.head) == 0 && stored.Verbatim.SpaceCount == 0:
		h.Archive(stored.Line, TrimSpaces(stored.Text, 0))
	default:
		a.head = stored.Verbatim.Apply(append(a.head, stored.Text...), 0)
		h.Archive(stored.Line, a.head)
	}
	a.clearHead()
}

func (a *archive) clearHead() {
	a.head, a.isHeadLost = a.head[:0], false
	if cap(a.head) > maxReusedBuffer {
		a.head = nil
	}
}

// ListArchived returns the archived lines numbered above since, in order. They are valid until the next change.
func (h *History) ListArchived(since int) []Segment {
	var segments []Segment
	for _, segment := range h.archive.segments {
		if segment.Last <= since {
			continue
		}
		for ; segment.First <= since; segment.First++ {
			_, segment.Text, _ = bytes.Cut(segment.Text, []byte{'\n'})
		}
		segments = append(segments, segment)
	}
	slices.SortFunc(segments, func(a, b Segment) int { return cmp.Compare(a.First, b.First) })
	return segments
}

// serialize saves or loads the archive, except for the reservation, which belongs to a request.
func (a *archive) serialize(c *codec.Codec) {
	codec.List(c, &a.segments, codec.MaxCounter, func(segment *Segment) {
		codec.Number(c, &segment.First, 1, codec.MaxCounter)
		codec.Number(c, &segment.Last, segment.First, codec.MaxCounter)
		c.Bytes(&segment.Text)
		if c.Loading {
			c.Require(bytes.Count(segment.Text, []byte{'\n'}) == segment.Last-segment.First+1, "archived text")
			a.size += len(segment.Text) + segmentOverhead
		}
	})
	c.Bytes(&a.head)
	c.Flags(&a.isHeadLost)
	codec.Number(c, &a.lastLostLine, 0, codec.MaxCounter)
}
