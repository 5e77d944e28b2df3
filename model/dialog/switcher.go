package dialog

import (
	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/finder"
	"magmux/sockapi"
)

// switcher is the box that lists every pane of every session.
type switcher struct {
	editor lineEditor
	query  sessionQuery
	list   list[*finder.Pane]
	filter finder.Filter
	// hasAnswer is set by the first answer to the query, and hasMovedSelection by the user's navigation.
	hasAnswer, hasMovedSelection bool
	// isEnterPending is set by an Enter that came before the list was complete enough.
	isEnterPending bool
	// err is why the last Enter failed.
	err error
}

// NewSwitcher returns the switcher, with an initial filter.
func NewSwitcher(filter string) Dialog {
	if filter != "" {
		filter += " "
	}
	return &switcher{editor: newLineEditor(filter), list: list[*finder.Pane]{columns: listSwitcherColumns()}}
}

func (*switcher) Mode() command.Mode { return command.Browsing }

func (s *switcher) Update(env *Environment, msg tea.Msg) Result {
	switch msg := msg.(type) {
	case Opened:
		s.updateRows(env)
		return s.query.start(env)
	case effect.SessionsQueried:
		if s.query.accept(msg) {
			return s.handleAnswer(env)
		}
	case Key:
		return s.handleKey(env, msg)
	case tea.PasteMsg:
		s.editFilter(env, msg)
	case RowClicked:
		isSelectable, wasSelected := s.list.handleClick(msg)
		if isSelectable {
			s.hasMovedSelection, s.err = true, nil
		}
		if wasSelected {
			return s.handleKey(env, NewKey(tea.KeyEnter))
		}
	}
	return Result{}
}

func (s *switcher) handleAnswer(env *Environment) Result {
	s.hasAnswer = true
	s.updateRows(env)
	if !s.isEnterPending || !s.isSelectionFinal() {
		return Result{}
	}
	s.isEnterPending = false
	result := s.switchToSelection(env)
	result.ReleasesInput = true
	return result
}

// isSelectionFinal reports whether Enter can act, so that fast typing selects the same pane as slow typing.
func (s *switcher) isSelectionFinal() bool {
	_, hasSelection := s.list.getSelected()
	return s.query.Done || s.hasMovedSelection || s.hasAnswer && hasSelection
}

func (s *switcher) handleKey(env *Environment, key Key) Result {
	s.err, s.isEnterPending = nil, false
	switch {
	case key.isCancel():
		return Result{IsClosed: true}
	case key.Name == "enter" && s.isSelectionFinal():
		return s.switchToSelection(env)
	case key.Name == "enter":
		s.isEnterPending = true
		return Result{HoldsInput: true}
	case key.Name == "ctrl+r":
		return s.query.start(env)
	case s.list.handleNavigationKey(env, key.Name):
		s.hasMovedSelection = true
	case key.Name == "ctrl+u" && s.editor.getText() != "":
		s.editor.setText("")
		s.hasMovedSelection = false
		s.applyFilter(env)
	default:
		s.editFilter(env, key)
	}
	return Result{}
}

func (s *switcher) editFilter(env *Environment, msg tea.Msg) {
	if s.editor.edit(msg) {
		s.hasMovedSelection = false
		s.applyFilter(env)
	}
}

func (s *switcher) updateRows(env *Environment) {
	var rows []listRow[*finder.Pane]
	for _, p := range env.newFinderContext().ListPanes(s.query.listWithOwnSession(env)) {
		rows = append(rows, listRow[*finder.Pane]{id: p.Target, value: p, cells: buildSwitcherCells(env, p)})
	}
	s.list.setRows(rows)
	s.applyFilter(env)
}

func (s *switcher) applyFilter(env *Environment) {
	s.filter = finder.ParseFilter(s.editor.getText())
	s.list.filter(s.filter.Match)
	if !s.hasMovedSelection {
		s.list.selectFirst(func(row listRow[*finder.Pane]) bool {
			return !isCurrentPane(row.value) && env.checkPaneReachable(row.value) == nil
		})
	}
}

func isCurrentPane(p *finder.Pane) bool { return p.Here && p.Focused != nil && *p.Focused }

func (env *Environment) checkPaneReachable(p *finder.Pane) error {
	return env.checkSessionReachable(p.Sock, p.Kind)
}

func (s *switcher) switchToSelection(env *Environment) Result {
	row, found := s.list.getSelected()
	if !found {
		return Result{}
	}
	destination := sockapi.Destination{Sock: row.value.Sock, Focus: sockapi.ByID(row.value.Pane)}
	s.err = env.checkPaneReachable(row.value)
	if destination.Sock == env.Session.Config.Sock { // the pane may have closed since it was listed
		_, s.err = env.Session.Lookup(destination.Focus)
	}
	if s.err != nil {
		return Result{}
	}
	return env.newSwitchResult(destination)
}
