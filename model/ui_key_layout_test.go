package model

import (
	"testing"

	"github.com/charmbracelet/x/ansi"

	"magmux/sockapi/expect"
)

const greekPrefix = "\x1b[947::103;5u"

func TestNonLatinLetterActsAsItsPhysicalKey(t *testing.T) {
	for name, bytes := range map[string]string{
		"Greek":               greekPrefix + "ζ",
		"Russian":             "\aя",
		"Thai, with base key": "\x1b[3648::103;5u\x1b[3612::122;;3612u",
		"normal mode":         greekPrefix + "\x1b[27uζ",
	} {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t, newConfig(100, 30, "a", "b"))
			d.feedInput(bytes)
			expect.Equal(t, "zoomed", d.getLayout().Zoomed, true)
		})
	}
}

func TestNonLatinLetterMovesInScrollModeAndAnswersQuestion(t *testing.T) {
	d := newDriver(t, newConfig(100, 10, "a", "b"))
	d.printLines(0, 40)
	d.feedInput(greekPrefix + "[κκξ")
	expect.Equal(t, "offset", d.getScrollOffset(), 10)
	d.feedInput(greekPrefix + "χυ")
	expect.Equal(t, "closed", d.getPaneState(0).Closed, true)
}

func TestNonLatinLetterStaysTextInPaneSearchAndPrompt(t *testing.T) {
	d := newDriver(t, newConfig(100, 10, "a"))
	d.feedInput("ζ\x1b[950::122;;950u")
	expect.Equal(t, "input of the pane", d.getInput(0), "ζζ")
	d.feedInput(greekPrefix + ":ζ\x1b[950::122;;950u")
	expect.Equal(t, "prompt", d.getPromptText(), "ζζ")
	d.feedInput(greekPrefix + "[/ζ")
	expect.Equal(t, "query", d.getTextBeforeCursor(), "SEARCH  /ζ")
}

func TestConfiguredBindingOverridesPhysicalKey(t *testing.T) {
	config := newConfig(100, 30, "a", "b")
	config.Settings.Keys.Prefix = map[string]string{"ζ": "focus_next"}
	d := newDriver(t, config)
	d.feedInput(greekPrefix + "ζ")
	expect.Equal(t, "zoomed", d.getLayout().Zoomed, false)
	expect.Equal(t, "focused pane", d.getFocusedPaneID(), 1)
}

func TestAllKeysAreRequestedOnlyForBindingsOnNonLatinLayout(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "a", "b"))
	requestsAllKeys := func() bool {
		_, canvas := newFramePainter(d)
		return canvas.Modes.KittyFlags&ansi.KittyReportAllKeysAsEscapeCodes != 0
	}
	d.feedInput(greekPrefix)
	expect.Equal(t, "after a Greek prefix", requestsAllKeys(), true)
	d.feedInput("ζ")
	expect.Equal(t, "while typing", requestsAllKeys(), false)
	d.feedInput("\x1b[103;5u")
	expect.Equal(t, "after a Latin prefix", requestsAllKeys(), false)
}
