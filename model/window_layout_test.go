package model

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"magmux/model/effect"
	"magmux/model/layout"
	"magmux/model/session"
	"magmux/sockapi/expect"
)

func TestTooSmallLayoutIsRefusedExceptDefaultShells(t *testing.T) {
	_, err := New(newConfig(80, 24, slices.Repeat([]string{"x"}, 13)...))
	expect.Equal(t, "error", fmt.Sprint(err), "cannot lay out 13 panes in 80x23: "+
		"every pane needs at least 3 rows and 20 columns "+
		"(use fewer -e commands, a larger terminal, or set COLUMNS/LINES)")
	actual := len(findEffects[effect.Spawn](newDriver(t, newConfig(80, 24, slices.Repeat([]string{"x"}, 12)...))))
	expect.Equal(t, "spawns for 12 panes", actual, 12)
	actual = len(findEffects[effect.Spawn](newDriver(t, newConfig(10, 4))))
	expect.Equal(t, "default shells in a small window", actual, 3)
}

func TestShrinkingBelowMinimumSizeLosesNoText(t *testing.T) {
	d := newDriver(t, newConfig(61, 12, "a", "b", "c"))
	for pane := range 3 {
		d.printLines(pane, 8)
	}
	before := d.getScreenRows()
	d.update(tea.WindowSizeMsg{Width: 9, Height: 6}, tea.WindowSizeMsg{Width: 1, Height: 1}, tea.WindowSizeMsg{
		Width:  61,
		Height: 12,
	})
	expect.Equal(t, "screen", d.getScreenRows(), before)
}

func TestKeysMoveFocusAndSwapPanes(t *testing.T) {
	for keys, expected := range map[string]string{
		"l":          "0 [1] 2",
		"l j":        "0 1 [2]",
		"l j j":      "0 1 [2]",
		"l j h":      "[0] 1 2",
		"k":          "[0] 1 2",
		"right down": "0 1 [2]",
		"L":          "1 [0] 2", "L J": "1 2 [0]", "3 H": "[2] 1 0", "3 enter": "[2] 1 0", "3 enter enter": "[2] 1 0",
		"3 2 a": "0 1 [2]", "3 2 a a": "0 [1] 2", "n n n": "[0] 1 2", "7": "[0] 1 2",
		"m h": "0 1 [2]", "m J": "1 [0] 2", "S j": "0 [1] 2", "z l": "0 [1] 2",
		"c": "0 1 2 [4]", "3 2 x y": "0 [2]", "2 x n": "0 [1] 2", "p l l L": "0 1 2", "p l l p": "0 [1] 2",
	} {
		d := newDriver(t, newLayoutConfig(layout.Tall, 120, 30))
		d.pressKeys("ctrl+g esc " + keys)
		expect.Equal(t, keys, d.describeSlots(), expected)
		expect.Equal(t, "typed after "+keys, d.getInput(0), "")
	}
}

func TestTabCyclesLayoutsThatFit(t *testing.T) {
	d := newDriver(t, newConfig(60, 30))
	d.pressKeys("ctrl+g esc")
	var seen []layout.Name
	for range 8 {
		d.pressKeys("tab")
		seen = append(seen, d.getLayoutName())
	}
	expect.Equal(t, "layouts", fmt.Sprint(seen), "[tall wide rows grid spiral stack monocle auto]")
	d.pressKeys("|")
	expect.Equal(t, "after a refusal", d.getLayoutName(), layout.Auto)
	expect.Equal(t, "the verb", d.callVerb(`{"type":"layout","name":"columns"}`), "too_small")
}

func TestMasterAreaIsClamped(t *testing.T) {
	d := newDriver(t, newLayoutConfig(layout.Tall, 400, 30))
	d.pressKeys("ctrl+g esc" + strings.Repeat(" > .", 12))
	expected := `{"layout":"tall","ratio":0.9,"masters":3,"zoomed":false,"slots":[0,1,2]}`
	expect.Equal(t, "the upper bounds", d.callVerb(`{"type":"layout"}`), expected)
	d.pressKeys(strings.Repeat(" < ,", 20))
	expect.Equal(t, "the lower bounds", d.describeSize(0), "38 27")
	for _, args := range []string{`"ratio":0.95`, `"ratio":1e300`, `"ratio":-1`, `"masters":-1`, `"name":"c"`} {
		expect.Equal(t, args, d.callVerb(`{"type":"layout",`+args+`}`), "bad_request")
	}
}

