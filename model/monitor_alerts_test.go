package model

import (
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/panes/program"
	"magmux/panes/theme"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

var alertMarkPattern = regexp.MustCompile(`\d[!•~]`)

// getAlertMarks returns the status bar's alerts, each a slot number and a mark, as in "2!3•".
func (d *driver) getAlertMarks() string {
	return strings.Join(alertMarkPattern.FindAllString(d.getStatusBar(), -1), "")
}

func TestAlertMarksAppearOnlyOnUnfocusedPanes(t *testing.T) {
	d := newDriver(t, newConfig(100, 30))
	d.printOutput(1, "$ ")
	expect.Equal(t, "a first prompt", d.getAlertMarks(), "")
	d.advanceClock(2 * time.Second)
	for id, text := range []string{"\a", "\a", "activity"} {
		d.printOutput(id, text)
	}
	expect.Equal(t, "marks", d.getAlertMarks(), "2!3•")
	d.pressKeys("ctrl+g 2 ctrl+g t")
	d.printOutput(0, "redrawn")
	expect.Equal(t, "after a focus change and a resize", d.getAlertMarks(), "3•")
}

func TestFocusedPaneGetsAlertMarkWhenDetached(t *testing.T) {
	config := newConfig(100, 30)
	config.Headless = true
	d := newDriver(t, config)
	d.printOutput(0, "\a")
	expect.Equal(t, "marks", d.getAlertMarks(), "1!")
}

func TestSilenceAlertFiresOncePerQuietPeriod(t *testing.T) {
	d := newDriver(t, newConfig(100, 30))
	d.runCommand("silence 30")
	d.pressKeys("ctrl+g 2")
	d.advanceClock(29 * time.Second)
	d.printOutput(0, "still here")
	d.advanceClock(29 * time.Second)
	expect.Equal(t, "too soon", len(findEffects[effect.RingBell](d)), 0)
	d.advanceClock(time.Second)
	d.expectNotice("pane #1 silent for 30s")
	expect.Equal(t, "marks", d.getAlertMarks(), "1~")
	d.advanceClock(time.Hour)
	expect.Equal(t, "bells", len(findEffects[effect.RingBell](d)), 1)
	expect.Equal(t, "timers when idle", len(d.timers), 0)
	d.printOutput(0, "more")
	d.advanceClock(time.Hour)
	expect.Equal(t, "bells", len(findEffects[effect.RingBell](d)), 2)
}

func TestUnfocusedAgentGetsBadgeAndNotification(t *testing.T) {
	d := startClaude(t, newConfig(100, 30, "claude", "claude"))
	d.printOutput(1, formatStatusReport("working", "")+formatStatusReport("blocked", "may I?")+
		"\x1b]777;notify;A;b\a\x1b]9;4;3;\a")
	expected := []effect.Notify{{Sequence: "777;notify;A;b"}, {Sequence: "9;magmux: pane 1 (claude) is blocked"}}
	expect.Equal(t, "notifications", findEffects[effect.Notify](d), expected)
	expect.Equal(t, "blocked", d.isOnScreen("BLOCKED"), true)
	d.printOutput(1, formatStatusReport("working", "")+formatStatusReport("done", ""))
	expect.Equal(t, "answered", d.isOnScreen("ANSWERED"), true)
	d.pressKeys("ctrl+g tab")
	expect.Equal(t, "after a focus change", d.isOnScreen("ANSWERED"), false)
	d.advanceClock(idleDoneDelay)
	expect.Equal(t, "done", d.isOnScreen("✓ DONE"), true)
}

func TestActivityFlagsClearOnFocus(t *testing.T) {
	d := startAttachedSession(t, 100, 24, theme.Dark())
	d.printOutput(1, "\x1b]777;notify;Build;it passed; at last\a\a")
	expected := sockapi.PaneActivity{
		PrintedAt:    d.clock,
		Bell:         true,
		Activity:     true,
		Notification: "Build: it passed; at last",
	}
	expect.Equal(t, "activity", d.getPaneState(1).PaneActivity, expected)
	d.pressKeys("ctrl+g 2")
	expect.Equal(t, "activity", d.getPaneState(1).PaneActivity, sockapi.PaneActivity{PrintedAt: d.clock})
}

func TestProgressClearsWhenItsProgramExits(t *testing.T) {
	d := newDriver(t, newConfig(100, 24))
	inForeground := func(pid int, name string) sockapi.Progress {
		d.foreground = program.Foreground{PID: pid, Name: name}
		d.printOutput(0, ".")
		d.advanceClock(time.Second)
		return d.getPaneState(0).Progress
	}
	inForeground(d.getPID(0), "sh")
	d.printOutput(0, "\x1b]9;4;1;40\a")
	expect.Equal(t, "in progress", inForeground(5, "cargo"), sockapi.ProgressRunning)
	expect.Equal(t, "killed", inForeground(d.getPID(0), "sh"), "")
	expect.Equal(t, "the next program", inForeground(6, "vim"), "")
}

func TestFocusedAgentNotifiesOnlyWhileWindowIsBlurred(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "agent"))
	finishTurn := func() {
		for _, state := range []string{"working", "done"} {
			d.printOutput(0, formatStatusReport(state, ""))
			d.advanceClock(5 * time.Second)
		}
	}
	finishTurn()
	expect.Equal(t, "notifications with the focus", len(findEffects[effect.Notify](d)), 0)

	d.update(tea.BlurMsg{})
	finishTurn()
	expect.Equal(t, "notifications without the focus", len(findEffects[effect.Notify](d)), 1)
	expect.Equal(t, "unseen without the focus", d.getPaneState(0).Unseen, true)

	d.update(tea.FocusMsg{})
	expect.Equal(t, "unseen after the focus returned", d.getPaneState(0).Unseen, false)
	finishTurn()
	expect.Equal(t, "notifications after the focus returned", len(findEffects[effect.Notify](d)), 1)
	expect.Equal(t, "input of a pane without mode 1004", d.getInput(0), "")
}
