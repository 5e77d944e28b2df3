package persist

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"magmux/model/layout"
	"magmux/model/saved"
	"magmux/model/session"
	"magmux/model/window"
	"magmux/panes"
	"magmux/sockapi"
)

// The file's names for a window.StatusBar and for a layout.Axis.
var (
	statusBarNames = [...]string{
		window.StatusBarShown: saved.StatusBarShown, window.StatusBarHidden: saved.StatusBarHidden,
	}
	axisNames   = [...]string{layout.SideBySide: saved.SideBySide, layout.Stacked: saved.Stacked}
	drawerNames = [...]string{session.ShellDrawer: saved.ShellDrawer, session.ClaudeDrawer: saved.ClaudeDrawer}
)

// captureStructure sets latest and members from the session. Mirrors are not saved.
func (p *Persist) captureStructure() {
	s, w := p.session, p.session.Window()
	p.members = slices.DeleteFunc(slices.Clone(w.Slots()), p.isMirror)
	if len(p.members) == 0 {
		p.latest = saved.Session{}
		return
	}
	p.members = append(p.members, w.Floating()...)
	focus := w.FindLastFocused(p.members)
	if focus == sockapi.NoPane {
		focus = p.members[0]
	}
	p.latest = p.newSnapshot(int(focus))
	p.latest.StatusBar = statusBarNames[w.StatusBar()]
	p.latest.Tree = p.convertTree(w.Tree())
	p.latest.Panes = make([]saved.Pane, len(p.members))
	for i, id := range p.members {
		p.latest.Panes[i] = p.convertPane(s.FindPane(id))
	}
}

func (p *Persist) isMirror(id sockapi.PaneID) bool { return p.session.FindPane(id).IsMirror() }

// newSnapshot returns a saved session without panes.
func (p *Persist) newSnapshot(focus int) saved.Session {
	name, options := p.session.Window().Layout()
	return saved.Session{
		Dir: filterDirectory(p.session.Config.Dir), Layout: string(name), Focus: focus,
		Master: saved.Master{Percent: options.MasterPercent, Count: options.MasterCount},
	}
}

func (p *Persist) convertTree(tree *window.Tree) *saved.Node {
	panel := p.session.Panel().ID
	return layout.Fold(
		layout.Map(tree, func(id sockapi.PaneID) (sockapi.PaneID, bool) { return id, !p.isMirror(id) }),
		func(id sockapi.PaneID) *saved.Node {
			if id == panel {
				return &saved.Node{Panel: true}
			}
			return &saved.Node{Pane: new(int(id))}
		},
		func(first, second *saved.Node, axis layout.Axis, ratio float64) *saved.Node {
			return &saved.Node{Split: axisNames[axis], Ratio: ratio, First: first, Second: second}
		})
}

func (p *Persist) convertPane(pane *session.Pane) saved.Pane {
	entry := saved.Pane{
		ID: int(pane.ID), UID: pane.UID, Label: pane.Label, Private: pane.Public().IsRedacted(),
		SilenceSeconds: int(pane.SilenceTimeout / time.Second),
		Dir:            cmp.Or(pane.Persisted.Dir, p.getStartDirectory(pane)),
	}
	if pane.MovingTo != nil { // its uid moves with it, so a restore must create another
		entry.UID = ""
	}
	for drawer, name := range drawerNames {
		if pane == p.session.FindDrawer(session.Drawer(drawer)) {
			entry.Drawer = name
		}
	}
	if entry.Private {
		return entry
	}
	entry.Command, entry.Resume = pane.Persisted.Command, pane.Persisted.Resume
	if entry.Command == nil && pane.Kind == panes.Command {
		entry.Command = &saved.Command{Line: pane.CommandLine(), Dir: p.getStartDirectory(pane)}
		for _, variable := range pane.Spec.Env {
			name, _, _ := strings.Cut(variable, "=")
			entry.Command.EnvNames = append(entry.Command.EnvNames, name)
		}
	}
	return entry
}

func (p *Persist) getStartDirectory(pane *session.Pane) string {
	return filterDirectory(cmp.Or(pane.Spec.Dir, p.session.Config.Dir))
}

// filterDirectory returns directory, or "" if the file cannot hold it.
func filterDirectory(directory string) string {
	if !saved.IsValidDirectory(directory) {
		return ""
	}
	return directory
}

// addReservedPanes returns snapshot with each reserved pane beside its layout. Such a pane has no
// uid in the file, because its owner keeps that if the move fails.
func (p *Persist) addReservedPanes(snapshot saved.Session) saved.Session {
	for _, pane := range p.transfers.ListReservedPanes() {
		isListed := func(entry saved.Pane) bool { return entry.UID == pane.UID }
		if p.session.IsEnding() || slices.ContainsFunc(snapshot.Panes, isListed) {
			continue
		}
		entry := p.convertPane(pane)
		entry.UID = ""
		for _, other := range snapshot.Panes {
			entry.ID = max(entry.ID, other.ID+1)
		}
		node := &saved.Node{Pane: new(entry.ID)}
		if snapshot.Tree == nil {
			snapshot = p.newSnapshot(entry.ID)
		} else {
			node = &saved.Node{Split: saved.SideBySide, Ratio: 0.5, First: snapshot.Tree, Second: node}
		}
		snapshot.Tree, snapshot.Panes = node, append(slices.Clip(snapshot.Panes), entry)
	}
	return snapshot
}

// hasSameStructure compares everything but the focus. A change that restores the old value thus costs no write.
func hasSameStructure(a, b *saved.Session) bool {
	return a.Dir == b.Dir && a.Layout == b.Layout && a.Master == b.Master && a.StatusBar == b.StatusBar &&
		isSameNode(a.Tree, b.Tree) && slices.EqualFunc(a.Panes, b.Panes, isSamePane)
}

func isSameNode(a, b *saved.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Pane != nil && b.Pane != nil {
		return *a.Pane == *b.Pane
	}
	return a.Panel == b.Panel && a.Split == b.Split && a.Ratio == b.Ratio &&
		isSameNode(a.First, b.First) && isSameNode(a.Second, b.Second)
}

func isSamePane(a, b saved.Pane) bool {
	hasSameCommands := isSameCommand(a.Command, b.Command) && isSameCommand(a.Resume, b.Resume)
	a.Command, a.Resume = b.Command, b.Resume
	return hasSameCommands && a == b
}

func isSameCommand(a, b *saved.Command) bool {
	return a == b || a != nil && b != nil && a.Line == b.Line && a.Dir == b.Dir && slices.Equal(a.EnvNames, b.EnvNames)
}

func countPrivatePanes(snapshot saved.Session) (count int) {
	for _, entry := range snapshot.Panes {
		if entry.Private {
			count++
		}
	}
	return count
}
