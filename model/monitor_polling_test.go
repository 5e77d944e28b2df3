package model

import (
	"fmt"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestBusyPanePollsAndSnapshotsAreRateLimited(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	for n := range 1000 {
		d.printOutput(0, fmt.Sprintf("\x1b]2;step %d\a", n))
		d.pressKeys("enter")
		d.advanceClock(10 * time.Millisecond)
	}
	expect.Equal(t, "lookups in 10 s", len(findEffects[effect.Inspect](d)), 20)
	snapshots := findEvents[sockapi.PaneSnapshot](d)
	expect.Equal(t, "snapshots from 0 to 10 s", len(snapshots), 41)
	expect.Equal(t, "the last title", snapshots[40].Title, "step 999")
}

func TestSilentCommandIsDetectedAfterEnter(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "sh"))
	d.advanceClock(time.Minute)
	d.pressKeys("enter")
	d.advanceClock(100 * time.Millisecond)
	d.foreground = program.Foreground{PID: 7, Name: "sleep", Dir: "/elsewhere"}
	d.advanceClock(time.Second)
	snapshots := findEvents[sockapi.PaneSnapshot](d)
	expect.Equal(t, "snapshots", len(snapshots), 1)
	expect.Equal(t, "command and directory", snapshots[0].Command+" "+snapshots[0].Cwd, "sleep /elsewhere")
}

func TestListSchedulesPollForSilentCommand(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "sleep 2; exec cat"))
	d.foreground = program.Foreground{PID: 7, Name: "sleep"}
	d.advanceClock(2 * time.Second)
	d.foreground = program.Foreground{PID: d.getPID(0), Name: "cat"}
	d.callVerb(`{"type":"list"}`)
	d.advanceClock(foregroundPollPeriod)
	expectContains(t, "the next list", d.callVerb(`{"type":"list"}`), `"command":"cat"`)
	expect.Equal(t, "timers once the pane's own process is in the foreground", len(d.timers), 0)
}

func TestIdleSessionHasNoTimers(t *testing.T) {
	config := newConfig(80, 24, "a", "b")
	config.Probing = true
	d := newDriver(t, config)
	d.printOutput(0, "\x1b]2;one\a\x1b[?2026h")
	d.printOutput(0, "\x1b]2;two\a")
	d.pressKeys("enter ctrl+g [")
	d.update(tea.PasteMsg{Content: "refused"})
	d.advanceClock(3 * time.Second)
	expect.Equal(t, "timers", len(d.timers), 0)
}
