package dialog

import (
	"strings"

	"charm.land/lipgloss/v2"

	"magmux/model/layout"
	"magmux/model/style"
	"magmux/panes"
	"magmux/panes/grid"
	"magmux/sockapi/sanitize"
	"magmux/statusbar"
)

// minBoxWidth leaves enough space for a box's footer.
const minBoxWidth = 72

// newSurfaceStyle returns the base style of everything in a dialog.
func (env *Environment) newSurfaceStyle() lipgloss.Style {
	return lipgloss.NewStyle().Background(env.Theme.Surface)
}

// getMaxBoxSize returns the space inside the margin, border and padding of a box.
func (env *Environment) getMaxBoxSize() layout.Rect {
	area := env.Window.Area()
	return layout.Rect{W: max(1, area.W-6), H: max(1, area.H-4)}
}

// drawBox centers a box with lines in the window, and also returns the rectangle of those lines.
// They must be styled from newSurfaceStyle.
func (env *Environment) drawBox(title string, lines []string, footer string) (view View, content layout.Rect) {
	base := env.newSurfaceStyle()
	border := base.Foreground(env.Theme.Accent)
	labelWidth := min(env.getMaxBoxSize().W, max(lipgloss.Width(title), lipgloss.Width(footer))+len("  "))
	width := max(labelWidth, lipgloss.Width(strings.Join(lines, "\n")))
	renderBorder := func(left, text, right string, textStyle lipgloss.Style, alignment lipgloss.Position) string {
		text = textStyle.Render(" " + statusbar.Truncate(text, max(1, width-2)) + " ")
		text = lipgloss.PlaceHorizontal(width, alignment, text,
			lipgloss.WithWhitespaceChars("─"), lipgloss.WithWhitespaceStyle(border))
		return border.Render(left+"─") + text + border.Render("─"+right)
	}
	rows := []string{renderBorder("╭", title, "╮", border.Bold(true), lipgloss.Left)}
	for _, line := range lines {
		padding := base.Render(strings.Repeat(" ", width-lipgloss.Width(line)))
		rows = append(rows, border.Render("│ ")+line+padding+border.Render(" │"))
	}
	rows = append(rows, renderBorder("╰", footer, "╯", base.Foreground(env.Theme.Muted), lipgloss.Right))
	box := style.PlaceText(strings.Join(rows, "\n"), env.Window.Area(), lipgloss.Center, lipgloss.Center)
	return View{Layers: []style.Layer{box}}, layout.Rect{X: box.X + 2, Y: box.Y + 1, W: width, H: len(lines)}
}

// renderInput returns the line of a box for editor, with placeholder while that is empty, and the cursor's column.
func (env *Environment) renderInput(editor *lineEditor, placeholder string, width int) (line string, cursor int) {
	base, textWidth := env.newSurfaceStyle(), max(1, width-listMargin)
	text, cursor := editor.getVisibleText(textWidth)
	textStyle := base.Foreground(env.Theme.Text)
	if editor.getText() == "" {
		text = statusbar.Truncate(sanitize.SanitizeLine(placeholder), textWidth)
		textStyle = base.Foreground(env.Theme.Muted)
	}
	return base.Foreground(env.Theme.Accent).Bold(true).Render("› ") + textStyle.Render(text), listMargin + cursor
}

// getBoxCursor returns column of the first line in content, or nil if the window is too small to show it.
func (env *Environment) getBoxCursor(content layout.Rect, column int) *grid.Point {
	if !env.Window.Area().Contains(content.X+column, content.Y) {
		return nil
	}
	return &grid.Point{X: content.X + column, Y: content.Y}
}

// renderHint returns a line of a box. The text of hint may be untrusted.
func (env *Environment) renderHint(hint panes.Notice, width int) string {
	text := statusbar.Truncate(strings.Repeat(" ", listMargin)+sanitize.SanitizeLine(hint.Text), width)
	return env.newSurfaceStyle().Foreground(style.GetToneColor(env.Theme, hint.Tone)).Render(text)
}

func (env *Environment) renderSeparator(width int) string {
	return env.newSurfaceStyle().Foreground(env.Theme.Border).Render(strings.Repeat("─", width))
}
