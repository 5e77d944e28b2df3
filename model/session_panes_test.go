package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestExitedCommandPaneStaysOpenAndBroadcastsExit(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "make"))
	d.printOutput(0, "building\r\nfailed\r\n\r\n")
	d.advanceClock(1500 * time.Millisecond)
	d.exitProcess(0, 42)
	expected := []sockapi.Exit{{ExitCode: 42, Duration: "1.5s", LastLine: "failed"}}
	expect.Equal(t, "events", findEvents[sockapi.Exit](d), expected)
	expect.Equal(t, "ended", d.hasEnded(), false)
	expect.Equal(t, "screen", d.getScreenRows()[:2], []string{"building", "failed"})
}

func TestOpenPaneSpawnsWithSizeAndNextID(t *testing.T) {
	d := newDriver(t, newConfig(81, 24, "a"))
	reply := d.callVerb(`{"type":"open_pane","argv":["make","a b"],"dir":"api","label":"build",` +
		`"env":["A=1"],"focus":true}`)
	expect.Equal(t, "reply", reply, `{"pane":2,"cmd":"make 'a b'","cwd":"/project/api","label":"build"}`)
	expect.Equal(t, "process", findEffects[effect.Spawn](d)[1].Spec, program.Spec{
		Argv: []string{"make", "a b"}, Dir: "/project/api", Cols: 40, Rows: 23,
		Env: []string{
			"PWD=/project/api",
			"MAGMUX_SOCK=/run/magmux.sock",
			"MAGMUX_PANE=2",
			"MAGMUX_PANE_UID=uid-2",
			"OSC7577_TOKEN=uid",
			"A=1",
		},
	})
	expectEffects(d, "its neighbor", effect.Resize{Run: d.getRunID(0), Cols: 40, Rows: 23})
	d.pressKeys("x")
	expect.Equal(t, "input of the focused pane", d.getInput(2), "x")
	expect.Equal(t, "by label", d.callVerb(`{"type":"focus","pane":"build"}`), `{"pane":2,"focused":true}`)
}

func TestFailedOpenPaneResizesNothingAndReusesID(t *testing.T) {
	for err, expected := range map[error]string{
		program.ErrUnrunnable:      "bad_request",
		errors.New("no more PTYs"): "internal",
	} {
		d := newDriver(t, newConfig(81, 24, "a"))
		d.holdResults = true
		first := d.sendRequest(`{"type":"open_pane","cmd":"bad"}`)
		second := d.sendRequest(`{"type":"open_pane","cmd":"good"}`)
		d.failNextResult(err)
		expect.Equal(t, "reply", d.getReply(first), expected)
		expect.Equal(t, "resizes", len(findEffects[effect.Resize](d)), 0)
		d.deliverResults()
		expect.Equal(t, "the next one", d.getReply(second), `{"pane":2,"cmd":"good"}`)
	}
}

func TestForcedCloseRepliesAfterTermination(t *testing.T) {
	d := newDriver(t, newConfig(81, 24, "a", "b"))
	d.holdResults = true
	id := d.sendRequest(`{"type":"close_pane","pane":0,"force":true}`)
	expect.Equal(t, "the reply at first", d.getReply(id), "")
	expect.Equal(t, "the closed pane's state", d.listPanes()[0].State, sockapi.Closed)
	expectEffects(d, "the other pane", effect.Resize{Run: d.getRunID(1), Cols: 81, Rows: 24})
	d.deliverResults()
	expect.Equal(t, "reply", d.getReply(id), `{"pane":0,"closed":true}`)
	d.pressKeys("x")
	expect.Equal(t, "input of the focused pane", d.getInput(1), "x")
}

