package session

import (
	"fmt"
	"slices"

	"magmux/model/event"
	"magmux/panes"
	"magmux/sockapi"
)

// A Drawer is one of the two floating panes. Each is opened when it is first shown.
type Drawer uint8

// The drawers.
const (
	ShellDrawer Drawer = iota
	ClaudeDrawer
	drawerCount
)

// FindDrawer returns the pane of drawer, or nil if it is not open.
func (s *Session) FindDrawer(drawer Drawer) *Pane { return s.FindPane(s.drawers[drawer]) }

// SetDrawer makes p the pane of drawer.
func (s *Session) SetDrawer(drawer Drawer, p *Pane) {
	p.Kind = panes.Drawer
	s.drawers[drawer] = p.ID
	isAbsent := func(id sockapi.PaneID) bool { return id == sockapi.NoPane }
	s.Window().SetFloating(slices.DeleteFunc(slices.Clone(s.drawers[:]), isAbsent))
}

// IsDrawerStarting reports whether an OpenRequest for drawer is pending.
func (s *Session) IsDrawerStarting(drawer Drawer) bool {
	return slices.ContainsFunc(s.openQueue, func(request *OpenRequest) bool {
		return request.Kind == panes.Drawer && request.Drawer == drawer
	})
}

// OpenDrawer queues the OpenRequest for drawer.
func (s *Session) OpenDrawer(drawer Drawer, origin event.Origin, takesFocus bool) {
	request := OpenRequest{Origin: origin, Kind: panes.Drawer, Drawer: drawer, Label: "drawer", TakesFocus: takesFocus}
	if drawer == ClaudeDrawer {
		request.Label, request.Spec.Command = "claude-drawer", "claude"
		w := s.Window()
		if current := w.FindLastFocused(w.Slots()); current != sockapi.NoPane {
			request.Spec.Env = []string{fmt.Sprint("MAGMUX_FOCUSED_PANE=", current)}
		}
	}
	s.Open(request)
}

// DescribeDrawer returns the result of the verb drawer.
func (s *Session) DescribeDrawer(drawer Drawer) *sockapi.DrawerResult {
	id := s.drawers[drawer]
	if id == sockapi.NoPane {
		return &sockapi.DrawerResult{}
	}
	return &sockapi.DrawerResult{Pane: &id, Shown: id == s.Window().Focus()}
}
