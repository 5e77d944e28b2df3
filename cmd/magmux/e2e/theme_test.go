package e2e

import (
	"image/color"
	"strings"
	"testing"

	"magmux/panes/grid"
	"magmux/sockapi/expect"
)

const backgroundQuery = "\x1b]11;?"

func TestThemeSourcePrecedence(t *testing.T) {
	t.Parallel()
	const dark, light, tinted = "1212/1212/1212", "ffff/ffff/ffff", "fdfd/f6f6/e3e3"
	creamTerminal := &terminalOptions{background: color.RGBA{R: 0xfd, G: 0xf6, B: 0xe3, A: 0xff}}
	silentTerminal := &terminalOptions{holdReplies: true}
	type sources struct {
		flag, env  string
		tty        *terminalOptions
		background string
		probed     bool
	}
	runCases(t, map[string]sources{
		"the flag":          {"light", "MAGMUX_THEME=dark", &terminalOptions{}, light, false},
		"then MAGMUX_THEME": {"auto", "MAGMUX_THEME=dark TERM_THEME=light", creamTerminal, dark, false},
		"then TERM_THEME":   {"auto", "MAGMUX_THEME=auto TERM_THEME=dark COLORFGBG=0;15", creamTerminal, dark, false},

		"then the probe":            {"auto", "TERM_THEME=auto COLORFGBG=15;0", creamTerminal, tinted, true},
		"then COLORFGBG":            {"auto", "COLORFGBG=0;default;15", silentTerminal, light, true},
		"then dark":                 {"auto", "", silentTerminal, dark, true},
		"headless, by the flag":     {"light", "", nil, light, false},
		"headless, by COLORFGBG":    {"auto", "COLORFGBG=0;7", nil, light, false},
		"headless, where 8 is dark": {"auto", "COLORFGBG=7;8", nil, dark, false},
	}, func(t *testing.T, c sources) {
		s := launchOptions{tty: c.tty, env: strings.Fields(c.env)}.start(t, "--theme", c.flag, "-e", fakeProgramCommand)
		p := s.openFakeProgram(0)
		if c.tty != nil {
			// Once a key has arrived, so has any reply before it.
			p.writeAndSync("drawn")
			s.term.waitForText("drawn")
			s.term.pressKeys("x")
			p.expectInput("x")
			expect.Equal(t, "probed", strings.Contains(s.term.getOutput(), backgroundQuery), c.probed)
		}
		p.write(backgroundQuery + "\a")
		p.expectInput("\x1b]11;rgb:" + c.background + "\a")
	})
}

func TestLateColorReplyIsAppliedAndReachesNoPane(t *testing.T) {
	t.Parallel()
	options := launchOptions{tty: &terminalOptions{holdReplies: true, background: color.White}}
	s := options.start(t, paneFlags(fakeProgramCommand, idleCommand)...)
	p := s.openFakeProgram(0)
	s.term.waitForText("2 running")
	dark := s.term.getStyle(0, 23).Bg
	s.term.flushReplies()
	s.term.pressKeys("x")
	p.expectInput("x")
	s.term.waitForStyle(0, 23, func(s grid.Style) bool { return s.Bg > dark })
}

func TestColorsDegradeToTerminalsProfile(t *testing.T) {
	t.Parallel()
	type terminal struct {
		env string
		red grid.Color
	}
	runCases(t, map[string]terminal{
		"true colour": {"COLORTERM=truecolor", grid.RGB(255, 0, 0)},
		"256":         {"COLORTERM TERM=xterm-256color", grid.Indexed(196)},
		"16":          {"COLORTERM TERM=linux", grid.Indexed(9)},
		"none":        {"COLORTERM TERM=dumb", 0},
	}, func(t *testing.T, c terminal) {
		options := launchOptions{tty: &terminalOptions{}, env: strings.Fields(c.env)}
		s := options.start(t, paneFlags(fakeProgramCommand)...)
		s.openFakeProgram(0).writeAndSync("\x1b[38;2;255;0;0mred")
		s.term.waitForText("red")
		expect.Equal(t, "the colour", s.term.getStyle(0, 0).Fg, c.red)
	})
}
