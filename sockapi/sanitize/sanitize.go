// Package sanitize makes the text of programs and callers safe to show on a terminal.
// It is under sockapi so that clients can import it too.
package sanitize

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	wavingBlackFlag = '\U0001f3f4'
	firstTag        = '\U000e0020'
	cancelTag       = '\U000e007f'
)

// shapingCharacters are the format characters that scripts and emoji need to be drawn correctly.
var shapingCharacters = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x180e, Hi: 0x180e, Stride: 1}, // Mongolian vowel separator
		{Lo: 0x200c, Hi: 0x200d, Stride: 1}, // ZWNJ and ZWJ
	},
	R32: []unicode.Range32{
		{Lo: 0x13430, Hi: 0x1343f, Stride: 1}, // Egyptian hieroglyph controls
		{Lo: 0x1bca0, Hi: 0x1bca3, Stride: 1}, // shorthand controls
	},
}

// SanitizeText returns text as valid UTF-8 without the characters that could control a terminal,
// reorder a row or hide text: control characters (Cc) other than newline and tab, and format
// characters (Cf) other than those that shape a script or an emoji. U+2028 and U+2029 become newlines.
//
//nolint:revive // the name is a verb and a noun
func SanitizeText(text string) string { return sanitize(text, '\n', '\t') }

// SanitizeLine is SanitizeText with a space for each line break and tab.
//
//nolint:revive // the name is a verb and a noun
func SanitizeLine(text string) string { return sanitize(text, ' ', ' ') }

func sanitize(text string, newline, tab rune) string {
	// Tag characters are invisible ASCII, except where they select a flag such as Scotland's.
	inFlag := false
	return strings.Map(func(r rune) rune {
		isFlagTag := inFlag && firstTag <= r && r <= cancelTag
		inFlag = r == wavingBlackFlag || isFlagTag && r != cancelTag
		switch {
		case isFlagTag || !isUnsafe(r):
			return r
		case r == '\n' || r == '\u2028' || r == '\u2029':
			return newline
		case r == '\t':
			return tab
		}
		return -1
	}, text)
}

func isUnsafe(r rune) bool {
	if r <= unicode.MaxASCII {
		return r < ' ' || r > '~'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) &&
		!unicode.In(r, shapingCharacters, unicode.Prepended_Concatenation_Mark)
}

// RemoveControlCharacters is for text that a program will read. It keeps newlines, tabs and format characters.
func RemoveControlCharacters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// EscapeJSON writes as \uXXXX each character of encoded JSON that SanitizeText could remove. The value is unchanged.
func EscapeJSON(encoded []byte) string {
	var escaped strings.Builder
	for _, r := range string(encoded) {
		if r <= '~' || !isUnsafe(r) { // below the space, only JSON's own whitespace can occur
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}
