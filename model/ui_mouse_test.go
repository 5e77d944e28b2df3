package model

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/sockapi/expect"
)

func TestWheelScrollsHistoryOrProgramUnderPointer(t *testing.T) {
	for modes, expected := range map[string]string{
		"":                       "",
		"\x1b[?1049h":            "\x1b[A\x1b[A\x1b[A",
		"\x1b[?1000h\x1b[?1006h": "\x1b[<64;5;3M",
	} {
		d := newDriver(t, newConfig(81, 6, "a", "b"))
		d.printLines(1, 20)
		d.printOutput(1, modes)
		d.update(wheelUpAt(45, 2))
		expect.Equal(t, "written", d.getInput(1), expected)
		expect.Equal(t, "scrolled", d.getScrollOffset() == rowsPerWheelStep, expected == "")
	}
}

func TestWheelInScrollModeHasSameTargetAsKeys(t *testing.T) {
	d := newDriver(t, newConfig(40, 4, "a"))
	d.printOutput(0, "\x1b[?1049h\x1b[?1000h\x1b[?1006h")
	d.pressKeys("ctrl+g : s c tab enter")
	d.update(wheelUpAt(1, 1))
	expect.Equal(t, "forwarded to the program", d.getInput(0), "\x1b[<64;2;2M")
	d.pressKeys("tab")
	d.update(wheelUpAt(1, 1))
	expect.Equal(t, "not forwarded after Tab", d.getInput(0), "\x1b[<64;2;2M")
}

func TestWheelSendsArrowKeysOnlyWithAlternateScroll(t *testing.T) {
	d := newDriver(t, newConfig(40, 6, "a"))
	d.printOutput(0, "\x1b[?1049h\x1b[?1007l")
	d.update(wheelUpAt(1, 1))
	expect.Equal(t, "written with mode 1007 reset", d.getInput(0), "")
	d.printOutput(0, "\x1b[?1007h")
	d.update(wheelUpAt(1, 1))
	expect.Equal(t, "written with mode 1007 set", d.getInput(0), "\x1b[A\x1b[A\x1b[A")
}

func TestDragCopiesFromOnePaneAndJoinsWrappedRows(t *testing.T) {
	d := newDriver(t, newConfig(41, 6, "a", "b"))
	d.printOutput(0, "$ echo a-path-that-is-longer-than-a-row\r\nnext")
	d.printOutput(1, "other\r\nother\r\nother")
	d.dragMouse(1, 1, 1, 1)
	d.dragMouse(7, 0, 30, 2)
	expected := []effect.CopyToClipboard{{Text: "a-path-that-is-longer-than-a-row\nnext"}}
	expect.Equal(t, "copies", findEffects[effect.CopyToClipboard](d), expected)
}

func TestInterruptedDragCopiesNothing(t *testing.T) {
	for name, msg := range map[string]tea.Msg{
		"a resize": tea.WindowSizeMsg{Width: 30, Height: 4},
		"a key":    tea.KeyPressMsg{Code: 'x', Text: "x"},
	} {
		d := newDriver(t, newConfig(40, 4, "a"))
		d.printLines(0, 20)
		d.update(
			tea.MouseClickMsg(leftButtonAt(0, 1)),
			tea.MouseMotionMsg(leftButtonAt(3, 1)),
			msg,
			tea.MouseReleaseMsg(leftButtonAt(5, 1)),
		)
		expect.Equal(t, "copies after "+name, findEffects[effect.CopyToClipboard](d), nil)
	}
}

func TestDragGoesToMouseTrackingProgramUnlessShifted(t *testing.T) {
	d := newDriver(t, newConfig(41, 6, "a", "b"))
	d.printOutput(1, "text\x1b[?1002h\x1b[?1006h")
	d.dragMouse(22, 0, 3, 1)
	shifted := tea.Mouse{X: 21, Button: tea.MouseLeft, Mod: tea.ModShift}
	d.update(tea.MouseClickMsg(shifted), tea.MouseReleaseMsg(leftButtonAt(30, 0)))
	expect.Equal(t, "written", d.getInput(1), "\x1b[<0;2;1M\x1b[<32;1;2M\x1b[<0;1;2m")
	expectEffects(d, "copies", effect.CopyToClipboard{Text: "text"})
}
