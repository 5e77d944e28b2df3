package model

import (
	"image/color"
	"testing"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/panes/term"
	"magmux/panes/theme"
	"magmux/sockapi/expect"
)

const (
	attributesAnswer = "\x1b[?62c"
	lightAnswers     = "\x1b]10;rgb:1111/1111/1111\a\x1b]11;rgb:eeee/eeee/eeee\a" + attributesAnswer
	darkAnswers      = "\x1b]10;rgb:dddd/dddd/dddd\a\x1b]11;rgb:2222/2222/2222\a" + attributesAnswer
	darkReport       = "\x1b[?997;1n"
	lightReport      = "\x1b[?997;2n"
	greenAnswer      = "\x1b]4;2;rgb:a6a6/e3e3/a1a1\a"
	cyanAnswer       = "\x1b]4;6;rgb:9494/e2e2/d5d5\a"
	defaultGreen     = "\x1b]4;2;rgb:0000/8080/0000\a"
)

func startProbing(t *testing.T) *driver {
	config := newConfig(80, 24, "editor", "other")
	config.Probing = true
	return newDriver(t, config)
}

// hasDarkChrome reports whether the status bar has a dark background.
func (d *driver) hasDarkChrome() bool {
	red, _, _, _ := d.getBackground("magmux").RGB()
	return red < 0x80
}

func TestSchemeChangeReachesOnlyPaneThatSetMode(t *testing.T) {
	d := startProbing(t)
	d.printOutput(0, "\x1b[?2031h\x1b[?2031$p")
	d.feedInput(lightAnswers)
	expect.Equal(t, "mode report", d.takeInput(), "\x1b[?2031;1$y")
	expect.Equal(t, "dark chrome at first", d.hasDarkChrome(), false)

	d.feedInput(darkReport)
	d.printOutput(0, "\x1b]10;?\a")
	d.feedInput(darkAnswers)
	expect.Equal(t, "input of the other pane", d.getInput(1), "")
	expect.Equal(t, "report and held answer", d.takeInput(), darkReport+"\x1b]10;rgb:dddd/dddd/dddd\a")
	expect.Equal(t, "dark chrome", d.hasDarkChrome(), true)

	d.feedInput(darkReport + darkAnswers)
	expect.Equal(t, "input after a report of no change", d.takeInput(), "")
	d.printOutput(0, "\x1b[?996n")
	expect.Equal(t, "scheme", d.takeInput(), darkReport)
}

func TestSchemeChangeKeepsChosenTheme(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "editor", "other"))
	d.printOutput(0, "\x1b[?2031h")
	d.feedInput(lightReport + lightAnswers)
	expect.Equal(t, "input", d.takeInput(), lightReport)
	expect.Equal(t, "dark chrome", d.hasDarkChrome(), true)
}

func TestSchemeChangeDuringQueryIsQueriedAgain(t *testing.T) {
	d := startProbing(t)
	d.printOutput(0, "\x1b]11;?\a")
	d.feedInput(darkReport + lightAnswers)
	expect.Equal(t, "input after the outdated answers", d.takeInput(), "")
	d.feedInput(darkAnswers)
	expect.Equal(t, "input", d.takeInput(), "\x1b]11;rgb:2222/2222/2222\a")
}

func TestSchemeReportAloneSufficesAfterTimeout(t *testing.T) {
	d := startProbing(t)
	d.feedInput(lightAnswers)
	d.printOutput(0, "\x1b[?2031h")
	d.feedInput(darkReport)
	d.advanceClock(colorReplyTimeout)
	expect.Equal(t, "input", d.takeInput(), darkReport)
}

func TestPaletteIsQueriedOnDemandAndRepliesKeepOrder(t *testing.T) {
	d := startProbing(t)
	d.printOutput(0, "\x1b]4;1;#010203\a\x1b]4;2;?;1;?;6;?\a\x1b[5n")
	d.feedInput(lightAnswers)
	expectEffects(d, "queries", effect.QueryColors{Slots: []term.ColorSlot{2, 6}})
	expect.Equal(t, "input before the answers", d.takeInput(), "")
	d.feedInput(greenAnswer + cyanAnswer + attributesAnswer)
	expect.Equal(t, "input", d.takeInput(), greenAnswer+"\x1b]4;1;rgb:0101/0202/0303\a"+cyanAnswer+"\x1b[0n")

	d.printOutput(1, "\x1b]4;6;?\a")
	expect.Equal(t, "input of another pane", d.getInput(1), cyanAnswer)
	expect.Equal(t, "further queries", len(findEffects[effect.QueryColors](d)), 0)
}

func TestPaletteQueryGetsDefaultWithoutAnswer(t *testing.T) {
	for name, endQuery := range map[string]func(*driver){
		"terminal without OSC 4": func(d *driver) { d.feedInput(attributesAnswer) },
		"silent terminal":        func(d *driver) { d.advanceClock(colorReplyTimeout) },
		"detach":                 func(d *driver) { d.update(effect.TerminalDisconnected{}) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t, newConfig(80, 24, "editor"))
			d.printOutput(0, "\x1b]4;2;?\a")
			endQuery(d)
			expect.Equal(t, "input", d.takeInput(), defaultGreen)
			d.printOutput(0, "\x1b]4;2;?\a")
			expect.Equal(t, "input after a second query", d.takeInput(), defaultGreen)
		})
	}
}

func TestLatePaletteAnswerIsKeptAndReachesNoPane(t *testing.T) {
	d := newDriver(t, newConfig(80, 24, "editor"))
	d.printOutput(0, "\x1b]4;2;?\a")
	d.advanceClock(colorReplyTimeout)
	d.takeInput()
	d.feedInput(greenAnswer + attributesAnswer)
	expect.Equal(t, "input after the late answer", d.takeInput(), "")
	d.printOutput(0, "\x1b]4;2;?\a")
	expect.Equal(t, "input after a second query", d.takeInput(), greenAnswer)
}

func TestPaletteQueryWaitsForFirstTerminalOfBackgroundSession(t *testing.T) {
	config := newConfig(80, 24, "editor")
	config.Headless, config.Persistent = true, true
	d := newDriver(t, config)
	d.printOutput(0, "\x1b]4;2;?\a")
	d.attachTerminal(theme.Dark(), 80, 24)
	d.feedInput(greenAnswer + attributesAnswer)
	expect.Equal(t, "input", d.takeInput(), greenAnswer)
}

func TestColorQueryWaitsForProbe(t *testing.T) {
	for expected, then := range map[string]func(*driver){
		"fafa/fbfb/fcfc": func(d *driver) {
			d.update(tea.BackgroundColorMsg{Color: color.RGBA{R: 0xfa, G: 0xfb, B: 0xfc, A: 0xff}})
		},
		"1212/1212/1212": func(d *driver) { d.advanceClock(colorReplyTimeout) },
	} {
		config := newConfig(80, 24, "a")
		config.Probing = true
		d := newDriver(t, config)
		d.printOutput(0, "\x1b]11;?\a\x1b[5n")
		expect.Equal(t, "at first", d.getInput(0), "")
		then(d)
		expect.Equal(t, "answers", d.getInput(0), "\x1b]11;rgb:"+expected+"\a\x1b[0n")
	}
}
