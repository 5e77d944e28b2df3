package dialog

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"magmux/model/command"
	"magmux/model/layout"
	"magmux/model/style"
	"magmux/panes"
	"magmux/sockapi"
)

const (
	maxHistoryLength      = 100
	maxVisibleCompletions = 10
)

// prompt is the command line.
type prompt struct {
	editor lineEditor
	// pane had the focus when the prompt opened, and is the one that its command applies to.
	pane sockapi.PaneID
	// cycle has the completions that Tab is stepping through, and cycleIndex is the current one.
	cycle      []completion
	cycleIndex int
	// historyOffset is how many entries ago the current line was entered, or 0.
	historyOffset int
}

// A completion is a whole line, with its label and description in the list.
type completion struct{ text, label, help string }

// NewPrompt returns the command line for the focused pane id.
func NewPrompt(id sockapi.PaneID) Dialog { return &prompt{pane: id} }

func (*prompt) Mode() command.Mode { return command.Prompting }

func (p *prompt) Update(env *Environment, msg tea.Msg) Result {
	switch msg := msg.(type) {
	case Key:
		return p.handleKey(env, msg)
	case tea.PasteMsg:
		p.editor.edit(msg)
	case RowClicked:
		completions, _ := p.getVisibleCompletions(env)
		p.cycle = nil
		p.editor.setText(completions[msg.Index].text)
	}
	return Result{}
}

func (p *prompt) handleKey(env *Environment, key Key) Result {
	if key.Name != "tab" && key.Name != "shift+tab" {
		p.cycle = nil
	}
	switch name := key.Name; {
	case key.isCancel(), name == "backspace" && p.editor.getText() == "":
		return Result{IsClosed: true}
	case name == "enter":
		invocation, err := p.submit(env)
		return Result{IsClosed: true, Invocation: invocation, Err: err}
	case name == "tab":
		p.complete(env.Keymaps.Table, 1)
	case name == "shift+tab":
		p.complete(env.Keymaps.Table, -1)
	case name == "up" || name == "ctrl+p":
		p.moveInHistory(*env.History, 1)
	case name == "down" || name == "ctrl+n":
		p.moveInHistory(*env.History, -1)
	default:
		p.editor.edit(key)
	}
	return Result{}
}

// submit returns a nil invocation for an empty line.
func (p *prompt) submit(env *Environment) (*command.Invocation, error) {
	line := strings.TrimSpace(p.editor.getText())
	if line == "" {
		return nil, nil
	}
	history := slices.DeleteFunc(*env.History, func(entry string) bool { return entry == line })
	*env.History = append(history[max(0, len(history)+1-maxHistoryLength):], line)
	invocation, err := env.Keymaps.Table.ParseLine(line)
	if err == nil {
		err = env.restoreFocus(p.pane)
	}
	if err != nil {
		return nil, err
	}
	return &invocation, nil
}

func (p *prompt) moveInHistory(history []string, step int) {
	p.historyOffset = max(0, min(p.historyOffset+step, len(history)))
	if p.historyOffset == 0 {
		p.editor.setText("")
	} else {
		p.editor.setText(history[len(history)-p.historyOffset])
	}
}

// complete extends the line to the common prefix of its completions, and from there steps through them.
func (p *prompt) complete(table *command.Table, step int) {
	if p.cycle == nil {
		completions := listCompletions(table, p.editor.getText())
		var texts []string
		for _, c := range completions {
			texts = append(texts, c.text)
		}
		if prefix := findCommonPrefix(texts); len(completions) <= 1 || len(prefix) > len(p.editor.getText()) {
			if prefix != "" {
				p.editor.setText(prefix)
			}
			return
		}
		p.cycle, p.cycleIndex = completions, min(0, -step)
	}
	p.cycleIndex = (p.cycleIndex + step + len(p.cycle)) % len(p.cycle)
	p.editor.setText(p.cycle[p.cycleIndex].text)
}

// listCompletions returns the commands that start with line or, after a space, the choices of its command.
func listCompletions(table *command.Table, line string) (completions []completion) {
	word, text, hasArgument := strings.Cut(strings.ToLower(strings.TrimLeft(line, " ")), " ")
	if hasArgument {
		if entry := table.FindWord(word); entry != nil {
			for _, choice := range entry.Argument.Choices {
				if strings.HasPrefix(choice, strings.TrimLeft(text, " ")) {
					completions = append(completions, completion{text: word + " " + choice, label: choice})
				}
			}
		}
		return completions
	}
	for _, entry := range table.Named() {
		words := strings.Fields(entry.Words)
		if i := slices.IndexFunc(words, func(other string) bool { return strings.HasPrefix(other, word) }); i >= 0 {
			c := completion{text: words[i], label: words[i], help: entry.Help}
			if usage := entry.Argument.Usage; usage != "" {
				c.text += " "
				c.label += " " + usage
			}
			completions = append(completions, c)
		}
	}
	slices.SortFunc(completions, func(a, b completion) int { return strings.Compare(a.text, b.text) })
	return completions
}

// getVisibleCompletions returns the list above the prompt, and the index of the highlighted entry or -1.
func (p *prompt) getVisibleCompletions(env *Environment) (completions []completion, selectedIndex int) {
	if p.cycle != nil {
		return p.cycle, p.cycleIndex
	}
	return listCompletions(env.Keymaps.Table, p.editor.getText()), -1
}

func (p *prompt) View(env *Environment) View {
	if p.editor.getText() == "" {
		hint := panes.Notice{Text: "Tab lists the commands", Tone: panes.Quiet}
		view, _ := env.drawPromptLine(p.Mode(), ":", &p.editor, hint)
		return view
	}
	completions, selectedIndex := p.getVisibleCompletions(env)
	var hint panes.Notice
	word, _, _ := strings.Cut(strings.TrimSpace(p.editor.getText()), " ")
	if entry := env.Keymaps.Table.FindWord(word); entry != nil && len(completions) == 0 {
		hint = panes.Notice{Text: entry.Argument.Usage, Tone: panes.Quiet}
	}
	view, textColumn := env.drawPromptLine(p.Mode(), ":", &p.editor, hint)
	cols, rows := env.Window.Size()
	area := layout.Rect{X: textColumn - 1, W: cols - textColumn + 1, H: rows - 1}
	if count := min(len(completions), maxVisibleCompletions, area.H); count > 0 {
		view.FirstIndex = max(0, min(selectedIndex-count/2, len(completions)-count))
		lines := p.renderCompletions(env, completions, selectedIndex, view.FirstIndex, count)
		layer := style.PlaceText(lines, area, lipgloss.Left, lipgloss.Bottom)
		view.Layers, view.Rows = append(view.Layers, layer), layer.Rect
	}
	return view
}

// renderCompletions returns count lines, starting with completions[first].
func (p *prompt) renderCompletions(env *Environment, completions []completion, selectedIndex, first, count int) string {
	var labelWidth, helpWidth int
	for _, c := range completions {
		labelWidth, helpWidth = max(labelWidth, len(c.label)+2), max(helpWidth, len(c.help)+1)
	}
	t := env.Theme
	var lines []string
	for i, c := range completions[first : first+count] {
		label, help := env.newSurfaceStyle().Foreground(t.Text), env.newSurfaceStyle().Foreground(t.Muted)
		if first+i == selectedIndex {
			label = style.NewChipStyle(t, style.GetModeChip(t, p.Mode()).Color)
			help = label.Padding(0).Bold(false)
		}
		line := label.Padding(0, 1).Width(labelWidth).Render(c.label) + help.Width(helpWidth).Render(c.help)
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
