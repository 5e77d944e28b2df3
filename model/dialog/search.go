package dialog

import (
	"cmp"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/viewport"
	"magmux/sockapi"
)

// search is the prompt for a query. The viewport follows the query as it is typed, unless that would move a selection.
type search struct {
	editor lineEditor
	pane   sockapi.PaneID
	// symbol is "/" for a search down the text, and "?" for one up it.
	symbol string
	// previousQuery and previousOffset are those of the viewport when the prompt opened.
	previousQuery  string
	previousOffset int
	hasNoMatch     bool
}

// NewSearch returns the search prompt for view, which shows the pane id. symbol is "/" or "?".
func NewSearch(id sockapi.PaneID, view *viewport.Viewport, symbol string) Dialog {
	return &search{pane: id, symbol: symbol, previousQuery: view.Query(), previousOffset: view.Offset()}
}

// NewNoMatchError returns the error for a query that was not found.
func NewNoMatchError(query string) error { return fmt.Errorf("no match for %.60q", query) }

func (*search) Mode() command.Mode { return command.Searching }

// Update keeps the keyboard even if the pane has closed, so that the rest of the query does not reach a shell.
func (s *search) Update(env *Environment, msg tea.Msg) Result {
	key, isKey := msg.(Key)
	_, isPaste := msg.(tea.PasteMsg)
	switch {
	case key.isCancel(), key.Name == "backspace" && s.editor.getText() == "":
		s.editor.setText("")
		s.preview(env)
		return Result{IsClosed: true}
	case key.Name == "enter":
		return Result{IsClosed: true, Err: s.submit(env)}
	case (isKey || isPaste) && s.editor.edit(msg):
		s.preview(env)
	}
	return Result{}
}

func (s *search) submit(env *Environment) error {
	if err := env.restoreFocus(s.pane); err != nil {
		return err
	}
	view := env.Session.FindPane(s.pane).Viewport(int(env.Terminal))
	view.EnterScroll()
	query := cmp.Or(s.editor.getText(), s.previousQuery)
	if query != s.editor.getText() || view.HasCursor() {
		s.hasNoMatch = query != "" && !view.Search(query, s.symbol == "?")
	}
	if s.hasNoMatch {
		return NewNoMatchError(query)
	}
	return nil
}

func (s *search) preview(env *Environment) {
	env.Session.WithPane(s.pane, func(p *session.Pane) {
		view, query := p.Viewport(int(env.Terminal)), s.editor.getText()
		if !view.IsScrolling() || view.HasCursor() {
			return
		}
		isFound := view.Search(query, s.symbol == "?")
		s.hasNoMatch = !isFound && query != ""
		if !isFound {
			view.ScrollTo(s.previousOffset)
		}
	})
}

func (s *search) View(env *Environment) View {
	var hint panes.Notice
	if s.hasNoMatch {
		hint = panes.Notice{Text: "no match", Tone: panes.Failure}
	}
	view, _ := env.drawPromptLine(s.Mode(), s.symbol, &s.editor, hint)
	return view
}
