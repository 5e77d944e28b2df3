package e2e

import (
	"strings"
	"testing"
	"time"

	"magmux/panes/grid"
	"magmux/panes/term"
	"magmux/sockapi/expect"
)

func TestTitleIsCompleteAndNotDrawn(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
	s.openFakeProgram(0).writeAndSync("\x1b]0;Übersicht ✓\a$ ")
	screen := s.term.waitForScreen("the prompt", func(screen string) bool {
		return screen != "" && !strings.Contains(screen, shellScreen)
	})
	expect.Equal(t, "the screen", screen, "$")
	expect.Equal(t, "the pane's title", s.getPane(0).Title, "Übersicht ✓")
	expect.Equal(t, "the window's title", readEmulator(s.term, (*term.Terminal).Title), "Übersicht ✓")
}

func TestEmojiSplitAcrossReadsKeepBorderAligned(t *testing.T) {
	t.Parallel()
	const text = "⚠️ 👩‍💻 e\u0301|"
	s := startOnTerminal(t, paneFlags(fakeProgramCommand, idleCommand)...)
	p, cols := s.openFakeProgram(0), s.getPane(0).Cols
	p.writeAndSync(text + "\r\n")
	for i := range len(text) {
		p.write(text[i : i+1])
		s.listPanes() // a round trip, so that each byte is a separate read
	}
	p.writeAndSync("")
	expect.Equal(t, "the cursor's column", s.capture(jsonObject{"pane": 0}).Cursor.X, 8)
	almostFull := strings.Repeat("x", cols-1)
	p.writeAndSync("\r\n" + almostFull + "語")
	row := text + strings.Repeat(" ", cols-8) + "│\n"
	s.term.waitForText(row + row + almostFull + " │\n語" + strings.Repeat(" ", cols-2) + "│\n")
}

func TestQueriesAreAnsweredInOrderEvenUnfocusedAndHeadless(t *testing.T) {
	t.Parallel()
	s := launchOptions{env: []string{"COLUMNS=81"}}.start(t, paneFlags(idleCommand, fakeProgramCommand)...)
	p := s.openFakeProgram(1)
	p.write("ab\x1b[6n\x1b[?2004$p\x1b[18t\x1b]11;?\a\x1b[>q\x1b[c")
	p.expectInput("\x1b[1;3R\x1b[?2004;2$y\x1b[8;23;40t\x1b]11;rgb:1212/1212/1212\a\x1bP>|magmux dev\x1b\\\x1b[?62;")
}

func TestUnreadQueryRepliesAreBounded(t *testing.T) {
	t.Parallel()
	const queries = 200_000
	s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	p.write(strings.Repeat("\x1b[5n", queries) + "still drawn")
	s.term.waitForText("still drawn")
	s.term.pressKeys("....")
	answers := 0
	for actual := p.readInput(4); actual != "...."; actual = p.readInput(4) {
		answers++
		if actual != "\x1b[0n" {
			t.Fatalf("reply %d is %q", answers, actual)
		}
	}
	if answers > queries/2 {
		t.Errorf("%d replies were kept", answers)
	}
}

func TestSynchronizedUpdateIsHiddenUntilClosedOrTimedOut(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand, fakeProgramCommand)...)
	p, other := s.openFakeProgram(0), s.openFakeProgram(1)
	p.writeAndSync("old")
	s.term.waitForText("old")

	// The update must stay hidden until it times out, even from a frame that another pane causes.
	const minUpdateTimeout = 400 * time.Millisecond
	startTime := time.Now()
	p.writeAndSync("\x1b[?2026h\x1b[2J\x1b[HAAAA")
	other.writeAndSync("frame")
	s.term.waitForText("frame")
	s.term.waitForScreen("the update to time out", func(screen string) bool {
		return strings.Contains(screen, "AAAA") || !strings.Contains(screen, "old")
	})
	if elapsed := time.Since(startTime); elapsed < minUpdateTimeout {
		t.Errorf("the update was shown after %v, expected at least %v", elapsed, minUpdateTimeout)
	}

	p.writeAndSync("\x1b[?2026l\x1b[?2026hBBBB\x1b[?2026l")
	s.term.waitForText("AAAABBBB")
}

