package model

import (
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestExitStatusReflectsPaneResults(t *testing.T) {
	const (
		aFailed     = "pane 0 (a) failed with status 3"
		bFailed     = "pane 1 (b) failed with status 9"
		bUnfinished = "pane 1 (b) had not finished"
	)
	for name, c := range map[string]struct {
		play   func(*driver)
		status int
		report []string
	}{
		"all succeed": {func(d *driver) {
			d.exitProcess(1, 0)
			d.exitProcess(0, 0)
		}, 0, nil},
		"the lowest failed pane": {func(d *driver) {
			d.exitProcess(1, 9)
			d.exitProcess(0, 3)
		}, 3, []string{aFailed, bFailed}},
		"an unknown status": {func(d *driver) {
			d.exitProcess(0, -1)
			d.exitProcess(1, 0)
		}, 1, []string{"pane 0 (a) failed with status -1"}},
		"quit early": {func(d *driver) {
			d.exitProcess(0, 0)
			d.pressKeys("ctrl+g q")
		}, 1, []string{bUnfinished}},
		"shut down after failing": {func(d *driver) {
			d.exitProcess(0, 3)
			d.sendRequest(`{"type":"shutdown"}`)
		}, 3, []string{aFailed, bUnfinished}},
		"a signal": {func(d *driver) {
			d.exitProcess(0, 3)
			d.update(effect.Stop{Signal: 15})
		}, 143, []string{aFailed, bUnfinished}},
		"one closed on purpose": {func(d *driver) {
			d.exitProcess(0, 0)
			d.sendRequest(`{"type":"close_pane","pane":1}`)
		}, 0, nil},
		"closing hides no failure": {func(d *driver) {
			d.exitProcess(0, 3)
			d.sendRequest(`{"type":"close_pane","pane":0}`)
			d.exitProcess(1, 0)
		}, 3, []string{aFailed}},
		"a second try succeeds": {func(d *driver) {
			d.exitProcess(0, 3)
			d.sendRequest(`{"type":"respawn","pane":0}`)
			d.exitProcess(1, 0)
			d.exitProcess(0, 0)
		}, 0, nil},
		"a second try cannot start": {func(d *driver) {
			d.exitProcess(0, 3)
			d.holdResults = true
			d.sendRequest(`{"type":"respawn","pane":0}`)
			d.exitProcess(1, 0)
			d.failNextResult(program.ErrUnrunnable)
		}, 3, []string{aFailed}},
		"ended while a pane starts again": {func(d *driver) {
			d.exitProcess(1, 0)
			d.holdResults = true
			d.sendRequest(`{"type":"respawn","pane":1}`)
			d.exitProcess(0, 0)
			d.update(effect.Stop{})
		}, 1, []string{bUnfinished}},
	} {
		t.Run(name, func(t *testing.T) {
			config := newConfig(80, 24, "a", "b")
			config.Wait = true
			d := newDriver(t, config)
			d.advanceClock(time.Hour) // a lack of output must not end the session
			c.play(d)
			expect.Equal(t, "ended", d.hasEnded(), true)
			finish := findEffects[effect.Finish](d)[0]
			expect.Equal(t, "status", finish.Status, c.status)
			expect.Equal(t, "report", finish.Report, c.report)
		})
	}
}

func TestAwaitedPaneFailureSetsExitStatus(t *testing.T) {
	const (
		closeTests  = `{"type":"close_pane","pane":1}`
		renameTests = `{"type":"rename","pane":1,"label":"browser"}`
		respawn     = `{"type":"respawn","pane":1}`
	)
	for name, c := range map[string]struct {
		waitFor []string
		play    func(*driver)
		status  int
	}{
		"renamed while it runs": {[]string{"tests"}, func(d *driver) {
			d.sendRequest(renameTests)
			d.exitProcess(0, 0)
			d.exitProcess(1, 3)
		}, 3},
		"renamed after it failed": {[]string{"lint", "tests"}, func(d *driver) {
			d.exitProcess(1, 3)
			d.sendRequest(renameTests)
			d.exitProcess(0, 0)
		}, 3},
		"its label goes to a pane that passes": {[]string{"tests"}, func(d *driver) {
			d.sendRequest(renameTests)
			d.sendRequest(`{"type":"rename","pane":0,"label":"tests"}`)
			d.exitProcess(0, 0)
			d.exitProcess(1, 3)
		}, 3},
		"its label goes to a pane that fails": {[]string{"tests"}, func(d *driver) {
			d.sendRequest(`{"type":"rename","pane":0,"label":"tests"}`)
			d.exitProcess(1, 0)
			d.exitProcess(0, 3)
		}, 3},
		"closed while it runs": {[]string{"lint", "tests"}, func(d *driver) {
			d.exitProcess(0, 0)
			d.sendRequest(closeTests)
		}, 1},
		"closed after it passed": {[]string{"lint", "tests"}, func(d *driver) {
			d.exitProcess(1, 0)
			d.sendRequest(closeTests)
			d.exitProcess(0, 0)
		}, 0},
		"respawned after it failed, and closed": {nil, func(d *driver) {
			d.exitProcess(1, 3)
			d.sendRequest(respawn)
			d.sendRequest(closeTests)
			d.exitProcess(0, 0)
		}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			config := newConfig(80, 24, "a", "b")
			config.Commands[0].Label, config.Commands[1].Label = "lint", "tests"
			config.Wait, config.WaitFor = true, c.waitFor
			d := newDriver(t, config)
			c.play(d)
			expect.Equal(t, "ended", d.hasEnded(), true)
			expect.Equal(t, "status", findEffects[effect.Finish](d)[0].Status, c.status)
		})
	}
}

