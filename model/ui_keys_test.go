package model

import (
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/layout"
	"magmux/sockapi/expect"
)

func TestKeysExceptPrefixGoToFocusedPane(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a", "b"))
	d.pressKeys("q ctrl+g ctrl+g ctrl+g z ctrl+g tab [ ctrl+g tab tab")
	expect.Equal(t, "written", []string{d.getInput(0), d.getInput(1)}, []string{"q\a\t", "["})
}

func TestReleaseOfBoundKeyIsNotForwarded(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	d.printOutput(0, "\x1b[>3u")
	d.pressKeys("ctrl+g z")
	d.update(tea.KeyReleaseMsg{Code: 'g', Mod: tea.ModCtrl}, tea.KeyReleaseMsg{Code: 'z'})
	expect.Equal(t, "written", d.getInput(0), "")
}

func TestUnboundKeyAfterPrefixShowsNotice(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	before := d.getScreen()
	d.pressKeys("ctrl+g ctrl+c")
	expect.Equal(t, "the screen after Ctrl-C", d.getScreen(), before)
	d.pressKeys("ctrl+g %")
	d.expectOnScreen("C-g % does nothing; C-g ? lists the keys")
	expect.Equal(t, "typed", d.getInput(0), "")
}

func TestUnboundInputAfterPrefixChangesNothing(t *testing.T) {
	for name, bytes := range map[string]string{
		"legacy Alt+1":     "\x1b1",
		"kitty Alt+1":      "\x1b[49;3u",
		"kitty Alt+Left":   "\x1b[1;3D",
		"unknown sequence": "\x1b[99~",
		"invalid UTF-8":    "\xb1",
		"click":            "\x1b[<0;2;2M\x1b[<0;2;2m",
	} {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t, newConfig(100, 30, "a", "b"))
			d.feedInput("\a" + bytes + "cat")
			expectContains(t, "the status bar, which has no mode chip", d.getStatusBar(), "* magmux")
			expect.Equal(t, "layout", d.getLayoutName(), layout.Split)
			expect.Equal(t, "input of pane 0", d.getInput(0), "cat")
		})
	}
}

func TestFocusWaitingPrefersBlockedAgent(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "a", "b", "c", "d"))
	d.printOutput(1, "\x1b]7501;state=working\a")
	d.printOutput(3, "\x1b]7501;state=blocked\a")
	d.pressKeys("ctrl+g u")
	expect.Equal(t, "focus", d.describeSlots(), "0 1 2 [3]")
	d.pressKeys("ctrl+g u")
	d.expectNotice("no other agent is waiting for you")
}

func TestShownKeysOmitTypedText(t *testing.T) {
	d := newDriver(t, newConfig(80, 24))
	d.runCommand("showkeys")
	d.advanceClock(time.Minute) // until the command's notice has expired
	d.pressKeys("s e c ctrl+g esc : r e t esc enter")
	expectContains(t, "the status bar", d.getScreenRows()[23], "  C-g Esc : Enter  ")
	d.advanceClock(time.Minute)
	expect.Equal(t, "keys are shown a minute later", d.isOnScreen("Enter"), false)
}
