package grid

import (
	"iter"
	"slices"
)

// chunkRowCount is the number of stored rows that are indexed and rewrapped together. Chunks start at its multiples.
const chunkRowCount = 4096

// A lineSpan is the stored rows [from, to) of one line, and their printed cell count.
type lineSpan struct {
	from, to, cellCount int
	// hasWide is set if the span has a wide character, and wrapped if the line continues after it.
	hasWide, wrapped bool
}

// iterateSpans splits the rows [from, to) at line ends. It reads only their summaries.
func (s *rowStore) iterateSpans(from, to int) iter.Seq[lineSpan] {
	return func(yield func(lineSpan) bool) {
		start, cellCount, flags := from, 0, rowSummary(0)
		for n := from; n < to; {
			for _, location := range s.getLocations(n, to) {
				n, cellCount, flags = n+1, cellCount+location.summary.getPrintedCount(), flags|location.summary
				if wrapped := location.summary&summaryWrapped != 0; !wrapped || n == to {
					if !yield(lineSpan{start, n, cellCount, flags&summaryWide != 0, wrapped}) {
						return
					}
					start, cellCount, flags = n, 0, 0
				}
			}
		}
	}
}

// A lineLengthIndex is a histogram of the line lengths in a full chunk, from which the row count at any width is
// computed. Without it, a resize would scan the whole history.
type lineLengthIndex struct {
	// head and tail may belong to lines that continue in other chunks. tail is empty if head covers the chunk.
	head, tail lineSpan
	// lineCount is the number of lines between them, and maxLength the cell count of the longest.
	lineCount, maxLength int
	buckets              []lengthBucket
	wideLines            []wideLine
}

// A lengthBucket counts the lines that have the same cell count.
type lengthBucket struct {
	cellCount int32
	lineCount uint16
	// lastWide is 1 plus the index in wideLines of the last of these lines, or 0 if they have no wide characters.
	lastWide uint16
}

// A wideLine is a line that may have to be read. Its rows are relative to the start of the chunk.
type wideLine struct {
	from, to uint16
	// previous links to the bucket's previous line, in the encoding of lastWide.
	previous uint16
}

// indexLastChunk builds the lineLengthIndex of the chunk that ends at s.end.
func (s *rowStore) indexLastChunk() {
	// Lines shorter than this share buckets. Each of the few longer lines has its own.
	const maxSharedLength = 1 << 10
	var narrow, wide [maxSharedLength]lengthBucket
	var index lineLengthIndex
	from := s.end - chunkRowCount
	for span := range s.iterateSpans(from, s.end) {
		var bucket *lengthBucket
		switch {
		case span.from == from:
			index.head = span
			continue
		case span.to == s.end:
			index.tail = span
			continue
		case span.cellCount >= maxSharedLength:
			index.buckets = append(index.buckets, lengthBucket{})
			bucket = &index.buckets[len(index.buckets)-1]
		case span.hasWide:
			bucket = &wide[span.cellCount]
		default:
			bucket = &narrow[span.cellCount]
		}
		bucket.cellCount = int32(span.cellCount)
		bucket.lineCount++
		if span.hasWide {
			line := wideLine{uint16(span.from - from), uint16(span.to - from), bucket.lastWide}
			index.wideLines = append(index.wideLines, line)
			bucket.lastWide = uint16(len(index.wideLines))
		}
		index.lineCount++
		index.maxLength = max(index.maxLength, span.cellCount)
	}
	for _, buckets := range [][]lengthBucket{narrow[:], wide[:]} {
		nonEmpty := slices.DeleteFunc(buckets, func(bucket lengthBucket) bool { return bucket.lineCount == 0 })
		index.buckets = append(index.buckets, nonEmpty...)
	}
	for len(s.lengthIndexes) > 0 && s.lengthIndexes[0].head.from < s.first {
		s.lengthIndexes = s.lengthIndexes[1:]
	}
	s.lengthIndexes = append(s.lengthIndexes, index)
}

// findLengthIndex returns the index of exactly the rows [from, to), or nil.
func (s *rowStore) findLengthIndex(from, to int) *lineLengthIndex {
	if len(s.lengthIndexes) == 0 || to-from < chunkRowCount {
		return nil
	}
	if i := (from - s.lengthIndexes[0].head.from) / chunkRowCount; 0 <= i && i < len(s.lengthIndexes) {
		return &s.lengthIndexes[i]
	}
	return nil
}

// countIndexedRows returns the number of display rows of the lines between an index's head and tail.
func (h *History) countIndexedRows(index *lineLengthIndex) int {
	rowCount := index.lineCount
	if index.maxLength <= h.cols {
		return rowCount
	}
	for _, bucket := range index.buckets {
		if breakCount, isExact := estimateBreaks(int(bucket.cellCount), bucket.lastWide != 0, h.cols); isExact {
			rowCount += breakCount * int(bucket.lineCount)
			continue
		}
		for i := bucket.lastWide; i != 0; i = index.wideLines[i-1].previous {
			line := &index.wideLines[i-1]
			breakCount, _ := h.scanBreaks(index.head.from+int(line.from), index.head.from+int(line.to), 0)
			rowCount += breakCount
		}
	}
	return rowCount
}

// estimateBreaks returns the number of breaks inside a line. A wide character that straddles a break leaves its row one
// cell short, which makes the result inexact only if the last row is nearly full.
func estimateBreaks(cellCount int, hasWide bool, cols int) (breakCount int, isExact bool) {
	if cellCount <= cols {
		return 0, true
	}
	breakCount = int(uint32(cellCount-1) / uint32(cols))
	return breakCount, !hasWide || cellCount+breakCount <= (breakCount+1)*cols
}
