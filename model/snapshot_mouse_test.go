package model

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"magmux/model/layout"
	"magmux/model/session"
	"magmux/panes/theme"
)

func TestSnapshotsOfMouseActions(t *testing.T) {
	tall := newLayoutConfig(layout.Tall, 80, 11, "a", "b", "c")
	withHistory := func(config session.Config, play func(*driver)) snapshotCase {
		return snapshotCase{config, func(d *driver) {
			d.printLines(0, 30)
			d.printOutput(1, "second pane")
			play(d)
		}}
	}
	inDialog := func(keys, text string) snapshotCase {
		return newAttachedCase(100, theme.Dark(), func(d *driver) {
			d.pressKeys(keys)
			d.answerSessionQuery()
			d.clickText(text)
		})
	}
	checkSnapshots(t, map[string]snapshotCase{
		"click_focuses_a_framed_pane": withHistory(tall, func(d *driver) { d.clickText("second pane") }),
		"click_focuses_a_split_pane": withHistory(newConfig(61, 6, "a", "b"), func(d *driver) {
			d.clickText("second pane")
		}),
		"click_on_a_stacked_title": withHistory(newLayoutConfig(layout.Stack, 60, 12, "a", "b", "c"), func(d *driver) {
			d.clickText("#2")
		}),
		"drag_in_progress": withHistory(tall, func(d *driver) {
			d.update(tea.MouseClickMsg(leftButtonAt(3, 2)), tea.MouseMotionMsg(leftButtonAt(5, 4)))
		}),
		"drag_released": withHistory(tall, func(d *driver) { d.dragMouse(3, 2, 5, 4) }),
		"wheel_up":      withHistory(tall, func(d *driver) { d.update(wheelUpAt(3, 2), wheelUpAt(3, 2)) }),
		"wheel_back_to_the_live_screen": withHistory(tall, func(d *driver) {
			d.update(wheelUpAt(3, 2), tea.MouseWheelMsg{X: 3, Y: 2, Button: tea.MouseWheelDown})
		}),
		"wheel_over_an_unfocused_pane": withHistory(tall, func(d *driver) {
			d.pressKeys("ctrl+g 2")
			d.update(wheelUpAt(3, 2))
		}),
		"wheel_in_the_help": withHistory(tall, func(d *driver) {
			d.pressKeys("ctrl+g ?")
			d.update(tea.MouseWheelMsg{X: 40, Y: 4, Button: tea.MouseWheelDown})
		}),
		"click_on_a_completion": withHistory(tall, func(d *driver) {
			d.pressKeys("ctrl+g : r e")
			d.clickText("rename")
		}),
		"click_outside_a_dialog": withHistory(tall, func(d *driver) {
			d.pressKeys("ctrl+g x")
			d.clickText("second pane")
		}),
		"click_in_the_switcher":     inDialog("ctrl+g o", "api-3f9c01ab:1"),
		"click_in_the_session_list": inDialog("ctrl+g : l s enter", "blog"),
		"click_in_the_share_picker": inDialog("ctrl+g A", "codex"),
		"click_on_a_directory": newAttachedCase(80, theme.Dark(), func(d *driver) {
			d.pressKeys("ctrl+g N")
			d.answerDirectoryRead("", "api", "web")
			d.clickText("web/")
		}),
	})
}
