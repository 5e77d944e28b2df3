package model

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"magmux/model/effect"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestMirrorMatchesOwnerAfterOutputAndResizes(t *testing.T) {
	chunks := []string{
		"word ", strings.Repeat("long", 30), "\r\n", "漢", "\xe6", "\x1b[", "31m",
		"\x1b[?1049h", "\x1b[?1049l", "\x1b[2;5r", "\x1b[H", "\x1b[6n",
	}
	rapid.Check(t, func(t *rapid.T) {
		p := newSessionPair(t)
		p.owner.printLines(0, 50)
		exchangePackets := p.openMirror()
		// The reference sessions have the same layouts with no mirror, so their pane sizes are the space available.
		reference := newSessionPair(t)
		reference.other.sendRequest(`{"type":"open_pane","cmd":"x"}`)
		for range 20 {
			cols, rows := rapid.IntRange(50, 150).Draw(t, "cols"), rapid.IntRange(8, 40).Draw(t, "rows")
			resize := fmt.Sprintf(`{"type":"resize","cols":%d,"rows":%d}`, cols, rows)
			switch drawOneOf(t, "step", "output", "output", "output", "resize owner", "resize other") {
			case "output":
				p.owner.printOutput(0, drawOneOf(t, "output", chunks...))
			case "resize owner":
				p.owner.sendRequest(resize)
				reference.owner.sendRequest(resize)
			case "resize other":
				p.other.sendRequest(resize)
				reference.other.sendRequest(resize)
			}
			if rapid.Bool().Draw(t, "exchange packets") {
				exchangePackets()
			}
		}
		exchangePackets()
		ownerArea, mirrorArea := reference.owner.getPaneState(0), reference.other.getPaneState(mirrorID)
		expectedSize := fmt.Sprint(min(ownerArea.Cols, mirrorArea.Cols), min(ownerArea.Rows, mirrorArea.Rows))
		expect.Equal(t, "size", p.owner.describeSize(0), expectedSize)
		original, mirror := p.owner.getPane(0), p.other.getPane(mirrorID)
		styled := &sockapi.CaptureArgs{ANSI: true}
		expect.Equal(t, "screen", mirror.Capture(styled).Text, original.Capture(styled).Text)
		expect.Equal(t, "cursor", mirror.Term.Cursor(), original.Term.Cursor())
		expect.Equal(t, "query replies from the mirror", findEffects[effect.Write](p.other), nil)
	})
}

func TestMirrorShowsAgentStateWithoutSideEffects(t *testing.T) {
	p := newSessionPair(t)
	exchangePackets := p.openMirror()
	p.owner.printOutput(0, "\x1b]7501;state=working\a\x1b]7501;state=blocked\a\x1b]52;c;aGk=\a")
	exchangePackets()
	expect.Equal(t, "its state", p.other.getPaneState(mirrorID).AgentState, p.owner.getPaneState(0).AgentState)
	expect.Equal(t, "its agent", p.other.getPaneState(mirrorID).Agent, "blocked")
	expect.Equal(t, "copies in the owner", len(findEffects[effect.CopyToClipboard](p.owner)), 1)
	expect.Equal(t, "copies in the mirror", len(findEffects[effect.CopyToClipboard](p.other)), 0)
}

func TestTypingInMirrorCountsAsUserInputAtOwner(t *testing.T) {
	p := newSessionPair(t)
	p.owner = newDriver(t, newSavingConfig(nil)) // only a saved session distinguishes a typed exit from a crash
	exchangePackets := p.openMirror()
	p.other.typeText("exit")
	exchangePackets()
	expect.Equal(t, "a send into the draft", p.owner.callVerb(`{"type":"send","pane":0,"text":"x"}`), "busy")
	p.other.pressKeys("enter")
	exchangePackets()
	expect.Equal(t, "a draft after Enter", p.owner.getPane(0).HasDraft(p.owner.clock), false)
	packet := effect.Packet{Kind: effect.InputPacket, Data: []byte("exit\r")}
	p.owner.update(effect.PacketsReceived{Link: p.ownerLink, Packets: []effect.Packet{packet}})
	expect.Equal(t, "input", p.owner.getInput(0), "exit\r")
	p.owner.exitProcess(0, 0)
	expect.Equal(t, "saved panes after the typed exit", p.owner.getSavedPaneIDs(), []int{1, 2})
}

func TestPrivatePaneCannotBeMirroredOrMoved(t *testing.T) {
	for _, verb := range []string{"lend", "yield"} {
		reply := startPrivateSession(t).callVerb(`{"type":"` + verb + `","pane":0,"sharing":2,"descriptors":1}`)
		expect.Equal(t, verb, reply, "private")
	}
	p := newSessionPair(t)
	p.offerPane(0)
	p.owner.pressKeys("ctrl+g P")
	expectEffects(p.owner, "a move in progress", effect.AbortTransfer{Run: p.owner.getRunID(0)})
}

func TestOtherSharingRevisionIsRefused(t *testing.T) {
	reply := newSessionPair(t).owner.callVerb(`{"type":"lend","pane":0,"sharing":0,"descriptors":1}`)
	expect.Equal(t, "lend", reply, "unsupported")
}

func TestMirrorReportsEachStateOfOneRead(t *testing.T) {
	p := newSessionPair(t)
	p.openMirror()()
	p.owner.effects, p.other.effects = nil, nil
	p.owner.exitProcess(0, 0)
	p.owner.callVerb(`{"type":"close_pane","pane":0}`)
	read := effect.PacketsReceived{Link: p.mirrorRun}
	for _, sent := range findEffects[effect.SendPacket](p.owner) {
		read.Packets = append(read.Packets, sent.Packet)
	}
	p.other.update(read)
	var actual []sockapi.State
	for _, snapshot := range findEvents[sockapi.PaneSnapshot](p.other) {
		actual = append(actual, snapshot.State)
	}
	expect.Equal(t, "the states before pane_closed", actual, []sockapi.State{sockapi.Completed})
}
