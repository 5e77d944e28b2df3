package e2e

import (
	"fmt"
	"strings"
	"testing"

	"magmux/panes/term"
	"magmux/sockapi/expect"
)

func TestTermSettingSelectsTERMAndItsKeyEncoding(t *testing.T) {
	t.Parallel()
	type testCase struct{ config, expectedTerm, expectedHome string }
	runCases(t, map[string]testCase{
		"the default": {`{}`, "xterm-256color", "\x1bOH"},
		"screen":      {`{"term": "screen-256color"}`, "screen-256color", "\x1b[1~"},
	}, func(t *testing.T, c testCase) {
		s := startWithConfig(t, c.config, paneFlags(`echo "$TERM" > term; `+fakeProgramCommand)...)
		p := s.openFakeProgram(0)
		expect.Equal(t, "TERM", s.waitForFile("term"), c.expectedTerm)
		p.writeAndSync("\x1bc\x1b[?1h")
		s.term.pressKeys("\x1b[H")
		p.expectInput(c.expectedHome)
	})
}

func TestKittyNotificationsAndASplitCopyReachTheTerminalOnce(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
	s.openFakeProgram(0).writeAndSync("\x1b]99;;42 tests passed\x1b\\" +
		"\x1b]99;i=1:d=0;Lint\x1b\\\x1b]99;i=1:e=1;IGZhaWxlZA==\x1b\\" +
		"\x1bP\x1b]52;c;Z2l0IHN0\x1b\\\x1bPYXNoIHBvcA==\a\x1b\\")
	s.term.waitForEvent(term.CopyEvent, "git stash pop")
	expect.Equal(t, "the pane's text", s.captureText(0), "")
	s.terminate()
	for _, sequence := range []string{"\x1b]9;42 tests passed\x1b\\", "\x1b]9;Lint failed\x1b\\", "\x1b]52;"} {
		expect.Equal(t, fmt.Sprintf("uses of %q", sequence), strings.Count(s.term.getOutput(), sequence), 1)
	}
}

func TestExpensiveOutputIsCompleteBeforeExit(t *testing.T) {
	t.Parallel()
	// Each DECSED erases the whole screen but the protected digits, so one read needs many messages.
	output := "\x1b[1\"q"
	for digit := range 10 {
		output += fmt.Sprint(digit, strings.Repeat("\x1b[?2J", 500))
	}
	s := launchOptions{files: map[string]string{"output": output}}.start(t, paneFlags("cat output", idleCommand)...)
	s.waitForExitEvent(0)
	expect.Equal(t, "the pane's text", s.captureText(0), "0123456789")
}
