package paint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// DEC's line drawing set is narrow on terminals where Unicode's is not.
const lineDrawingOn, lineDrawingOff = "\x1b(0", "\x1b(B"

// lineLetters maps each box-drawing character to the closest letter of DEC's set.
const lineLetters = "qqxxqqxxqqxx" + "llllkkkkmmmmjjjj" + "ttttttttuuuuuuuuwwwwwwwwvvvvvvvv" + "nnnnnnnnnnnnnnnn" +
	"qqxxqx" + "lllkkkmmmjjjtttuuuwwwvvvnnn" + "lkjmnnn" + "qxqxqxqxqxqx"

func isLine(r rune) bool        { return '─' <= r && r <= '╿' }
func getLineLetter(r rune) byte { return lineLetters[r-'─'] }

// isEmoji requires that r is wide.
func isEmoji(r rune) bool { return '⌚' <= r && r <= '⭕' || '🀄' <= r && r < 0x20000 }
func isTone(r rune) bool  { return '🏻' <= r && r <= '🏿' }
func isFlag(r rune) bool  { return '🇦' <= r && r <= '🇿' }

// isWidthUncertain reports whether the width of r on the terminal is unknown.
func (t *capabilities) isWidthUncertain(r rune) bool {
	const firstHebrew, firstCJK, lastHangul = '\u0590', '\u3000', '힣'
	if r < firstHebrew || isLine(r) {
		return r >= utf8.RuneSelf && t.widths[classifyGlyph(r)] == 0
	}
	return r < firstCJK || r > lastHangul
}

// getTonedClass returns the class of the emoji base when a skin tone follows it.
func getTonedClass(base rune) glyphClass {
	if width.LookupRune(base).Kind() == width.EastAsianWide {
		return classToned
	}
	return classTonedText
}

// isAmbiguous reports whether East Asian terminals draw r wide, and others narrow.
func isAmbiguous(r rune) bool { return width.LookupRune(r).Kind() == width.EastAsianAmbiguous }

// classifyGlyph requires that r has ambiguous width.
func classifyGlyph(r rune) glyphClass {
	switch {
	case r < 'Ͱ':
		return classLatin
	case r < '\u2000':
		return classAlphabets
	case isLine(r):
		return classLines
	case '▀' <= r && r <= '▟':
		return classBlocks
	case unicode.Is(unicode.Co, r):
		return classPrivateUse
	}
	return classSymbols
}

// asciiFallbacks lists, after each ASCII character, the symbols that it replaces.
var asciiFallbacks = [...]string{
	"*★☆•●◆◎■", "o○◇□°", ".·…‥", "^↑▲△", "v↓▼▽", "<←◀◁≤", ">→▶▷≥", "-‐–—―", "'‘’′", `"“”″`, "x×",
	"|▌▍▎▏▕", "_▁▂▃", "#▀▄▅▆▇█▉▊▋▒▓▔",
}

func findASCIIFallback(r rune) (rune, bool) {
	for _, group := range asciiFallbacks {
		if strings.ContainsRune(group[1:], r) {
			return rune(group[0]), true
		}
	}
	return r, false
}

func getLineFallback(r rune) rune {
	switch getLineLetter(r) {
	case 'q':
		return '-'
	case 'x':
		return '|'
	}
	return '+'
}
