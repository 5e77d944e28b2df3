package model

import (
	"errors"
	"slices"
	"testing"

	"magmux/model/effect"
	"magmux/model/saved"
	"magmux/sockapi/expect"
)

// newSavedPair returns two sessions whose saved files are up to date.
func newSavedPair(t *testing.T) *sessionPair {
	destinationConfig := newSavingConfig(nil, "c")
	destinationConfig.Cols, destinationConfig.UID, destinationConfig.Sock = 160, "other", "/run/magmux-other.sock"
	destinationConfig.Headless = true
	p := &sessionPair{owner: newDriver(t, newSavingConfig(nil, "moved", "b")), other: newDriver(t, destinationConfig)}
	p.owner.flushSavedSession()
	p.other.flushSavedSession()
	return p
}

// getLastSavedUIDs maps each command of the latest Save to its pane's uid.
func getLastSavedUIDs(t *testing.T, d *driver) map[string]string {
	t.Helper()
	data, err := saved.Encode(findLastEffect[effect.Save](d).Session)
	expect.NoError(t, err)
	session, err := saved.Decode(data)
	expect.NoError(t, err)
	uids := map[string]string{}
	for _, p := range session.Panes {
		uids[p.Command.Line] = p.UID
	}
	return uids
}

func TestMoveIsSavedBeforeCommitAndBeforeReply(t *testing.T) {
	p := newSavedPair(t)
	destination, fetched := p.other, p.offerPane(0)
	destination.effects = nil

	destination.update(fetched)
	expect.Equal(t, "the first write", getLastSavedUIDs(t, destination), map[string]string{"c": "other-0", "moved": ""})
	expect.Equal(t, "accepted panes before the write completes", len(findEffects[effect.AcceptPane](destination)), 0)

	destination.update(effect.Saved{})
	expectEffects(destination, "accepted panes", effect.AcceptPane{Run: fetched.Run})
	destination.update(effect.PaneAccepted{Run: fetched.Run})
	expected := map[string]string{"c": "other-0", "moved": "uid-0"}
	expect.Equal(t, "the second write", getLastSavedUIDs(t, destination), expected)
	expect.Equal(t, "replies before it is on disk", len(findEffects[effect.Reply](destination)), 0)

	destination.update(effect.Saved{})
	expect.NoError(t, findLastEffect[effect.Reply](destination).Err)
}

func TestAbortedMoveIsRemovedFromDestinationFile(t *testing.T) {
	for name, abort := range map[string]func(*driver, effect.RunID){
		"the write fails": func(d *driver, _ effect.RunID) { d.update(effect.Saved{Err: errors.New("disk full")}) },
		"the owner aborts": func(d *driver, run effect.RunID) {
			d.update(effect.Saved{}, effect.PaneAccepted{Run: run, Err: errors.New("late")})
		},
		"the session ends": func(d *driver, _ effect.RunID) { d.update(effect.Stop{}) },
	} {
		t.Run(name, func(t *testing.T) {
			p := newSavedPair(t)
			fetched := p.offerPane(0)
			p.other.update(fetched)
			abort(p.other, fetched.Run)
			expect.Equal(t, "the move is refused", findLastEffect[effect.Reply](p.other).Err != nil, true)
			expect.Equal(t, "the last write", getLastSavedUIDs(t, p.other), map[string]string{"c": "other-0"})
		})
	}
}

func TestMovedPaneIsSavedButMirrorIsNot(t *testing.T) {
	p := newSessionPair(t, enableSaving)
	p.openMirror()
	p.other.sendRequest(`{"type":"save"}`)
	expect.Equal(t, "beside a mirror", p.other.getSavedPaneIDs(), []int{0})

	p = newSessionPair(t, enableSaving)
	fetched := p.offerPane(0)
	p.other.update(fetched)
	p.other.flushSavedSession()
	p.other.update(effect.PaneAccepted{Run: fetched.Run})
	expected := saved.Pane{ID: 2, UID: "uid-0", Dir: "/project", Command: &saved.Command{Line: "a", Dir: "/project"}}
	expect.Equal(t, "the moved pane", p.other.flushSavedSession().Panes[1], expected)
}

func TestMoveUpdatesBothFilesDuringGracePeriod(t *testing.T) {
	ownerConfig, otherConfig := newSavingConfig(nil), newSavingConfig(nil)
	ownerConfig.Headless, otherConfig.Headless = true, true
	otherConfig.UID, otherConfig.Sock = "other", "/run/magmux-other.sock"
	p := &sessionPair{owner: newDriver(t, ownerConfig), other: newDriver(t, otherConfig)}
	p.owner.exitProcess(2, 137)
	p.other.exitProcess(2, 137)
	fetched := p.offerPane(0)
	p.other.update(fetched)
	p.other.flushSavedSession()
	p.other.update(effect.PaneAccepted{Run: fetched.Run})
	p.owner.update(effect.TransferEnded{Run: p.owner.getRunID(0), IsCommitted: true})
	holds := func(d *driver) bool {
		return slices.ContainsFunc(d.flushSavedSession().Panes, func(s saved.Pane) bool { return s.UID == "uid-0" })
	}
	expect.Equal(t, "the files that have it", []bool{holds(p.owner), holds(p.other)}, []bool{false, true})
}

func TestPaneIsOfferedOnlyAfterItsUIDIsRemovedFromFile(t *testing.T) {
	p, config := newSessionPair(t), newSavingConfig(nil, "a", "b")
	config.Headless = true
	p.owner = newDriver(t, config)
	expect.Equal(t, "at first", p.owner.flushSavedSession().Panes[0].UID, "uid-0")
	p.other.sendRequest(`{"type":"take","source":"api:0"}`)
	p.forwardFetch()
	run := p.owner.getRunID(0)
	p.owner.update(effect.Frozen{Run: run})
	expect.Equal(t, "offers before the write", findEffects[effect.OfferTransfer](p.owner), nil)
	file := p.owner.flushSavedSession()
	expect.Equal(t, "offers after it", len(findEffects[effect.OfferTransfer](p.owner)), 1)

	config = newSavingConfig(&file)
	config.UID = "next"
	restored := newDriver(t, config)
	actual := []string{restored.getPaneState(0).UID, restored.getPaneState(1).UID}
	expect.Equal(t, "after a kill", actual, []string{"next-0", "uid-1"})
	p.owner.update(effect.TransferEnded{Run: run})
	expect.Equal(t, "after a move that failed", p.owner.flushSavedSession().Panes[0].UID, "uid-0")
}
