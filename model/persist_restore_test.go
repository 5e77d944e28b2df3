package model

import (
	"encoding/json/v2"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"magmux/model/effect"
	"magmux/model/saved"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/theme"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestSavedSessionRestoresIdentically(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDriver(t, newSavingConfig(nil, []string{"a", "b\nc"}[:drawOneOf(t, "commands", 0, 1, 2)]...))
		d.holdResults = true
		for range 40 {
			applyRandomStep(t, d)
			d.flushSavedSession()
		}
		if !d.hasEnded() {
			d.sendRequest(`{"type":"save"}`)
		}
		file := d.flushSavedSession()
		if file.Tree == nil {
			return
		}
		config := newSavingConfig(&file)
		config.UID, config.Cols, config.Rows = "again", drawOneOf(t, "cols", d.cols, 3), d.rows
		again := newDriver(t, config)
		expect.Equal(t, "the file", again.flushSavedSession(), file)
		for _, spawn := range findEffects[effect.Spawn](again) {
			expect.Equal(t, "what runs", spawn.Spec.Command, "")
		}
		expect.Equal(t, "what is typed", findEffects[effect.Write](again), nil)
		again.getView()
		for range 10 {
			applyRandomStep(t, again)
			again.flushSavedSession()
		}
	})
}

// textGenerator draws any bytes but NUL, as in a command or a path, with lengths around the limit of a label.
var textGenerator = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(
		rapid.SampledFrom([]string{
			"\xe4", "ä", "\ufffd", "\xed\xa0\x80", "\u202e", "\u2028", "\x1b", "\n", " ", `"`, `\`,
		}),
		rapid.StringN(1, 3, -1),
		rapid.Map(rapid.SliceOfN(rapid.Byte(), 1, 3), func(data []byte) string { return string(data) }),
	)
	repeatCount := drawOneOf(t, "repeat count", 1, 1, 50, panes.MaxLabel)
	text := strings.Repeat(strings.Join(rapid.SliceOfN(piece, 1, 3).Draw(t, "pieces"), ""), repeatCount)
	return strings.ReplaceAll(text, "\x00", "0")
})

func TestArbitraryTextSurvivesSaveAndRestore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawText := func() string { return textGenerator.Draw(t, "text") }
		config := newSavingConfig(nil, "echo "+drawText())
		config.Dir = "/" + drawText()
		if label := drawText(); panes.CheckLabel(label) == nil {
			config.Commands[0].Label = label
		}
		d := newDriver(t, config)
		send := func(request map[string]any) {
			line, err := json.Marshal(request, sockapi.ByteStringOptions)
			expect.NoError(t, err)
			d.sendRequest(string(line))
		}
		env := []string{drawText() + "=1"}
		send(map[string]any{"type": "open_pane", "cmd": drawText(), "cwd": drawText(), "env": env})
		send(map[string]any{"type": "open_pane", "argv": []string{drawText(), drawText()}, "label": drawText()})
		send(map[string]any{"type": "rename", "pane": 0, "label": drawText()})
		send(map[string]any{"type": "pilot", "event": "start", "pane": 0, "goal": drawText()})
		d.reportForeground(0, "sh", "/"+drawText())
		d.startConversation(0)
		d.sendRequest(`{"type":"save"}`)

		loaded := d.flushSavedSession()
		saves := findEffects[effect.Save](d)
		expected := saves[len(saves)-1].Session
		expected.Version, expected.SavedAt = loaded.Version, time.Time{}
		expect.Equal(t, "the loaded session", loaded, expected)
		expectedCommand := &saved.Command{Line: config.Commands[0].Line, Dir: config.Dir}
		expect.Equal(t, "the command", loaded.Panes[0].Command, expectedCommand)

		restoreConfig := newSavingConfig(&loaded)
		restoreConfig.Dir = loaded.Dir
		expect.Equal(t, "the restored session", newDriver(t, restoreConfig).flushSavedSession(), loaded)
	})
}

func TestRestoreMatchesCommandsToPanes(t *testing.T) {
	config := newSavingConfig(nil)
	config.Commands = []session.Command{
		{Line: "claude"}, {Line: "serve"}, {Line: "old", Label: "tests"}, {Line: "spare"},
	}
	d := newDriver(t, config)
	d.startConversation(0)
	config = newSavingConfig(new(d.flushSavedSession()))
	config.UID, config.Settings.Layout, config.Saving.HasLayoutFlag = "again", "grid", true
	config.Commands = []session.Command{
		{Line: "serve"}, {Line: "new", Label: "tests"}, {Line: "claude"}, {Line: "serve"},
	}
	d = newDriver(t, config)
	var running []string
	for _, paneID := range d.getLayout().Slots {
		state := d.getPaneState(int(paneID))
		running = append(running, state.UID+" "+state.Cmd)
	}
	expect.Equal(t, "panes", running, []string{"uid-0 ", "uid-1 serve", "uid-2 new", "uid-3 ", "again-5 serve"})
	d.attachTerminal(theme.Dark(), 200, 30)
	d.expectNotice("tests no longer runs old; claude was not run, as pane 0 has a conversation to resume")
	expect.Equal(t, "layout", d.flushSavedSession().Layout, "grid")
}

func TestRestoreRenumbersHugeIDs(t *testing.T) {
	file := newDriver(t, newSavingConfig(nil, "a")).flushSavedSession()
	file.Panes[0].ID, *file.Tree.Pane = 1<<40, 1<<40
	d := newDriver(t, newSavingConfig(&file))
	expect.Equal(t, "the pane", fmt.Sprint(d.getSavedPaneIDs(), d.getPaneState(0).UID), "[0]uid-0")
}
