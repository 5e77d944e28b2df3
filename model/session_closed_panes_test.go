package model

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func measureLiveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// openAndClosePanes opens count panes one after another, each of which prints output and is then closed.
func (d *driver) openAndClosePanes(count int, output string) {
	for range count {
		reply := d.callVerb(`{"type":"open_pane","cmd":"make test"}`)
		paneID := int(decodeReply[sockapi.OpenPaneResult](d.t, reply).Pane)
		d.printOutput(paneID, output)
		d.sendRequest(fmt.Sprintf(`{"type":"close_pane","pane":%d}`, paneID))
		d.discardRecords(paneID)
	}
}

// discardRecords frees the driver's logs and its records of a closed pane, so that they are not measured.
func (d *driver) discardRecords(closedPaneID int) {
	d.messageLog, d.effects, d.timers = nil, nil, nil
	delete(d.runningRuns, d.getRunID(closedPaneID))
	delete(d.runsByPane, closedPaneID)
}

func TestClosedPaneRetainsLittleMemory(t *testing.T) {
	const paneCount, maxBytesPerPane = 200, 4 << 10
	turn := "\x1b]7501;state=working:app=fake\a\x1b]7501;state=done:app=fake:msg=" + strings.Repeat("QUFB", 500) + "\a"
	output := "\x1b]2;" + strings.Repeat("title", 200) + "\a" + strings.Repeat(turn, 40)
	d := newDriver(t, newConfig(80, 24, "a"))
	// Keys open and close the panes, because requests would add to the ledger, which has limits of its own.
	openAndClosePane := func() {
		d.pressKeys("ctrl+g c")
		paneID := d.getFocusedPaneID()
		d.printOutput(paneID, output)
		d.pressKeys("ctrl+g x y")
		expect.Equal(t, "the pane is closed", d.getPaneState(paneID).Closed, true)
		d.discardRecords(paneID)
	}
	openAndClosePane()
	before := measureLiveHeap()
	for range paneCount {
		openAndClosePane()
	}
	if bytesPerPane := (measureLiveHeap() - before) / paneCount; bytesPerPane > maxBytesPerPane {
		t.Errorf("each closed pane retains %d bytes, expected at most %d", bytesPerPane, maxBytesPerPane)
	}
	runtime.KeepAlive(d)
}

func TestOldestClosedPanesAreDroppedAndIDsNotReused(t *testing.T) {
	for wait, oldestID := range map[bool]sockapi.PaneID{false: 12, true: 2} {
		config := newConfig(80, 24, "a")
		config.Wait = wait
		d := newDriver(t, config)
		d.sendRequest(`{"type":"open_pane","cmd":"first","focus":true}`)
		d.runCommand("silence 3600")
		silenceTimer := d.timers[len(d.timers)-1]
		expect.Equal(t, "the delay of the silence timer", silenceTimer.delay, time.Hour)
		d.sendRequest(`{"type":"close_pane","pane":2}`)
		d.openAndClosePanes(closedPaneLimit+9, "")
		d.sendRequest(`{"type":"open_pane","cmd":"last","label":"last"}`)

		states := d.listPanes()
		firstIDs := []sockapi.PaneID{states[0].Pane, states[1].Pane, states[2].Pane}
		expect.Equal(t, "the first ids", firstIDs, []sockapi.PaneID{0, 1, oldestID})
		last := decodeReply[sockapi.CaptureResult](t, d.callVerb(`{"type":"capture","pane":"last"}`))
		expect.Equal(t, "the last id", last.Pane, closedPaneLimit+12)
		expect.Equal(t, "an old id", d.callVerb(`{"type":"capture","pane":2}`), "no_such_pane")
		d.update(silenceTimer.Msg) // a timer that fired just before its pane closed must be ignored
	}
}

func TestMemoryIsFreedOnceAfterLargeHistoriesAreClosed(t *testing.T) {
	for lines, expected := range map[int]int{1000: 0, largeHistoryRows + 100: 1} {
		config := newConfig(80, 24, "a", "b", "c")
		config.Scrollback = 10 * largeHistoryRows
		d := newDriver(t, config)
		d.printOutput(0, strings.Repeat("x\r\n", lines))
		d.printOutput(1, strings.Repeat("x\r\n", lines))
		d.sendRequest(`{"type":"close_pane","pane":0}`)
		d.sendRequest(`{"type":"close_pane","pane":1}`)
		d.advanceClock(time.Minute)
		expect.Equal(t, "FreeMemory effects", len(findEffects[effect.FreeMemory](d)), expected)
	}
}

func BenchmarkAfterPanesHaveClosed(b *testing.B) {
	for _, closedCount := range []int{1000, 10_000, 100_000} {
		d := newDriver(b, newConfig(80, 24, "a", "b"))
		before := measureLiveHeap()
		d.openAndClosePanes(closedCount, "ok")
		bytesPerPane := float64(measureLiveHeap()-before) / float64(closedCount)
		for name, operation := range map[string]func(){
			"list":               func() { d.callVerb(`{"type":"list"}`) },
			"find a label":       func() { d.sendRequest(`{"type":"get","pane":"a"}`) },
			"client disconnects": func() { d.update(sockapi.Left{Client: 1}) },
		} {
			b.Run(fmt.Sprint(closedCount, "/", name), func(b *testing.B) {
				for b.Loop() {
					operation()
					d.messageLog, d.effects = d.messageLog[:0], d.effects[:0]
				}
				b.ReportMetric(bytesPerPane, "B/closed")
			})
		}
	}
}
