package grid

import "slices"

// History holds the rows that scrolled off the top of a screen.
//
// Rows are stored at their original width. A width change only marks them stale, and the next read counts the rewrapped
// rows (see row_breaks.go), so a resize is O(1) here and loses no text.
type History struct {
	store  rowStore
	packer packer
	cols   int
	// The stored rows before staleEnd are rewrapped when they are read. The rest, the fresh rows, are read as stored.
	staleEnd int
	index    breakIndex
	scratch  []Cell
	// textSize is the sum of getTextSize over the stored rows.
	textSize int
	archive  archive
}

// NewHistory returns a history that keeps the last limit rows of a screen that is cols wide.
func NewHistory(limit, cols int) History {
	return History{store: rowStore{limit: limit}, cols: cols}
}

// Push appends a row that is scrolling off the screen.
func (h *History) Push(row *Row, t *Table) {
	packed, summary := h.packer.pack(row, t)
	h.textSize += summary.getTextSize()
	if h.store.limit == 0 {
		h.evictRow(packed, summary)
		h.store.first++
		h.store.end++
		return
	}
	if h.StoredRowCount() == h.store.limit {
		h.evictStoredRow(h.store.first)
	}
	h.store.push(packed, summary)
}

func (h *History) evictStoredRow(n int) {
	location := h.store.getLocation(n)
	h.evictRow(h.store.blocks[location.block-h.store.firstBlock][location.offset:], location.summary)
}

// Clear drops every row. The archive keeps the newest text.
func (h *History) Clear() {
	for n := h.store.first; n < h.store.end; n++ {
		h.evictStoredRow(n)
	}
	h.store.clear()
}

// End returns the number of the row that will be pushed next. It never decreases between resizes, so a row keeps its
// number as it scrolls.
func (h *History) End() int { return h.store.end }

// Len returns the number of readable rows.
func (h *History) Len() int {
	return min(h.countStaleRows()+h.countFreshRows(), h.store.limit)
}

func (h *History) countFreshRows() int { return h.store.end - max(h.staleEnd, h.store.first) }

// ReadRow copies the row that is offset rows above the screen into row, for offset in [1, Len].
func (h *History) ReadRow(offset int, row *Row, t *Table) {
	cells := h.scratch[:0]
	if freshCount := h.countFreshRows(); offset <= freshCount {
		stored := h.store.getRow(h.store.end - offset)
		header, _, _ := stored.split()
		cells, row.Wrapped = stored.appendCells(cells, t), header.wrapped
	} else {
		cells, row.Wrapped = h.appendRewrappedRow(cells, offset-freshCount, t)
	}
	row.ReplaceCells(0, h.cols, cells)
	h.scratch = cells
}

// GetRowText returns the text that ReadRow would read, without unpacking cells. ok is false unless the row is exactly
// one stored row. The text is valid until the next Push.
func (h *History) GetRowText(offset int) (text []byte, wrapped, ok bool) {
	n := h.store.end - offset
	if freshCount := h.countFreshRows(); offset > freshCount {
		from, to := h.findRowBounds(offset - freshCount)
		n = from.row
		if from.cell != 0 || to != (rowBreak{n + 1, 0}) {
			return nil, false, false
		}
	}
	header, text, _ := h.store.getRow(n).split()
	return text, header.wrapped, true
}

// appendRewrappedRow appends the cells of a stale display row. The newest one has offset 1.
func (h *History) appendRewrappedRow(cells []Cell, offset int, t *Table) (_ []Cell, wrapped bool) {
	from, to := h.findRowBounds(offset)
	for n := from.row; n < to.row; n++ {
		stored := h.store.getRow(n)
		header, _, _ := stored.split()
		cells, wrapped = stored.appendCells(cells, t), header.wrapped
	}
	if to.cell > 0 {
		end := len(cells) + to.cell
		cells, wrapped = h.store.getRow(to.row).appendCells(cells, t)[:end], true
	}
	return cells[:copy(cells, cells[from.cell:])], wrapped
}

// setWidth marks every stored row stale.
func (h *History) setWidth(cols int) {
	h.cols = cols
	h.staleEnd = h.store.end
	h.index = breakIndex{}
}

// maxPoppedRows bounds the rows of one line that a resize moves from the history to the screen. The rest stay in the
// history, with a short row where the two parts meet.
const maxPoppedRows = 1000

// isLastRowWrapped reports whether the newest row's line continues on the screen.
func (h *History) isLastRowWrapped() bool {
	return h.StoredRowCount() > 0 && h.store.isWrapped(h.store.end-1)
}

// EndLine ends the newest row's line. Call it when the rest of that line has been erased from the screen.
func (h *History) EndLine() {
	if h.StoredRowCount() == 0 {
		h.archive.clearHead()
	}
	if h.isLastRowWrapped() {
		h.store.getRow(h.store.end - 1).clearWrapped()
		h.store.getLocation(h.store.end - 1).summary &^= summaryWrapped
	}
}

func (h *History) pop() packedRow {
	h.textSize -= h.store.getLocation(h.store.end - 1).summary.getTextSize()
	return h.store.pop()
}

// popLine removes the newest line, and returns it as one long row.
func (h *History) popLine(t *Table) Row {
	rows := []packedRow{h.pop()}
	last := rows[0].readStoredRow()
	var cells []Cell
	for h.isLastRowWrapped() && len(rows) < maxPoppedRows {
		rows = append(rows, h.pop())
	}
	for _, row := range slices.Backward(rows) {
		cells = row.appendCells(cells, t)
	}
	if h.store.end < h.staleEnd {
		h.setWidth(h.cols)
	}
	return Row{cells: cells, Wrapped: last.Wrapped, Line: last.Line, Verbatim: last.Verbatim.clone()}
}

// A StoredRow is the text of one row as it was stored, regardless of the current width.
type StoredRow struct {
	Text    []byte
	Wrapped bool
	Line    int
	// Verbatim is the Row's Verbatim.
	Verbatim Verbatim
}

// StoredRowCount returns the number of stored rows.
func (h *History) StoredRowCount() int { return h.store.end - h.store.first }

// GetStoredRow returns the stored row that is offset rows above the screen, for offset in [1, StoredRowCount]. Its text
// is valid until the next Push.
func (h *History) GetStoredRow(offset int) StoredRow {
	return h.store.getRow(h.store.end - offset).readStoredRow()
}
