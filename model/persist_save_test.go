package model

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"magmux/model/effect"
	"magmux/model/saved"
	"magmux/panes/program"
	"magmux/sockapi/expect"
)

func TestSystemShutdownLeavesFileUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDriver(t, newSavingConfig(nil))
		d.callVerb(`{"type":"open_pane","cmd":"claude"}`)
		d.startConversation(1)
		d.startConversation(4)
		d.reportForeground(2, "sh", "/project")
		d.reportForeground(2, "make", "/project/sub")
		d.advanceClock(time.Minute)
		d.enterLine("sudo reboot")
		before := d.flushSavedSession()
		expect.Equal(t, "resume", before.Panes[2].Resume.Line, "claude --resume "+conversationID)
		d.reportForeground(1, "sh", "/project")
		d.advanceClock(10 * time.Second * time.Duration(drawOneOf(t, "wait", 0, 1)))
		d.reportForeground(2, "sh", drawOneOf(t, "dir", "/project/sub", ""))
		exitOrder := rapid.Permutation([]int{0, 1, 2, 4}).Draw(t, "order")
		for _, id := range exitOrder[:rapid.IntRange(1, 4).Draw(t, "exit count")] {
			status := drawOneOf(t, "status", 0, 1, 129, 137, 143)
			d.exitProcess(id, status)
			if isKilled := status == 129 || status == 137 || status == 143; isKilled {
				d.callVerb(fmt.Sprintf(`{"type":"close_pane","pane":%d}`, id))
			}
			d.pressKeys("enter")
			d.advanceClock(20 * time.Second)
			d.flushSavedSession()
		}
		d.update(effect.Stop{Signal: 15})
		expect.Equal(t, "the file", d.flushSavedSession(), before)
	})
}

func TestIntentionallyClosedPaneIsRemovedFromFile(t *testing.T) {
	for name, leave := range map[string]func(*driver){
		"no status": func(d *driver) {
			d.enterLine("exit")
			d.exitProcess(0, program.UnknownStatus)
		},
		"exit": func(d *driver) {
			d.enterLine("make; exit 3")
			d.exitProcess(0, 3)
		},
		"ctrl+d": func(d *driver) {
			d.pressKeys("ctrl+d")
			d.exitProcess(0, 0)
		},
		"exit sent by a client": func(d *driver) {
			d.sendPrompt("exit")
			d.exitProcess(0, 0)
		},
		"closed by a key":  func(d *driver) { d.pressKeys("ctrl+g x y") },
		"closed by a verb": func(d *driver) { d.callVerb(`{"type":"close_pane","pane":0}`) },
		"grace period expires": func(d *driver) {
			d.exitProcess(0, 137)
			d.advanceClock(savedPaneGracePeriod)
		},
		"saved since": func(d *driver) {
			d.exitProcess(0, 137)
			d.runCommand("save")
		},
		"changed since": func(d *driver) {
			d.exitProcess(0, 137)
			d.runCommand("rename new")
		},
	} {
		d := newDriver(t, newSavingConfig(nil))
		leave(d)
		expect.Equal(t, name, d.getSavedPaneIDs(), []int{1, 2})
	}
}

func TestQuitKeepsFileAndLastShellExitRemovesIt(t *testing.T) {
	d := newDriver(t, newSavingConfig(nil))
	d.runCommand("rename last") // while the first write is in progress
	id := d.sendRequest(`{"type":"save"}`)
	d.pressKeys("ctrl+g q y")
	expect.Equal(t, "the label", d.flushSavedSession().Panes[0].Label, "last")
	expect.Equal(t, "the open call", d.getReply(id), "unsupported")
	_, finished := d.effects[len(d.effects)-1].(effect.Finish)
	expect.Equal(t, "Finish is last", finished, true)

	d = newDriver(t, newSavingConfig(nil))
	for range 3 {
		d.pressKeys("ctrl+d")
		d.exitProcess(d.getFocusedPaneID(), 0)
	}
	expect.Equal(t, "what is left", d.flushSavedSession(), saved.Session{})
}

func TestSecretsAndTransientStateAreNotSaved(t *testing.T) {
	d := newDriver(t, newSavingConfig(nil, "claude --key hush"))
	d.callVerb(`{"type":"open_pane","argv":["serve","a b"],"env":["TOKEN=hush"],"cwd":"/srv"}`)
	d.startConversation(0)
	d.pressKeys("ctrl+g P")
	file := d.flushSavedSession()
	expect.Equal(t, "panes", file.Panes, []saved.Pane{
		{ID: 0, UID: "uid-0", Dir: "/project", Private: true},
		{
			ID:      2,
			UID:     "uid-2",
			Dir:     "/srv",
			Command: &saved.Command{Line: "serve 'a b'", Dir: "/srv", EnvNames: []string{"TOKEN"}},
		},
	})
	saves := len(findEffects[effect.Save](d))
	d.runCommand("sync")
	d.runCommand("zoom")
	d.printLines(2, 100)
	d.advanceClock(time.Hour)
	expect.Equal(t, "saves and timers", []int{len(findEffects[effect.Save](d)), len(d.timers)}, []int{saves, 0})
}

func TestResumeCommandIsKeptUntilAgentIsExited(t *testing.T) {
	d := newDriver(t, newSavingConfig(nil))
	d.reportForeground(0, "claude", "/project")
	expected := saved.Command{Line: "claude", Dir: "/project"}
	expect.Equal(t, "with no conversation", *d.flushSavedSession().Panes[0].Resume, expected)
	d.startConversation(0)
	d.pressKeys("ctrl+z")
	d.reportForeground(0, "sh", "/elsewhere")
	expectedSuspended := saved.Command{Line: "claude --resume " + conversationID, Dir: "/project"}
	expect.Equal(t, "suspended", *d.flushSavedSession().Panes[0].Resume, expectedSuspended)
	d.startConversation(0)
	d.enterLine("/exit")
	d.reportForeground(0, "sh", "/project")
	expect.Equal(t, "after /exit", d.flushSavedSession().Panes[0].Resume, nil)
}

func TestSaveFailureIsShownOnceAndReturnedToCaller(t *testing.T) {
	d := newDriver(t, newSavingConfig(nil))
	d.resizeTerminal(120, 30)
	d.advanceClock(autosaveDelay)
	d.update(effect.Saved{Err: &saved.UnusableFileError{Path: "/f", Cause: errors.New("it is damaged")}})
	const actualEvents = "this session is not saved: the saved file is left untouched, as it is damaged (/f)"
	d.expectNotice(actualEvents)
	d.advanceClock(time.Minute)
	id := d.sendRequest(`{"type":"save"}`)
	expect.Equal(t, "PreserveExisting", findEffects[effect.Save](d)[1].PreserveExisting, true)
	d.update(effect.Saved{Err: errors.New("no space")})
	expect.Equal(t, "the reply", d.getReply(id), "internal")
	expect.Equal(t, "a second notice", d.isOnScreen("not saved"), false)
	d.update(effect.Stop{})
	expect.Equal(t, "writes, with a last attempt at the end", len(findEffects[effect.Save](d)), 3)
	reply := newDriver(t, newConfig(80, 24)).callVerb(`{"type":"save"}`)
	expect.Equal(t, "in a foreground session", reply, "unsupported")
}
