package finder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"magmux/model/saved"
	"magmux/sockapi"
)

// SavedSession is the kind of a session that is not running, and that attach would restore.
const SavedSession sockapi.SessionKind = "saved"

const savedPaneState sockapi.State = "saved"

// A Session is running or saved.
type Session struct {
	sockapi.Session
	SavedAt time.Time `json:"savedAt,omitzero"`
	// RestoreError is the reason that a saved session cannot be restored.
	RestoreError string `json:"problem,omitempty"`
}

// MergeSessions returns the running sessions, sorted by name, followed by those that are only saved.
func MergeSessions(running []sockapi.Session, files []saved.Entry) []Session {
	all := []Session{}
	for _, s := range running {
		all = append(all, Session{Session: s})
	}
	slices.SortFunc(all, func(a, b Session) int { return cmp.Compare(a.Name, b.Name) })
	for _, file := range files {
		if slices.ContainsFunc(running, func(s sockapi.Session) bool { return s.Name == file.Name }) {
			continue
		}
		s := Session{SavedAt: file.SavedAt}
		s.Name, s.Sock, s.Kind, s.Dir = file.Name, file.Sock, SavedSession, file.Dir
		if file.Err != nil {
			s.RestoreError = file.Err.Error()
		}
		for _, p := range file.Panes {
			s.Panes = append(s.Panes, sockapi.PaneState{
				Pane: sockapi.PaneID(p.ID), UID: p.UID, Label: p.Label, Private: p.Private, State: savedPaneState,
			})
		}
		all = append(all, s)
	}
	return all
}

// DescribePanes returns the labels or ids of the open panes, or the reason that they are unavailable.
func (s *Session) DescribePanes() string {
	switch {
	case s.Hung:
		return "(not answering)"
	case s.RestoreError != "":
		return "(" + s.RestoreError + ")"
	}
	var names []string
	for _, p := range s.Panes {
		if !p.Closed && !p.Control {
			names = append(names, cmp.Or(p.Label, fmt.Sprint(p.Pane)))
		}
	}
	return strings.Join(names, " ")
}
