// Package remote shares panes between sessions. The receiving session fetches a pane (fetch.go), which then is
// either a mirror of the owner's pane (link.go) or has moved (at its previous owner, move.go).
package remote

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/sockapi"
)

// Store is the session's saved file, which must list a moving pane in at least one session at all times.
type Store interface {
	// CanWrite reports whether the session has a file.
	CanWrite() bool
	// SaveNow returns the number of the write that will have the current structure.
	SaveNow() (writeNumber int)
	// Flush starts any delayed write, and reports whether the file is up to date.
	Flush() (isCurrent bool)
}

// Sends reports whether a driver is typing into a pane.
type Sends interface{ HasPendingSend(sockapi.PaneID) bool }

// ExitStatus reports whether the status of a -w run depends on a pane.
type ExitStatus interface{ IsAwaited(*session.Pane) bool }

// A Remote is the submodel.
type Remote struct {
	session    *session.Session
	store      Store
	sends      Sends
	exitStatus ExitStatus

	fetches []*fetch
	// links maps each link to the pane at this end: a mirror, or a pane that has one.
	links map[effect.RunID]sockapi.PaneID
	// subscriptions has the mirrors that other sessions have of each pane.
	subscriptions map[sockapi.PaneID][]*mirrorSubscription
	moves         map[sockapi.PaneID]*outgoingMove
}

// New returns the submodel for s.
func New(s *session.Session, store Store, sends Sends, exitStatus ExitStatus) Remote {
	return Remote{
		session: s, store: store, sends: sends, exitStatus: exitStatus,
		links:         map[effect.RunID]sockapi.PaneID{},
		subscriptions: map[sockapi.PaneID][]*mirrorSubscription{},
		moves:         map[sockapi.PaneID]*outgoingMove{},
	}
}

// Commands returns the submodel's entries of the command table.
func (r *Remote) Commands() []command.Command {
	return []command.Command{
		{Handler: command.Serve(sockapi.Mirror, r.handleFetch)},
		{Handler: command.Serve(sockapi.Take, r.handleFetch)},
		{Target: command.OwnPane, Handler: command.Serve(sockapi.Lend, r.handleMirrorRequest)},
		{Target: command.OwnPane, Handler: command.Serve(sockapi.Yield, r.handleMoveRequest)},
	}
}

// A Timer is the message that a move of the process run has timed out.
type Timer struct{ run effect.RunID }

// Update handles the submodel's timer and the results of its effects.
func (r *Remote) Update(msg tea.Msg) {
	s := r.session
	switch msg := msg.(type) {
	case effect.Fetched:
		r.handleFetched(msg)
	case effect.PaneAccepted:
		r.handleAccepted(msg)
	case effect.PacketsReceived:
		for _, packet := range msg.Packets {
			s.Publish(packetReceived{link: msg.Link, packet: packet})
		}
	case effect.LinkDrained:
		r.withLink(msg.Link, func(p *session.Pane) { r.sendSnapshot(p, msg.Link) })
	case effect.LinkClosed:
		r.withLink(msg.Link, func(p *session.Pane) { r.handleLinkClosed(p, msg.Link) })
	case effect.Frozen:
		s.WithRun(msg.Run, r.handleFrozen)
	case effect.TransferEnded:
		s.StopTimer(Timer{msg.Run})
		s.WithRun(msg.Run, func(p *session.Pane) { r.finishMove(p, msg.IsCommitted) })
	case Timer:
		s.WithRun(msg.run, func(p *session.Pane) {
			err := sockapi.Timeout.Errorf("cannot move pane %d: the transfer timed out after %v", p.ID, moveTimeout)
			r.abortMove(p, err)
		})
	}
}

func (r *Remote) withLink(link effect.RunID, work func(*session.Pane)) {
	if id, found := r.links[link]; found {
		r.session.WithPane(id, work)
	}
}

// HandleOutput forwards each batch of output to the mirrors of p.
func (r *Remote) HandleOutput(p *session.Pane, data []byte) {
	r.sendToMirrors(p, effect.OutputPacket, data)
}

// HandleEvent implements the root model's subscriber.
func (r *Remote) HandleEvent(e event.Event, p *session.Pane) {
	switch e := e.(type) {
	case packetReceived:
		r.withLink(e.link, func(p *session.Pane) { r.handlePacket(p, e.link, e.packet) })
	case event.StateBroadcast:
		r.sendState(p)
	case event.ProcessInspected:
		if e.HasForegroundChanged {
			r.sendState(p)
		}
	case event.PaneResized, event.EmulatorReplaced:
		r.resyncMirrors(p)
	case event.PrivacyChanged:
		if e.Err != nil {
			r.stopSharing(p, e.Err)
		}
	case event.PaneClosed:
		delete(r.links, p.Run)
		r.stopSharing(p, p.NewDeadError())
		delete(r.moves, p.ID)
	case moveCommitted:
		r.closeMovedPane(p)
	case event.OpenFinished:
		r.session.Defer(acceptDue{})
	case acceptDue:
		r.acceptFetchedPanes()
	case event.SaveCompleted:
		r.resumeFetches(e)
		r.offerFrozenPanes()
	case event.SessionEnding:
		r.answerPendingCalls()
	}
}

func (r *Remote) stopSharing(p *session.Pane, reason error) {
	for _, subscription := range slices.Clone(r.subscriptions[p.ID]) {
		r.closeSubscription(p, subscription.link, reason.Error())
	}
	r.abortMove(p, reason)
}

func (r *Remote) answerPendingCalls() {
	for _, p := range r.session.OpenPanes() {
		r.abortMove(p, session.NewEndingError(sockapi.PaneDead))
	}
	for _, f := range r.fetches {
		r.session.Reply(f.origin, nil, session.NewEndingError(sockapi.Unsupported))
	}
}

// checkShareable validates another session's request for c.Pane.
func checkShareable(c *command.Context, args *sockapi.LinkArgs) error {
	switch config := &c.Session.Config; {
	case args.Revision != sockapi.LinkRevision:
		return sockapi.Unsupported.Errorf(
			"the session runs magmux %s, which cannot share panes with magmux %.40s", config.Version, args.Version)
	case args.UID == config.UID:
		return sockapi.BadRequest.Errorf("pane %d is in this session already", c.Pane.ID)
	case !c.Pane.HasSlot():
		return sockapi.Unsupported.Errorf("pane %d is a drawer, which cannot be mirrored or moved", c.Pane.ID)
	case c.Origin.Call.Descriptors != 1:
		return sockapi.BadRequest.Errorf("this request needs one descriptor: use mirror or take")
	}
	return c.Pane.CheckNotMoving()
}

// encodeForMirror returns the screen of p with historyRowCount rows of history, and the state that a mirror shows.
func encodeForMirror(p *session.Pane, historyRowCount int) sockapi.PaneTransfer {
	return sockapi.PaneTransfer{
		Pane: p.ID, Label: p.Label, Screen: p.Term.Snapshot(historyRowCount), MirrorState: p.EncodeMirrorState(),
	}
}