func TestClosedAgentKeepsItsResult(t *testing.T) {
	for state, expected := range map[string]string{
		"done":            "0 []",
		"error no credit": "1 [pane 0 (claude) ended its turn with an error, and was closed]",
	} {
		config := newWaitConfig("claude", "claude")
		config.Commands[0].Label, config.Commands[1].Label = "claude", "tests"
		config.WaitFor = []string{"claude", "tests"}
		d := startClaude(t, config)
		d.reportStates("working", state)
		d.advanceClock(idleDoneDelay)
		d.sendRequest(`{"type":"close_pane","pane":0}`)
		d.exitProcess(1, 0)
		expect.Equal(t, state, d.describeExit(), expected)
	}
}

func TestAgentStatesThatEndWaitMode(t *testing.T) {
	for name, c := range map[string]struct {
		states     []string
		change     func(*driver)
		noIdleDone bool
		expected   string
	}{
		"a finished turn": {states: []string{"working", "done"}, expected: "0 []"},
		"an error": {
			states:   []string{"working", "error no credit"},
			expected: "1 [pane 0 (claude) ended its turn with an error: no credit]",
		},
		"blocked, no client": {
			states:   []string{"working", "blocked may I?"},
			expected: "75 [pane 0 (claude) is blocked: may I?]",
		},
		"no turn yet":       {},
		"silent work":       {states: []string{"working"}},
		"an interrupt":      {states: []string{"working", "idle"}},
		"a background task": {states: []string{"working", "working:id=a", "done"}},
		"a user's draft":    {states: []string{"working", "done"}, change: func(d *driver) { d.pressKeys("a") }},
		"the agent exits": {
			states: []string{"working", "done"},
			change: func(d *driver) { d.job = []agent.Program{{PID: 5, Name: "sleep"}} },
		},
		"--no-idle-done": {states: []string{"working", "done"}, noIdleDone: true},
		"blocked, with a client": {
			states: []string{"working", "blocked may I?"},
			change: func(d *driver) { d.update(sockapi.Connected{Client: 1}) },
		},
	} {
		config := newWaitConfig("claude")
		config.NoIdleDone = c.noIdleDone
		d := startClaude(t, config)
		d.reportStates(c.states...)
		if c.change != nil {
			c.change(d)
		}
		d.advanceClock(idleDoneDelay - time.Millisecond)
		expect.Equal(t, name+", at first", d.describeExit(), "running")
		d.advanceClock(time.Hour)
		if c.expected == "" {
			c.expected = "running"
		}
		expect.Equal(t, name, d.describeExit(), c.expected)
		expect.Equal(t, name+": timers when idle", d.hasEnded() || len(d.timers) == 0, true)
	}
}

func TestStatusReportDoesNotEndPrintModeCommand(t *testing.T) {
	d := startClaude(t, newWaitConfig("./script"), "-p", "hello")
	d.reportStates("working", "done")
	d.advanceClock(time.Hour)
	actual := []any{d.getPaneState(0).State, d.describeExit()}
	expect.Equal(t, "outcome", actual, []any{sockapi.AwaitingInput, "running"})
}

func TestOnlyActiveClientDelaysBlockedExit(t *testing.T) {
	for name, c := range map[string]struct {
		verb         string
		connectedFor time.Duration
		ends         bool
	}{
		"a session listing": {"capabilities", 0, true},
		"a driver":          {"list", 0, false},
		"a watcher":         {"capabilities", blockedExitDelay, false},
	} {
		d := startClaude(t, newWaitConfig("claude"))
		d.reportStates("working", "blocked may I?")
		d.advanceClock(blockedExitDelay - time.Second)
		request := sockapi.DecodeRequest([]byte(`{"type":"` + c.verb + `"}`))
		request.Client = 7
		d.update(sockapi.Connected{Client: 7}, request)
		d.advanceClock(c.connectedFor)
		d.update(sockapi.Left{Client: 7})
		d.advanceClock(time.Second)
		expect.Equal(t, name, d.hasEnded(), c.ends)
		d.advanceClock(blockedExitDelay)
		expect.Equal(t, name+", later", d.describeExit(), "75 [pane 0 (claude) is blocked: may I?]")
	}
}

func TestSessionEndsWithLastShell(t *testing.T) {
	d := newDriver(t, newConfig(80, 24))
	d.exitProcess(0, 0)
	d.exitProcess(2, 1)
	expect.Equal(t, "closed", findEvents[sockapi.PaneClosed](d), []sockapi.PaneClosed{{Pane: 0}, {Pane: 2}})
	expect.Equal(t, "ended with one left", d.hasEnded(), false)
	d.exitProcess(1, 1)
	expect.Equal(t, "status", findEffects[effect.Finish](d)[0].Status, 0)
}

func TestWaitModeIgnoresDrawer(t *testing.T) {
	config := newConfig(100, 30, "a")
	config.Wait = true
	d := newDriver(t, config)
	d.pressKeys("ctrl+g ~")
	d.exitProcess(0, 0)
	expect.Equal(t, "status", findEffects[effect.Finish](d)[0].Status, 0)
}
