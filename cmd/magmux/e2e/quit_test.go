package e2e

import "testing"

func TestQuitAsksWhileShellHasForegroundJob(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t)
	s.term.waitForText("3 panes")
	s.term.pressKeys("sh -c 'echo $((6 * 7)); exec sleep 600'\r")
	s.term.waitForText("42", "3 panes │ 1 running")
	s.term.pressKeys(prefixKey + "q")
	s.term.waitForText("is running in pane #1. Quit? y/n")
	s.term.pressKeys("n")
	s.term.waitForTextAbsent("y/n")
	s.term.pressKeys("\x03")
	s.term.waitForTextAbsent("running")
	s.term.pressKeys(prefixKey + "q")
	s.waitForExit()
}

func TestQuitAsksAfterTypingIntoFullScreenProgram(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
	editor := s.openFakeProgram(0)
	editor.writeAndSync("\x1b[?1049h")
	s.term.pressKeys("x")
	editor.expectInput("x")
	s.term.pressKeys(prefixKey + "q")
	s.term.waitForText("Quit? y/n")
	s.term.pressKeys("y")
	s.waitForExit()
}
