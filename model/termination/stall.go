package termination

import (
	"slices"
	"time"

	"magmux/model/event"
	"magmux/model/session"
	"magmux/panes/agent"
	"magmux/sockapi"
)

const (
	// stallTimeout is how long an unattended -w run may be blocked.
	stallTimeout = 15 * time.Second
	// minConnectionDuration is longer than a listing of sessions stays connected.
	minConnectionDuration = 2 * time.Second
)

// A stallDetector tracks whether anybody could answer a blocked agent.
type stallDetector struct {
	// clients has, for each socket client, the time until which it may be only a listing of sessions.
	clients map[sockapi.ClientID]time.Time
	// blockedSince is zero unless the run is blocked. It restarts when a client that could have answered disconnects.
	blockedSince time.Time
	isTimerSet   bool
}

func (d *stallDetector) addClient(client sockapi.ClientID, now time.Time) {
	d.clients[client] = now.Add(minConnectionDuration)
}

// recordRequest distinguishes a driver from a listing, which requests only capabilities.
func (d *stallDetector) recordRequest(request event.RequestReceived) {
	if _, isConnected := d.clients[request.Client]; isConnected && request.Verb != sockapi.Capabilities.VerbInfo {
		d.clients[request.Client] = time.Time{}
	}
}

func (d *stallDetector) removeClient(client sockapi.ClientID, now time.Time) {
	if now.After(d.clients[client]) {
		d.blockedSince = time.Time{}
	}
	delete(d.clients, client)
}

// reconcileStall runs the timer while every pending pane is blocked, and no terminal or client is connected.
func (t *Termination) reconcileStall() {
	s, config, d := t.session, &t.session.Config, &t.stall
	if !config.EndsWhenDone() || !config.Headless || config.NoIdleDone || config.Background || s.IsEnding() {
		return
	}
	isProgressing := func(p *session.Pane) bool { return t.isPending(p) && p.Agent.Status() != agent.Blocked }
	isBlocked := !t.terminals.IsAttached() &&
		slices.ContainsFunc(s.OpenPanes(), t.isPending) && !slices.ContainsFunc(s.OpenPanes(), isProgressing)
	if !isBlocked {
		d.blockedSince = time.Time{}
	} else if d.blockedSince.IsZero() {
		d.blockedSince = s.Now()
	}
	isStalled := isBlocked && len(d.clients) == 0
	if isStalled && !d.isTimerSet {
		s.SetTimer(max(0, stallTimeout-s.Now().Sub(d.blockedSince)), stalled)
	} else if !isStalled && d.isTimerSet {
		s.StopTimer(stalled)
	}
	d.isTimerSet = isStalled
}
