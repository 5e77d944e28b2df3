package session

import (
	"magmux/model/event"
	"magmux/panes"
	"magmux/sockapi"
)

// This file decides what a caller may do with a private pane. Package command applies CheckAccess
// to every target. Whatever leaves the session about a pane is read from its panes.PublicView.

// CheckAccess returns an error if origin may not use p.
func CheckAccess(origin event.Origin, p *Pane) error {
	if p.IsPrivate() && !origin.IsUser() {
		return sockapi.Private.Errorf(
			"pane %d is private: only the user can use it, or make it public", p.ID)
	}
	return nil
}

// CheckFocusMovable returns an error if origin may not move the focus. The rest of
// what the user is typing in a private pane would go to a pane that drivers can read.
func (s *Session) CheckFocusMovable(origin event.Origin) error {
	if p := s.FocusedPane(); p != nil && CheckAccess(origin, p) != nil {
		return sockapi.Private.Errorf(
			"cannot move the focus from pane %d, which is private: only the user can", p.ID)
	}
	return nil
}

// TogglePrivacy makes p private or public. Only the user may request it.
func (s *Session) TogglePrivacy(p *Pane) {
	p.SetPrivate(!p.IsPrivate())
	if p.IsPrivate() {
		s.ShowNotice(panes.Info, "private: drivers can neither read this pane nor type in it")
	} else {
		p.Term.ClearArchivedLines() // the user cannot see them, and may have cleared them on purpose
		s.ShowNotice(panes.Warning, "public: drivers can read this pane, and its history")
	}
	s.Publish(event.PrivacyChanged{Pane: p.ID, Err: CheckAccess(event.Origin{Kind: event.Socket}, p)})
	s.Publish(event.StateChanged{Pane: p.ID})
	s.MarkStructureChanged()
}
