package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"magmux/model/effect"
	"magmux/panes/program"
	"magmux/panes/term/termtest"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func drawOneOf[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func drawSession(t *rapid.T) *driver {
	config := newConfig(44, 10, []string{"a", "b", "c", "d"}[:drawOneOf(t, "commands", 2, 1, 3, 4, 0)]...)
	config.Wait, config.Probing, config.Scrollback = rapid.Bool().Draw(t, "wait"), rapid.Bool().Draw(t, "probing"), 20
	config.Settings.Layout = drawOneOf(t, "layout", "", "", "monocle", "auto")
	d := newDriver(t, config)
	d.holdResults = true
	return d
}

// requestGenerator draws a request in which P is a placeholder for a pane id.
var requestGenerator = rapid.SampledFrom([]string{
	`{"type":"overlay","pane":P,"text":"語語 ⚠️ done\n👩‍💻","style":"success"}`, `{"type":"overlay","pane":P,"text":""}`,
	`{"type":"open_pane","cmd":"x","target":P}`,
	`{"type":"open_pane","cmd":"x","split":"vertical","ratio":0.3,"focus":true}`,
	`{"type":"send","pane":P,"text":"hi"}`,
	`{"type":"send","pane":P,"keys":["esc","up"],"enter":true}`,
	`{"type":"send","text":"","enter":false}`,
	`{"type":"close_pane","pane":P}`, `{"type":"close_pane","pane":P,"force":true}`, `{"type":"respawn","pane":P}`,
	`{"type":"focus","pane":P}`,
	`{"type":"tint","pane":P,"color":"red"}`,
	`{"type":"status","text":"語 e\u0301 \u001b[2J"}`,
	`{"type":"capture","pane":P,"offset":3,"history":50,"ansi":true}`,
	`{"type":"capture","pane":P,"lines":2,"join":true}`,
	`{"type":"layout","name":"next"}`,
	`{"type":"layout","name":"split"}`,
	`{"type":"promote","pane":P}`,
	`{"type":"zoom","pane":P}`,
	`{"type":"rename","pane":P,"label":"語 \u001b[2J 👩‍💻"}`,
	`{"type":"drawer"}`,
	`{"type":"drawer","action":"reset","claude":true}`,
	`{"type":"wait","pane":P,"until":"exit","timeout_ms":5000}`,
	`{"type":"list"}`,
	`{"type":"capabilities"}`,
	`{"type":"resize","cols":50,"rows":12}`,
	`{"type":"nonsense"}`,
	`{"type":"send","pane":[]}`,
})

var (
	// stepKinds repeats the kinds that are to be drawn more often.
	stepKinds = []string{
		"print", "outcome", "mouse", "request", "print", "keys", "bound keys", "bound keys",
		"command", "resize", "time", "print", "request", "exit", "failure", "other",
	}
	// boundKeys has every key that is bound by default in normal, scroll or select mode.
	boundKeys = strings.Fields(`c x r P ~ C h j k l left down up right H J K L 1 2 3 4 5 6 7 8 9 n a u
		t w g m | - f e S tab enter < > , . z s [ ] d o N A i : p ? q esc ctrl+u ctrl+d b space pgup pgdown
		ctrl+b ctrl+f G home end / v V ctrl+v y 0 ^ $ M`)
	dialogKeys = []string{"y", "a", "tab", "enter", "down", "語"}
)

// applyRandomStep delivers one random input, request, effect result or step of the clock.
func applyRandomStep(t *rapid.T, d *driver) {
	pane := int(drawOneOf(t, "pane", d.listPanes()...).Pane)
	isRunning, hasStarted := d.runningRuns[d.runsByPane[pane]]
	switch drawOneOf(t, "step", stepKinds...) {
	case "print":
		if hasStarted {
			d.printOutput(pane, termtest.Output().Draw(t, "output"))
		}
	case "outcome":
		if len(d.pendingResults) > 0 {
			d.update(d.takePendingResult(rapid.IntRange(0, len(d.pendingResults)-1).Draw(t, "which")))
		}
	case "failure":
		if len(d.pendingResults) > 0 {
			d.failNextResult(drawOneOf(t, "error",
				program.ErrStalled, program.ErrClosed, program.ErrFull, program.ErrUnrunnable,
				errors.New("no more PTYs")))
		}
	case "exit":
		if isRunning {
			d.exitProcess(pane, drawOneOf(t, "status", 0, 3))
		}
	case "request":
		d.sendRequest(strings.ReplaceAll(requestGenerator.Draw(t, "request"), "P", fmt.Sprint(pane)))
	case "keys":
		d.pressKeys(drawOneOf(t, "keys",
			"ctrl+g [", "x", "enter", "k k", "g", "j", "esc", "ctrl+g tab", "ctrl+g s", "ctrl+g"))
	case "bound keys":
		d.pressKeys("ctrl+g esc")
		for range rapid.IntRange(1, 6).Draw(t, "presses") {
			d.pressKeys(drawOneOf(t, "key", drawOneOf(t, "key set", boundKeys, boundKeys, dialogKeys)...))
		}
	case "command":
		d.runCommand(drawOneOf(t, "command",
			"sync", "showkeys", "silence 1", "masters 2", "ratio 90", "layout grid",
			"capture", "refresh", "drawer reset", "prev"))
	case "mouse":
		at := func() tea.Mouse {
			return leftButtonAt(rapid.IntRange(0, 50).Draw(t, "x"), rapid.IntRange(0, 12).Draw(t, "y"))
		}
		wheel := at()
		wheel.Button = drawOneOf(t, "wheel", tea.MouseWheelUp, tea.MouseWheelDown)
		all := []tea.Msg{
			tea.MouseClickMsg(at()),
			tea.MouseMotionMsg(at()),
			tea.MouseReleaseMsg(at()),
			tea.MouseWheelMsg(wheel),
		}
		d.update(drawOneOf(t, "events", all[:2], all[3:], all[:3], all[1:3])...)
	case "resize":
		d.update(tea.WindowSizeMsg{
			Width:  drawOneOf(t, "cols", 45, 60, 41, 23, 7, 4, 2, 1),
			Height: drawOneOf(t, "rows", 9, 14, 6, 3, 2, 1),
		})
	case "time":
		d.advanceClock(drawOneOf(t, "span", 100*time.Millisecond, 3*time.Second))
	case "other":
		d.update(drawOneOf[tea.Msg](t, "message", tea.PasteMsg{Content: "a\nb"}, tea.FocusMsg{}, tea.BlurMsg{},
			sockapi.Connected{Client: 1}, tea.BackgroundColorMsg{Color: ansi.White}))
	}
}

func TestEveryRequestGetsExactlyOneReply(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawSession(t)
		for n := 0; n < 150 && !d.hasEnded(); n++ {
			applyRandomStep(t, d)
		}
		if rapid.Bool().Draw(t, "let it settle") {
			d.holdResults = false
			d.deliverResults()
			d.advanceClock(time.Minute)
			expect.Equal(t, "timers when idle", len(d.timers), 0)
			checkIdleInvariants(t, d)
		} else {
			d.update(effect.Stop{})
		}
		for id := 1; id <= d.requestCount; id++ {
			expect.Equal(t, fmt.Sprint("replies to call ", id), len(d.getReplies(id)), 1)
		}
		d.update(effect.Stop{})
		last := slices.IndexFunc(d.effects, func(e effect.Effect) bool {
			_, ok := e.(effect.Finish)
			return ok
		})
		expect.Equal(t, "the index of Finish", last, len(d.effects)-1)
	})
}

