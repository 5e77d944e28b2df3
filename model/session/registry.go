package session

import (
	"fmt"
	"slices"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/panes"
	"magmux/panes/program"
	"magmux/panes/term"
	"magmux/sockapi"
)

// maxTombstones limits the closed panes that are listed, and so the size of every client's first snapshot.
const maxTombstones = 1000

// Panes returns all panes in the order of their ids, including tombstones. The caller must not change the slice.
func (s *Session) Panes() []*Pane { return s.panes }

// OpenPanes is Panes without the tombstones.
func (s *Session) OpenPanes() []*Pane { return s.openPanes }

// FindPane returns nil for an id that was never assigned, or whose tombstone has been dropped.
func (s *Session) FindPane(id sockapi.PaneID) *Pane {
	i, found := slices.BinarySearchFunc(s.panes, id, func(p *Pane, id sockapi.PaneID) int { return int(p.ID - id) })
	if found {
		return s.panes[i]
	}
	return nil
}

// ResolveIDs returns the panes with the given ids, all of which must exist.
func (s *Session) ResolveIDs(ids []sockapi.PaneID) []*Pane {
	resolved := make([]*Pane, len(ids))
	for i, id := range ids {
		resolved[i] = s.FindPane(id)
	}
	return resolved
}

// FindRun returns the pane whose current process is run, or nil.
func (s *Session) FindRun(run effect.RunID) *Pane {
	if id, found := s.runs[run]; found {
		return s.FindPane(id)
	}
	return nil
}

// HasProcess reports whether p's current run is a process of this session that has not been terminated.
func (s *Session) HasProcess(p *Pane) bool {
	_, found := s.runs[p.Run]
	return found
}

// Lookup resolves ref to an open pane, without any check of the caller's rights.
// An empty ref is valid only if there is one pane, and a label only if it is unique.
func (s *Session) Lookup(ref sockapi.PaneRef) (*Pane, error) {
	if ref.IsSet && ref.Label == "" {
		switch p := s.FindPane(ref.ID); {
		case p != nil && p.MovedTo != nil:
			return nil, sockapi.NoSuchPane.Errorf("%v", p.NewDeadError())
		case p == nil || p.Closed():
			return nil, sockapi.NoSuchPane.Errorf("no pane %d (it may have been closed)", ref.ID)
		default:
			return p, nil
		}
	}
	var ids []sockapi.PaneID
	for _, p := range s.openPanes {
		if ref.IsSet && p.UID == ref.Label {
			return p, nil
		}
		if ref.IsSet && p.Label == ref.Label || !ref.IsSet && p.HasSlot() {
			ids = append(ids, p.ID)
		}
	}
	switch {
	case len(ids) == 1:
		return s.FindPane(ids[0]), nil
	case len(ids) > 1 && ref.IsSet:
		return nil, sockapi.BadRequest.Errorf("pane: the label %q belongs to panes %v; give an id", ref.Label, ids)
	case len(ids) > 1:
		return nil, sockapi.BadRequest.Errorf("pane is missing: give one of %v", ids)
	case ref.IsSet:
		return nil, sockapi.NoSuchPane.Errorf("no pane labelled %.128q (it may have been closed)", ref.Label)
	}
	return nil, sockapi.NoSuchPane.Errorf("no pane is open")
}

// NextID returns the id of the next pane that is added.
func (s *Session) NextID() sockapi.PaneID {
	if len(s.panes) == 0 {
		return 0
	}
	return s.panes[len(s.panes)-1].ID + 1
}

// NewRun returns an unused id for a process or a link.
func (s *Session) NewRun() effect.RunID {
	s.lastRun++
	return s.lastRun
}

// NewPane returns a pane with the next id. The id is not reserved until Add.
func (s *Session) NewPane(kind panes.Kind, label string, spec program.Spec) *Pane {
	p := &Pane{ID: s.NextID(), Kind: kind, Label: label, Spec: spec}
	p.UID = fmt.Sprint(s.Config.UID, "-", p.ID)
	s.createEmulator(p, term.MinSize, term.MinSize, nil)
	for range s.terminalCount {
		p.AddViewport()
	}
	return p
}

// Add registers p, and drops the oldest tombstones if there are too many.
// With -w or --timeout it keeps them all, because they determine the exit status.
func (s *Session) Add(p *Pane) {
	for len(s.panes)-len(s.openPanes) > maxTombstones && !s.Config.HasExitStatus() {
		oldest := slices.IndexFunc(s.panes, (*Pane).Closed)
		s.panes = slices.Delete(s.panes, oldest, oldest+1)
	}
	s.panes = append(s.panes, p)
	if !p.Closed() {
		s.openPanes = append(s.openPanes, p)
	}
}

// AddPanel creates the control panel's pane.
func (s *Session) AddPanel() {
	s.panel = s.NextID()
	s.Add(s.NewPane(panes.Panel, "", program.Spec{}))
}

// Panel returns the control panel's pane, or nil before AddPanel.
func (s *Session) Panel() *Pane { return s.FindPane(s.panel) }

// AddTerminal gives every pane a viewport for one more terminal, and returns that terminal's id.
func (s *Session) AddTerminal() event.TerminalID {
	for _, p := range s.listEmulatedPanes() {
		p.AddViewport()
	}
	s.terminalCount++
	return event.TerminalID(s.terminalCount - 1)
}

// listEmulatedPanes returns the open panes, and the pane that is being opened.
func (s *Session) listEmulatedPanes() []*Pane {
	if p := s.getStartingPane(); p != nil {
		return append(slices.Clip(s.openPanes), p)
	}
	return s.openPanes
}

// Rename sets the label of p.
func (s *Session) Rename(p *Pane, label string) {
	s.Publish(event.PaneRenamed{Pane: p.ID, PreviousLabel: p.Label})
	p.Label = label
	s.Publish(event.StateChanged{Pane: p.ID})
	s.MarkStructureChanged()
}
