package dialog

import (
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"magmux/model/command"
	"magmux/model/style"
	"magmux/panes"
	"magmux/panes/theme"
)

// A confirmation runs its invocation after y. Any other key, or a paste, is a no.
type confirmation struct {
	question   string
	invocation command.Invocation
}

// NewConfirmation returns a dialog that asks question, and runs invocation after a yes.
func NewConfirmation(question string, invocation command.Invocation) Dialog {
	return &confirmation{question, invocation}
}

func (*confirmation) Mode() command.Mode { return command.Confirming }

func (c *confirmation) Update(_ *Environment, msg tea.Msg) Result {
	switch msg := msg.(type) {
	case Key:
		if msg.Name == "y" || msg.Name == "Y" {
			return Result{IsClosed: true, Invocation: &c.invocation}
		}
		return Result{IsClosed: true}
	case tea.PasteMsg:
		return Result{IsClosed: true}
	}
	return Result{}
}

// View draws a box over the focused pane, or a plain notice if the box does not fit.
func (c *confirmation) View(env *Environment) View {
	t, area := env.Theme, env.Window.GetNoticeArea()
	text := theme.Style{Fg: t.Text, Bg: t.Surface, Bold: true}.Render(c.question) +
		theme.Style{Fg: t.Failure, Bg: t.Surface, Bold: true}.Render(" y/n")
	box := env.newSurfaceStyle().Padding(0, 2).
		Border(lipgloss.RoundedBorder()).BorderForeground(t.Failure).BorderBackground(t.Surface).Render(text)
	if width, height := lipgloss.Size(box); width <= area.W && height <= area.H {
		return View{Layers: []style.Layer{style.PlaceText(box, area, lipgloss.Center, lipgloss.Center)}}
	}
	notice := panes.Notice{Text: c.question + " y/n", Tone: panes.Failure}
	return View{Layers: []style.Layer{style.PlaceNotice(t, notice, area, lipgloss.Center, lipgloss.Center)}}
}
