package e2e

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	"magmux/panes/grid"
	"magmux/panes/term"
	"magmux/sockapi/expect"
)

const darkSchemeReport = "\x1b[?997;1n"

var (
	lightTerminal = term.Colors{Foreground: color.Black, Background: color.White}
	darkTerminal  = term.Colors{
		Foreground: color.Gray{Y: 0xcd}, Background: color.Gray{Y: 0x1e}, IsDark: true,
		Palette: map[term.ColorSlot]color.Color{
			2: color.RGBA{R: 0xa6, G: 0xe3, B: 0xa1, A: 0xff}, 6: color.RGBA{R: 0x94, G: 0xe2, B: 0xd5, A: 0xff},
		},
	}
)

const (
	paletteQuery   = "\x1b]4;2;?;6;?\a"
	paletteReplies = "\x1b]4;2;rgb:a6a6/e3e3/a1a1\a\x1b]4;6;rgb:9494/e2e2/d5d5\a"
)

func (u *terminal) setColors(colors term.Colors) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.emulator.SetColors(colors)
}

func openTerminalWithColors(t *testing.T, colors term.Colors) *terminalOptions {
	u := terminalOptions{}.open(t)
	u.setColors(colors)
	return &terminalOptions{reuse: u}
}

// runInForegroundAndAttached runs test on a foreground session of commands, and on one that attach starts.
func runInForegroundAndAttached(t *testing.T, colors term.Colors, commands []string, test func(*testing.T, *session)) {
	runCases(t, map[string]bool{"foreground": false, "attached": true}, func(t *testing.T, attached bool) {
		o := launchOptions{tty: openTerminalWithColors(t, colors)}
		if !attached {
			test(t, o.start(t, paneFlags(commands...)...))
			return
		}
		d := newAttachFixture(t)
		s := d.launchOnTerminal(o, append([]string{"attach", "work"}, paneFlags(commands...)...)...)
		s.home, s.client = d.home, d.connect("work")
		test(t, s)
	})
}

func TestSchemeChangeReachesPaneAndChrome(t *testing.T) {
	t.Parallel()
	commands := []string{fakeProgramCommand, fakeProgramCommand}
	runInForegroundAndAttached(t, lightTerminal, commands, func(t *testing.T, s *session) {
		editor, other := s.openFakeProgram(0), s.openFakeProgram(1)
		s.term.waitForStyle(0, 23, func(style grid.Style) bool { return style.Bg == grid.RGB(0xe4, 0xe4, 0xe4) })
		editor.write("\x1b[?2031h\x1b[?2031$p")
		editor.expectInput("\x1b[?2031;1$y")
		actual := readEmulator(s.term, (*term.Terminal).InputModes).ColorSchemeReports
		expect.Equal(t, "mode 2031 of the terminal", actual, true)

		s.term.setColors(darkTerminal)
		s.term.pressKeys(darkSchemeReport)
		editor.expectInput(darkSchemeReport)
		editor.write("\x1b[?996n\x1b]10;?\a")
		editor.expectInput(darkSchemeReport + "\x1b]10;rgb:cdcd/cdcd/cdcd\a")
		other.writeAndSync("")
		s.term.waitForStyle(0, 23, func(style grid.Style) bool { return style.Bg == grid.RGB(0x26, 0x26, 0x26) })

		s.term.pressKeys(prefixKey + "qy")
		s.waitForExit()
		expected := s.term.initialState.Modes
		expect.Equal(t, "modes after the exit", readEmulator(s.term, (*term.Terminal).InputModes), expected)
	})
}

func TestPaletteQueryAtStartGetsTerminalsColors(t *testing.T) {
	t.Parallel()
	command := fmt.Sprintf(`stty raw -echo; printf '%s'; { head -c %d; echo; } >"$HOME/answers"; %s`,
		paletteQuery, len(paletteReplies), idleCommand)
	runInForegroundAndAttached(t, darkTerminal, []string{command}, func(t *testing.T, s *session) {
		expect.Equal(t, "answers", s.waitForFile("answers"), paletteReplies)
	})
}

func TestNewTerminalReportsItsColorsAndFocus(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	options := launchOptions{tty: openTerminalWithColors(t, lightTerminal)}
	first := d.launchOnTerminal(options, "attach", "work", "-e", fakeProgramCommand)
	first.home = d.home
	editor := first.openFakeProgram(0)
	first.term.typeAfterProbes("")
	editor.readInput(1)
	editor.writeAndSync("\x1b[?2031;1004h")
	first.term.pressKeys("\x1b[O" + prefixKey + "d")
	editor.expectInput("\x1b[O")
	first.waitForExit()
	first.term.checkRestored()

	d.launchOnTerminal(launchOptions{tty: openTerminalWithColors(t, darkTerminal)}, "attach", "work")
	editor.expectInput("\x1b[I" + darkSchemeReport)
	editor.write(paletteQuery)
	editor.expectInput(paletteReplies)
}

func TestAgentInFocusedPaneNotifiesWhileWindowIsBlurred(t *testing.T) {
	t.Parallel()
	runInForegroundAndAttached(t, darkTerminal, []string{fakeProgramCommand}, func(t *testing.T, s *session) {
		agent := s.openFakeProgram(0)
		s.term.waitForOutput("\x1b[?1004h")
		agent.writeAndSync("\x1b]7501;state=working\a")
		s.term.pressKeys("\x1b[Ox")
		agent.expectInput("x")
		agent.writeAndSync("\x1b]7501;state=done\a")
		s.term.waitForText("ANSWERED")
		s.term.pressKeys("\x1b[I")
		s.term.waitForTextAbsent("ANSWERED")
		expect.Equal(t, "notifications", strings.Count(s.term.getOutput(), "\x1b]9;"), 1)
	})
}

func TestHiddenCursorStaysInFocusedPane(t *testing.T) {
	t.Parallel()
	commands := []string{fakeProgramCommand, fakeProgramCommand}
	runInForegroundAndAttached(t, darkTerminal, commands, func(t *testing.T, s *session) {
		left, right := s.openFakeProgram(0), s.openFakeProgram(1)
		s.term.waitForText("2 running")
		s.term.pressKeys(prefixKey + "\tx")
		right.expectInput("x")
		right.writeAndSync("\x1b[?25l\x1b[3;5H#\b")
		left.writeAndSync("\r\n\r\n\r\n\r\nbusy")
		row := strings.Split(s.term.waitForText("#", "busy"), "\n")[2]
		expected := term.Cursor{X: len([]rune(row)) - 1, Y: 2}
		waitUntil(t, "the cursor to be on the #", func() (any, bool) {
			cursor := readEmulator(s.term, (*term.Terminal).Cursor)
			return cursor, cursor == expected
		})
	})
}

func TestGreekKeysZoomAndRewrapKeepsTopLine(t *testing.T) {
	t.Parallel()
	commands := []string{"seq -f '%060g' 150; " + idleCommand, idleCommand}
	runInForegroundAndAttached(t, darkTerminal, commands, func(_ *testing.T, s *session) {
		const greekPrefix = "\x1b[947::103;5u"
		s.term.waitForText("0150")
		s.term.pressKeys(greekPrefix + "ζ")
		s.term.waitForText("zoom")
		s.term.pressKeys(greekPrefix + "[γξξ")
		s.term.waitForText("↑ 126/128")
		s.term.pressKeys(greekPrefix + "ζ")
		s.term.waitForScreen("line 3 at the top", func(screen string) bool {
			rows := strings.Split(screen, "\n")
			return !strings.Contains(screen, "zoom") && len(rows) > 1 && strings.Contains(rows[1], "0003 ")
		})
	})
}
