package model

import (
	"testing"

	"magmux/model/effect"
	"magmux/model/layout"
	"magmux/model/saved"
	"magmux/model/session"
	"magmux/panes/agent"
	"magmux/panes/theme"
)

// newAttachedCase returns a case that plays in a background session, with an attached terminal of 18 rows.
func newAttachedCase(cols int, palette theme.Theme, play func(*driver)) snapshotCase {
	return snapshotCase{newBackgroundConfig(), func(d *driver) {
		d.attachAndPrint(cols, 18, palette)
		play(d)
	}}
}

// newQueryCase returns a case that presses openKeys, answers the query for other sessions, and presses nextKeys.
func newQueryCase(cols int, palette theme.Theme, openKeys, nextKeys string) snapshotCase {
	return newAttachedCase(cols, palette, func(d *driver) {
		d.pressKeys(openKeys)
		d.answerSessionQuery()
		d.pressKeys(nextKeys)
	})
}

func TestSnapshotsOfSessionDialogs(t *testing.T) {
	dark, light := theme.Dark(), theme.Light()
	checkSnapshots(t, map[string]snapshotCase{
		"switcher_200":      newQueryCase(200, dark, "ctrl+g o", ""),
		"switcher_100":      newQueryCase(100, light, "ctrl+g o", ""),
		"switcher_60":       newQueryCase(60, dark, "ctrl+g o", ""),
		"switcher_filtered": newQueryCase(80, dark, "ctrl+g o", "s : a p i space - i s : b u s y"),
		"switcher_no_match": newQueryCase(80, dark, "ctrl+g o", "z z z"),
		"switcher_loading":  newAttachedCase(80, dark, func(d *driver) { d.pressKeys("ctrl+g o") }),

		"sessions":             newQueryCase(100, dark, "ctrl+g : l s enter", "j"),
		"sessions_unreachable": newQueryCase(100, dark, "ctrl+g : l s enter", "k enter"),

		"share_picker":         newQueryCase(100, dark, "ctrl+g A", "j"),
		"share_picker_loading": newAttachedCase(80, light, func(d *driver) { d.pressKeys("ctrl+g A") }),
		"share_picker_empty": newAttachedCase(80, dark, func(d *driver) {
			d.pressKeys("ctrl+g A")
			d.update(effect.SessionsQueried{QuerySessions: findLastEffect[effect.QuerySessions](d), Done: true})
		}),
		"mirror": newAttachedCase(100, dark, func(d *driver) {
			p := newSessionPair(d.t, func(config *session.Config) { config.UID = "api" })
			p.other = d
			p.owner.printOutput(0, "shared text")
			p.openMirror()
			d.pressKeys("ctrl+g t")
		}),

		"new_session": newAttachedCase(80, light, func(d *driver) {
			d.pressKeys("ctrl+g N")
			d.typeText("~/src/")
			d.answerDirectoryRead("src-0a1b2c3d", "api", "web", "webhooks")
		}),
		"new_session_missing_directory": newAttachedCase(80, dark, func(d *driver) {
			d.runCommand("new ~/w")
			d.answerDirectoryRead("", "web", "webhooks")
		}),
	})
}

func TestSnapshotsOfPaneDialogs(t *testing.T) {
	tall := newLayoutConfig(layout.Tall, 100, 14, "a", "b")
	afterKeys := func(config session.Config, keys string) snapshotCase {
		return snapshotCase{config, func(d *driver) {
			printPrompts(d)
			d.pressKeys(keys)
		}}
	}
	restored := func(p saved.Pane, keys string) snapshotCase {
		config := newRestoreConfig(p, map[string]string{"/mnt/x": "/mnt"})
		config.Cols, config.Rows = 80, 8
		return snapshotCase{config, func(d *driver) {
			d.reportForeground(0, "sh", "/mnt")
			d.pressKeys(keys)
		}}
	}
	command := &saved.Command{Line: "make test", Dir: "/mnt/x", EnvNames: []string{"CC"}}
	resume := &saved.Command{Line: "claude --resume " + conversationID}
	withPanel := newConfig(100, 18, "agent")
	withPanel.ShowPanel = true

	checkSnapshots(t, map[string]snapshotCase{
		"confirm_quit":              afterKeys(tall, "ctrl+g esc q"),
		"confirm_in_a_small_window": afterKeys(newConfig(20, 4, "a"), "ctrl+g x"),
		"confirm_quit_with_a_job": {tall, func(d *driver) {
			d.setForeground(agent.Program{PID: 7, Name: "python3"})
			d.pressKeys("ctrl+g q")
		}},
		"confirm_drawer_reset": {newConfig(70, 22, "a"), func(d *driver) {
			d.pressKeys("ctrl+g ~")
			d.setForeground(agent.Program{PID: 7, Name: "vim"})
			d.runCommand("drawer reset")
		}},
		"prompt_all_commands": afterKeys(tall, "ctrl+g : tab"),
		"prompt_bad_argument": afterKeys(tall, "ctrl+g : s y n c space x"),
		"prompt_error_notice": afterKeys(tall, "ctrl+g : f r o b enter"),
		"help_scrolled":       afterKeys(tall, "ctrl+g ? pgdown"),
		"help_in_scroll_mode": afterKeys(tall, "ctrl+g esc s ctrl+g ?"),
		"prefix_unbound_key":  afterKeys(tall, "ctrl+g %"),
		"claude_drawer":       afterKeys(newLayoutConfig(layout.Tall, 60, 22, "a", "b"), "ctrl+g C"),
		"drawer_over_a_split": afterKeys(newConfig(60, 22, "a", "b"), "ctrl+g ~"),

		"restore_offer_command":     restored(saved.Pane{Dir: "/mnt/x", Command: command}, ""),
		"restore_offer_resume":      restored(saved.Pane{Resume: resume}, ""),
		"restore_missing_directory": restored(saved.Pane{Dir: "/mnt/x", Command: command}, "ctrl+g r"),

		"panel_with_a_run": {withPanel, func(d *driver) {
			d.reportState(0, "idle")
			d.sendRequest(`{"type":"pilot","event":"start","goal":"green tests","steps":2}`)
			d.sendRequest(`{"type":"ask","text":"run them","label":"step 1"}`)
			d.playTurn(0, "done")
			d.sendRequest(`{"type":"ask","text":"deploy"}`)
			d.playTurn(0, "blocked", "may I?")
		}},
	})
}
