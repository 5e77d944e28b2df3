package panel

import (
	"math"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"magmux/sockapi"
)

// A position is a byte offset in an entry's body. Unlike a row number, it stays valid after a resize or new entries,
// and finding it does not require wrapping the text above.
type position struct {
	entry  sockapi.EntryID
	offset int
}

// ackOffset is the offset of the ⇦ row, which follows the whole body.
const ackOffset = math.MaxInt - 1

var endPosition = position{entry: math.MaxInt}

func (a position) isBefore(b position) bool {
	return a.entry < b.entry || a.entry == b.entry && a.offset < b.offset
}

// A row is an unstyled line of the transcript.
type row struct {
	*entry
	offset int
	text   string
}

func (r row) position() position { return position{r.id, r.offset} }

// A transcript is the scrolling part of the panel: a list of entries and its layout at the current size.
type transcript struct {
	entries entryList
	height  int
	// columns has the column widths, which are zero when there is only one route.
	columns columnWidths
	// width is the width that remains for text.
	width int
	// isCompact limits each entry to a single row.
	isCompact bool
}

func (p *Panel) makeTranscript(height int) transcript {
	t := transcript{entries: p.entries, height: height, width: max(1, p.getInnerWidth()-markerWidth)}
	if p.isMultiRoute() {
		t.columns = p.computeColumnWidths()
		t.width = max(1, t.width-t.columns.getTotal())
		t.isCompact = p.filter == nil
		if !t.isCompact {
			t.entries = p.filter.entries
		}
	}
	return t
}

func (t transcript) countBlocks(e *entry) int {
	if t.isCompact {
		return 1
	}
	return e.body.countBlocks()
}

func (t transcript) findBlock(e *entry, at position) int {
	if e.id < at.entry {
		return t.countBlocks(e) - 1
	}
	if e.id > at.entry || t.isCompact {
		return 0
	}
	return e.body.findBlock(at.offset)
}

// wrapBlock wraps one block of an entry.
func (t transcript) wrapBlock(e *entry, block int) (rows []row) {
	if t.isCompact {
		rows = []row{{e, 0, cleanLine(string(e.body))}}
	} else {
		start, text := e.body.getBlock(block)
		indent := 0
		if start == 0 {
			indent = ansi.StringWidth(t.getInlineTag(e))
		}
		for offset, line := range wrapText(text, t.width, indent) {
			rows = append(rows, row{e, start + offset, line})
		}
	}
	if h := e.header(); block == t.countBlocks(e)-1 && (h.isRefused() || h.ack != "" && t.columns.pane > 0) {
		rows = append(rows, row{e, ackOffset, e.detail})
	}
	return rows
}

// getRowsFrom returns up to n rows, starting with the one that contains at, or else the next.
func (t transcript) getRowsFrom(at position, n int) (rows []row) {
	for _, e := range t.entries[t.entries.indexAfter(at.entry-1):] {
		for block := t.findBlock(e, at); block < t.countBlocks(e); block++ {
			for _, r := range t.wrapBlock(e, block) {
				if !at.isBefore(r.position()) {
					rows = rows[:0]
				} else if len(rows) == n {
					return rows
				}
				rows = append(rows, r)
			}
		}
	}
	return rows
}

// getRowsBefore returns up to n rows, ending with the last that starts before at.
func (t transcript) getRowsBefore(at position, n int) (rows []row) {
	for i := t.entries.indexAfter(at.entry) - 1; i >= 0 && len(rows) < n; i-- {
		e := t.entries[i]
		for block := t.findBlock(e, at); block >= 0 && len(rows) < n; block-- {
			for _, r := range slices.Backward(t.wrapBlock(e, block)) {
				if r.position().isBefore(at) && len(rows) < n {
					rows = append(rows, r)
				}
			}
		}
	}
	slices.Reverse(rows)
	return rows
}

// A viewport is the visible rows of a transcript.
type viewport struct {
	rows        []row
	isFollowing bool
	// earlierCount counts the entries that begin above the viewport, and laterCount those that end below it.
	earlierCount, laterCount int
}

// getViewport returns the rows from top, or the last rows if top is zero or the newest row would be visible.
func (t transcript) getViewport(top position) (w viewport) {
	if top != (position{}) {
		w.rows = t.getRowsFrom(top, t.height+1)
	}
	w.isFollowing = len(w.rows) <= t.height
	if w.isFollowing {
		w.rows = t.getRowsBefore(endPosition, t.height)
	} else {
		w.laterCount = len(t.entries) - t.entries.indexAfter(w.rows[t.height].id-1)
		w.rows = w.rows[:t.height]
	}
	if len(w.rows) > 0 {
		w.earlierCount = t.entries.indexAfter(w.rows[0].id-1) + min(1, w.rows[0].offset)
	}
	return w
}
