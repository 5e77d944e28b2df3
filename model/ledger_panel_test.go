package model

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/model/session"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func startWithPanel(t *testing.T, change ...func(*session.Config)) *driver {
	config := newConfig(120, 24, "agent")
	config.ShowPanel = true
	for _, f := range change {
		f(&config)
	}
	return startReportingAgent(t, config)
}

func TestOnlyObservedTurnCountsAsDone(t *testing.T) {
	d := startWithPanel(t)
	d.callVerb(`{"type":"pilot","event":"start","goal":"green tests","steps":2}`)
	d.sendRequest(`{"type":"send","text":"run them","label":"step 1"}`)
	d.advanceClock(enterDelay)
	d.callVerb(`{"type":"pilot","event":"finish","summary":"all done, trust me"}`)
	expectContains(t, "after the client's finish event", d.callVerb(`{"type":"ledger"}`),
		`{"sent":1,"done":0,"failed":0,"inFlight":1`)
	d.playTurn(0, "done")
	expectContains(t, "after the observed turn", d.callVerb(`{"type":"ledger"}`),
		`{"sent":1,"done":1,"failed":0,"inFlight":0`)
	expectContains(t, "screen", d.getScreen(), "green tests", "✓ step 1", "▶ run them", "FINISHED")

	var actualEvents []string
	for _, e := range findEvents[sockapi.Control](d) {
		actualEvents = append(actualEvents, string(e.Dir)+" "+string(e.Event)+e.Label)
	}
	expect.Equal(t, "events", actualEvents, []string{"note start", "out step 1", "note finish"})
}

func TestTurnDoesNotCompleteQueuedInstruction(t *testing.T) {
	d := startWithPanel(t)
	d.reportState(0, "working")
	d.sendRequest(`{"type":"ask","text":"next"}`)
	d.reportState(0, "done")
	d.advanceClock(time.Second)
	expectContains(t, "ledger", d.callVerb(`{"type":"ledger"}`), `{"sent":1,"done":0,"failed":0,"inFlight":1`)
}

func TestHiddenPanelKeepsRowsAndCanBeCaptured(t *testing.T) {
	d := startReportingAgent(t, newConfig(120, 24, "agent", "other"))
	d.sendRequest(`{"type":"send","pane":0,"text":"first job"}`)
	d.playTurn(0, "done")
	expectContains(t, "capture", d.callVerb(`{"type":"capture","pane":2}`), "first job")
	expectContains(t, "panel summary", d.getScreenRows()[23], "▶1 ◀1", "^g p")
	d.pressKeys("ctrl-g p")
	expectContains(t, "shown", d.getScreen(), "▶ first job")
	expectContains(t, "state", d.callVerb(`{"type":"list"}`), `"control":true,"hidden":false`)
	d.pressKeys("ctrl-g p")
	expectContains(t, "state", d.callVerb(`{"type":"list"}`), `"control":true,"hidden":true`)
}

func TestPanelRefusesInputAndScrolls(t *testing.T) {
	d := startWithPanel(t)
	for range 20 {
		d.sendRequest(`{"type":"send","text":"a job"}`)
		d.playTurn(0, "done")
	}
	expect.Equal(t, "send", d.callVerb(`{"type":"send","pane":1,"text":"x"}`), "pane_is_control")
	d.update(tea.MouseWheelMsg{X: 100, Y: 5, Button: tea.MouseWheelUp})
	expectContains(t, "after the wheel", d.getScreen(), "End to follow")
	typed := d.getInput(0)
	d.pressKeys("ctrl-g tab home q")
	expectContains(t, "after a key", d.getScreen(), " 1 ✓ send")
	expect.Equal(t, "typed and ended", []any{d.getInput(0), d.hasEnded()}, []any{typed, false})
}

func TestPanelMustFitInLayout(t *testing.T) {
	config := newConfig(80, 24, strings.Fields(strings.Repeat("x ", 12))...)
	d := newDriver(t, config)
	config.ShowPanel = true
	_, err := New(config)
	expectContains(t, "-c", err.Error(), "cannot lay out 13 panes in 80x23")

	d.update(tea.WindowSizeMsg{Width: 61, Height: 24})
	d.pressKeys("ctrl-g p")
	expectContains(t, "screen", d.getScreen(), "cannot fit the panel")
	expect.Equal(t, "shown", !*d.getPaneState(12).Hidden, false)
}

