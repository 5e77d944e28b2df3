package panel

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"magmux/sockapi/sanitize"
)

const (
	// maxTextSize bounds the size in bytes of an instruction, a reply, a goal or a summary.
	maxTextSize = 1 << 20
	// maxLineSize bounds the size in bytes of a label or any other single-line text.
	maxLineSize = 512
	maxKeys     = 256
)

// cleanText makes a caller's text safe to draw. The middle of a text over maxTextSize is replaced by a marker, because
// the end of a long text is often the important part.
func cleanText(text string) (clean string, omitted int) {
	if len(text) > maxTextSize {
		head, tail := findRuneStart(text, maxTextSize/2), findRuneStart(text, len(text)-maxTextSize/2)
		omitted = tail - head
		text = fmt.Sprintf("%s\n[… %d bytes not kept …]\n%s", text[:head], omitted, text[tail:])
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		text = sanitize.SanitizeText(whitespaceReplacer.Replace(text))
	}
	// Cloning releases any larger string that text is a substring of.
	return strings.Clone(strings.TrimRight(text, " \n")), omitted
}

var whitespaceReplacer = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", "    ")

// cleanLine returns the sanitized start of text, as a single line.
func cleanLine(text string) string {
	if text == "" {
		return ""
	}
	if len(text) > maxLineSize {
		text = text[:findRuneStart(text, maxLineSize)] + "…"
	}
	text, _ = cleanText(text)
	if strings.ContainsFunc(text, unicode.IsSpace) {
		text = strings.Join(strings.Fields(text), " ")
	}
	return text
}

func cleanKeys(keys []string) (clean []string) {
	for i, key := range keys {
		if i == maxKeys {
			return append(clean, fmt.Sprintf("… %d more", len(keys)-i))
		}
		if key == " " {
			key = "space"
		}
		clean = append(clean, cleanLine(key))
	}
	return clean
}

// findRuneStart moves offset back to the start of the character that contains it.
func findRuneStart(text string, offset int) int {
	for i := offset; i > max(0, offset-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) {
			return i
		}
	}
	return offset
}
