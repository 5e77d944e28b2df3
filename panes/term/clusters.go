package term

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
)

const (
	// maxClusterBytes bounds the size of one grapheme cluster. Combining marks beyond it are dropped.
	maxClusterBytes = 64
	// maxJoinCacheSize bounds the entries of Terminal.joinCache.
	maxJoinCacheSize = 4096

	emojiSelector   = '\ufe0f'
	zeroWidthJoiner = "\u200d"
)

// joinCluster appends r to the character before the cursor, if they form one grapheme cluster. It reads that character
// from the row, so the result does not depend on write boundaries.
func (t *Terminal) joinCluster(r rune, class runeClass) bool {
	row, x := t.editRow(t.y), t.x
	if t.wrapPending {
		x++
	}
	if x == 0 {
		return false
	}
	previous, x := row.CharBefore(x)
	if previous.IsEmpty() || class&joinsRunes == 0 && !t.endsInJoiner(previous) {
		return false
	}
	joined := t.getJoinedCell(previous.WithPen(0), r, class.width() == 0)
	if joined == 0 {
		return false
	}
	joined = joined.WithPen(previous.Pen())
	if joined == previous || joined.IsWide() != previous.IsWide() {
		t.bufferLine() // the row drops r, or may wrap
	}
	if joined.IsWide() == previous.IsWide() {
		row.Print(x, joined, &t.table)
		return true
	}
	// An emoji selector or a skin tone made a narrow symbol wide: print it again, because it may have to wrap.
	fits := x+2 <= t.getRightLimit() && x+1 != t.margins.right
	switch {
	case !t.modes.autowrap && x+2 > t.getRightLimit():
		return true // it cannot wrap, so it stays narrow
	case t.modes.insert && t.margins.left <= x && x < t.margins.right:
		row.Shift(x, t.getRightLimit(), -1, 0)
	case t.modes.insert || !fits:
		row.Fill(x, x+1, previous.Pen().Blank())
	}
	t.x, t.wrapPending = x, false
	t.putCell(joined)
	return true
}

func (t *Terminal) endsInJoiner(c grid.Cell) bool {
	return c.IsCluster() && strings.HasSuffix(t.table.Cluster(c), zeroWidthJoiner)
}

// getJoinedCell returns the cluster of the unstyled cell previous and r, or 0 if they do not join. Results are cached:
// text repeats a few such pairs, and segmenting them took half of the time to print emoji.
func (t *Terminal) getJoinedCell(previous grid.Cell, r rune, isMark bool) grid.Cell {
	pair := uint64(previous)<<32 | uint64(r)
	c, found := t.joinCache[pair]
	if !found {
		if t.joinCache == nil {
			t.joinCache = map[uint64]grid.Cell{}
		} else if len(t.joinCache) == maxJoinCacheSize {
			clear(t.joinCache)
		}
		c = t.computeJoinedCell(previous, r, isMark)
		t.joinCache[pair] = c
	}
	return c
}

func (t *Terminal) computeJoinedCell(previous grid.Cell, r rune, isMark bool) grid.Cell {
	text := utf8.AppendRune(t.table.AppendText(t.parser.clusterBuffer[:0], previous), r)
	cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	if previous.IsWide() || isSkinTone(r) && endsInTextModifierBase(text[:len(text)-utf8.RuneLen(r)]) {
		width = 2
	}
	switch {
	case !isMark && (len(text) > maxClusterBytes || len(cluster) < len(text) || width < 2):
		return 0
	case len(text) > maxClusterBytes:
		return previous
	case width >= 2 && (!isMark || r == emojiSelector):
		previous = previous.Widened()
	}
	return t.table.WithCluster(previous, string(text))
}

func isSkinTone(r rune) bool { return '\U0001f3fb' <= r && r <= '\U0001f3ff' }

// endsInTextModifierBase reports whether text ends in an emoji that accepts a skin tone and is narrow without one.
// x/ansi measures a cluster by its first rune, so it reports these as narrow even with the tone.
func endsInTextModifierBase(text []byte) bool {
	const bases = "\u261d\u26f9\u270c\u270d\U0001f3cb\U0001f3cc\U0001f574\U0001f575\U0001f590"
	last, _ := utf8.DecodeLastRune(text)
	return strings.ContainsRune(bases, last)
}
