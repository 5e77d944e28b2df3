package dialog

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/layout"
	"magmux/panes/theme"
)

const (
	helpKeysWidth, helpTextWidth = 16, 39
	helpGutter                   = 3
)

// help is the box that lists the keys.
type help struct {
	topLine int
	// lines is a cache, which is valid while the inputs equal cachedInputs.
	lines        []string
	cachedInputs helpInputs
}

// helpInputs is everything that the lines depend on. A reload of the configuration replaces the keymaps.
type helpInputs struct {
	size    layout.Rect
	isDark  bool
	keymaps *command.Keymaps
}

// NewHelp returns the help dialog.
func NewHelp() Dialog { return &help{} }

func (*help) Mode() command.Mode { return command.ReadingHelp }

func (h *help) Update(env *Environment, msg tea.Msg) Result {
	h.lines, h.cachedInputs = h.getLines(env)
	key, isKey := msg.(Key)
	if !isKey {
		return Result{}
	}
	page, count := h.cachedInputs.size.H, len(h.lines)
	step, isScrollKey := map[string]int{
		"j": 1, "down": 1, "k": -1, "up": -1, "space": page, "pgdown": page, "b": -page, "pgup": -page,
		"d": page / 2, "u": -page / 2, "G": count, "end": count, "g": -count, "home": -count,
	}[key.Name]
	h.topLine = max(0, min(h.topLine+step, count-page))
	return Result{IsClosed: !isScrollKey}
}

func (h *help) View(env *Environment) View {
	lines, inputs := h.getLines(env)
	page := inputs.size.H
	top, footer := max(0, min(h.topLine, len(lines)-page)), "Esc closes"
	if len(lines) > page {
		footer = fmt.Sprintf("j k scroll · %d%% · %s", 100*(top+page)/len(lines), footer)
	}
	title := fmt.Sprintf("Keys: once after %[1]s, or in normal mode (%[1]s Esc)", command.FormatKey(env.Keymaps.Prefix))
	view, _ := env.drawBox(title, lines[top:min(len(lines), top+page)], footer)
	return view
}

func (h *help) getLines(env *Environment) ([]string, helpInputs) {
	inputs := helpInputs{env.getMaxBoxSize(), env.Theme.Dark, env.Keymaps}
	if inputs == h.cachedInputs {
		return h.lines, inputs
	}
	width := min(inputs.size.W, helpKeysWidth+helpTextWidth)
	columns := balanceColumns(buildHelpBlocks(env, width), max(1, (inputs.size.W+helpGutter)/(width+helpGutter)))
	return joinColumns(columns, width, theme.Style{Bg: env.Theme.Surface}), inputs
}
