package remote

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/sanitize"
)

// The owner removes a pane from its saved file as soon as a move is committed. So the receiver writes its own file
// twice: before the commit, with the pane reserved, and after it, before the move is answered.
// Whenever either session is killed, at least one file has the pane.

// A fetch is another session's pane on its way to this one.
type fetch struct {
	origin             event.Origin
	ownerName          string
	isMove, takesFocus bool
	run                effect.RunID

	transfer *sockapi.PaneTransfer
	// pane is decoded from transfer. It belongs to the session once isAdded is set.
	pane    *session.Pane
	isAdded bool
	// isReserved is set while the saved file must list the pane although the move is not committed.
	isReserved bool
	// awaitedWrite is the number of the write of the saved file that it waits for, or 0.
	awaitedWrite int
}

// ListReservedPanes returns the panes that the saved file must list before their moves are committed.
func (r *Remote) ListReservedPanes() (reserved []*session.Pane) {
	for _, f := range r.fetches {
		if f.isReserved {
			reserved = append(reserved, f.pane)
		}
	}
	return reserved
}

// HasIncomingPanes reports whether any fetch is pending.
func (r *Remote) HasIncomingPanes() bool { return len(r.fetches) > 0 }

// handleFetch serves the verbs mirror and take.
func (r *Remote) handleFetch(c *command.Context, args *sockapi.SourceArgs) (*sockapi.RemotePaneResult, error) {
	s, config := r.session, &r.session.Config
	ownerName, paneName, _ := strings.Cut(args.Source, ":")
	if paneName == "" {
		return nil, sockapi.BadRequest.Errorf("source must be SESSION:PANE, not %.80q", args.Source)
	}
	if err := session.CheckName(ownerName); err != nil {
		return nil, sockapi.BadRequest.Errorf("source: %v", err)
	}
	if err := cmp.Or(config.CheckDetachable(), s.CheckCapacity()); err != nil {
		return nil, err
	}
	f := &fetch{
		origin: c.Origin, ownerName: ownerName, run: s.NewRun(),
		isMove: c.Verb == sockapi.Take.VerbInfo, takesFocus: args.Focus,
	}
	r.fetches = append(r.fetches, f)
	s.Emit(effect.Fetch{Run: f.run, Sock: config.GetSocketPath(ownerName), Move: f.isMove, Args: sockapi.LinkArgs{
		Pane: sockapi.ParsePane(paneName), Revision: sockapi.LinkRevision,
		Version: config.Version, Session: config.Name(), UID: config.UID,
	}})
	return nil, command.ErrReplyDeferred
}

func (r *Remote) findFetch(run effect.RunID) *fetch {
	if i := slices.IndexFunc(r.fetches, func(f *fetch) bool { return f.run == run }); i >= 0 {
		return r.fetches[i]
	}
	return nil
}

func (r *Remote) handleFetched(fetched effect.Fetched) {
	switch f := r.findFetch(fetched.Run); {
	case f == nil:
	case fetched.Err != nil:
		r.finishFetch(f, fetched.Err)
	default:
		f.transfer = &fetched.Transfer
		r.acceptFetchedPanes()
	}
}

// acceptDue retries acceptFetchedPanes after a pane has opened. It is deferred, so that the
// input which was held for that pane is replayed before a fetched pane takes the focus.
type acceptDue struct{ event.SessionEvent }

// acceptFetchedPanes lays out the panes that have arrived, unless a pane that is starting has the next id.
func (r *Remote) acceptFetchedPanes() {
	s := r.session
	if s.IsNextIDTaken() || s.IsEnding() {
		return
	}
	for _, f := range slices.Clone(r.fetches) {
		if f.transfer == nil || f.isAdded || f.awaitedWrite != 0 {
			continue
		}
		var err error
		if f.pane == nil {
			f.pane, err = r.decodePane(f)
		}
		switch err := cmp.Or(err, s.CheckCapacity()); {
		case err != nil:
			r.finishFetch(f, err)
		case f.isMove && !f.isReserved && r.store.CanWrite():
			f.isReserved = true
			f.awaitedWrite = r.store.SaveNow()
		default:
			r.addPane(f)
		}
	}
}

func (r *Remote) decodePane(f *fetch) (p *session.Pane, err error) {
	p = r.session.NewPane(panes.Command, f.transfer.Label, program.Spec{})
	p.Term, err = r.session.RestoreEmulator(f.transfer.Screen)
	if err != nil {
		return nil, err
	}
	if err := p.ApplyMirrorState(f.transfer.MirrorState); err != nil {
		return nil, err
	}
	if f.isMove {
		return p, decodeMovedState(p, f.transfer)
	}
	p.Origin = fmt.Sprint(f.ownerName, ":", f.transfer.Pane)
	return p, nil
}

// addPane runs after everything that can fail in this session, so that the commit of a move is its last step.
func (r *Remote) addPane(f *fetch) {
	s := r.session
	s.Emit(effect.AcceptPane{Run: f.run})
	f.isAdded = true
	s.AddReceivedPane(f.pane, f.run, f.takesFocus && s.CheckFocusMovable(f.origin) == nil)
	if !f.isMove {
		r.links[f.run] = f.pane.ID
	}
}

func (r *Remote) handleAccepted(accepted effect.PaneAccepted) {
	f := r.findFetch(accepted.Run)
	if f == nil {
		return
	}
	r.session.WithPane(f.pane.ID, func(p *session.Pane) {
		if accepted.Err != nil {
			r.session.Close(p, session.CloseOptions{})
		} else {
			r.session.StartReceivedPane(p)
		}
	})
	if accepted.Err == nil && f.isReserved {
		f.isReserved = false
		f.awaitedWrite = r.store.SaveNow()
	} else {
		r.finishFetch(f, accepted.Err)
	}
}

// resumeFetches follows a write. A move that cannot be saved is canceled, unless it is already committed.
func (r *Remote) resumeFetches(completed event.SaveCompleted) {
	for _, f := range slices.Clone(r.fetches) {
		if f.awaitedWrite != completed.WriteNumber {
			continue
		}
		f.awaitedWrite = 0
		switch {
		case f.isAdded:
			r.finishFetch(f, nil)
		case completed.Err != nil:
			r.finishFetch(f, completed.Err)
		default:
			r.acceptFetchedPanes()
		}
	}
}

func (r *Remote) finishFetch(f *fetch, err error) {
	r.fetches = slices.DeleteFunc(r.fetches, func(other *fetch) bool { return other == f })
	if f.isReserved {
		r.store.SaveNow()
	}
	if err == nil {
		r.session.Reply(f.origin, &sockapi.RemotePaneResult{Pane: f.pane.ID}, nil)
		return
	}
	code := sockapi.Unsupported
	if wireErr, ok := errors.AsType[*sockapi.Error](err); ok {
		code = wireErr.Code
	}
	r.session.Emit(effect.Terminate{Run: f.run})
	r.session.Reply(f.origin, nil, code.Errorf(
		"cannot get the pane from session %s: %s", f.ownerName, sanitize.SanitizeLine(err.Error())))
}