func TestRespawnClearsScreenAndIgnoresOldProcess(t *testing.T) {
	d := newDriver(t, newConfig(20, 2, "a"))
	old := d.getRunID(0)
	d.printOutput(0, "first")
	d.exitProcess(0, 3)
	expect.Equal(t, "reply", d.callVerb(`{"type":"respawn"}`), `{"pane":0,"pid":1002}`)
	d.update(effect.Output{Run: old, Data: []byte("late")})
	d.printOutput(0, "second")
	expect.Equal(t, "screen", d.getScreenRows(), []string{"second", ""})
	expect.Equal(t, "state", d.listPanes()[0].State, sockapi.Running)
}

func TestProcessStartedAfterCloseIsTerminated(t *testing.T) {
	d := newDriver(t, newConfig(81, 24, "a", "b"))
	d.exitProcess(0, 0)
	d.holdResults = true
	id := d.sendRequest(`{"type":"respawn","pane":0}`)
	d.sendRequest(`{"type":"close_pane","pane":0}`)
	expect.Equal(t, "reply", d.getReply(id), "pane_dead")
	d.effects = nil // only a Terminate after Started can end the process
	d.deliverResults()
	isForPane := func(e effect.Terminate) bool { return e.Run == d.getRunID(0) }
	if !slices.ContainsFunc(findEffects[effect.Terminate](d), isForPane) {
		t.Fatalf("it was left running: %+v", d.effects)
	}
}

func TestNewShellInheritsDirectoryAndBufferedInput(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "a"))
	d.foreground, d.holdResults = program.Foreground{PID: 1, Name: "sh", Dir: "/elsewhere"}, true
	d.pressKeys("ctrl+g c l s ctrl+g c p w d")
	d.deliverResults()
	expect.Equal(t, "directory", findEffects[effect.Spawn](d)[1].Spec.Dir, "/elsewhere")
	expect.Equal(t, "typed", []string{d.getInput(0), d.getInput(2), d.getInput(3)}, []string{"", "ls", "pwd"})

	d.pressKeys("ctrl+g c")
	d.update(d.takePendingResult(0))
	started := d.takePendingResult(0).(effect.Started)
	started.Dir = "/"
	d.update(started)
	expect.Equal(t, "the fallback for a deleted directory", d.getPane(4).Spec.Dir, "/")
}

func TestInputBufferedForFailedPaneIsDropped(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "a"))
	d.holdResults = true
	d.pressKeys("ctrl+g ~ r m")
	d.failNextResult(errors.New("no more PTYs"))
	d.pressKeys("x")
	expect.Equal(t, "typed", d.getInput(0), "x")
	d.expectNotice("no more PTYs")
}

func TestRerunAndClose(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "a"))
	d.pressKeys("ctrl+g r")
	d.expectNotice("pane 0 is still running")
	d.exitProcess(0, 1)
	d.pressKeys("ctrl+g r")
	expect.Equal(t, "running again", d.getPaneState(0).State, sockapi.Running)
	d.pressKeys("ctrl+g x y")
	expect.Equal(t, "the last pane ends the session", d.hasEnded(), true)
}

func TestDrawerKeepsProcessUntilReset(t *testing.T) {
	d := newDriver(t, newConfig(100, 60, "a"))
	d.pressKeys("ctrl+g ~")
	expect.Equal(t, "sizes", []string{d.describeSize(0), d.describeSize(2)}, []string{"100 60", "98 19"})
	expect.Equal(t, "hidden", d.callVerb(`{"type":"drawer"}`), `{"pane":2,"shown":false}`)
	actual := strings.HasPrefix(d.callVerb(`{"type":"capture"}`), `{"pane":0,`)
	expect.Equal(t, "the only pane is still the only one", actual, true)
	expect.Equal(t, "shown", d.callVerb(`{"type":"drawer","action":"show"}`), `{"pane":2,"shown":true}`)
	expect.Equal(t, "reset", d.callVerb(`{"type":"drawer","action":"reset"}`), `{"pane":3,"shown":true}`)
	d.exitProcess(3, 0)
	expect.Equal(t, "after it exits", fmt.Sprint(d.describeSlots(), d.hasEnded()), "[0]false")
}
