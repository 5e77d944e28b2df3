package model

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/sockapi/expect"
)

func TestSynchronizedUpdateTimesOut(t *testing.T) {
	d := newDriver(t, newConfig(20, 2, "a"))
	d.printOutput(0, "old\x1b[?2026h\rnew")
	d.advanceClock(syncUpdateLimit - time.Millisecond)
	expect.Equal(t, "at first", d.getScreenRows()[0], "old")
	d.advanceClock(time.Millisecond)
	expect.Equal(t, "after the timeout", d.getScreenRows()[0], "new")
}

func TestUnfocusedPaneGetsQueryRepliesImmediately(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a", "b"))
	d.printOutput(1, "\x1b[5n\x1b]11;?\a")
	expect.Equal(t, "answers", d.getInput(1), "\x1b[0n\x1b]11;rgb:1212/1212/1212\a")
}

func TestProgramCopyAndBellAreForwardedOnce(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	d.printOutput(0, "\x1b]52;c;Z2l0IHJlYmFzZQ==\x1b\\\a")
	d.printOutput(0, "\x1b]52;c;?\a")
	expectEffects(d, "copies", effect.CopyToClipboard{Text: "git rebase"})
	expect.Equal(t, "bells", len(findEffects[effect.RingBell](d)), 1)
	expect.Equal(t, "answer", d.getInput(0), "")
}

func TestExpensiveOutputIsAppliedInParts(t *testing.T) {
	d := newDriver(t, newConfig(160, 50, "a"))
	unread := []byte("\x1b[?69h\x1b[5;7s\x1b[1;5H#" + strings.Repeat("\x1b[1999b", 20) + "\x1bcdone")
	messageCount := 0
	for ; len(unread) > 0; messageCount++ {
		d.update(effect.Output{Run: d.getRunID(0), Data: unread, Bounded: true})
		unreadSize := 0
		if requests := findEffects[effect.Redeliver](d); len(requests) > messageCount {
			unreadSize = requests[messageCount].Size
		}
		unread = unread[len(unread)-unreadSize:]
	}
	expect.Equal(t, "messages: one for each REP, and one for the rest", messageCount, 21)
	expect.Equal(t, "the last line", d.captureText(0), "done")
}

func TestResizeIsReportedInBandOnlyInMode2048(t *testing.T) {
	d := newDriver(t, newConfig(40, 6, "a"))
	d.printOutput(0, "\x1b[?2048h")
	d.update(tea.WindowSizeMsg{Width: 50, Height: 10})
	d.printOutput(0, "\x1b[?2048l")
	d.update(tea.WindowSizeMsg{Width: 60, Height: 12})
	expect.Equal(t, "written", d.getInput(0), "\x1b[48;6;40;96;320t\x1b[48;10;50;160;400t")
}

func TestEachImageGetsUniqueFile(t *testing.T) {
	const image = "\x1b_Ga=T,f=24,s=1,v=1;AQID\x1b\\"
	config := newConfig(100, 10, "one", "two")
	config.ImageDir = "/images"
	d := newDriver(t, config)
	d.printOutput(0, image+image)
	d.printOutput(1, image)
	d.exitProcess(0, 0)
	d.callVerb(`{"type":"respawn","pane":0}`)
	d.printOutput(0, image)
	paths := map[string]bool{}
	for _, e := range d.effects {
		if save, ok := e.(effect.SaveImage); ok {
			expect.Equal(t, "the directory", strings.HasPrefix(save.Image.Path, save.Dir+"/uid-"), true)
			paths[save.Image.Path] = true
		}
	}
	expect.Equal(t, "files", len(paths), 4)
}
