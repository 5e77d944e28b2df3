package term

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"magmux/panes/grid"
)

// The user's terminal detects a URL within one row, but cannot detect that a pane's rows wrap. So a URL that spans rows
// is displayed as an OSC 8 link. The link is computed when a row is drawn, and is never stored in the screen or the
// history.

// linkCache holds the URLs of the wrapped line that was last drawn, or of a part of that line.
type linkCache struct {
	// The cache is valid for the rows from first to last, at this version of the terminal.
	version     uint64
	first, last int
	text        []byte
	// starts holds the offset in text of each row from first, and breaks the offset of every row.
	starts, breaks []int
	urls           []wrappedURL
	row            *grid.Row
}

type wrappedURL struct {
	start, end int
	link       string
}

// isVisibleContinuation reports whether the visible row above y wraps into row y.
func (t *Terminal) isVisibleContinuation(y int) bool {
	if y == 0 {
		// Reading a display row of the history would rewrap part of it after a resize.
		return !t.IsAlternateScreen() && !t.frozen.active &&
			t.history.StoredRowCount() > 0 && t.history.GetStoredRow(1).Wrapped
	}
	return (y > 0 || y > -t.Scrollback()) && t.VisibleRow(y-1).Wrapped
}

// LinkedRow is VisibleRow with a link on each part of a URL that wraps. It is valid until the next call.
func (t *Terminal) LinkedRow(y int) *grid.Row {
	cache := &t.links
	if cache.version != t.damage.version || y < cache.first || y > cache.last {
		if !t.isVisibleContinuation(y) {
			if row := t.VisibleRow(y); !row.Wrapped {
				return row
			}
		}
		t.findLinks(y)
	}
	row := t.VisibleRow(y)
	if len(cache.urls) == 0 {
		return row
	}
	if cache.row == nil {
		cache.row = grid.NewRow(t.cols)
	}
	cells, offset, urls := cache.row.ReplaceCells(0, t.cols, row.UsedCells()), cache.starts[y-cache.first], cache.urls
	cache.row.Wrapped = row.Wrapped
	for x, c := range grid.TrimEmptyCells(cells) {
		for len(urls) > 0 && urls[0].end <= offset {
			urls = urls[1:]
		}
		if c.IsTail() {
			cells[x] = cells[x-1].RightHalf()
		} else if style := t.table.Style(c.Pen()); len(urls) > 0 && urls[0].start <= offset && style.Link == "" {
			style.Link = urls[0].link
			cells[x] = c.WithPen(t.table.Pen(&style))
		}
		offset += len(t.table.AppendText(t.parser.clusterBuffer[:0], c))
	}
	return cache.row
}

// findLinks fills the cache for up to one screen of rows from y, reading as far each way as a URL can extend.
func (t *Terminal) findLinks(y int) {
	cache, maxURLRows := &t.links, maxLinkBytes/t.cols+1
	*cache = linkCache{
		version: t.damage.version,
		first:   y,
		text:    cache.text[:0],
		starts:  cache.starts[:0],
		breaks:  cache.breaks[:0],
		row:     cache.row,
	}
	top := y
	for top > y-maxURLRows && (top > 0 || y < 0) && t.isVisibleContinuation(top) {
		top--
	}
	if y >= 0 && top == 0 && t.isVisibleContinuation(0) {
		offset := 0
		for size := 0; size < maxLinkBytes && offset < t.history.StoredRowCount() &&
			t.history.GetStoredRow(offset+1).Wrapped; offset++ {
			size += 1 + len(t.history.GetStoredRow(offset+1).Text)
		}
		for ; offset > 0; offset-- {
			cache.breaks = append(cache.breaks, len(cache.text))
			cache.text = append(cache.text, t.history.GetStoredRow(offset).Text...)
		}
	}
	for rowIndex := top; rowIndex < min(t.rows, y+t.rows+maxURLRows); rowIndex++ {
		cache.breaks = append(cache.breaks, len(cache.text))
		if y <= rowIndex && rowIndex < y+t.rows {
			cache.starts = append(cache.starts, len(cache.text))
			cache.last = rowIndex
		}
		row := t.VisibleRow(rowIndex)
		cache.text = t.table.AppendRow(cache.text, row)
		if !row.Wrapped || rowIndex == -1 && t.frozen.active {
			break
		}
	}
	for start, end := findNextURL(cache.text, 0); start < end; start, end = findNextURL(cache.text, end) {
		if i, _ := slices.BinarySearch(cache.breaks, start+1); i < len(cache.breaks) && cache.breaks[i] < end {
			if link := formatLink(cache.text[start:end]); len(link) <= maxLinkBytes {
				cache.urls = append(cache.urls, wrappedURL{start, end, link})
			}
		}
	}
}

// formatLink derives the link's id from url, so that the cells do not change as they scroll.
func formatLink(url []byte) string {
	link := fmt.Appendf(nil, "id=magmux-%08x;", crc32.ChecksumIEEE(url))
	for _, b := range url[:min(len(url), maxLinkBytes)] {
		if b < utf8.RuneSelf {
			link = append(link, b)
		} else {
			link = fmt.Appendf(link, "%%%02X", b)
		}
	}
	return string(link)
}

// findNextURL returns the bounds of the first URL in text[from:]. If there is none, start equals end.
func findNextURL(text []byte, from int) (start, end int) {
	const separator = "://"
	for {
		i := bytes.Index(text[from:], []byte(separator))
		if i < 0 {
			return 0, 0
		}
		start = len(bytes.TrimRightFunc(text[:from+i], func(r rune) bool { return 'a' <= r|' ' && r|' ' <= 'z' }))
		scheme := strings.ToLower(string(text[start : from+i]))
		from += i + len(separator)
		if scheme == "http" || scheme == "https" || scheme == "ftp" {
			if n := measureURL(text[from:]); n > 0 {
				return start, from + n
			}
		}
	}
}

// measureURL returns the length of the URL at the start of text, without enclosing brackets or final punctuation.
func measureURL(text []byte) int {
	depth := 0
	n := bytes.IndexFunc(text, func(r rune) bool {
		switch r {
		case ' ', '"', '<', '>', '`':
			return true
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		return depth < 0 || r >= utf8.RuneSelf && !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number)
	})
	if n >= 0 {
		text = text[:n]
	}
	return len(bytes.TrimRight(text, ".,;:!?'*"))
}
