package term

import (
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/grid"
)

// A runeClass holds a rune's width in columns, and whether it can join the preceding character.
type runeClass uint8

const (
	// The low bits are the width. A zero-width rune is a combining mark if it joins, and otherwise a control.
	narrowClass runeClass = 1
	wideClass   runeClass = 2
	widthBits   runeClass = narrowClass | wideClass

	// joinsClusters marks an emoji, which can follow a zero-width joiner.
	joinsClusters runeClass = 1 << 2
	// joinsRunes marks a rune that can follow a single rune: combining marks, skin tones and regional indicators.
	joinsRunes runeClass = 1 << 3
	mayJoin              = joinsClusters | joinsRunes

	controlClass runeClass = 1 << 4
)

func (c runeClass) width() int { return int(c & widthBits) }

func (c runeClass) newCell(r rune, pen grid.Pen) grid.Cell {
	if c&wideClass != 0 {
		return pen.Cell(r).Widened()
	}
	return pen.Cell(r)
}

// widthCache holds the classes of the runes seen, and 0 for the rest, because segmenting text costs many times more
// than storing it. Runes beyond the first two planes are rare, and are not cached.
type widthCache [2 << 16]runeClass

func (p *Parser) getClass(r rune) runeClass {
	if p.widths == nil {
		p.widths = new(widthCache)
		for b := ' '; b <= '~'; b++ { // measureText reads ASCII entries, but getClass is not called for them
			p.widths[b] = narrowClass
		}
	}
	if int(r) >= len(p.widths) {
		return classifyRune(r)
	}
	if p.widths[r] == 0 {
		p.widths[r] = classifyRune(r)
	}
	return p.widths[r]
}

const (
	softHyphen = '\u00ad'
	// A decomposed Hangul syllable is as wide as its first consonant.
	firstHangulVowel = '\u1160'
	lastHangulFinal  = '\u11ff'
)

func classifyRune(r rune) runeClass {
	_, width := ansi.FirstGraphemeCluster(string(r), ansi.GraphemeWidth)
	class := narrowClass
	switch {
	case unicode.IsControl(r):
		return controlClass
	case r == softHyphen || unicode.Is(unicode.Mc, r):
		// Programs give these runes their own column, as wcwidth does.
		return narrowClass
	case width == 0 || firstHangulVowel <= r && r <= lastHangulFinal:
		return joinsRunes
	case width == 2:
		class = wideClass
	}
	switch {
	case formsCluster("\U0001f44d", r) || formsCluster("\U0001f1e6", r):
		class |= joinsRunes
	case formsCluster("\U0001f44d\u200d", r):
		class |= joinsClusters
	}
	return class
}

// formsCluster reports whether text followed by r is one grapheme cluster.
func formsCluster(text string, r rune) bool {
	cluster, _ := ansi.FirstGraphemeCluster(text+string(r), ansi.GraphemeWidth)
	return len(cluster) > len(text)
}
