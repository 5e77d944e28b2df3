package model

import (
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/panes/agent"
	"magmux/sockapi/expect"
)

func TestSyncEncodesInputForEachPane(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "a", "b", "c"))
	d.printOutput(1, "\x1b[?1h\x1b[?2004h\x1b]52;c;aGk=\a")
	d.pressKeys("ctrl+g 3 ctrl+g P")
	d.runCommand("sync")
	d.pressKeys("s ctrl+g 1 up ctrl+g ] ctrl+g ~ d")
	actual := []string{d.getInput(0), d.getInput(1), d.getInput(2), d.getInput(4)}
	expect.Equal(t, "typed", actual, []string{"\x1b[Ahi", "\x1bOA\x1b[200~hi\x1b[201~", "s", "d"})
}

func TestSyncSkipsAgentAtDialog(t *testing.T) {
	for name, dialog := range map[string]string{
		"a reported dialog":  formatStatusReport("working", "") + formatStatusReport("blocked", "may I?"),
		"an unreported menu": drawMenu,
	} {
		d := startClaude(t, newConfig(200, 30, "claude", "claude"))
		d.runCommand("sync on")
		d.pressKeys("a enter")
		d.printOutput(1, dialog)
		d.pressKeys("1 enter")
		d.update(tea.PasteMsg{Content: "yes"})
		d.pressKeys("enter")
		expect.Equal(t, name, d.getInput(1), "a\r")
		expect.Equal(t, name+", the focused pane", d.getInput(0), "a\r1\r\x1b[200~yes\x1b[201~\r")
		d.expectOnScreen("sync skipped pane 1")
	}
}

func TestSyncNeverSubmitsPartialLine(t *testing.T) {
	d := startClaude(t, newConfig(200, 30, "claude", "claude"))
	d.runCommand("sync on")
	d.printOutput(1, drawMenu)
	d.typeText("do not ")
	d.showInputBox(1, "claude")
	d.typeText("deploy")
	d.pressKeys("enter o k enter")
	expect.Equal(t, "input", d.getInput(1), "ok\r")
}

func TestMirrorOwnerGatesSyncedInput(t *testing.T) {
	p := newSessionPair(t)
	p.owner.job = []agent.Program{{PID: fakeAgentPID, Name: "claude"}}
	p.owner.advanceClock(time.Second)
	p.owner.showInputBox(0, "claude")
	p.owner.reportStates("idle")
	p.openMirror()
	link, delivered := p.ownerLink, 0
	typeAtMirror := func(keys string) {
		p.other.pressKeys(keys)
		for _, e := range p.other.effects[delivered:] {
			if packet, ok := e.(effect.SendPacket); ok {
				p.owner.update(effect.PacketsReceived{Link: link, Packets: []effect.Packet{packet.Packet}})
			} else if write, ok := e.(effect.Write); ok && write.Run == p.mirrorRun {
				packet := effect.Packet{Kind: effect.InputPacket, Data: write.Data}
				p.owner.update(effect.PacketsReceived{Link: link, Packets: []effect.Packet{packet}})
			}
		}
		delivered = len(p.other.effects)
	}
	p.other.runCommand("sync on")
	p.other.callVerb(`{"type":"focus","pane":0}`)
	typeAtMirror("a enter")
	p.owner.reportStates("working", "blocked may I?") // not forwarded to the mirror
	typeAtMirror("1 enter")
	expect.Equal(t, "synced input", p.owner.getInput(0), "a\r")
	p.other.callVerb(`{"type":"focus","pane":2}`)
	typeAtMirror("2")
	expect.Equal(t, "with the mirror in focus", p.owner.getInput(0), "a\r2")
}
