package grid

import "sort"

// After a width change, the rows that are already stored are stale, and are divided into display rows at breaks. The
// number of breaks is computed from line lengths (see line_lengths.go), without reading the rows. Their positions are
// computed only for the chunk that is being read.

// A rowBreak is the start of a display row: a cell of a stored row.
type rowBreak struct{ row, cell int }

// A chunk holds the break count for up to chunkRowCount stale rows, starting at row.
type chunk struct {
	row int
	// column is the number of cells that the preceding rows occupy in the current display row, or lineEnded.
	column int
	// breakCount is the number of breaks from this chunk to the last stale row.
	breakCount int
}

const (
	lineEnded  = -1
	notCounted = -2
)

// breakIndex caches break counts and positions. The zero value is an empty cache.
type breakIndex struct {
	chunks []chunk
	// breaks, if not empty, belong to the chunk that starts at cachedRow.
	breaks    []rowBreak
	cachedRow int
}

// countStaleRows returns the number of display rows that the stale rows wrap to.
func (h *History) countStaleRows() int {
	first, index := h.store.first, &h.index
	if first >= h.staleEnd {
		return 0
	}
	if index.chunks == nil {
		index.chunks = make([]chunk, (h.staleEnd-1)/chunkRowCount-first/chunkRowCount+1)
		for i := range index.chunks {
			index.chunks[i] = chunk{row: (first/chunkRowCount + i) * chunkRowCount, column: notCounted}
		}
	}
	chunks := index.chunks[first/chunkRowCount-index.chunks[0].row/chunkRowCount:]
	if chunks[0].row == first && chunks[0].column == lineEnded {
		index.chunks = chunks
		return chunks[0].breakCount
	}
	// The oldest row always starts a line, so an eviction can move every break up to that line's end.
	index.chunks, chunks[0].row, chunks[0].column = chunks, first, notCounted
	index.breaks = index.breaks[:0]
	counted := 0
	for column := lineEnded; counted < len(chunks) && chunks[counted].column != column; counted++ {
		current := &chunks[counted]
		current.column = column
		current.breakCount, column = h.countBreaks(current.row, h.getChunkEnd(current), column)
	}
	for i := min(counted, len(chunks)-1) - 1; i >= 0; i-- {
		chunks[i].breakCount += chunks[i+1].breakCount
	}
	return chunks[0].breakCount
}

func (h *History) getChunkEnd(c *chunk) int {
	return min((c.row/chunkRowCount+1)*chunkRowCount, h.staleEnd)
}

// countBreaks returns the number of breaks in the rows [from, to), starting at column, and the column after them.
func (h *History) countBreaks(from, to, column int) (count, endColumn int) {
	if index := h.store.findLengthIndex(from, to); index != nil {
		count, endColumn = h.countSpanBreaks(index.head, column)
		if index.head.to == to {
			return count, endColumn
		}
		tailCount, endColumn := h.countSpanBreaks(index.tail, lineEnded)
		return count + h.countIndexedRows(index) + tailCount, endColumn
	}
	for span := range h.store.iterateSpans(from, to) {
		if column == lineEnded && span.cellCount <= h.cols && !span.wrapped {
			count++
			continue
		}
		var breakCount int
		breakCount, column = h.countSpanBreaks(span, column)
		count += breakCount
	}
	return count, column
}

// countSpanBreaks is countBreaks for one span. It reads the rows only if they contain wide characters.
func (h *History) countSpanBreaks(span lineSpan, column int) (count, endColumn int) {
	if column == lineEnded {
		count, column = 1, 0
	}
	breakCount, isExact := estimateBreaks(column+span.cellCount, span.hasWide, h.cols)
	// A wrapped span also needs its exact end column, which changes if a wide character straddles a break.
	if isExact && (!span.hasWide || !span.wrapped || breakCount == 0) {
		column += span.cellCount - breakCount*h.cols
	} else {
		breakCount, column = h.scanBreaks(span.from, span.to, column)
	}
	if !span.wrapped {
		column = lineEnded
	}
	return count + breakCount, column
}

// scanBreaks counts the breaks in the rows [from, to) of one line by reading each row.
func (h *History) scanBreaks(from, to, column int) (count, endColumn int) {
	var buffer [4]rowBreak
	for n := from; n < to; n++ {
		var breaks []rowBreak
		breaks, column = h.appendRowBreaks(buffer[:0], n, column)
		count += len(breaks)
	}
	return count, column
}

// appendRowBreaks appends the breaks inside stored row n, which starts at column, and returns its end column.
func (h *History) appendRowBreaks(breaks []rowBreak, n, column int) ([]rowBreak, int) {
	summary := h.store.getLocation(n).summary
	var header rowHeader
	if summary&summaryWide != 0 && column+summary.getPrintedCount() > h.cols {
		header, _, _ = h.store.getRow(n).split()
	}
	x := 0
	for summary.getPrintedCount()-x > h.cols-column {
		x += h.cols - column
		if header.tails.has(x) {
			x--
		}
		breaks = append(breaks, rowBreak{n, x})
		column = 0
	}
	return breaks, column + summary.getPrintedCount() - x
}

// getChunkBreaks returns the breaks of a chunk, which are valid until the next call.
func (h *History) getChunkBreaks(c *chunk) []rowBreak {
	index := &h.index
	if len(index.breaks) > 0 && index.cachedRow == c.row {
		return index.breaks
	}
	breaks, column := index.breaks[:0], c.column
	for n := c.row; n < h.getChunkEnd(c); n++ {
		if column == lineEnded {
			breaks = append(breaks, rowBreak{n, 0})
			column = 0
		}
		breaks, column = h.appendRowBreaks(breaks, n, column)
		if !h.store.isWrapped(n) {
			column = lineEnded
		}
	}
	index.breaks, index.cachedRow = breaks, c.row
	return breaks
}

// findRowBounds returns the start and end of a stale display row. The newest one has offset 1.
func (h *History) findRowBounds(offset int) (from, to rowBreak) {
	h.countStaleRows()
	chunks := h.index.chunks
	findBreak := func(offset int) rowBreak {
		if offset == 0 {
			return rowBreak{h.staleEnd, 0}
		}
		c := &chunks[sort.Search(len(chunks), func(i int) bool { return chunks[i].breakCount < offset })-1]
		return h.getChunkBreaks(c)[c.breakCount-offset]
	}
	return findBreak(offset), findBreak(offset - 1)
}

// countBreaksAfter counts the breaks after position, which is in a stale row or at the start of the first fresh row.
func (h *History) countBreaksAfter(position rowBreak) int {
	if h.countStaleRows() == 0 || position.row >= h.staleEnd {
		return 0
	}
	c := &h.index.chunks[position.row/chunkRowCount-h.store.first/chunkRowCount]
	breaks := h.getChunkBreaks(c)
	return c.breakCount - sort.Search(len(breaks), func(i int) bool {
		return breaks[i].row > position.row || breaks[i].row == position.row && breaks[i].cell > position.cell
	})
}
