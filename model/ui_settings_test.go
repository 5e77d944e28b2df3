package model

import (
	"strings"
	"testing"

	"magmux/model/effect"
	"magmux/model/layout"
	"magmux/model/settings"
	"magmux/sockapi/expect"
)

func TestConfiguredKeysReplaceDefaultsAndAppearInHelp(t *testing.T) {
	config := newConfig(200, 70)
	config.Settings.Prefix = "ctrl+b"
	config.Settings.Keys = settings.Keys{
		Normal: map[string]string{"Z": "toggle_zoom", "z": "", "Y": ":silence 30"},
		Prefix: map[string]string{"space": "set_layout:wide"},
	}
	d := newDriver(t, config)
	d.pressKeys("ctrl+g ctrl+b ctrl+b ctrl+b space ctrl+b esc Z z Y ?")
	expect.Equal(t, "typed", d.getInput(0), "\a\x02")

	screen := strings.Join(strings.Fields(strings.Join(d.getScreenRows(), " ")), " ")
	for _, row := range []string{"Z C-b z Zoom or unzoom the pane", "Y Silence 30", "C-b Space Layout wide"} {
		expectContains(t, "the help", screen, row)
	}
	d.pressKeys("esc")
	d.expectOnScreen("zoom:wide", "silence 30s")
}

func TestDocumentedBindingsAreValid(t *testing.T) {
	for binding := range strings.FieldsSeq(`new_pane request_close promote_master cycle_layout toggle_zoom
		shrink_master grow_master remove_master add_master set_layout:spiral focus_direction:left move_direction:up
		focus_next focus_prev focus_last refresh_focused enter_scrollback toggle_drawer toggle_claude_drawer
		toggle_private_focused open_pane_picker open_switcher open_new_session_prompt
		paste_from_buffer show_help detach quit_immediate :sync :c :ls :panes :master :restore`) {
		expect.Equal(t, binding, CheckBinding(binding), nil)
	}
	expect.Equal(t, "a filter", CheckBinding(":switch cmd:claude"), nil)
	expect.Equal(t, "a bad argument", CheckBinding("focus_direction:in") != nil, true)
}

func TestReloadAppliesOnlyChangedSettings(t *testing.T) {
	d := newDriver(t, newLayoutConfig(layout.Tall, 200, 30))
	d.pressKeys("ctrl+g w ctrl+g >")
	changed := d.config.Settings
	changed.MasterCount, changed.Prefix = 2, "ctrl+a"
	d.update(effect.SettingsLoaded{Settings: changed, Problems: []string{"one", "two"}})
	expected := `{"layout":"wide","ratio":0.55,"masters":2,"zoomed":false,"slots":[0,1,2]}`
	expect.Equal(t, "layout", d.callVerb(`{"type":"layout"}`), expected)
	d.expectNotice("one (and 1 more, listed under :help)")
	d.pressKeys("ctrl+a g")
	expect.Equal(t, "the new prefix", d.getLayoutName(), layout.Grid)
}

func TestOpenHelpUpdatesOnReload(t *testing.T) {
	rebound := settings.Default()
	rebound.Prefix = "ctrl+a"
	for expected, loaded := range map[string]effect.SettingsLoaded{
		"C-a Tab":         {Settings: rebound},
		"line 3 is wrong": {Settings: settings.Default(), Problems: []string{"line 1 is wrong", "line 3 is wrong"}},
	} {
		d := newDriver(t, newConfig(120, 60, "a"))
		d.pressKeys("ctrl+g ?")
		d.getView()
		d.update(loaded)
		expect.Equal(t, expected, strings.Contains(d.getView().Content, expected), true)
	}
}
