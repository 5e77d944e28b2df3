package model

import (
	"strings"
	"testing"

	"magmux/model/effect"
	"magmux/sockapi/expect"
)

func TestScrollModeMovesViewWithoutPaneInput(t *testing.T) {
	d := newDriver(t, newConfig(40, 4, "a"))
	d.printLines(0, 20)
	for _, step := range []struct{ keys, top string }{
		{"ctrl+g [", "line 14"}, {"k up", "line 12"}, {"j", "line 13"}, {"b", "line 9"}, {"space", "line 13"},
		{"x tab", "line 13"}, {"g k", "line 1"}, {"G", "line 18"}, {"pgup q", "line 18"},
	} {
		d.pressKeys(step.keys)
		top, _, _ := strings.Cut(d.getScreenRows()[0], "  ")
		expect.Equal(t, step.keys, top, step.top)
	}
	d.pressKeys("k")
	expect.Equal(t, "written", d.getInput(0), "k")
}

func TestKeysSelectAndCopy(t *testing.T) {
	for keys, expected := range map[string]string{
		"g / b e t a enter v e y":         "beta",
		"? B e t a enter v $ y":           "Beta two",
		"g / g a m enter V y":             "gamma 語 three",
		"? a l p enter n v e e y":         "alpha beta",
		"g / a l p enter ctrl+v j j l y":  "al\nal\nga",
		"? t h r enter v v b b v $ y":     "gamma 語 three",
		"? o n e enter / enter v b enter": "beta o",
		"? o n e esc v 0 k y":             "line 30\n$",
		"g / t w o enter v esc V q V H y": "alpha beta one\nalpha Beta two",
	} {
		d := newDriver(t, newConfig(40, 6, "a"))
		d.printOutput(0, "alpha beta one\r\nalpha Beta two\r\ngamma 語 three\r\n")
		d.printLines(0, 30)
		d.printOutput(0, "$ ")
		d.pressKeys("ctrl+g esc s " + keys)
		expectEffects(d, keys, effect.CopyToClipboard{Text: expected})
		d.expectOnScreen("NORMAL")
		d.pressKeys("]")
		expect.Equal(t, "pasted", d.getInput(0), strings.ReplaceAll(expected, "\n", "\r"))
	}
}

func TestKeyBPagesUpOnlyWithoutSelection(t *testing.T) {
	d := newDriver(t, newConfig(40, 6, "a"))
	d.printLines(0, 50)
	d.pressKeys("ctrl+g [ b u u d")
	expect.Equal(t, "offset", d.getScrollOffset(), 15)
	d.pressKeys("v b")
	expect.Equal(t, "offset", d.getScrollOffset(), 15)
}

func TestScrollOffsetIsPerPane(t *testing.T) {
	d := newDriver(t, newConfig(60, 6, "a", "b"))
	d.printLines(0, 50)
	d.pressKeys("ctrl+g [ k ctrl+g 2 k ctrl+g 1 k")
	expect.Equal(t, "offset", d.getScrollOffset(), 7)
	expect.Equal(t, "typed in the other", d.getInput(1), "k")
}

func TestScrollKeysGoToFullScreenProgram(t *testing.T) {
	d := newDriver(t, newConfig(40, 6, "a"))
	d.printLines(0, 50)
	d.printOutput(0, "\x1b[?1049h")
	d.pressKeys("ctrl+g esc s k d")
	expect.Equal(t, "arrows", d.getInput(0), "\x1b[A\x1b[B\x1b[B\x1b[B")
	d.effects = nil
	d.printOutput(0, "\x1b[?1000h\x1b[?1006h")
	d.pressKeys("b tab k g")
	expect.Equal(t, "the wheel, at the centre", d.getInput(0), strings.Repeat("\x1b[<64;21;4M", 2))
	expect.Equal(t, "the history behind it", strings.HasPrefix(d.getScreenRows()[0], "line 1 "), true)
}
