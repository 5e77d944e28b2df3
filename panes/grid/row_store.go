package grid

import "slices"

// The units in which a rowStore allocates and reuses memory. Growth copies nothing, so it creates no garbage.
const (
	blockSize    = 16 << 10
	pageRowCount = 512
)

// rowStore is a bounded queue of packed rows, numbered [first, end). Once it is full, it reuses old blocks and pages.
type rowStore struct {
	limit      int
	first, end int
	// pages hold the location of each row. pages[0] starts at row base.
	pages []*[pageRowCount]rowLocation
	base  int
	// blocks[0] has the number firstBlock.
	blocks     [][]byte
	firstBlock uint32
	spareBlock []byte
	// lengthIndexes cover consecutive chunks. A chunk is indexed once a row follows it, as the newest row can change.
	lengthIndexes []lineLengthIndex
}

type rowLocation struct {
	block   uint32
	offset  uint16
	summary rowSummary
}

// A rowSummary holds what counting breaks needs: two flags, and the printed cell count in the bits above them.
type rowSummary uint16

const (
	summaryWrapped rowSummary = 1 << iota
	summaryWide
	summaryShift = iota
)

func summarizeRow(printedCount int, wrapped bool, tails cellSet) rowSummary {
	s := rowSummary(printedCount) << summaryShift
	if wrapped {
		s |= summaryWrapped
	}
	if len(tails) > 0 {
		s |= summaryWide
	}
	return s
}

func (s rowSummary) getPrintedCount() int { return int(s >> summaryShift) }

// getTextSize estimates the size of a row's text, including its newline, without reading the row.
func (s rowSummary) getTextSize() int { return s.getPrintedCount() + int(^s&summaryWrapped) }

func (s *rowStore) isWrapped(n int) bool { return s.getLocation(n).summary&summaryWrapped != 0 }

// getLocations returns the locations of the rows [from, to), up to the end of from's page.
func (s *rowStore) getLocations(from, to int) []rowLocation {
	i := uint(from - s.base)
	rest := s.pages[i/pageRowCount][i%pageRowCount:]
	return rest[:min(len(rest), to-from)]
}

func (s *rowStore) getLocation(n int) *rowLocation {
	i := uint(n - s.base)
	return &s.pages[i/pageRowCount][i%pageRowCount]
}

func (s *rowStore) getRow(n int) packedRow {
	location := s.getLocation(n)
	return s.blocks[location.block-s.firstBlock][location.offset:]
}

func (s *rowStore) push(row packedRow, summary rowSummary) {
	if s.end%chunkRowCount == 0 && s.end-s.first >= chunkRowCount {
		s.indexLastChunk()
	}
	last := len(s.blocks) - 1
	if last < 0 || len(row) > min(blockSize, cap(s.blocks[last]))-len(s.blocks[last]) {
		s.addBlock(len(row))
		last = len(s.blocks) - 1
	}
	if s.end-s.base == len(s.pages)*pageRowCount {
		s.addPage()
	}
	*s.getLocation(s.end) = rowLocation{s.firstBlock + uint32(last), uint16(len(s.blocks[last])), summary}
	s.blocks[last] = append(s.blocks[last], row...)
	s.end++
	s.first = max(s.first, s.end-s.limit)
}

func (s *rowStore) addPage() {
	if s.first-s.base < pageRowCount {
		s.pages = append(s.pages, new([pageRowCount]rowLocation))
		return
	}
	s.pages = append(s.pages[1:], s.pages[0])
	s.base += pageRowCount
}

// addBlock releases the blocks that hold only evicted rows, and appends one with a capacity of at least minSize.
func (s *rowStore) addBlock(minSize int) {
	unusedCount := len(s.blocks)
	if s.first < s.end {
		unusedCount = int(s.getLocation(s.first).block - s.firstBlock)
	}
	if unusedCount > 0 {
		s.spareBlock = s.blocks[0]
		clear(s.blocks[:unusedCount])
		s.blocks = s.blocks[unusedCount:]
		s.firstBlock += uint32(unusedCount)
	}
	block := s.spareBlock[:0]
	s.spareBlock = nil
	if cap(block) < minSize || cap(block) > 2*blockSize {
		block = make([]byte, 0, max(minSize, blockSize))
	}
	s.blocks = append(s.blocks, block)
}

// pop removes the newest row, which stays valid until the next push.
func (s *rowStore) pop() packedRow {
	s.end--
	if s.end%chunkRowCount == 0 && len(s.lengthIndexes) > 0 {
		s.lengthIndexes = s.lengthIndexes[:len(s.lengthIndexes)-1]
	}
	row, location := s.getRow(s.end), s.getLocation(s.end)
	last := location.block - s.firstBlock
	s.blocks = s.blocks[:last+1]
	s.blocks[last] = s.blocks[last][:location.offset]
	return row
}

// appendFrom appends the packed rows [n, end).
func (s *rowStore) appendFrom(dst []byte, n int) []byte {
	laterBlocks := s.blocks[s.getLocation(n).block-s.firstBlock+1:]
	dst = append(slices.Grow(dst, (len(laterBlocks)+2)*blockSize), s.getRow(n)...)
	for _, block := range laterBlocks {
		dst = append(dst, block...)
	}
	return dst
}

func (s *rowStore) clear() {
	*s = rowStore{limit: s.limit, first: s.end, end: s.end, base: s.end}
}
