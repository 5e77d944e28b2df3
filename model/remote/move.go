package remote

import (
	"cmp"
	"encoding/json/v2"
	"maps"
	"slices"
	"time"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/panes/term"
	"magmux/sockapi"
	"magmux/sockapi/sanitize"
)

// The owner's side of a move is Freeze, Frozen, OfferTransfer and TransferEnded.
// Until the last, the pane is intact here, and continues unchanged if the move fails.

// moveTimeout is how long a pane stays frozen for a session that does not take it.
const moveTimeout = 10 * time.Second

type outgoingMove struct {
	// origin is nil once the call has been answered.
	origin   *event.Origin
	isFrozen bool
}

// moveCommitted closes a moved pane, once the other submodels have handled event.PaneMoved.
type moveCommitted struct{ event.PaneEvent }

// handleMoveRequest serves the verb yield, with which another session starts a move.
func (r *Remote) handleMoveRequest(c *command.Context, args *sockapi.LinkArgs) (*sockapi.None, error) {
	s, p := r.session, c.Pane
	if err := cmp.Or(checkShareable(c, args), p.CheckRunning()); err != nil {
		return nil, err
	}
	isStaying := func(id sockapi.PaneID) bool { return id != p.ID && r.moves[id] == nil }
	switch {
	case !slices.ContainsFunc(s.Window().Slots(), isStaying):
		return nil, sockapi.Unsupported.Errorf("pane %d is the session's last pane: mirror it instead", p.ID)
	case s.Config.EndsWhenDone() && r.exitStatus.IsAwaited(p):
		return nil, sockapi.Unsupported.Errorf(
			"the session runs with -w, and waits for pane %d: mirror it instead", p.ID)
	case r.sends.HasPendingSend(p.ID):
		return nil, sockapi.Busy.Errorf("pane %d has a pending send: try again later", p.ID)
	}
	p.MovingTo = new(sanitize.SanitizeLine(args.Session))
	r.moves[p.ID] = &outgoingMove{origin: new(c.Origin)}
	s.Emit(effect.Freeze{Run: p.Run, Call: c.Origin.Call})
	s.SetTimer(moveTimeout, Timer{p.Run})
	s.MarkStructureChanged() // the saved file must drop its uid
	return nil, command.ErrReplyDeferred
}

func (r *Remote) handleFrozen(p *session.Pane) {
	if move := r.moves[p.ID]; move != nil {
		move.isFrozen = true
		r.offerFrozenPanes()
	}
}

// offerFrozenPanes waits until the saved file is up to date. If this session were killed
// after an offer, a restore from an older file would give a second pane the same uid.
func (r *Remote) offerFrozenPanes() {
	for _, id := range slices.Sorted(maps.Keys(r.moves)) {
		if move := r.moves[id]; move.isFrozen && move.origin != nil && r.store.Flush() {
			r.session.WithPane(id, func(p *session.Pane) {
				r.session.Emit(effect.OfferTransfer{Run: p.Run, Call: move.origin.Call, Transfer: r.encodeForMove(p)})
				move.origin = nil
			})
		}
	}
}

func (r *Remote) encodeForMove(p *session.Pane) sockapi.PaneTransfer {
	config := &r.session.Config
	transfer := encodeForMirror(p, term.AllHistory)
	transfer.TransferState = p.EncodeTransferState()
	transfer.Notes, transfer.SilenceTimeout = maps.Clone(p.Notes), p.SilenceTimeout
	transfer.Sock, transfer.Dir = cmp.Or(p.MovedFrom, config.Sock), config.Dir
	transfer.PersistedFields, _ = json.Marshal(&p.Persisted, sockapi.ByteStringOptions) // its types cannot fail
	return transfer
}

// decodeMovedState applies the part of transfer that a mirror does not use.
func decodeMovedState(p *session.Pane, transfer *sockapi.PaneTransfer) error {
	p.MovedFrom, p.Notes, p.SilenceTimeout = transfer.Sock, transfer.Notes, transfer.SilenceTimeout
	p.Spec.Dir = cmp.Or(p.Spec.Dir, transfer.Dir)
	return cmp.Or(
		p.ApplyTransferState(transfer.TransferState),
		json.Unmarshal(transfer.PersistedFields, &p.Persisted, sockapi.ByteStringOptions))
}

func (r *Remote) abortMove(p *session.Pane, reason error) {
	if move := r.moves[p.ID]; move != nil {
		r.failMoveCall(move, reason)
		r.session.Emit(effect.AbortTransfer{Run: p.Run})
	}
}

func (r *Remote) failMoveCall(move *outgoingMove, err error) {
	if move.origin != nil {
		r.session.Reply(*move.origin, nil, err)
		move.origin = nil
	}
}

func (r *Remote) finishMove(p *session.Pane, isCommitted bool) {
	s, move := r.session, r.moves[p.ID]
	if move == nil {
		return
	}
	if isCommitted {
		p.MovedTo = p.MovingTo
		s.Publish(event.PaneMoved{Pane: p.ID})
		s.Publish(moveCommitted{Pane: p.ID})
		return
	}
	r.failMoveCall(move, sockapi.PaneDead.Errorf("pane %d is exiting", p.ID))
	delete(r.moves, p.ID)
	p.MovingTo = nil
	r.updateSizeLimit(p) // it was not resized during the move
	s.MarkStructureChanged()
}

func (r *Remote) closeMovedPane(p *session.Pane) {
	p.Agent = agent.Tracker{} // its turn continues elsewhere, and must not be reported as interrupted here
	r.session.Close(p, session.CloseOptions{EndsEmptySession: true})
	r.session.ShowNotice(panes.Info, p.NewDeadError().Error())
}
