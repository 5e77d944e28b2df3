package model

import (
	"errors"
	"fmt"
	"time"

	"magmux/model/effect"
	"magmux/model/saved"
	"magmux/model/session"
	"magmux/panes/theme"
	"magmux/sockapi"
)

// A sessionPair is two sessions between which the test forwards requests and packets.
type sessionPair struct {
	owner, other *driver
	// ownerLink and mirrorRun identify the two ends of the link that openMirror creates.
	ownerLink, mirrorRun effect.RunID
}

// mirrorID is the id that a mirrored or moved pane gets in the other session.
const mirrorID = 2

// newSessionPair returns two headless sessions. Each of configure changes the configuration of both.
func newSessionPair(t testingT, configure ...func(*session.Config)) *sessionPair {
	ownerConfig, otherConfig := newHeadlessConfig(100, 30, "a", "b"), newHeadlessConfig(160, 20, "c")
	otherConfig.UID, otherConfig.Sock = "other", "/run/magmux-other.sock"
	for _, change := range configure {
		change(&ownerConfig)
		change(&otherConfig)
	}
	return &sessionPair{owner: newDriver(t, ownerConfig), other: newDriver(t, otherConfig)}
}

func enableSaving(config *session.Config) { config.Saving.Path = "/state/" + config.UID + ".json" }

// forwardFetch sends the other session's latest Fetch to the owner as a request.
func (p *sessionPair) forwardFetch() effect.Fetch {
	fetch, verb := findLastEffect[effect.Fetch](p.other), sockapi.Lend.VerbInfo
	if fetch.Move {
		verb = sockapi.Yield.VerbInfo
	}
	line, _ := sockapi.EncodeRequest(verb, 99, fetch.Args)
	request := sockapi.DecodeRequest(line)
	request.Descriptors = 1
	p.owner.update(request)
	return fetch
}

// openMirror mirrors the owner's pane 0. exchangePackets forwards packets both ways until none is pending.
func (p *sessionPair) openMirror() (exchangePackets func()) {
	p.other.sendRequest(`{"type":"mirror","source":"api:0","focus":true}`)
	run, link := p.forwardFetch().Run, findLastEffect[effect.OpenMirrorLink](p.owner)
	p.owner.effects, p.other.effects = nil, nil
	p.other.update(effect.Fetched{Run: run, Transfer: link.Transfer}, effect.PaneAccepted{Run: run})
	var toOwner, toMirror int
	p.ownerLink, p.mirrorRun = link.Link, run
	return func() {
		for toOwner < len(p.other.effects) || toMirror < len(p.owner.effects) {
			for ; toOwner < len(p.other.effects); toOwner++ {
				if packet, ok := p.other.effects[toOwner].(effect.SendPacket); ok {
					p.owner.update(effect.PacketsReceived{Link: link.Link, Packets: []effect.Packet{packet.Packet}})
				}
			}
			for ; toMirror < len(p.owner.effects); toMirror++ {
				switch e := p.owner.effects[toMirror].(type) {
				case effect.SendPacket:
					p.other.update(effect.PacketsReceived{Link: run, Packets: []effect.Packet{e.Packet}})
				case effect.ResyncMirror:
					p.owner.update(effect.LinkDrained(e))
				}
			}
		}
	}
}

// offerPane starts to move one of the owner's panes, and returns the message that delivers it to the other session.
func (p *sessionPair) offerPane(paneID int) effect.Fetched {
	p.other.sendRequest(fmt.Sprintf(`{"type":"take","source":"api:%d"}`, paneID))
	run := p.forwardFetch().Run
	p.owner.update(effect.Frozen{Run: p.owner.getRunID(paneID)})
	if p.owner.config.Saving.Path != "" {
		p.owner.flushSavedSession()
	}
	return effect.Fetched{Run: run, Transfer: findLastEffect[effect.OfferTransfer](p.owner).Transfer}
}

// newBackgroundConfig describes a background session named work, with no terminal attached.
func newBackgroundConfig() session.Config {
	config := newHeadlessConfig(100, 24, "vim", "npm run dev")
	config.Persistent, config.PID = true, 77
	config.Sock, config.Env = "/run/magmux-work.sock", []string{"HOME=/home/ann"}
	return config
}