// checkIdleInvariants checks a session that has no pending result or timer.
func checkIdleInvariants(t *rapid.T, d *driver) {
	if d.hasEnded() {
		return
	}
	slots := d.getLayout().Slots
	if len(slots) > 0 && d.getFocusedPaneID() < 0 {
		t.Fatalf("none of the panes %v has the focus", slots)
	}
	isRunning := func(id sockapi.PaneID) bool { return d.getPane(int(id)).Running() }
	if d.config.Wait && len(d.config.Commands) > 0 && !slices.ContainsFunc(slots, isRunning) {
		t.Fatalf("-w has not ended the session, although no pane is running")
	}
	isAccountedFor := map[effect.RunID]bool{}
	for _, state := range d.listPanes() {
		isAccountedFor[d.runsByPane[int(state.Pane)]] = !state.Closed
	}
	for _, terminate := range findEffects[effect.Terminate](d) {
		isAccountedFor[terminate.Run] = true
	}
	for run := range d.runningRuns {
		if !isAccountedFor[run] {
			t.Fatalf("run %d belongs to no open pane, and was never terminated", run)
		}
	}

	d.resizeTerminal(200, 50)
	if d.callVerb(`{"type":"open_pane","cmd":"x"}`) == "" {
		t.Fatalf("open_pane is queued behind an earlier request that never completed")
	}
	d.pressKeys("esc ctrl+g :")
	if !d.hasEnded() && !d.isOnScreen("COMMAND") {
		t.Fatalf("keys have no effect, so input is still being buffered:\n%s", d.getScreen())
	}
}

func TestUpdateIsDeterministic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, frames := drawSession(t), map[int]tea.View{}
		for n := range 40 {
			applyRandomStep(t, d)
			if n%8 == 7 {
				view := d.getView()
				frames[len(d.messageLog)] = view
			}
		}
		m, _ := New(d.config)
		effects := m.TakeEffects(nil)
		for i, at := range d.messageLog {
			m.Update(at)
			effects = m.TakeEffects(effects)
			if expected, ok := frames[i+1]; ok {
				expect.Equal(t, fmt.Sprint("the frame after message ", i), m.View(), expected)
			}
		}
		expect.Equal(t, "effects", effects, d.effects)
	})
}
