package model

import (
	"testing"
	"time"

	"magmux/model/layout"
	"magmux/model/session"
	"magmux/panes/program"
	"magmux/panes/theme"
)

func TestSnapshotsOfLayouts(t *testing.T) {
	cases := map[string]snapshotCase{}
	for _, name := range layout.FramedLayouts {
		cases[string(name)] = snapshotCase{newLayoutConfig(name, 90, 21, "a", "b", "c", "d"), func(d *driver) {
			printPrompts(d)
			d.pressKeys("ctrl+g 2")
		}}
	}
	cases["zoomed"] = snapshotCase{newLayoutConfig(layout.Tall, 60, 11, "a", "b"), func(d *driver) {
		printPrompts(d)
		d.pressKeys("ctrl+g z")
	}}
	cases["with_the_panel"] = snapshotCase{newLayoutConfig(layout.Rows, 90, 14, "a", "b"), func(d *driver) {
		printPrompts(d)
		d.pressKeys("ctrl+g p")
	}}
	cases["too_small_for_the_layout"] = snapshotCase{newLayoutConfig(layout.Columns, 60, 8, "a", "b"), func(d *driver) {
		printPrompts(d)
		d.resizeTerminal(40, 8)
	}}
	checkSnapshots(t, cases)
}

func TestSnapshotsOfModes(t *testing.T) {
	after := func(config session.Config, keys string) snapshotCase {
		return snapshotCase{config, func(d *driver) {
			d.printLines(0, 30)
			d.pressKeys(keys)
		}}
	}
	framed, bare := newLayoutConfig(layout.Tall, 80, 9, "a", "b"), newConfig(60, 6, "a")
	light := framed
	light.Theme = theme.Light()
	problems := newLayoutConfig(layout.Tall, 70, 12, "a")
	problems.Problems = []string{`prefix: "x" is ordinary typing`, `unknown setting "layuot"`}
	marked := func(d *driver) {
		d.foreground = program.Foreground{PID: 7, Name: "npm", Dir: "/project"}
		d.runCommand("rename api")
		d.pressKeys("ctrl+g 3 ctrl+g P")
		d.runCommand("silence 2m")
		d.pressKeys("ctrl+g 1")
		d.advanceClock(time.Minute)
		d.printOutput(1, "\a\x1b]7501;state=blocked\a")
		d.printOutput(2, "news")
		d.exitProcess(3, 2)
	}
	checkSnapshots(t, map[string]snapshotCase{
		"normal":                  after(framed, "ctrl+g esc"),
		"normal_light":            after(light, "ctrl+g esc"),
		"normal_in_a_bare_pane":   after(bare, "ctrl+g esc"),
		"normal_in_a_split_tree":  after(newConfig(60, 9), "ctrl+g esc"),
		"scroll":                  after(framed, "ctrl+g [ k"),
		"search":                  after(framed, "ctrl+g [ ? e space 2"),
		"search_light":            after(light, "ctrl+g [ ? e space 2 enter n"),
		"search_with_no_match":    after(framed, "ctrl+g [ / x"),
		"select":                  after(framed, "ctrl+g [ v k e"),
		"select_a_block":          after(framed, "ctrl+g [ ctrl+v k k l l"),
		"prompt":                  after(framed, "ctrl+g : r e"),
		"prompt_cycling":          after(framed, "ctrl+g : l a y tab s tab"),
		"prompt_over_a_bare_pane": after(bare, "ctrl+g : z"),
		"confirm":                 after(framed, "ctrl+g x"),
		"drawer":                  after(newLayoutConfig(layout.Tall, 60, 22, "a", "b"), "ctrl+g ~"),
		"help":                    after(newLayoutConfig(layout.Tall, 130, 60, "a"), "ctrl+g ?"),
		"help_with_problems":      after(problems, "ctrl+g ?"),
		"titles_and_marks":        {newLayoutConfig(layout.Grid, 100, 11, "a", "b", "c", "make"), marked},
		"titles_in_a_split_tree":  {newConfig(100, 9, "a", "b", "c", "make"), marked},
		"scrolling_a_program": {framed, func(d *driver) {
			d.printOutput(0, "\x1b[?1049hless")
			d.pressKeys("ctrl+g [")
		}},
		"sync_and_shown_keys": {framed, func(d *driver) {
			d.runCommand("sync")
			d.runCommand("showkeys")
			d.advanceClock(time.Minute)
			d.pressKeys("l s ctrl+g esc enter i")
		}},
	})
}
