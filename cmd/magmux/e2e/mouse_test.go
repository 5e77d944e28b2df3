package e2e

import (
	"os"
	"strings"
	"testing"

	"magmux/panes/grid"
	"magmux/panes/term"
	"magmux/sockapi/expect"
)

func TestClickMovesTheFocusAndTypesNothing(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand, fakeProgramCommand)...)
	left, right := s.openFakeProgram(0), s.openFakeProgram(1)
	s.term.pressKeys(encodeClick(60, 5) + "r" + encodeClick(3, 3) + "l")
	right.expectInput("r")
	left.expectInput("l")
}

func TestDragCopiesItsPanesTextWithWrapsJoined(t *testing.T) {
	t.Parallel()
	const program = "#!/bin/sh\ncat >\"$HOME/clipboard\"; echo >>\"$HOME/clipboard\"\n"
	s := launchOptions{
		tty: &terminalOptions{},
		env: []string{
			"PATH=~/bin:" + os.Getenv("PATH"), "WAYLAND_DISPLAY=fake", "MAGMUX_SEL_FG=15", "MAGMUX_SEL_BG=21",
		},
		files: map[string]string{"bin/wl-copy": program, "bin/pbcopy": program},
	}.start(t, paneFlags(fakeProgramCommand, "yes neighbour | head -5")...)
	long := strings.Repeat("wrap語", 10)
	s.openFakeProgram(0).writeAndSync("$ " + long + "\r\nsecond line")
	s.term.waitForText("second line", "neighbour")
	s.term.pressKeys(encodeDrag(2, 0, 5, 2))
	s.term.waitForEvent(term.CopyEvent, long+"\nsecond")
	expect.Equal(t, "the local clipboard", s.waitForFile("clipboard"), long+"\nsecond")
	s.term.waitForStyle(0, 2, func(s grid.Style) bool { return s.Fg == grid.Indexed(15) && s.Bg == grid.Indexed(21) })
	s.term.pressKeys("x")
	s.term.waitForStyle(0, 2, func(s grid.Style) bool { return s.Bg == 0 })
}

func TestWheelScrollsThePaneUnderThePointer(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(idleCommand, fakeProgramCommand)...)
	s.openFakeProgram(1).writeAndSync(formatNumberedLines(1, 100, "\r\n"))
	s.term.pressKeys(encodeMouseDown(wheelUp, 60, 5))
	expectNotContains(t, s.term.waitForText("↑ 3/77", "line 97"), "line 98")
	s.term.pressKeys(encodeMouseDown(wheelDown, 60, 5))
	expectNotContains(t, s.term.waitForText("line 100"), "↑")
	s.waitForFocus(0)
}

func TestWheelSendsArrowsToFullScreenProgramWithoutMouse(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	p.writeAndSync("\x1b[?1049h\x1b[?1h")
	s.term.pressKeys(encodeMouseDown(wheelDown, 5, 5))
	p.expectInput(strings.Repeat("\x1bOB", 3))
}

func TestMouseIsForwardedInThePanesOwnCoordinates(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(idleCommand, fakeProgramCommand)...)
	p, left := s.openFakeProgram(1), s.getPane(0).Cols+1
	p.writeAndSync("\x1b[?1002h\x1b[?1006hsome text")
	s.term.pressKeys(encodeDrag(left+2, 3, 0, 4) + encodeMouseDown(wheelUp, left+1, 1))
	p.expectInput(encodeDrag(2, 3, 0, 4) + encodeMouseDown(wheelUp, 1, 1))

	s.term.pressKeys(encodeMouseDown(leftButton|shiftModifier, left, 0) +
		encodeMouseDown(leftDrag|shiftModifier, left+3, 0) +
		encodeMouseUp(leftButton|shiftModifier, left+3, 0))
	s.term.waitForEvent(term.CopyEvent, "some")

	p.writeAndSync("\x1b[?1006l")
	s.term.pressKeys(encodeClick(left, 0))
	p.expectInput("\x1b[M !!\x1b[M#!!")
}
