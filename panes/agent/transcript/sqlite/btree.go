package sqlite

import (
	"encoding/binary"
	"slices"
)

// The first byte of a b-tree page has these bits.
const tableBit, leafBit = 0x01, 0x08

const (
	// maxDepth is SQLite's own limit on the depth of a b-tree.
	maxDepth = 20
	// maxPayloadSize is the largest row that is read.
	maxPayloadSize = 64 << 20
)

// A node is a b-tree page.
type node struct {
	isTable, isLeaf bool
	cells           []cell
	// rightChild has the keys after those of the last cell.
	rightChild uint32
}

type cell struct {
	leftChild   uint32
	rowID       int64
	payloadSize int64
	// data runs from the start of the payload to the end of the page.
	data []byte
}

// readNode returns an empty leaf after an error.
func (s *Snapshot) readNode(number uint32, depth int) node {
	if depth > maxDepth {
		s.setError(errMalformed)
	}
	page := s.readPage(number)
	if page == nil {
		return node{isLeaf: true}
	}
	header := page
	if number == 1 {
		header = page[fileHeaderSize:]
	}
	n := node{isTable: header[0]&tableBit != 0, isLeaf: header[0]&leafBit != 0}
	pointers := reader{data: header[8:]}
	if !n.isLeaf {
		n.rightChild = uint32(pointers.readUnsigned(4))
	}
	for range binary.BigEndian.Uint16(header[3:]) {
		r := reader{data: page}
		r.readBytes(int64(pointers.readUnsigned(2)))
		var c cell
		if !n.isLeaf {
			c.leftChild = uint32(r.readUnsigned(4))
		}
		if n.isLeaf || !n.isTable {
			c.payloadSize = r.readVarint()
		}
		if n.isTable {
			c.rowID = r.readVarint()
		}
		if r.failed || pointers.failed {
			s.setError(errMalformed)
			return node{isLeaf: true}
		}
		c.data = r.data
		n.cells = append(n.cells, c)
	}
	return n
}

// getChild returns the page with the keys up to that of the cell at index, or else those after the last cell.
func (n node) getChild(index int) uint32 {
	if index < len(n.cells) {
		return n.cells[index].leftChild
	}
	return n.rightChild
}

// getLocalSize returns how much of a payload is on its own page. The rest is in a chain of overflow pages.
func (s *Snapshot) getLocalSize(payloadSize int64, isTable bool) int64 {
	usable := int64(s.usableSize)
	maxLocal, minLocal := (usable-12)*64/255-23, (usable-12)*32/255-23
	if isTable {
		maxLocal = usable - 35
	}
	if payloadSize <= maxLocal {
		return payloadSize
	}
	if size := minLocal + (payloadSize-minLocal)%(usable-4); size <= maxLocal {
		return size
	}
	return minLocal
}

func (s *Snapshot) readRecord(c cell, isTable bool) []Value {
	if c.payloadSize > min(maxPayloadSize, int64(s.maxPageCount)*int64(s.pageSize)) {
		s.setError(errMalformed)
		return nil
	}
	r := &reader{data: c.data}
	payload := slices.Clip(r.readBytes(s.getLocalSize(c.payloadSize, isTable)))
	for !r.failed && int64(len(payload)) < c.payloadSize {
		// The pointer to the next page follows the local part, and starts each overflow page.
		page := s.readPage(uint32(r.readUnsigned(4)))
		if page == nil {
			return nil
		}
		r.data = page
		payload = append(payload, page[4:min(int64(len(page)), 4+c.payloadSize-int64(len(payload)))]...)
	}
	values, ok := decodeRecord(payload)
	if r.failed || !ok {
		s.setError(errMalformed)
	}
	return values
}

// A traversal counts the pages visited in one pass over a b-tree.
type traversal struct {
	*Snapshot
	pageCount int
}

func (w *traversal) visitNode(number uint32, depth int) node {
	w.pageCount++
	if w.pageCount > w.maxPageCount {
		w.setError(errMalformed)
	}
	return w.readNode(number, depth)
}

// scanBackward yields a table's records by descending row id, and reports whether to continue.
func (w *traversal) scanBackward(number uint32, depth int, yield func([]Value) bool) bool {
	n := w.visitNode(number, depth)
	if n.isLeaf {
		for _, c := range slices.Backward(n.cells) {
			if values := w.readRecord(c, true); w.err != nil || !yield(values) {
				return false
			}
		}
		return w.err == nil
	}
	for index := len(n.cells); index >= 0; index-- {
		if !w.scanBackward(n.getChild(index), depth+1, yield) {
			return false
		}
	}
	return true
}

// findRow returns the record with rowID in the table whose root is number.
func (s *Snapshot) findRow(number uint32, rowID int64) []Value {
	for depth := 0; ; depth++ {
		n := s.readNode(number, depth)
		index := 0
		for index < len(n.cells) && n.cells[index].rowID < rowID {
			index++
		}
		if !n.isLeaf {
			number = n.getChild(index)
			continue
		}
		if index == len(n.cells) || n.cells[index].rowID != rowID {
			s.setError(errMalformed)
			return nil
		}
		return s.readRecord(n.cells[index], true)
	}
}

// appendIndexMatches appends, in the index's order, the ids of the rows whose first indexed column is key.
func (w *traversal) appendIndexMatches(rowIDs []int64, number uint32, depth int, key string) []int64 {
	n := w.visitNode(number, depth)
	for _, c := range n.cells {
		entry := w.readRecord(c, false)
		if len(entry) == 0 {
			w.setError(errMalformed)
			return nil
		}
		if entry[0].Text < key {
			continue
		}
		if !n.isLeaf {
			rowIDs = w.appendIndexMatches(rowIDs, c.leftChild, depth+1, key)
		}
		if entry[0].Text > key {
			return rowIDs
		}
		rowIDs = append(rowIDs, entry[len(entry)-1].Integer)
	}
	if n.isLeaf {
		return rowIDs
	}
	return w.appendIndexMatches(rowIDs, n.rightChild, depth+1, key)
}
