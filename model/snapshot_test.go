package model

import (
	"fmt"
	"image/color"
	"testing"

	tea "charm.land/bubbletea/v2"

	"magmux/panes/theme"
)

// printPrompts prints its id and a prompt in each pane of the layout.
func printPrompts(d *driver) {
	for _, id := range d.getLayout().Slots {
		d.printOutput(int(id), fmt.Sprintf("pane %d\r\n$ ", id))
	}
}

func TestSnapshots(t *testing.T) {
	finish := func(d *driver) {
		printPrompts(d)
		d.exitProcess(0, 0)
		d.exitProcess(1, 2)
		d.sendRequest(`{"type":"focus","pane":2}`)
	}
	light := newConfig(61, 10, "a", "b", "c")
	light.Theme = theme.Light()
	probing := newConfig(61, 6, "a", "b")
	probing.Probing = true

	checkSnapshots(t, map[string]snapshotCase{
		"single_pane_fills_window": {newConfig(30, 4, "a"), func(d *driver) {
			d.printOutput(0, "\x1b[1;31merror\x1b[m: \x1b]8;;https://example.com\asee here\x1b]8;;\a\r\n"+
				"語 👩‍💻 e\u0301|\r\n$ ")
		}},
		"exited_pane_shows_quit_hint": {newConfig(40, 4, "a"), func(d *driver) {
			printPrompts(d)
			d.exitProcess(0, 0)
		}},
		"two_panes":          {newConfig(61, 6, "a", "b"), printPrompts},
		"three_shells":       {newConfig(100, 10), printPrompts},
		"grid":               {newConfig(61, 12, "a", "b", "c", "d", "e", "f"), printPrompts},
		"exited_panes_dark":  {newConfig(61, 10, "a", "b", "c"), finish},
		"exited_panes_light": {light, finish},
		"light_background_detected": {
			probing,
			func(d *driver) { d.update(tea.BackgroundColorMsg{Color: color.White}) },
		},
		"after_the_prefix": {newConfig(61, 4, "a", "b"), func(d *driver) { d.pressKeys("ctrl+g") }},
		"scroll_badge": {newConfig(61, 6, "a", "b"), func(d *driver) {
			d.printLines(0, 20)
			d.pressKeys("ctrl+g [ k")
		}},
		"selection": {newConfig(61, 5, "a", "b"), func(d *driver) {
			d.printOutput(1, "first row\r\nsecond 語 row\r\nthird")
			d.dragMouse(37, 0, 38, 1)
		}},
		"overlay_tint_and_status": {newConfig(61, 12, "a", "b", "c", "d"), func(d *driver) {
			printPrompts(d)
			d.sendRequest(`{"type":"overlay","pane":2,"text":"tests failed\n3 of 120","style":"error"}`)
			d.sendRequest(`{"type":"tint","pane":3,"color":"green"}`)
			d.sendRequest(`{"type":"status","text":"deploying\u001b"}`)
		}},
		"tiny_window": {newConfig(11, 6), printPrompts},
		"no_panes":    {newConfig(40, 3, "a"), func(d *driver) { d.sendRequest(`{"type":"close_pane"}`) }},
	})
}
