package persist

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"magmux/model/layout"
	"magmux/model/saved"
	"magmux/model/session"
	"magmux/model/window"
	"magmux/panes"
	"magmux/panes/program"
	"magmux/sockapi"
)

// maxKeptID limits the tombstones that keeping the saved ids needs. Above it, the panes are renumbered.
const maxKeptID = 999

// Restore creates the panes of the saved session, each with a shell. It does not fail
// if they do not fit: the layout returns when the window is large enough.
func (p *Persist) Restore() error {
	s, w, config := p.session, p.session.Window(), &p.session.Config
	snapshot := config.Saving.Restore
	ids := p.restorePanes(snapshot.Panes)
	w.SetTree(p.restoreTree(snapshot.Tree, ids), s.Panel().ID)

	name, options := w.Layout()
	if !config.Saving.HasLayoutFlag {
		name = layout.Name(snapshot.Layout)
	}
	options.MasterPercent, options.MasterCount = snapshot.Master.Percent, snapshot.Master.Count
	w.ForceLayout(name, options)
	if !config.HideStatus {
		w.SetStatusBar(window.StatusBar(slices.Index(statusBarNames[:], snapshot.StatusBar)))
	}
	focus, hasFocus := ids[snapshot.Focus]
	if !hasFocus || w.IsFloating(focus) {
		w.SetFocus(w.Slots()[0])
	}
	if hasFocus {
		w.SetFocus(focus)
	}
	if config.ShowPanel && !w.IsPanelShown() {
		w.ForcePanel()
	}
	p.assignCommands()
	return session.CheckInitialPaneCount(len(w.Slots()))
}

// restorePanes maps each id in the file to the new pane's id. The control panel takes the first unused id.
func (p *Persist) restorePanes(entries []saved.Pane) map[int]sockapi.PaneID {
	s := p.session
	entries = slices.SortedFunc(slices.Values(entries), func(a, b saved.Pane) int { return cmp.Compare(a.ID, b.ID) })
	ids, keepsIDs := map[int]sockapi.PaneID{}, entries[len(entries)-1].ID <= maxKeptID
	for _, entry := range entries {
		for keepsIDs && int(s.NextID()) < entry.ID {
			if s.Panel() == nil {
				s.AddPanel()
			} else {
				s.Add(&session.Pane{ID: s.NextID()})
			}
		}
		ids[entry.ID] = p.restorePane(entry)
	}
	if s.Panel() == nil {
		s.AddPanel()
	}
	return ids
}

func (p *Persist) restorePane(entry saved.Pane) sockapi.PaneID {
	s := p.session
	fallback := s.Config.Saving.FallbackDirectories[entry.Dir]
	pane := s.NewPane(panes.Shell, entry.Label, program.Spec{Dir: cmp.Or(fallback, entry.Dir)})
	hasSameUID := func(other *session.Pane) bool { return other.UID == entry.UID }
	if entry.UID != "" && !slices.ContainsFunc(s.Panes(), hasSameUID) {
		pane.UID = entry.UID
	}
	pane.SetPrivate(entry.Private)
	pane.SilenceTimeout = time.Duration(entry.SilenceSeconds) * time.Second
	pane.Persisted = session.PersistedFields{
		Dir: entry.Dir, Command: entry.Command, Resume: entry.Resume, OffersResume: entry.Resume != nil,
	}
	if drawer := slices.Index(drawerNames[:], entry.Drawer); drawer >= 0 {
		s.SetDrawer(session.Drawer(drawer), pane)
	}
	s.Add(pane)
	if fallback != "" {
		p.states.GetOrCreate(pane.ID).fallbackDirectory = fallback
		p.addWarning("%s was not found, so pane %d starts in %s", entry.Dir, pane.ID, fallback)
	}
	return pane.ID
}

func (p *Persist) restoreTree(node *saved.Node, ids map[int]sockapi.PaneID) *window.Tree {
	switch {
	case node.Panel:
		return layout.NewLeaf(p.session.Panel().ID)
	case node.Pane != nil:
		return layout.NewLeaf(ids[*node.Pane])
	}
	axis := layout.Axis(slices.Index(axisNames[:], node.Split))
	return layout.Join(p.restoreTree(node.First, ids), p.restoreTree(node.Second, ids), axis, node.Ratio)
}

// assignCommands runs each command that attach was given in the pane that had the same
// command or label, so that repeating the same command line adds no panes.
func (p *Persist) assignCommands() {
	s, w := p.session, p.session.Window()
	unassigned := s.ResolveIDs(w.Slots())
	for _, given := range s.Config.Commands {
		spec := program.Spec{Command: given.Line, Dir: s.Config.Saving.CommandDir}
		index := findPaneForCommand(unassigned, given)
		if index < 0 {
			pane := s.NewPane(panes.Command, given.Label, spec)
			s.Add(pane)
			w.Insert(pane.ID, window.Placement{Target: new(w.FindLargest())})
			continue
		}
		pane := unassigned[index]
		unassigned = slices.Delete(unassigned, index, index+1)
		pane.Label = cmp.Or(given.Label, pane.Label)
		if pane.Persisted.Resume != nil {
			p.addWarning("%s was not run, as pane %d has a conversation to resume", given.Line, pane.ID)
			continue
		}
		if previous := pane.Persisted.Command; previous != nil && previous.Line != given.Line {
			p.addWarning("%s no longer runs %s", given.Label, previous.Line)
		}
		pane.Kind, pane.Spec, pane.Persisted = panes.Command, spec, session.PersistedFields{}
		delete(p.states, pane.ID)
	}
}

// findPaneForCommand returns the index of the candidate with the same command line, or else the same label, or -1.
func findPaneForCommand(candidates []*session.Pane, given session.Command) int {
	index := slices.IndexFunc(candidates, func(pane *session.Pane) bool {
		hasCompatibleLabel := given.Label == "" || pane.Label == "" || pane.Label == given.Label
		return pane.Persisted.Command != nil && pane.Persisted.Command.Line == given.Line && hasCompatibleLabel
	})
	if index >= 0 || given.Label == "" {
		return index
	}
	return slices.IndexFunc(candidates, func(pane *session.Pane) bool {
		return pane.Label == given.Label && pane.Persisted.Resume == nil
	})
}

func (p *Persist) addWarning(format string, args ...any) {
	p.restoreWarnings = append(p.restoreWarnings, fmt.Sprintf(format, args...))
}