// attachAndPrint attaches a terminal. Pane 1 then prints, and a minute later pane 0, which has the focus.
func (d *driver) attachAndPrint(cols, rows int, palette theme.Theme) {
	d.attachTerminal(palette, cols, rows)
	d.printOutput(1, "\x1b]0;localhost:3000\a")
	d.advanceClock(time.Minute)
	d.printOutput(0, "~")
}

func startAttachedSession(t testingT, cols, rows int, palette theme.Theme) *driver {
	d := newDriver(t, newBackgroundConfig())
	d.attachAndPrint(cols, rows, palette)
	return d
}

func (d *driver) listOtherSessions() []sockapi.Session {
	agent := func(id sockapi.PaneID, name, status, title string, age time.Duration) sockapi.PaneState {
		return sockapi.PaneState{
			Pane:       id,
			UID:        fmt.Sprint("uid-", id),
			Slot:       int(id) + 1,
			Title:      title,
			Cwd:        "/home/ann/src/shop/services/api",
			PrintedAt:  d.clock.Add(-age),
			Controller: name, Agent: status,
		}
	}
	blocked := agent(0, "claude", "blocked", "Fix the login test", 5*time.Second)
	done := agent(2, "pi", "finished", "\x1b[2J\u009b商品の説明", time.Hour)
	blocked.Label = "fixer"
	blocked.Blocked = "approve Bash: rm -rf node_modules\n&& npm ci --prefer-offline"
	done.Unseen = true
	return []sockapi.Session{
		{Name: "api-3f9c01ab", Sock: "/run/magmux-api-3f9c01ab.sock", Kind: sockapi.BackgroundSession,
			Dir: "/home/ann/src/shop",
			Panes: []sockapi.PaneState{
				blocked,
				agent(1, "codex", "working", "Add rate limits", 10*time.Second),
				done,
				{Pane: 3, Label: "keys", Private: true},
			}},
		{Name: "plain", Sock: "/run/magmux-plain.sock", Kind: sockapi.ForegroundSession, Dir: "/srv", Attached: true,
			Panes: []sockapi.PaneState{
				{
					Slot:      1,
					Cmd:       "make",
					State:     sockapi.Failed,
					Dead:      true,
					ExitCode:  2,
					PrintedAt: d.clock.Add(-2 * time.Second),
				},
			}},
		{Name: "stuck", Sock: "/run/magmux-stuck.sock", Hung: true},
	}
}

func (d *driver) answerSessionQuery() {
	query := findLastEffect[effect.QuerySessions](d)
	sessions := d.listOtherSessions()
	d.update(effect.SessionsQueried{QuerySessions: query, Sessions: sessions, Done: true, Saved: []saved.Entry{
		{
			Name:    "blog",
			Sock:    "/run/magmux-blog.sock",
			Dir:     "/home/ann/blog",
			SavedAt: d.clock.Add(-50 * time.Hour),
			Panes:   []saved.Pane{{Label: "hugo"}},
		},
		{Name: "torn", Err: errors.New("it is damaged")},
	}})
}

func (d *driver) answerDirectoryRead(session string, names ...string) {
	read := effect.DirectoryRead{ReadDirectory: findLastEffect[effect.ReadDirectory](d), Names: names}
	read.Session = sockapi.Destination{Sock: "/run/magmux-" + session + ".sock", Dir: read.Path}
	if session == "" {
		read.Err = errors.New("no such directory")
	}
	d.update(read)
}

// describeDestination returns the session that the terminal switched to, or else the id of the focused pane.
func (d *driver) describeDestination() string {
	if len(findEffects[effect.DetachTerminal](d)) == 0 {
		return fmt.Sprint(d.getFocusedPaneID())
	}
	next := findLastEffect[effect.DetachTerminal](d).Message.Next
	if next.Focus.IsSet {
		return fmt.Sprint(sockapi.SessionName(next.Sock), ":", next.Focus.ID)
	}
	return sockapi.SessionName(next.Sock) + " in " + next.Dir
}
