package remote

import (
	"cmp"
	"slices"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/layout"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/grid/codec"
	"magmux/panes/input"
	"magmux/panes/program"
	"magmux/sockapi"
)

const (
	maxMirrorsPerPane = 32
	// mirrorHistoryRowCount is how much history a snapshot for a mirror has.
	mirrorHistoryRowCount = 10_000
)

// A mirrorSubscription is one mirror that another session has of a pane.
type mirrorSubscription struct {
	link       effect.RunID
	sessionUID string
	// size is what that session's layout gives the mirror, or zero until it is known.
	size layout.Rect
	// dropsInput is set while synced input arrives that the gate has refused.
	dropsInput bool
}

// handleMirrorRequest serves the verb lend, with which another session requests a mirror of a pane.
func (r *Remote) handleMirrorRequest(c *command.Context, args *sockapi.LinkArgs) (*sockapi.PaneTransfer, error) {
	p, subscriptions := c.Pane, r.subscriptions[c.Pane.ID]
	if err := checkShareable(c, args); err != nil {
		return nil, err
	}
	if len(subscriptions) >= maxMirrorsPerPane {
		return nil, sockapi.Busy.Errorf("pane %d has %d mirrors already", p.ID, maxMirrorsPerPane)
	}
	// With sync on, a second mirror in one session would type each key twice.
	isInCallerSession := func(other *mirrorSubscription) bool { return other.sessionUID == args.UID }
	if slices.ContainsFunc(subscriptions, isInCallerSession) {
		return nil, sockapi.BadRequest.Errorf("pane %d has a mirror in this session already", p.ID)
	}
	link := r.session.NewRun()
	r.links[link] = p.ID
	r.subscriptions[p.ID] = append(subscriptions, &mirrorSubscription{link: link, sessionUID: args.UID})
	r.session.Emit(effect.OpenMirrorLink{
		Link: link, Run: p.Run, Call: c.Origin.Call, Transfer: encodeForMirror(p, mirrorHistoryRowCount),
	})
	return nil, command.ErrReplyDeferred
}

func (r *Remote) sendToMirrors(p *session.Pane, kind effect.PacketKind, data []byte) {
	for _, subscription := range r.subscriptions[p.ID] {
		r.session.SendPacket(subscription.link, kind, data)
	}
}

// sendState follows a change in p that is not in its output.
func (r *Remote) sendState(p *session.Pane) {
	if len(r.subscriptions[p.ID]) > 0 {
		r.sendToMirrors(p, effect.StatePacket, p.EncodeMirrorState())
	}
}

// resyncMirrors follows a change in the emulator of p that is not in its output.
// A mirror cannot repeat a resize, which can restore rows of history that it does not have.
func (r *Remote) resyncMirrors(p *session.Pane) {
	for _, subscription := range r.subscriptions[p.ID] {
		r.session.Emit(effect.ResyncMirror{Link: subscription.link})
	}
}

func (r *Remote) sendSnapshot(p *session.Pane, link effect.RunID) {
	r.session.SendPacket(link, effect.SnapshotPacket, p.Term.Snapshot(mirrorHistoryRowCount))
	r.session.SendPacket(link, effect.StatePacket, p.EncodeMirrorState())
}

// packetReceived is an event, so that the other submodels see the state after each packet of one read.
type packetReceived struct {
	event.SessionEvent
	link   effect.RunID
	packet effect.Packet
}

func (r *Remote) handlePacket(p *session.Pane, link effect.RunID, packet effect.Packet) {
	if p.IsMirror() {
		r.handleOwnerPacket(p, packet)
		return
	}
	subscriptions := r.subscriptions[p.ID]
	index := slices.IndexFunc(subscriptions, func(other *mirrorSubscription) bool { return other.link == link })
	r.handleMirrorPacket(p, subscriptions[index], packet)
}

// handleOwnerPacket updates the mirror p, which has no process, and whose tracker is only a copy of the owner's.
func (r *Remote) handleOwnerPacket(p *session.Pane, packet effect.Packet) {
	s := r.session
	var err error
	switch packet.Kind {
	case effect.OutputPacket:
		s.ApplyMirrorOutput(p, packet.Data)
	case effect.SnapshotPacket:
		err = s.ApplyMirrorSnapshot(p, packet.Data)
	case effect.StatePacket:
		err = p.ApplyMirrorState(packet.Data)
		if err == nil {
			s.Publish(event.StateChanged{Pane: p.ID})
			s.Redraw()
		}
	case effect.ClosePacket:
		r.closeMirror(p, string(packet.Data))
	}
	if err != nil {
		r.closeMirror(p, err.Error())
	}
}

func (r *Remote) handleMirrorPacket(p *session.Pane, subscription *mirrorSubscription, packet effect.Packet) {
	if subscription.dropsInput && (packet.Kind == effect.InputPacket || packet.Kind == effect.KeystrokePacket) {
		return
	}
	decoder := codec.Codec{Data: packet.Data, Loading: true}
	switch packet.Kind {
	case effect.SyncStartPacket:
		subscription.dropsInput = len(packet.Data) != 1 || !p.AdmitSyncedInput(session.InputClass(packet.Data[0]))
	case effect.SyncEndPacket:
		subscription.dropsInput = false
	case effect.InputPacket:
		r.session.Write(p, program.SourceUser, packet.Data)
	case effect.KeystrokePacket:
		var keystroke panes.Keystroke
		effect.CodeKeystroke(&decoder, &keystroke)
		r.recordKeystroke(p, keystroke)
	case effect.SizePacket:
		effect.CodeSize(&decoder, &subscription.size)
		r.updateSizeLimit(p)
	}
}

// recordKeystroke treats typing in a mirror as the user's typing in p.
func (r *Remote) recordKeystroke(p *session.Pane, keystroke panes.Keystroke) {
	if keystroke.Pasted {
		r.session.RecordPaste(p, keystroke.Text)
		return
	}
	key, _ := input.ParseKey(keystroke.Name) // a key with an unknown name is identified by its text
	key.Text = keystroke.Text
	r.session.RecordKey(p, key, keystroke.Name)
}

// updateSizeLimit makes p fit in every layout that shows it.
func (r *Remote) updateSizeLimit(p *session.Pane) {
	var limit layout.Rect
	for _, subscription := range r.subscriptions[p.ID] {
		if size := subscription.size; size.W > 0 {
			limit.W = min(size.W, cmp.Or(limit.W, size.W))
			limit.H = min(size.H, cmp.Or(limit.H, size.H))
		}
	}
	r.session.SetSizeLimit(p, limit)
}

func (r *Remote) handleLinkClosed(p *session.Pane, link effect.RunID) {
	if p.IsMirror() {
		r.closeMirror(p, "its session has ended")
	} else {
		r.closeSubscription(p, link, "")
	}
}

func (r *Remote) closeMirror(p *session.Pane, reason string) {
	r.session.Close(p, session.CloseOptions{EndsEmptySession: true})
	r.session.ShowNotice(panes.Warning, p.FormatOrigin()+" is no longer shared: "+reason)
}

func (r *Remote) closeSubscription(p *session.Pane, link effect.RunID, reason string) {
	r.session.SendPacket(link, effect.ClosePacket, []byte(reason))
	r.session.Emit(effect.Terminate{Run: link})
	delete(r.links, link)
	r.subscriptions[p.ID] = slices.DeleteFunc(r.subscriptions[p.ID], func(other *mirrorSubscription) bool {
		return other.link == link
	})
	if len(r.subscriptions[p.ID]) == 0 {
		delete(r.subscriptions, p.ID)
	}
	r.updateSizeLimit(p)
}
