package session

import (
	"slices"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/panes/agent"
	"magmux/sockapi"
)

// CloseOptions are the parameters of Close.
type CloseOptions struct {
	// Force kills the processes that ignore the first signal.
	Force bool
	// EndsEmptySession ends the session if no pane is left. A driver's close does not, as it may open another.
	EndsEmptySession bool
}

type forcedClose struct {
	origin event.Origin
	pane   sockapi.PaneID
}

// Close terminates the process of p, and leaves a tombstone.
func (s *Session) Close(p *Pane, options CloseOptions) {
	s.Publish(event.PaneClosed{
		Pane:              p.ID,
		WasDoneByIdling:   p.IsDoneByIdling(),
		WasAgentErrored:   p.Running() && p.Agent.Status() == agent.Errored,
		PendingExitStatus: p.pendingExitStatus,
	})
	s.detachLog(p)
	s.terminateProcess(p, options.Force)
	if drawer := slices.Index(s.drawers[:], p.ID); drawer >= 0 {
		s.drawers[drawer] = sockapi.NoPane
	}
	s.RemoveFromWindow(p)
	p.Close(s.Now())
	p.Notes = nil
	s.openPanes = slices.DeleteFunc(s.openPanes, func(other *Pane) bool { return other == p })

	s.Publish(event.InputClosed{Pane: p.ID, Err: p.NewDeadError()})
	s.Publish(event.TrackerUpdated{Pane: p.ID})
	s.finishRespawn(p, p.NewDeadError())
	s.Publish(event.ProcessEnded{Pane: p.ID})
	s.resumeOpenQueue(p)
	s.Broadcast(sockapi.PaneClosed{Pane: p.ID})
	s.Defer(event.PaneReleased{Pane: p.ID, EndsEmptySession: options.EndsEmptySession && p.HasSlot()})
	s.Defer(event.CompletionChanged{})
}

// ReplyWhenTerminated answers the forced close of p once its processes have ended.
func (s *Session) ReplyWhenTerminated(p *Pane, origin event.Origin) {
	s.forcedCloses[p.Run] = forcedClose{origin, p.ID}
}

func (s *Session) finishForcedClose(run effect.RunID) {
	if pending, found := s.forcedCloses[run]; found {
		delete(s.forcedCloses, run)
		s.Reply(pending.origin, &sockapi.ClosePaneResult{Pane: pending.pane, Closed: true}, nil)
	}
}
