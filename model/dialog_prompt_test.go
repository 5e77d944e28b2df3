package model

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/panes/grid"
	"magmux/panes/theme"
	"magmux/sockapi/expect"
)

func TestTabCompletesCommandsAndTheirArguments(t *testing.T) {
	for keys, expected := range map[string]string{
		"z tab": "zoom", "l a y tab": "layout ", "l a y tab c e tab": "layout centered", "m tab": "master",
		"m tab tab tab":         "masters ",
		"s y tab shift+tab":     "sync o",
		"s y tab tab shift+tab": "sync off",
		"q q tab":               "qq",
		"L A Y tab":             "layout ",
	} {
		d := newDriver(t, newConfig(80, 24))
		d.pressKeys("ctrl+g : " + keys)
		expect.Equal(t, keys, d.getPromptText(), expected)
	}
}

func TestCommandShowsResultOrError(t *testing.T) {
	for line, expected := range map[string]string{
		"frob":          `unknown command or action "frob"`,
		"layout c":      `layout "c" could be columns or centered`,
		"zoom now":      "zoom takes no argument",
		"ratio":         "ratio needs PERCENT",
		"ratio 95":      `the master's share must be a number from 10 to 90, not "95"`,
		"sync maybe":    `sync takes on, off, not "maybe"`,
		"rename 12":     `label "12" is all digits, and a number is always a pane id`,
		"silence -3":    `silence must be off, or from 1s to 24h as in 30, 30s or 2m, not "-3"`,
		"detach":        "this needs a background session: start one with magmux attach",
		" RATIO  60% ":  "master 60% × 1, for tall, wide and centered",
		"silence 1h30m": "alert after 1h30m of silence",
	} {
		d := newDriver(t, newConfig(120, 24))
		d.runCommand(line)
		d.expectNotice(expected)
	}
}

func TestPromptAcceptsPasteAndRecallsHistory(t *testing.T) {
	d := newDriver(t, newConfig(80, 24))
	d.pressKeys("ctrl+g :")
	d.update(tea.PasteMsg{Content: "rename a\x1b\nb"})
	d.pressKeys("enter")
	expect.Equal(t, "label", d.getPaneState(0).Label, "a b")
	d.pressKeys("ctrl+g 2 ctrl+g : up backspace c ctrl+j")
	expect.Equal(t, "label", d.getPaneState(1).Label, "a c")
	expect.Equal(t, "typed", d.getInput(0)+d.getInput(1), "")
}

func TestCaptureCommandSavesToGivenPath(t *testing.T) {
	d := newDriver(t, newConfig(80, 4, "a"))
	d.printOutput(0, "shell\r\n\x1b[?1049hvim")
	d.runCommand("capture notes/My Run.txt")
	actual := findEffects[effect.SaveCapture](d)[0]
	actualCapture := actual.Path + " " + strings.TrimSpace(string(actual.Text))
	expect.Equal(t, "capture", actualCapture, "/project/notes/My Run.txt shell")
}

func TestCaptureCommandAcceptsDirectory(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a"))
	for typed, path := range map[string]string{"new/": "/project/new/", "~": "~/", "~x": "/project/~x"} {
		d.runCommand("capture " + typed)
		expect.Equal(t, typed, findLastEffect[effect.SaveCapture](d).Path, path)
	}
}

func TestCommandTargetsPaneFocusedWhenPromptOpened(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a", "b"))
	d.pressKeys("ctrl+g :")
	d.typeText("private")
	d.callVerb(`{"type":"focus","pane":1}`)
	d.pressKeys("enter")
	expect.Equal(t, "private", []bool{d.getPaneState(0).Private, d.getPaneState(1).Private}, []bool{true, false})

	// Closing the pane under the prompt must not redirect the command to the private pane.
	d.pressKeys("ctrl+g 2 ctrl+g :")
	d.typeText("private")
	d.callVerb(`{"type":"close_pane","pane":1}`)
	d.pressKeys("enter")
	expect.Equal(t, "private", d.getPaneState(0).Private, true)
	d.expectNotice("canceled: pane p1 closed while you were typing")
}

func TestNarrowPromptDropsHintBeforeText(t *testing.T) {
	d := newDriver(t, newConfig(40, 5, "a"))
	d.pressKeys("ctrl+g :")
	d.typeText("drawer shut")
	expect.Equal(t, "prompt", strings.TrimSpace(d.getScreenRows()[4]), "COMMAND  :drawer shut")
}

func TestSearchKeepsInputWhenFocusChanges(t *testing.T) {
	for _, request := range []string{`{"type":"close_pane","pane":0}`, `{"type":"focus","pane":1}`} {
		d := newDriver(t, newConfig(80, 24, "a", "b"))
		d.printLines(0, 50)
		d.pressKeys("ctrl+g [ ? l")
		d.callVerb(request)
		d.typeText("ine 3")
		d.pressKeys("enter")
		if !d.getPaneState(0).Closed {
			d.pressKeys("n")
			// The 3 of line 38 is highlighted only if the query is all of "line 3".
			expect.Equal(t, "the highlight", d.getBackground("38"), grid.TrueColor(theme.Dark().Match))
		}
		expect.Equal(t, request, d.getInput(1), "")
	}
}
