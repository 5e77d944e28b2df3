package model

import (
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/model/paint"
	"magmux/model/render"
	"magmux/panes/agent"
	"magmux/panes/grid"
	"magmux/panes/term"
	"magmux/panes/theme"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// corruptGrid sets the cells of every row to nil, so that any access to them panics.
func corruptGrid(t *term.Terminal) {
	_, rows := t.Size()
	for y := range rows {
		row := reflect.ValueOf(t.Row(y)).Elem()
		*(*[]grid.Cell)(row.FieldByName("cells").Addr().UnsafePointer()) = nil
	}
}

func TestEmulatorPanicResetsOnlyItsPane(t *testing.T) {
	for name, triggerPanic := range map[string]func(*driver){
		"output":   func(d *driver) { d.printOutput(1, "more") },
		"a resize": func(d *driver) { d.resizeTerminal(70, 12) },
		"a frame":  func(d *driver) { d.drawFrame(&render.Canvas{Frame: new(paint.Frame)}, render.AllPanes) },
		"a search": func(d *driver) { d.pressKeys("ctrl+g 2 ctrl+g [ / x") },
		"a verb": func(d *driver) {
			expect.Equal(d.t, "the reply", d.callVerb(`{"type":"capture","pane":1}`), "internal")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t, newConfig(80, 10, "a", "b"))
			d.printOutput(0, "untouched")
			d.printOutput(1, "lost")
			waiting := d.sendRequest(`{"type":"wait","pane":1,"until":"exit"}`)
			corruptGrid(d.getPane(1).Term)
			triggerPanic(d)
			d.printOutput(1, "again")
			screen := d.getScreen()
			for _, text := range []string{"untouched", "again", "internal error"} {
				expect.Equal(t, text+" in\n"+screen, strings.Contains(screen, text), true)
			}
			expect.Equal(t, "a wait on it", d.getReply(waiting), "internal")
			d.update(effect.Stop{})
			actual := strings.HasPrefix(findEffects[effect.Finish](d)[0].Report[0], "pane 1 was reset after a fault")
			expect.Equal(t, "the report", actual, true)
		})
	}
}

func TestPanicDuringExitKeepsExitStatus(t *testing.T) {
	config := newConfig(80, 10, "a")
	config.Wait = true
	d := newDriver(t, config)
	d.printOutput(0, "lost")
	corruptGrid(d.getPane(0).Term)
	d.exitProcess(0, 7)
	expect.Equal(t, "status", findEffects[effect.Finish](d)[0].Status, 7)
}

func TestAgentAdapterPanicResetsTracker(t *testing.T) {
	d := newDriver(t, newConfig(80, 10, "claude"))
	d.job = []agent.Program{{Name: "claude", PID: 7}}
	d.advanceClock(time.Second)
	d.getPane(0).Agent.SetScreen(nil)
	d.printOutput(0, "\x1b]2;a title for the adapter to read\a")
	d.advanceClock(time.Minute)
	d.expectOnScreen("internal error")
	d.printOutput(0, "\x1b]7501;state=blocked\a")
	d.advanceClock(time.Second)
	expect.Equal(t, "state", d.getPaneState(0).Controller+" "+d.getPaneState(0).Agent, "claude blocked")
}

func TestMirrorPanicDoesNotResetFocusedPane(t *testing.T) {
	p := newSessionPair(t)
	exchangePackets := p.openMirror()
	exchangePackets()
	p.other.callVerb(`{"type":"focus","pane":0}`)
	p.other.printOutput(0, "untouched")
	corruptGrid(p.other.getPane(mirrorID).Term)
	p.owner.printOutput(0, "more")
	exchangePackets()
	expect.Equal(t, "the focused pane", p.other.captureText(0), "untouched")
	actual := p.other.getBackground("internal error")
	expect.Equal(t, "the mirror's overlay", actual, grid.TrueColor(theme.Dark().Failure))
}

func TestPanicOutsidePanesIsNotRecovered(t *testing.T) {
	d := newDriver(t, newConfig(80, 10, "a"))
	defer func() {
		_, isTypeAssertionError := recover().(*runtime.TypeAssertionError)
		expect.Equal(t, "the panic reached the caller", isTypeAssertionError, true)
	}()
	// The decoder never gives a verb arguments of the wrong type, so this panics outside any pane's code.
	d.update(sockapi.Request{Verb: sockapi.Status.VerbInfo, Args: &sockapi.None{}})
}
