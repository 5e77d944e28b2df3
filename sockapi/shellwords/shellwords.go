// Package shellwords builds command lines for a shell. It is under sockapi so that clients can import it too.
package shellwords

import (
	"slices"
	"strings"
)

// Quote joins words into a command line for a POSIX shell.
func Quote(words ...string) string {
	const safeCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./:,@%"
	quoted := slices.Clone(words)
	for i, word := range quoted {
		if word == "" || strings.Trim(word, safeCharacters) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
