package agent

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"magmux/panes/term"
)

// readRows returns the screen's text, down to the last non-empty row.
func (t *Tracker) readRows() []string {
	return strings.Split(string(t.screen.AppendText(nil, 0, t.screen.TextEnd(), term.TextOptions{})), "\n")
}

func startsWith(row, prefix string) bool {
	return strings.HasPrefix(strings.TrimLeft(row, " "), prefix)
}

// findLastRow returns the index of the last row that starts with prefix after its indentation, or -1.
func findLastRow(rows []string, prefix string) int {
	for i, row := range slices.Backward(rows) {
		if startsWith(row, prefix) {
			return i
		}
	}
	return -1
}

// dedent joins rows and removes their common indentation.
func dedent(rows []string) string {
	margin := term.MaxCols
	for _, row := range rows {
		if text := strings.TrimLeft(row, " "); text != "" {
			margin = min(margin, len(row)-len(text))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(row[min(margin, len(row)):] + "\n")
	}
	return strings.Trim(text.String(), "\n")
}

// stripBorders joins the words of rows, without box-drawing characters.
func stripBorders(rows []string) string {
	var lines []string
	for _, row := range rows {
		words := strings.FieldsFunc(row, func(r rune) bool { return r == ' ' || r >= '─' && r <= '▟' })
		if len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}

// extractDialogText returns the block at the bottom of the screen, where agents draw their dialogs.
func extractDialogText(rows []string) string {
	const maxDialogHeight = 24
	top := len(rows) - 1
	for ; top > max(1, len(rows)-maxDialogHeight); top-- {
		isBorder := strings.HasPrefix(rows[top], "╭") || strings.HasPrefix(rows[top], "──") && top < len(rows)-3
		isSeparated := rows[top-1] == "" && (rows[top-2] == "" || startsWith(rows[top], opencodeBar))
		if isBorder || isSeparated && !anyOptionPattern().MatchString(rows[top]) {
			break
		}
	}
	if top == 1 {
		top = 0
	}
	return stripBorders(rows[top:])
}

// lazyRegexp compiles pattern on first use, which keeps that cost out of every command's startup.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	selectedOptionPattern   = lazyRegexp(`(?m)^[›❯●>] \d\. `)
	anyOptionPattern        = lazyRegexp(`^[›❯●> ]*\d\. `)
	unselectedOptionPattern = lazyRegexp(`(?m)^\d\. `)
)

func isMenu(text string) bool {
	return selectedOptionPattern().MatchString(text) && unselectedOptionPattern().MatchString(text)
}
