package model

import (
	"encoding/json/jsontext"
	"fmt"
	"strings"
	"testing"

	"magmux/model/effect"
	"magmux/model/saved"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestConcurrentMovesCannotTakeLastPane(t *testing.T) {
	p := newSessionPair(t)
	p.offerPane(0)
	for pane, code := range []string{"busy", "unsupported"} {
		reply := p.owner.callVerb(fmt.Sprintf(`{"type":"yield","pane":%d,"sharing":2,"descriptors":1}`, pane))
		expect.Equal(t, "a second move", reply, code)
	}
}

func TestOfferedPaneIsNotResizedUntilMoveAborts(t *testing.T) {
	p := newSessionPair(t)
	p.offerPane(0)
	run := p.owner.getRunID(0)
	p.owner.effects = nil
	p.owner.sendRequest(`{"type":"resize","cols":81,"rows":20}`)
	p.owner.advanceClock(moveTimeLimit - 1)
	actual := []int{len(findEffects[effect.Resize](p.owner)), len(findEffects[effect.AbortTransfer](p.owner))}
	expect.Equal(t, "before the timeout", actual, []int{1, 0})
	p.owner.advanceClock(1)
	expectEffects(p.owner, "after the timeout", effect.AbortTransfer{Run: run})
	p.owner.update(effect.TransferEnded{Run: run})
	expect.Equal(t, "its resize", findLastEffect[effect.Resize](p.owner), effect.Resize{Run: run, Cols: 40, Rows: 19})
}

func TestMovedPaneKeepsDraftAndScrollPosition(t *testing.T) {
	p := newSessionPair(t)
	p.owner.printLines(0, 80)
	p.owner.typeText("half a line")
	p.owner.pressKeys("ctrl+g esc s k k k k k k k")
	expect.Equal(t, "the scroll offset before the move", p.owner.getScrollOffset(), 7)
	topLine := strings.Join(strings.Fields(p.owner.getScreenRows()[0])[:2], " ")
	fetched := p.offerPane(0)
	p.other.update(fetched, effect.PaneAccepted{Run: fetched.Run})
	expect.Equal(t, "uid", p.other.getPaneState(mirrorID).UID, "uid-0")
	expect.Equal(t, "a send into the draft", p.other.callVerb(`{"type":"send","pane":2,"text":"x"}`), "busy")
	expectContains(t, "the top row", p.other.getScreenRows()[0], "│"+topLine+" ")
}

func TestMovedPaneKeepsItsCommandAndResumeCommand(t *testing.T) {
	p := newSessionPair(t, enableSaving)
	p.owner.sendRequest(`{"type":"open_pane","cmd":"claude","env":["A=1"]}`)
	p.owner.startConversation(3)
	fetched := p.offerPane(3)
	p.other.update(fetched)
	p.other.flushSavedSession()
	p.other.update(effect.PaneAccepted{Run: fetched.Run})
	expectedResume := &saved.Command{Line: "claude --resume " + conversationID, Dir: "/project"}
	expect.Equal(t, "the resume command", p.other.flushSavedSession().Panes[1].Resume, expectedResume)
	p.other.update(effect.Exited{Run: fetched.Run})
	p.other.sendRequest(`{"type":"respawn","pane":2}`)
	spec := findLastEffect[effect.Spawn](p.other).Spec
	actual := []string{spec.Command, spec.Dir, program.Getenv(spec.Env, "A")}
	expect.Equal(t, "what a respawn runs", actual, []string{"claude", "/project", "1"})
}

func TestIncomingPaneWaitsForPendingOpen(t *testing.T) {
	p := newSessionPair(t)
	fetched := p.offerPane(0)
	p.other.holdResults = true
	p.other.sendRequest(`{"type":"open_pane","cmd":"x"}`)
	p.other.update(fetched)
	expect.Equal(t, "accepted panes", findEffects[effect.AcceptPane](p.other), nil)
	p.other.deliverResults()
	actual := []any{p.other.getPaneState(2).Cmd, p.other.getPaneState(3).Pane, p.other.getPaneState(3).UID}
	expect.Equal(t, "ids", actual, []any{"x", sockapi.PaneID(3), "uid-0"})
}

func TestCorruptTransferIsRejected(t *testing.T) {
	for _, corrupt := range []func(*sockapi.PaneTransfer){
		func(p *sockapi.PaneTransfer) { p.Screen = p.Screen[:len(p.Screen)/2] },
		func(p *sockapi.PaneTransfer) { p.MirrorState = nil },
		func(p *sockapi.PaneTransfer) { p.TransferState = append(p.TransferState, 0) },
		func(p *sockapi.PaneTransfer) { p.PersistedFields = jsontext.Value("1") },
	} {
		p := newSessionPair(t)
		fetched := p.offerPane(0)
		corrupt(&fetched.Transfer)
		p.other.update(fetched)
		actual := []int{len(findEffects[effect.AcceptPane](p.other)), len(p.other.listPanes())}
		expect.Equal(t, "accepted and listed panes", actual, []int{0, 2})
		expectEffects(p.other, "its descriptors", effect.Terminate{Run: fetched.Run})
	}
}