func TestZoomResizesOnlyItsPaneAndIsReversible(t *testing.T) {
	for _, name := range []layout.Name{layout.Split, layout.Tall} {
		d := newDriver(t, newLayoutConfig(name, 100, 30))
		before, resizes := d.getScreenRows(), len(findEffects[effect.Resize](d))
		d.pressKeys("ctrl+g z ctrl+g z")
		expect.Equal(t, "resizes", len(findEffects[effect.Resize](d))-resizes, 2)
		expect.Equal(t, "screen", d.getScreenRows(), before)
		d.callVerb(`{"type":"zoom","pane":2}`)
		expect.Equal(t, "by the verb", fmt.Sprint(d.describeSlots(), d.getLayout().Zoomed), "0 1 [2]true")
		d.pressKeys("ctrl+g w")
		expect.Equal(t, "after a layout is picked", d.getLayout().Zoomed, false)
	}
}

func TestModeChangeResizesNoPane(t *testing.T) {
	configs := []session.Config{newConfig(80, 24, "a"), newConfig(80, 24), newLayoutConfig(layout.Stack, 80, 24)}
	for _, config := range configs {
		d := newDriver(t, config)
		d.pressKeys("ctrl+g esc ? esc : esc s / a enter v q q x n q n n i")
		d.runCommand("sync")
		expect.Equal(t, "resizes", findEffects[effect.Resize](d), nil)
	}
}

func TestSplitTreeSurvivesNamedLayout(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "a"))
	d.callVerb(`{"type":"open_pane","cmd":"b","ratio":0.3}`)
	before := d.getScreenRows()
	d.callVerb(`{"type":"layout","name":"grid"}`)
	d.callVerb(`{"type":"layout","name":"split"}`)
	expect.Equal(t, "screen", d.getScreenRows(), before)
}

func TestNewPaneMustFitExceptInMonocle(t *testing.T) {
	d := newDriver(t, newLayoutConfig(layout.Columns, 50, 10, "a", "b"))
	expect.Equal(t, "columns", d.callVerb(`{"type":"open_pane","cmd":"c"}`), "too_small")
	d.pressKeys("ctrl+g m")
	for range paneLimit - 2 {
		d.sendRequest(`{"type":"open_pane","cmd":"c"}`)
	}
	expect.Equal(t, "a hidden pane's size", d.describeSize(paneLimit), "48 7")
	expect.Equal(t, "past the limit", d.callVerb(`{"type":"open_pane","cmd":"c"}`), "busy")
}

func TestNewShellSplitsLargestPaneIfFocusedIsTooSmall(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a", "b", "c"))
	d.pressKeys("ctrl+g c ctrl+g c ctrl+g c")
	expect.Equal(t, "panes", len(d.getLayout().Slots), 6)
	for _, paneID := range d.getLayout().Slots {
		state := d.getPaneState(int(paneID))
		expect.Equal(t, "a usable size", state.Cols >= 20 && state.Rows >= 3, true)
	}
	d = newDriver(t, newConfig(41, 5, "a", "b"))
	d.pressKeys("ctrl+g c")
	expect.Equal(t, "panes when none can be split", len(d.getLayout().Slots), 2)
}

func TestStatusBarResizesPanes(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	d.pressKeys("ctrl+g s ctrl+g s")
	expected := []effect.Resize{{Run: 1, Cols: 80, Rows: 23}, {Run: 1, Cols: 80, Rows: 24}}
	expect.Equal(t, "resizes", findEffects[effect.Resize](d), expected)
}

func TestHiddenPaneResizesAreDebounced(t *testing.T) {
	config := newConfig(60, 20, "shown", "hidden")
	config.Settings.Layout = "monocle"
	d := newDriver(t, config)
	for _, cols := range []int{59, 58, 57} {
		d.update(tea.WindowSizeMsg{Width: cols, Height: 20})
		d.advanceClock(resizeDebounceDelay / 2)
	}
	d.advanceClock(resizeDebounceDelay)
	widths := map[effect.RunID][]int{}
	for _, resize := range findEffects[effect.Resize](d) {
		widths[resize.Run] = append(widths[resize.Run], resize.Cols)
	}
	expect.Equal(t, "widths", widths, map[effect.RunID][]int{d.getRunID(0): {57, 56, 55}, d.getRunID(1): {57, 55}})
}

// A focus change and a resize both skip part of the layout computation.
func TestIncrementalLayoutMatchesFullLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawSession(t)
		describeGeometry := func() string {
			var text strings.Builder
			for _, state := range d.listPanes() {
				if !state.Closed {
					cols, rows := d.getPane(int(state.Pane)).Term.Size()
					fmt.Fprintln(&text, state.Pane, cols, rows)
				}
			}
			return text.String() + d.getView().Content
		}
		for range 10 {
			for range 4 {
				applyRandomStep(t, d)
			}
			d.advanceClock(resizeDebounceDelay)
			if d.hasEnded() {
				return
			}
			before, resizeCount := describeGeometry(), len(findEffects[effect.Resize](d))
			d.recomputeLayout()
			expect.Equal(t, "geometry", describeGeometry(), before)
			d.update(nil) // collects the effects of recomputeLayout
			expect.Equal(t, "resizes", len(findEffects[effect.Resize](d)), resizeCount)
		}
	})
}
