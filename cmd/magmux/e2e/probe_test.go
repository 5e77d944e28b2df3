package e2e

import (
	"strings"
	"testing"
)

func TestWidthProbeDoesNotBlockAndLateRepliesReachNoPane(t *testing.T) {
	t.Parallel()
	s := launchOptions{tty: &terminalOptions{holdReplies: true}}.start(t, "-e", fakeProgramCommand)
	p := s.openFakeProgram(0)
	p.writeAndSync("ready")
	s.term.waitForScreen("the pane alone", func(screen string) bool { return screen == "ready" })
	s.term.waitForOutput("\x1b[6n")
	s.term.flushReplies()
	s.term.pressKeys("x")
	p.expectInput("x")
	// The painter uses REP only after the terminal has replied to the probe.
	p.writeAndSync(strings.Repeat("=", 40))
	s.term.waitForOutput("=\x1b[39b")
}
