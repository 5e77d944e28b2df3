package dialog

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"magmux/model/command"
	"magmux/model/style"
	"magmux/panes/theme"
	"magmux/sockapi/sanitize"
)

// A helpLine is styled text. Padding after it takes its last style,
// so that the terminal is not sent a change of color that has no visible effect.
type helpLine struct {
	text      string
	width     int
	lastStyle theme.Style
}

// appendText returns l with text added at column.
func (l helpLine) appendText(column int, textStyle theme.Style, text string) helpLine {
	if text == "" {
		return l
	}
	return helpLine{l.pad(column) + textStyle.Render(text), max(l.width, column) + lipgloss.Width(text), textStyle}
}

func (l helpLine) pad(width int) string {
	if width <= l.width {
		return l.text
	}
	return l.text + l.lastStyle.Render(strings.Repeat(" ", width-l.width))
}

// buildHelpBlocks returns the lines of each section, wrapped to width.
func buildHelpBlocks(env *Environment, width int) (blocks [][]helpLine) {
	t := env.Theme
	buildParagraph := func(textStyle theme.Style, text string) (lines []helpLine) {
		textStyle.Bg = t.Surface
		for _, line := range wrapLines(text, width) {
			lines = append(lines, helpLine{}.appendText(0, textStyle, line))
		}
		return lines
	}
	if problems := env.Session.Config.Problems; len(problems) > 0 {
		block := buildParagraph(theme.Style{Fg: t.Failure, Bold: true}, "Skipped in the configuration")
		for _, problem := range problems {
			block = append(block, buildParagraph(theme.Style{Fg: t.Text}, problem)...)
		}
		blocks = append(blocks, block)
	}
	commands := env.Keymaps.Table.Named()
	for i, entry := range commands {
		if i == 0 || entry.Section != commands[i-1].Section {
			blocks = append(blocks, buildParagraph(theme.Style{Fg: t.Accent, Bold: true}, entry.Section.String()))
		}
		for _, row := range env.Keymaps.Describe(entry) {
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], buildRowLines(row, t, width)...)
		}
	}
	return blocks
}

// buildRowLines puts the keys of row on the left, or its command if it has no keys.
func buildRowLines(row command.HelpRow, t *theme.Theme, width int) []helpLine {
	keysWidth, keysStyle := min(helpKeysWidth, width/2), theme.Style{Fg: t.Warning, Bg: t.Surface}
	if row.Keys == "" {
		row.Keys, _, _ = strings.Cut(row.Line, " ")
		keysStyle.Fg = t.Muted
	}
	keys, text := wrapLines(row.Keys, keysWidth-1), wrapLines(row.Text, width-keysWidth)
	lines := slices.Repeat([]helpLine{{lastStyle: keysStyle}}, max(len(keys), len(text)))
	for y, line := range keys {
		lines[y] = lines[y].appendText(0, keysStyle, line)
	}
	for y, line := range text {
		lines[y] = lines[y].appendText(keysWidth, theme.Style{Fg: t.Text, Bg: t.Surface}, line)
	}
	return lines
}

func wrapLines(text string, width int) []string {
	text = sanitize.SanitizeLine(text)
	if len(text) > width {
		text = style.WrapText(text, max(1, width))
	}
	return strings.Split(text, "\n")
}

// joinColumns puts columns side by side, in lines of equal width.
func joinColumns(columns [][]helpLine, width int, blank theme.Style) (lines []string) {
	for y := range len(slices.MaxFunc(columns, func(a, b []helpLine) int { return len(a) - len(b) })) {
		line := helpLine{lastStyle: blank}
		for i, column := range columns {
			if x := i * (width + helpGutter); y < len(column) && column[y].text != "" {
				line = helpLine{line.pad(x) + column[y].text, max(line.width, x) + column[y].width, column[y].lastStyle}
			}
		}
		lines = append(lines, line.pad(len(columns)*(width+helpGutter)-helpGutter))
	}
	return lines
}

// balanceColumns distributes blocks, in order, over at most maxCount columns of minimal height.
func balanceColumns(blocks [][]helpLine, maxCount int) (columns [][]helpLine) {
	for height := len(slices.Concat(blocks...)) / maxCount; len(columns) == 0 || len(columns) > maxCount; height++ {
		columns = [][]helpLine{blocks[0]}
		for _, block := range blocks[1:] {
			if last := &columns[len(columns)-1]; len(*last)+1+len(block) <= height {
				*last = slices.Concat(*last, []helpLine{{}}, block)
			} else {
				columns = append(columns, block)
			}
		}
	}
	return columns
}
