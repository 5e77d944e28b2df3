package session

import (
	"cmp"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/window"
	"magmux/panes"
	"magmux/panes/program"
	"magmux/sockapi"
)

// An OpenRequest is a new pane that waits for its process. Requests run one at a time, and the layout
// changes only once the process has started, so a failure resizes no other pane and consumes no id.
type OpenRequest struct {
	Origin event.Origin
	Kind   panes.Kind
	// Drawer applies if Kind is panes.Drawer.
	Drawer     Drawer
	Label      string
	Spec       program.Spec
	Placement  window.Placement
	TakesFocus bool
	// Tag is the caller's label for the ledger.
	Tag string
	// Parent, if set, is the pane whose directory and privacy the new pane inherits.
	Parent *sockapi.PaneID

	isPrivate bool
	// pane is set once the request is first in the queue, and its process is starting.
	pane *Pane
}

// Open queues request. Its origin gets a reply once the pane is open, or cannot be opened.
func (s *Session) Open(request OpenRequest) {
	if request.Parent != nil {
		request.isPrivate = s.FindPane(*request.Parent).IsPrivate()
	}
	s.Publish(event.OpenQueued{Origin: request.Origin})
	s.openQueue = append(s.openQueue, &request)
	if len(s.openQueue) == 1 {
		s.startNextOpen()
	}
}

// HasQueuedOpens reports whether any OpenRequest is pending.
func (s *Session) HasQueuedOpens() bool { return len(s.openQueue) > 0 }

// IsNextIDTaken reports whether a pane that is starting will get NextID.
func (s *Session) IsNextIDTaken() bool { return s.getStartingPane() != nil }

func (s *Session) getStartingPane() *Pane {
	if len(s.openQueue) == 0 {
		return nil
	}
	return s.openQueue[0].pane
}

// startNextOpen spawns the process of the first request that fits, and fails the requests before it.
func (s *Session) startNextOpen() {
	for len(s.openQueue) > 0 {
		request := s.openQueue[0]
		if request.Parent != nil {
			parent := s.FindPane(*request.Parent)
			if parent != nil && parent.Running() && s.HasProcess(parent) {
				s.Inspect(parent) // it may have changed directory since the last inspection
				return
			}
			request.inheritDirectory(parent)
		}
		err := s.spawnRequestedPane(request)
		if err == nil {
			return
		}
		s.openQueue = s.openQueue[1:]
		s.failOpen(request, err)
	}
}

func (r *OpenRequest) inheritDirectory(parent *Pane) {
	r.Parent = nil
	if parent != nil {
		r.Spec.Dir = parent.Directory()
	}
}

// resumeOpenQueue follows an inspection of p or the end of its process, for which the first request may be waiting.
func (s *Session) resumeOpenQueue(p *Pane) {
	if len(s.openQueue) > 0 && s.openQueue[0].Parent != nil && *s.openQueue[0].Parent == p.ID {
		s.openQueue[0].inheritDirectory(p)
		s.startNextOpen()
	}
}

func (s *Session) checkPaneLimit() error {
	if len(s.Window().Slots()) >= MaxPanes {
		return sockapi.Busy.Errorf("cannot open more than %d panes: close one first", MaxPanes)
	}
	return nil
}

// CheckCapacity returns an error if one more pane would exceed the limit, or would not fit at the default placement.
func (s *Session) CheckCapacity() error {
	_, err := s.Window().Measure(s.NextID(), window.Placement{})
	return cmp.Or(s.checkPaneLimit(), err)
}

func (s *Session) spawnRequestedPane(request *OpenRequest) error {
	err := s.checkPaneLimit()
	size := s.Window().GetFloatingSize()
	if err == nil && request.Kind != panes.Drawer {
		size, err = s.Window().Measure(s.NextID(), request.Placement)
	}
	if err != nil {
		return err
	}
	p := s.NewPane(request.Kind, request.Label, request.Spec)
	p.SetPrivate(request.isPrivate)
	request.pane = p
	s.createEmulator(p, size.W, size.H, nil)
	s.spawn(p)
	return nil
}

// finishOpen completes the first request, whose process has started or has failed with err.
func (s *Session) finishOpen(err error) {
	request := s.openQueue[0]
	s.openQueue = s.openQueue[1:]
	if err != nil {
		delete(s.runs, request.pane.Run)
		s.failOpen(request, err)
	} else {
		s.addOpenedPane(request)
	}
	s.startNextOpen()
	if err == nil { // after any failure of the next request, which drops the input that was held for it
		s.Publish(event.OpenFinished{Origin: request.Origin})
	}
	s.Defer(event.CompletionChanged{})
}

func (s *Session) addOpenedPane(request *OpenRequest) {
	p := request.pane
	if p.Kind == panes.Drawer {
		s.SetDrawer(request.Drawer, p)
	}
	s.insertPane(p, request.Placement, request.TakesFocus && s.CheckFocusMovable(request.Origin) == nil)
	public := p.Public()
	opened := sockapi.OpenPaneResult{
		Pane: p.ID, Cmd: public.State(false).Cmd, Label: p.Label, Cwd: public.StartDirectory(),
	}
	s.Broadcast(sockapi.PaneOpened(opened))
	s.Publish(event.PaneOpened{Pane: p.ID, Origin: request.Origin, Tag: request.Tag})
	if p.Kind == panes.Drawer {
		s.Reply(request.Origin, s.DescribeDrawer(request.Drawer), nil)
	} else {
		s.Reply(request.Origin, &opened, nil)
	}
}

func (s *Session) failOpen(request *OpenRequest, err error) {
	s.Reply(request.Origin, nil, err)
	s.Publish(event.OpenFinished{Origin: request.Origin, Err: err})
}

// AddReceivedPane registers and lays out p, which came from another session, under the next id.
func (s *Session) AddReceivedPane(p *Pane, run effect.RunID, takesFocus bool) {
	p.ID, p.Run = s.NextID(), run
	if !p.IsMirror() {
		s.runs[run] = p.ID
	}
	s.insertPane(p, window.Placement{}, takesFocus)
}

// StartReceivedPane follows the commit of a transfer. A moved pane's process continues under this session's settings.
func (s *Session) StartReceivedPane(p *Pane) {
	s.Broadcast(sockapi.PaneOpened{Pane: p.ID, Cmd: p.CommandLine(), Label: p.Label, Cwd: p.Spec.Dir})
	s.timeSynchronizedUpdate(p)
	if !p.IsMirror() {
		if s.Config.Log {
			p.Term.StartLog()
		}
		s.openLog(p)
		s.reportColorScheme(p) // this session's terminal may have other colors
		s.writeReplies(p)
	}
	s.Publish(event.PaneReceived{Pane: p.ID})
	s.Publish(event.StateChanged{Pane: p.ID})
}
