package grid

// Seek returns the offset of the first row in which a match may start, or 0 if there is none. It scans from offset to
// lastOffset, which are defined as for ReadRow.
func (h *History) Seek(needle *Needle, offset, lastOffset int) int {
	oldest, _ := h.findStoredRange(max(offset, lastOffset))
	_, newest := h.findStoredRange(min(offset, lastOffset))
	n, step := oldest, 1
	if offset < lastOffset {
		n, step = newest, -1
	}
	var joined []byte
	for ; oldest <= n && n <= newest; n += step {
		header, text, _ := h.store.getRow(n).split()
		continuesOnScreen := header.wrapped
		if continuesOnScreen {
			joined, continuesOnScreen = h.appendContinuation(append(joined[:0], text...), n+1, needle.Len()-1)
			text = joined
		}
		switch {
		case !continuesOnScreen && needle.Index(text) < 0:
		case step > 0:
			return max(lastOffset, min(offset, h.findDisplayOffset(rowBreak{n, 0})))
		default:
			return min(lastOffset, max(offset, h.findDisplayOffset(rowBreak{n + 1, -1})))
		}
	}
	return 0
}

// appendContinuation appends up to size bytes of a line, starting at stored row n, and reports whether some of those
// bytes are on the screen.
func (h *History) appendContinuation(dst []byte, n, size int) (_ []byte, continuesOnScreen bool) {
	for ; size > 0; n++ {
		if n == h.store.end {
			return dst, true
		}
		header, text, _ := h.store.getRow(n).split()
		dst = append(dst, text[:min(size, len(text))]...)
		size -= len(text)
		if !header.wrapped {
			break
		}
	}
	return dst, false
}

// findStoredRange returns a range of stored rows that contains the display row at offset.
func (h *History) findStoredRange(offset int) (oldest, newest int) {
	freshCount := h.countFreshRows()
	if offset <= freshCount {
		return h.store.end - offset, h.store.end - offset
	}
	from, to := h.findRowBounds(offset - freshCount)
	return from.row, min(to.row, h.staleEnd-1)
}

// findDisplayOffset returns the offset of the display row that contains position. Cell -1 is the end of the previous
// stored row.
func (h *History) findDisplayOffset(position rowBreak) int {
	if n := position.row + min(position.cell, 0); n >= h.staleEnd {
		return h.store.end - n
	}
	return h.countFreshRows() + h.countBreaksAfter(position) + 1
}
