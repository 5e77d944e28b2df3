package model

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"magmux/sockapi/expect"
)

func TestFocusIsReportedOnlyInMode1004(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "a", "b"))
	d.printOutput(1, "\x1b[?1004h")
	d.dragMouse(60, 1, 60, 1)
	d.update(tea.BlurMsg{})
	expect.Equal(t, "written", []string{d.getInput(0), d.getInput(1)}, []string{"", "\x1b[I\x1b[O"})
}

func TestNoPaneGainsFocusWhileWindowIsBlurred(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "a", "b"))
	d.printOutput(0, "\x1b[?1004h")
	d.printOutput(1, "\x1b[?1004h")
	d.update(tea.BlurMsg{})
	d.callVerb(`{"type":"focus","pane":1}`)
	expect.Equal(t, "input of pane 1 while blurred", d.getInput(1), "")
	d.update(tea.FocusMsg{})
	expect.Equal(t, "input of pane 0", d.getInput(0), "\x1b[O")
	expect.Equal(t, "input of pane 1", d.getInput(1), "\x1b[I")
}