func TestUnclosedSynchronizedUpdateIsShownAfterTimeout(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
	s.openFakeProgram(0).writeAndSync("\x1b[?2026hhung")
	s.term.waitForText("hung")
}

func TestProgramCanRingBellAndWriteButNotReadClipboard(t *testing.T) {
	t.Parallel()
	const encoded = "Z2l0IHJlYmFzZQ=="
	s := startOnTerminal(t, paneFlags(idleCommand, fakeProgramCommand)...)
	p := s.openFakeProgram(1)
	p.writeAndSync("\a\x1b]52;c;" + encoded + "\x1b\\")
	s.term.waitForEvent(term.BellEvent, "")
	s.term.waitForEvent(term.CopyEvent, "git rebase")
	p.writeAndSync("\x1b]52;c;?\a")
	s.terminate()
	expect.Equal(t, "uses of the clipboard", strings.Count(s.term.getOutput(), "\x1b]52;"), 1)
}

func TestStylesLinksAndTheCursorReachTheTerminal(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
	s.openFakeProgram(0).writeAndSync("\x1b[5 q\x1b[1;4:3;58;5;9m\x1b]8;;file:///notes\x1b\\link")
	s.term.waitForText("link")
	expected := grid.Style{
		Attrs: grid.Bold | grid.CurlyUnderline, UnderlineColor: grid.Indexed(9), Link: ";file:///notes",
	}
	expect.Equal(t, "the style", s.term.getStyle(0, 0), expected)
	actual := readEmulator(s.term, (*term.Terminal).Cursor)
	expect.Equal(t, "the cursor", actual, term.Cursor{X: 4, Visible: true, Shape: 5})
}

func TestSlowTerminalBlocksNothingAndGetsLastFrame(t *testing.T) {
	t.Parallel()
	s := launchOptions{tty: &terminalOptions{cols: 200, rows: 50}}.start(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	resume := s.term.stallOutput()
	// Each key forces a frame, and these frames are more than a PTY buffers.
	for i := range 20 {
		s.term.pressKeys("k")
		p.expectInput("k")
		p.writeAndSync("\x1b[H" + strings.Repeat(string(rune('а'+i)), 200*50))
	}
	p.writeAndSync("\x1b[2J\x1b[Hthe end")
	expect.Equal(t, "the pane", s.captureText(0), "the end")
	resume()
	s.term.waitForScreen("the last frame", func(screen string) bool { return screen == "the end" })
}

func TestCallersControlCharactersNeverReachTheTerminal(t *testing.T) {
	t.Parallel()
	const injectedSequences = "\x1b]52;c;ZXZpbA==\a\x1b[?5h\u009b2J\r"
	options := launchOptions{tty: &terminalOptions{cols: 200}}
	s := options.start(t, "-e", fakeProgramCommand, "--label", "LABEL"+injectedSequences, "-e", idleCommand, "-w")
	s.call("status", jsonObject{"text": "STATUS" + injectedSequences})
	s.call("overlay", jsonObject{"pane": 1, "text": "OVERLAY" + injectedSequences})
	s.openFakeProgram(0).writeAndSync("\x1b]2;TITLE\u009b2J\x08\x1b\\")
	s.term.waitForText("LABEL", "STATUS", "OVERLAY")
	s.term.waitForOutput("TITLE")
	stderr := s.terminate().stderr
	expectContains(t, stderr, "LABEL")
	expectNotContains(t, s.term.getOutput()+stderr, "\x1b]52", "\x1b[?5h", "\u009b", "2J\x08")
}

func TestOverlayOfKeycapsIsWrappedAndNotCropped(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(idleCommand)...)
	s.call("overlay", jsonObject{"text": strings.Repeat("1\ufe0f\u20e3", 60) + "Z"})
	s.term.waitForText("Z")
}
