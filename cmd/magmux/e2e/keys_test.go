package e2e

import (
	"strings"
	"testing"

	"magmux/panes/term"
	"magmux/sockapi/expect"
)

func TestEveryKeyExceptPrefixIsForwardedUnchanged(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	keys := []string{
		"é", "語", "👩‍💻", "\xff", "\x1bb", "\x1bB", "\x1b\r", "\x1b\x7f", "\x1b[A", "\x1b[1;5C", "\x1b[1;2D", "\x1b[Z",
		"\x1b[H", "\x1b[2~", "\x1b[3~", "\x1b[F", "\x1b[5~", "\x1b[6;5~", "\x1bOP", "\x1b[15~", "\x1b[24;2~",
	}
	for b := range rune(128) {
		if string(b) != prefixKey {
			keys = append(keys, string(b))
		}
	}
	for _, key := range keys {
		s.term.pressKeys(key)
		p.expectInput(key)
	}
}

func TestKeyEncodingFollowsPanesMode(t *testing.T) {
	t.Parallel()
	const kitty, otherKeys = "\x1b[>5u", "\x1b[>4;2m"
	type key struct{ mode, pressed, expected string }
	runCases(t, map[string]key{
		"application arrows":           {"\x1b[?1h", "\x1b[A", "\x1bOA"},
		"Home in xterm's encoding":     {"", "\x1b[1~", "\x1b[H"},
		"application End":              {"\x1b[?1h", "\x1b[F", "\x1bOF"},
		"Shift+Enter, legacy":          {"", "\x1b[13;2u", "\r"},
		"Shift+Enter, kitty":           {kitty, "\x1b[27;2;13~", "\x1b[13;2u"},
		"Shift+Enter, modifyOtherKeys": {otherKeys, "\x1b[13;2u", "\x1b[27;2;13~"},
		"Ctrl+V, legacy":               {"", "\x1b[118;5u", "\x16"},
		"Ctrl+/, legacy":               {"", "\x1b[47;5u", "\x1f"},
		"Ctrl+C, kitty":                {kitty, "\x03", "\x1b[99;5u"},
		"Esc, legacy":                  {"", "\x1b[27u", "\x1b"},
		"Esc, kitty":                   {kitty, "\x1b", "\x1b[27u"},
		"a release, not enabled":       {"", "\x1b[97;1:3ub", "b"},
	}, func(t *testing.T, k key) {
		s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
		p := s.openFakeProgram(0)
		p.writeAndSync(k.mode)
		s.term.pressKeys(k.pressed)
		p.expectInput(k.expected)
		p.writeAndSync("")
	})
}

func TestEachPaneHasItsOwnKeyEncoding(t *testing.T) {
	t.Parallel()
	const ctrlEnter = "\x1b[13;5u"
	s := startOnTerminal(t, paneFlags(fakeProgramCommand, fakeProgramCommand, fakeProgramCommand)...)
	s.term.waitForText("3 running")
	if modes := readEmulator(s.term, (*term.Terminal).InputModes); modes.KittyFlags == 0 || modes.ModifyOtherKeys != 2 {
		t.Errorf("the terminal was not asked for modified keys: %+v", modes)
	}
	a, b, c := s.openFakeProgram(0), s.openFakeProgram(1), s.openFakeProgram(2)
	a.writeAndSync("\x1b[>5u")
	b.writeAndSync("\x1b[>4;2m")
	s.term.pressKeys(strings.Repeat(ctrlEnter+prefixKey+"\t", 3))
	a.expectInput(ctrlEnter)
	b.expectInput("\x1b[27;5;13~")
	c.expectInput("\r")
	a.writeAndSync("\x1b[<u")
	s.term.pressKeys(ctrlEnter)
	a.expectInput("\r")
}

func TestPrefixWorksInEveryEncoding(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]string{
		"legacy":          prefixKey,
		"kitty":           "\x1b[103;5u",
		"modifyOtherKeys": "\x1b[27;5;103~",
	}, func(t *testing.T, ctrlG string) {
		s := startOnTerminal(t, paneFlags(fakeProgramCommand, fakeProgramCommand)...)
		first, second := s.openFakeProgram(0), s.openFakeProgram(1)
		s.term.pressKeys(ctrlG + ctrlG + ctrlG + "%a" + ctrlG + "\tb")
		first.expectInput("\x07a")
		second.expectInput("b")
		s.term.pressKeys(ctrlG + "q")
		expect.Equal(t, "outcome", s.waitForExit(), processResult{})
	})
}

func TestLargePasteIsCompleteWhileProgramRedraws(t *testing.T) {
	t.Parallel()
	const line = "\tif x {\r\n\t\treturn \"é\x07\x1b[A\xff\"\n"
	text := strings.Repeat(line, 10<<20/len(line))
	s := startOnTerminal(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	p.writeAndSync("\x1b[?2004h\x1b[>5u\x1b[>4;2m")
	s.term.paste(text)
	for rest := pasteStart + text + pasteEnd; rest != ""; {
		n := min(len(rest), 64<<10)
		p.expectInput(rest[:n])
		p.write("\x1b[H" + formatNumberedLines(1, 20, "\r\n"))
		rest = rest[n:]
	}
	p.writeAndSync("\x1b[?2004l")
	s.term.paste("one\ttwo\r")
	p.expectInput("one\ttwo\r")
}

func TestChildThatNeverReadsBlocksNothingElse(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand, fakeProgramCommand)...)
	nonReader, other := s.openFakeProgram(0), s.openFakeProgram(1)
	text := strings.Repeat("0123456789", 100_000)
	s.term.paste(text)
	s.term.pressKeys("end" + prefixKey + "\tx\r")
	other.expectInput("x\r")
	nonReader.write("still drawn")
	s.term.waitForText("still drawn")
	s.sendLine(1, "y")
	other.expectInput("y\r")
	nonReader.expectInput(text + "end")
}

func TestKeysAreDeliveredDuringFlood(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(fakeProgramCommand, "yes flood")...)
	p := s.openFakeProgram(0)
	s.term.waitForText("flood")
	s.term.pressKeys("key")
	p.expectInput("key")
	p.write("echoed")
	s.term.waitForText("echoed")
}

func TestCtrlCInterruptsThePaneAndNotMagmux(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, "-e", "exec yes flood")
	s.term.waitForText("flood")
	s.term.pressKeys("\x03")
	expect.Equal(t, "status", s.waitForExitEvent(0).ExitCode, 130)
	s.listPanes()
}

func TestFocusEventsReachProgramThatEnabledThem(t *testing.T) {
	t.Parallel()
	const in, out = "\x1b[I", "\x1b[O"
	s := startOnTerminal(t, paneFlags(fakeProgramCommand, fakeProgramCommand)...)
	subscriber, other := s.openFakeProgram(0), s.openFakeProgram(1)
	subscriber.writeAndSync("\x1b[?1004h")
	s.term.waitForOutput("\x1b[?1004h")
	s.term.pressKeys(out + in + prefixKey + "\t" + out + in + "x" + prefixKey + "\t")
	subscriber.expectInput(out + in + out + in)
	other.expectInput("x")
}
