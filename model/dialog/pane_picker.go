package dialog

import (
	"cmp"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/panes/theme"
	"magmux/sockapi"
)

// A panePicker lists the panes that other sessions can share or give up.
type panePicker struct {
	query sessionQuery
	// The id of a row is "SESSION:UID". Unlike a pane id, a uid cannot name another pane after a session restarts.
	list list[struct{}]
}

// NewPanePicker returns the list of other sessions' panes.
func NewPanePicker() Dialog {
	p := &panePicker{}
	p.list.columns = []column{
		{minWidth: 4, maxWidth: 6, priority: 4},       // id
		{minWidth: 6, maxWidth: 24, priority: 3},      // label
		{minWidth: 6, maxWidth: 28, priority: 2},      // program
		{minWidth: 10, maxWidth: 12, priority: 1},     // state
		{minWidth: 10, maxWidth: 40, suffixWidth: 40}, // directory
	}
	return p
}

func (*panePicker) Mode() command.Mode { return command.Browsing }

func (p *panePicker) Update(env *Environment, msg tea.Msg) Result {
	switch msg := msg.(type) {
	case Opened:
		p.updateRows(env.Theme)
		return p.query.start(env)
	case effect.SessionsQueried:
		if p.query.accept(msg) {
			p.updateRows(env.Theme)
		}
	case Key:
		return p.handleKey(env, msg)
	case RowClicked:
		if _, wasSelected := p.list.handleClick(msg); wasSelected {
			return p.handleKey(env, NewKey(tea.KeyEnter))
		}
	}
	return Result{}
}

func (p *panePicker) handleKey(env *Environment, key Key) Result {
	switch row, hasSelection := p.list.getSelected(); {
	case p.list.handleViKey(env, key.Name):
	case key.Name == "r" || key.Name == "ctrl+r":
		return p.query.start(env)
	case key.Name == "q" || key.isCancel():
		return Result{IsClosed: true}
	case hasSelection && (key.Name == "enter" || key.Name == "m"):
		verb := sockapi.Mirror
		if key.Name == "m" {
			verb = sockapi.Take
		}
		invocation := command.NewInvocation(verb, sockapi.SourceArgs{Source: row.id, Focus: true}, event.Origin{})
		return Result{IsClosed: true, Invocation: &invocation}
	}
	return Result{}
}

func (p *panePicker) updateRows(t *theme.Theme) {
	var rows []listRow[struct{}]
	for _, s := range p.query.Sessions {
		rows = append(rows, buildPickerRows(t, s)...)
	}
	if rows == nil {
		text := "looking for sessions…"
		if p.query.Err != nil {
			text = p.query.Err.Error()
		} else if p.query.Done {
			text = "no other session has a pane to share"
		}
		rows = []listRow[struct{}]{{cells: []cell{{text: text, color: t.Muted}}}}
	}
	p.list.setRows(rows)
}

// buildPickerRows returns a heading and the shareable panes of s, or nil if it has none.
func buildPickerRows(t *theme.Theme, s sockapi.Session) []listRow[struct{}] {
	if s.Hung {
		return []listRow[struct{}]{{cells: []cell{{text: s.Name + " does not answer", color: t.Warning}}}}
	}
	rows := []listRow[struct{}]{{cells: []cell{{text: s.Name, color: t.Accent, isBold: true}}}}
	for _, p := range s.Panes {
		if p.Closed || p.Private || p.Control || p.Drawer || p.Origin != "" {
			continue
		}
		state := cell{text: p.Agent, color: t.Accent}
		if p.Dead {
			state = cell{text: string(p.State), color: t.Muted}
		} else if p.Blocked != "" {
			state.color = t.Warning
		}
		rows = append(rows, listRow[struct{}]{id: s.Name + ":" + p.UID, cells: []cell{
			{text: fmt.Sprint("p", p.Pane), color: t.Muted}, {text: p.Label, isBold: true},
			{text: cmp.Or(p.Controller, p.Command, p.Cmd)}, state, {text: p.Cwd, color: t.Muted},
		}})
	}
	if len(rows) == 1 {
		return nil
	}
	return rows
}

func (p *panePicker) View(env *Environment) View {
	const footer = "Enter share · m move · r refresh · Esc"
	size := env.getMaxBoxSize()
	lines := p.list.render(env, min(size.W, max(len(footer), p.list.getPreferredWidth())), size.H)
	view, content := env.drawBox("panes of other sessions", lines, footer)
	p.list.markClickable(&view, content, 0, size.H)
	return view
}
