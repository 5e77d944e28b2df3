package cli

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	tty "github.com/charmbracelet/x/term"

	"magmux/sockapi"
	"magmux/sockapi/sanitize"
)

// sanitizeOutput keeps a pane's text from controlling the user's terminal. For a pipe or a file it keeps format
// characters, such as a byte order mark, which are data.
func sanitizeOutput(text string) string {
	if tty.IsTerminal(os.Stdout.Fd()) {
		return sanitize.SanitizeText(text)
	}
	return sanitize.RemoveControlCharacters(text)
}

// printLines writes text with a newline at its end, unless it is empty.
func printLines(text string) error {
	if text == "" {
		return nil
	}
	_, err := os.Stdout.WriteString(strings.TrimSuffix(text, "\n") + "\n")
	return err
}

// printVerbatim adds a final newline only on a terminal, so that the next prompt has its own line.
func printVerbatim(text string) error {
	if tty.IsTerminal(os.Stdout.Fd()) {
		return printLines(text)
	}
	_, err := os.Stdout.WriteString(text)
	return err
}

func printJSON(value any) error {
	line, err := sockapi.MarshalLine(value)
	if err != nil {
		return err
	}
	return printLines(sanitize.EscapeJSON(line))
}

// formatTable aligns rows in columns. It sanitizes the cells in place, so each row takes one line.
func formatTable(rows [][]string) string {
	const gutter = 2
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = sanitize.SanitizeLine(cell)
			widths[i] = max(widths[i], ansi.StringWidth(row[i])) // tabwriter would count a wide character as one
		}
	}
	var text strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell)
			if i < len(row)-1 {
				line.WriteString(strings.Repeat(" ", widths[i]+gutter-ansi.StringWidth(cell)))
			}
		}
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return text.String()
}

// formatFields formats any result with one field per line, in the order of the JSON object.
func formatFields(_ any, result jsontext.Value) (string, error) {
	var text strings.Builder
	decoder := jsontext.NewDecoder(bytes.NewReader(result))
	if _, err := decoder.ReadToken(); err != nil {
		return "", err
	}
	for decoder.PeekKind() != jsontext.KindEndObject {
		var name string
		var value jsontext.Value
		if err := cmp.Or(json.UnmarshalDecode(decoder, &name), json.UnmarshalDecode(decoder, &value)); err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "%s:%s\n", name, formatValue(value))
	}
	return sanitize.SanitizeText(text.String()), nil
}

func formatValue(value jsontext.Value) (text string) {
	var words []string
	var items []jsontext.Value
	switch {
	case json.Unmarshal(value, &text) == nil:
		return " " + text
	case json.Unmarshal(value, &words) == nil:
		return " " + strings.Join(words, " ")
	case json.Unmarshal(value, &items) == nil:
		for _, item := range items {
			text += "\n  " + string(item)
		}
		return text
	}
	return " " + string(value)
}