func TestFinishedRunEndsOnQOrCountdown(t *testing.T) {
	const finish = `{"type":"pilot","event":"finish"}`
	d := startWithPanel(t)
	d.callVerb(finish)
	d.advanceClock(time.Hour)
	expect.Equal(t, "ended without input", d.hasEnded(), false)
	d.pressKeys("q")
	expect.Equal(t, "ended by q", d.hasEnded(), true)

	for _, keyPressed := range []bool{false, true} {
		d = startWithPanel(t, func(c *session.Config) { c.CloseAfter = new(5 * time.Second) })
		d.callVerb(finish)
		d.advanceClock(2 * time.Second)
		expectContains(t, "countdown", d.getScreen(), "3s")
		if keyPressed {
			d.pressKeys("x")
		}
		d.advanceClock(3 * time.Second)
		expect.Equal(t, "ended by the countdown", d.hasEnded(), !keyPressed)
	}
}

func TestFinishedRunDoesNotTakeFocusDuringTyping(t *testing.T) {
	d := startWithPanel(t)
	d.pressKeys("s")
	d.callVerb(`{"type":"pilot","event":"finish"}`)
	d.pressKeys("q")
	expect.Equal(t, "typed and ended", []any{d.getInput(0), d.hasEnded()}, []any{"sq", false})
}

func TestPanelTimerRunsOnlyDuringTurn(t *testing.T) {
	d := startWithPanel(t)
	d.sendRequest(`{"type":"send","text":"a job"}`)
	d.advanceClock(enterDelay)
	d.reportState(0, "working")
	d.advanceClock(42 * time.Second)
	expectContains(t, "screen", d.getScreen(), "42.")
	d.reportState(0, "done")
	d.advanceClock(5 * time.Second)
	expect.Equal(t, "timers", len(d.timers), 0)
}

func TestHelloAndTaggedReadStartNoRun(t *testing.T) {
	d := startWithPanel(t)
	d.callVerb(`{"type":"pilot","event":"hello","client":"claude-code/2.1"}`)
	d.callVerb(`{"type":"read"}`)
	d.callVerb(`{"type":"read","tag":"read_pane"}`)
	expectContains(t, "screen", d.getScreen(), "claude-code/2.1", "read_pane")
	ledger := d.getLedger()
	expect.Equal(t, "entries", len(ledger.Entries), 1)
	expect.Equal(t, "a run has started", ledger.Run != nil && !ledger.Run.StartedAt.IsZero(), false)
}

func TestSendToExitedPaneIsNotCounted(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a", "b"))
	d.exitProcess(0, 0)
	expect.Equal(t, "the reply", d.callVerb(`{"type":"send","pane":0,"text":"hello"}`), "pane_dead")
	ledger := d.getLedger()
	expect.Equal(t, "the counts", ledger.LedgerCounts, sockapi.LedgerCounts{})
	actual := []any{len(ledger.Entries), ledger.Entries[0].Ack, ledger.Routes[0].State}
	expect.Equal(t, "entries, the answer and the route", actual, []any{1, "pane_dead", sockapi.RouteGone})
}

func TestEmptyPanelShowsConfiguredPrefix(t *testing.T) {
	config := newConfig(100, 24, "a")
	config.Settings.Prefix = "ctrl+a"
	d := newDriver(t, config)
	d.pressKeys("ctrl+a p")
	d.expectOnScreen("Ctrl-A p hides this panel.")
}

func TestLedgerNamesDestinationOfMovedTurn(t *testing.T) {
	p, config := newSessionPair(t), newConfig(100, 30, "claude", "claude")
	config.Headless = true
	p.owner = startClaude(t, config)
	p.owner.sendPrompt("go on")
	p.owner.reportStates("working")
	p.offerPane(0)
	p.owner.update(effect.TransferEnded{Run: p.owner.getRunID(0), IsCommitted: true})
	expectContains(t, "the ledger", p.owner.callVerb(`{"type":"ledger"}`), "the turn continues in session other")
}

func TestUnsentRequestIsRefusedAndNotLost(t *testing.T) {
	for name, endAccess := range map[string]func(*driver){
		"close":   func(d *driver) { d.callVerb(`{"type":"close_pane","pane":0}`) },
		"exit":    func(d *driver) { d.exitProcess(0, 1) },
		"private": func(d *driver) { d.pressKeys("ctrl+g P") },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t, newConfig(80, 24, "a", "b"))
			d.sendRequest(`{"type":"run","pane":0,"text":"make"}`)
			endAccess(d)
			expectContains(t, "ledger", d.callVerb(`{"type":"ledger"}`), `{"sent":0,"done":0,"failed":0,"inFlight":0`)
		})
	}
}
