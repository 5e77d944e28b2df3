package dialog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/finder"
	"magmux/model/saved"
	"magmux/model/style"
	"magmux/panes"
	"magmux/panes/theme"
	"magmux/sockapi"
)

// sessionList is the box that lists the running and the saved sessions.
type sessionList struct {
	query sessionQuery
	list  list[finder.Session]
	// err is why the last Enter failed.
	err error
}

// NewSessionList returns the list of sessions.
func NewSessionList() Dialog {
	l := &sessionList{}
	l.query.WithSaved = true
	l.list.columns = []column{
		{minWidth: 14, maxWidth: 44, priority: 9, suffixWidth: 4},  // name
		{minWidth: 12, maxWidth: 14, priority: 8},                  // kind
		{minWidth: 11, maxWidth: 12, priority: 7},                  // most urgent status
		{minWidth: 12, maxWidth: 48, priority: 5, widthWeight: 1},  // panes
		{minWidth: 18, maxWidth: 48, priority: 6, suffixWidth: 48}, // directory
	}
	return l
}

func (*sessionList) Mode() command.Mode { return command.Browsing }

func (l *sessionList) Update(env *Environment, msg tea.Msg) Result {
	switch msg := msg.(type) {
	case Opened:
		l.updateRows(env)
		return l.query.start(env)
	case effect.SessionsQueried:
		if l.query.accept(msg) {
			l.updateRows(env)
		}
	case Key:
		return l.handleKey(env, msg)
	case RowClicked:
		isSelectable, wasSelected := l.list.handleClick(msg)
		if isSelectable {
			l.err = nil
		}
		if wasSelected {
			return l.switchToSelection(env)
		}
	}
	return Result{}
}

func (l *sessionList) handleKey(env *Environment, key Key) Result {
	l.err = nil
	switch {
	case key.isCancel(), key.Name == "q":
		return Result{IsClosed: true}
	case key.Name == "ctrl+r":
		return l.query.start(env)
	case key.Name == "enter":
		return l.switchToSelection(env)
	}
	l.list.handleViKey(env, key.Name)
	return Result{}
}

func (l *sessionList) switchToSelection(env *Environment) Result {
	row, _ := l.list.getSelected() // this session is always listed
	l.err = env.checkListedSession(&row.value)
	if l.err != nil {
		return Result{}
	}
	destination := sockapi.Destination{Sock: row.value.Sock}
	if row.value.Kind == finder.SavedSession {
		destination.Dir = env.Session.Config.Dir // any existing directory: the session changes to its own on restore
	}
	return env.newSwitchResult(destination)
}

func (env *Environment) checkListedSession(s *finder.Session) error {
	switch {
	case s.Hung:
		return fmt.Errorf("%s is not answering", s.Name)
	case s.RestoreError != "":
		return errors.New(s.RestoreError)
	}
	return env.checkSessionReachable(s.Sock, s.Kind)
}

func (l *sessionList) updateRows(env *Environment) {
	var files []saved.Entry
	if l.query.Done { // until then, any of them may turn out to be running
		files = l.query.Saved
	}
	var rows []listRow[finder.Session]
	for _, s := range finder.MergeSessions(l.query.listWithOwnSession(env), files) {
		rows = append(rows, listRow[finder.Session]{id: s.Name, value: s, cells: buildSessionCells(env, &s)})
	}
	l.list.setRows(rows)
}

func buildSessionCells(env *Environment, s *finder.Session) []cell {
	t, context := env.Theme, env.newFinderContext()
	name := cell{text: s.Name, isBold: true}
	kind := cell{text: string(s.Kind), color: t.Muted}
	contents := cell{text: s.DescribePanes()}
	switch {
	case s.Sock == context.Sock:
		name.color, kind = t.Normal, cell{text: "this session", color: t.Normal}
	case s.Hung:
		kind, contents.text = cell{text: "not answering", color: t.Failure}, ""
	case s.RestoreError != "":
		kind, contents.text = cell{text: "unusable", color: t.Failure}, ""
	case s.Kind == finder.SavedSession:
		name.color, contents.color = t.Muted, t.Muted
		kind.text = style.JoinNonEmpty(" ", "saved", context.FormatAge(s.SavedAt))
	case s.Kind == sockapi.ForegroundSession:
	case s.Attached:
		kind = cell{text: "attached", color: t.Success}
	case s.Kind == sockapi.BackgroundSession:
		kind = cell{text: "detached"}
	}
	status := buildUrgentStatusCell(t, context.ListPanes([]sockapi.Session{s.Session}))
	return []cell{name, kind, status, contents, {text: context.AbbreviateHome(s.Dir), color: t.Muted}}
}

func buildUrgentStatusCell(t *theme.Theme, candidates []*finder.Pane) cell {
	byUrgency := []finder.Status{finder.Blocked, finder.Errored, finder.Failed, finder.Finished, finder.Working}
	for _, status := range byUrgency {
		if i := slices.IndexFunc(candidates, func(p *finder.Pane) bool { return p.Status == status }); i >= 0 {
			notice := formatPaneStatus(candidates[i])
			return cell{text: notice.Text, color: style.GetToneColor(t, notice.Tone)}
		}
	}
	return cell{}
}

func (l *sessionList) View(env *Environment) View {
	size := env.getMaxBoxSize()
	width := min(size.W, max(minBoxWidth, l.list.getPreferredWidth()))
	below := []string{env.renderSeparator(width), env.renderHint(l.formatHint(env), width)}
	maxHeight := size.H - len(below)
	lines := append(l.list.render(env, width, maxHeight), below...)
	view, content := env.drawBox("Sessions", lines, "j k select · Enter opens · ^R refreshes · Esc closes")
	l.list.markClickable(&view, content, 0, maxHeight)
	return view
}

func (l *sessionList) formatHint(env *Environment) panes.Notice {
	row, _ := l.list.getSelected()
	s, context := &row.value, env.newFinderContext()
	switch err, unreachableErr := cmp.Or(l.err, l.query.Err), env.checkListedSession(s); {
	case err != nil:
		return panes.Notice{Text: err.Error(), Tone: panes.Failure}
	case unreachableErr != nil:
		return panes.Notice{Text: unreachableErr.Error(), Tone: panes.Warning}
	case s.Kind == finder.SavedSession:
		return panes.Notice{Text: "Enter restores it, with fresh shells", Tone: panes.Quiet}
	case s.Attached && s.Sock != context.Sock:
		return panes.Notice{Text: "Enter detaches the terminal that is showing it", Tone: panes.Quiet}
	}
	text := style.JoinNonEmpty(" · ", fmt.Sprint("pid ", s.PID), context.AbbreviateHome(s.Dir))
	return panes.Notice{Text: text, Tone: panes.Quiet}
}
