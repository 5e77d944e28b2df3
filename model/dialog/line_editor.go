package dialog

import (
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"magmux/model/command"
	"magmux/model/style"
	"magmux/panes"
	"magmux/panes/grid"
	"magmux/panes/theme"
)

// maxLineLength is the limit on the characters in a prompt.
const maxLineLength = 4096

// A lineEditor is one line of editable text. Its textinput.Model is large, and so is created on first use.
type lineEditor struct{ model *textinput.Model }

func newLineEditor(text string) (editor lineEditor) {
	if text != "" {
		editor.setText(text)
	}
	return editor
}

func (e *lineEditor) getModel() *textinput.Model {
	if e.model == nil {
		e.model = new(textinput.New())
		e.model.CharLimit = maxLineLength
		e.model.SetVirtualCursor(false) // it would blink on a timer
		e.model.Focus()
	}
	return e.model
}

func (e *lineEditor) getText() string {
	if e.model == nil {
		return ""
	}
	return e.model.Value()
}

func (e *lineEditor) setText(text string) {
	e.getModel().SetValue(text)
	e.model.CursorEnd()
}

// edit applies a Key or a tea.PasteMsg, and reports whether the text has changed.
func (e *lineEditor) edit(msg tea.Msg) (hasChanged bool) {
	switch typed := msg.(type) {
	case Key:
		msg = typed.Press
	case tea.PasteMsg:
		msg = tea.PasteMsg{Content: typed.Content[:min(len(typed.Content), utf8.UTFMax*maxLineLength)]}
	}
	previous, model := e.getText(), e.getModel()
	*model, _ = model.Update(msg) // the command would read the clipboard
	return e.getText() != previous
}

// getVisibleText returns the part of the text that fits in width, and the cursor's column in it.
func (e *lineEditor) getVisibleText(width int) (text string, cursor int) {
	text = e.getText()
	if text == "" {
		return "", 0
	}
	cursor = ansi.StringWidth(string([]rune(text)[:e.model.Position()]))
	hiddenWidth := max(0, cursor+1-width)
	return ansi.Cut(text, hiddenWidth, hiddenWidth+width), cursor - hiddenWidth
}

// minPromptTextWidth is how many columns a prompt's text may take from the hint beside it.
const minPromptTextWidth = 24

// drawPromptLine draws editor over the window's last row, so that no pane changes size for a prompt.
// It also returns the column in which the text starts.
func (env *Environment) drawPromptLine(
	mode command.Mode, symbol string, editor *lineEditor, hint panes.Notice,
) (view View, textColumn int) {
	row, t := env.Window.LastRow(), env.Theme
	chip := style.GetModeChip(t, mode).View(t)
	textColumn = lipgloss.Width(chip + " " + symbol)
	hint.Text = " " + hint.Text + " "
	width := row.W - textColumn - lipgloss.Width(hint.Text)
	if width < min(minPromptTextWidth, len(editor.getText())+1) {
		hint.Text, width = "", max(1, row.W-textColumn)
	}
	text, cursor := editor.getVisibleText(width)
	text += strings.Repeat(" ", max(0, width-lipgloss.Width(text)))
	line := chip + theme.Style{Fg: t.Text, Bg: t.Surface}.Render(" "+symbol+text) +
		theme.Style{Fg: style.GetToneColor(t, hint.Tone), Bg: t.Surface}.Render(hint.Text)
	view.Layers = []style.Layer{style.PlaceText(line, row, lipgloss.Left, lipgloss.Top)}
	view.Cursor = &grid.Point{X: textColumn + cursor, Y: row.Y}
	return view, textColumn
}

// findCommonPrefix returns the longest prefix of all texts.
func findCommonPrefix(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	first, last, length := []rune(slices.Min(texts)), []rune(slices.Max(texts)), 0
	for length < min(len(first), len(last)) && first[length] == last[length] {
		length++
	}
	return string(first[:length])
}
