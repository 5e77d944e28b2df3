package model

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/model/saved"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// buildRichSession returns a session that uses every field of the saved file. text goes into a command and a directory.
func buildRichSession(t *testing.T, text string) *driver {
	config := newSavingConfig(nil, "cd api && claude", "npm ci\nnpm run dev")
	config.Commands[0].Label = "agent"
	config.Cols, config.Rows = 200, 60
	d := newDriver(t, config)
	d.startConversation(0)
	request, err := sockapi.EncodeRequest(sockapi.OpenPane.VerbInfo, 1, &sockapi.OpenPaneArgs{
		Argv: []string{"serve", "<a> & " + text}, Cwd: "/srv/" + text, Env: []string{"TOKEN=hush"},
		Label: "café", Target: sockapi.ByID(1), Split: "vertical", Ratio: new(0.3),
	})
	expect.NoError(t, err)
	d.sendRequest(string(request))
	d.pressKeys("ctrl+g c")
	d.reportForeground(4, "sh", "/etc")
	d.pressKeys("ctrl+g P ctrl+g 3")
	d.runCommand("silence 30")
	d.pressKeys("ctrl+g ~")
	d.reportForeground(5, "sh", "/home/ann")
	d.pressKeys("ctrl+g C")
	d.reportForeground(6, "claude", "/project")
	d.pressKeys("ctrl+g C ctrl+g p ctrl+g s ctrl+g 3")
	d.advanceClock(time.Minute)
	return d
}

// TestSavedFileBytes compares saved files with testdata/TestSavedFileBytes. Other releases read these files:
// run the test with -update only together with a change of saved.Version.
func TestSavedFileBytes(t *testing.T) {
	for name, build := range map[string]func(*testing.T) *driver{
		"shells":   func(t *testing.T) *driver { return newDriver(t, newSavingConfig(nil)) },
		"version1": func(t *testing.T) *driver { return buildRichSession(t, "語") },
		// The byte 0xfc is not UTF-8, and so needs version 2.
		"version2": func(t *testing.T) *driver { return buildRichSession(t, "\xfcber") },
		"named_layout_and_shown_drawer": func(t *testing.T) *driver {
			d := buildRichSession(t, "x")
			d.callVerb(`{"type":"layout","name":"wide","ratio":0.7,"masters":2}`)
			d.callVerb(`{"type":"promote","pane":3}`)
			d.pressKeys("ctrl+g s ctrl+g ~")
			return d
		},
	} {
		t.Run(name, func(t *testing.T) { expectGolden(t, build(t).encodeSavedFile()) })
	}
}

// TestRestoreSavedFile restores files of each version, and compares the resulting processes, pane states, screen
// and next saved file with testdata/TestRestoreSavedFile.
func TestRestoreSavedFile(t *testing.T) {
	for name, path := range map[string]string{
		"first_release": "saved/testdata/version1.json",
		"version1":      "testdata/TestSavedFileBytes/version1.golden",
		"version2":      "testdata/TestSavedFileBytes/version2.golden",
		"named_layout":  "testdata/TestSavedFileBytes/named_layout_and_shown_drawer.golden",
	} {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(path)
			expect.NoError(t, err)
			session, err := saved.Decode(data)
			expect.NoError(t, err)
			config := newSavingConfig(&session)
			config.UID, config.Dir, config.Cols, config.Rows = "restored", session.Dir, 160, 30
			d := newDriver(t, config)

			var report strings.Builder
			for _, spawn := range findEffects[effect.Spawn](d) {
				spec := spawn.Spec
				fmt.Fprintf(&report, "spawn %q in %q at %dx%d with %q\n",
					spec.Command, spec.Dir, spec.Cols, spec.Rows, spec.Env)
			}
			d.update(sockapi.Connected{})
			report.Write(sockapi.EncodeEvent(findLastEffect[effect.SendSnapshot](d).Snapshot))
			fmt.Fprintln(&report, d.getScreen())
			d.sendRequest(`{"type":"save"}`)
			report.Write(d.encodeSavedFile())
			expectGolden(t, []byte(report.String()))
		})
	}
}
