package persist

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"magmux/sockapi/sanitize"
	"magmux/sockapi/shellwords"
)

// canTypeLiterally reports whether text survives a shell's line editor inside single quotes.
// A line editor acts on control characters, and fish interprets a backslash even inside quotes.
func canTypeLiterally(text string) bool {
	return sanitize.SanitizeLine(text) == text && !strings.Contains(text, `\`)
}

// quoteForPrompt returns a command line that can be typed at the prompt of sh, bash, zsh or fish.
func quoteForPrompt(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		if canTypeLiterally(arg) {
			words[i] = shellwords.Quote(arg)
		} else {
			words[i] = `"$(printf '` + escapeForPrintf(arg) + `')"`
		}
	}
	return strings.Join(words, " ")
}

// escapeForPrintf returns a format that prints text, and that has no quote or control character.
func escapeForPrintf(text string) string {
	var format strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		text = text[size:]
		isSpecial := strings.ContainsRune(`\%'"!`, r) || r == '-' && format.Len() == 0
		if !isSpecial && r != utf8.RuneError && sanitize.SanitizeLine(character) == character {
			format.WriteString(character)
			continue
		}
		for _, b := range []byte(character) {
			fmt.Fprintf(&format, `\%03o`, b)
		}
	}
	return format.String()
}
