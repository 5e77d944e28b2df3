package term

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"magmux/panes/input"
	"magmux/sockapi/expect"
)

// checkScreens compares the text of a terminal of 5 by 4 after each output, with "|" between rows.
func checkScreens(t *testing.T, expectedByOutput map[string]string) {
	t.Helper()
	for output, expected := range expectedByOutput {
		checkWholeAndBytewise(5, 4, output, func(term *Terminal) {
			actual := strings.ReplaceAll(getAllText(term, TextOptions{}), "\n", "|")
			expect.Equal(t, fmt.Sprintf("after %q", output), actual, expected)
		})
	}
}

func TestReverseWraparound(t *testing.T) {
	const inline, extended = "\x1b[?45h", "\x1b[?1045h"
	checkScreens(t, map[string]string{
		"abcdef\b\b*":                                    "abcde|*",
		inline + "abcdef\b\b*":                           "abcd*|f",
		inline + "abcde\b*":                              "abcd*",
		inline + "abcdefghijk\x1b[8D*":                   "abc*e|fghij|k",
		inline + "a\r\nbcdefg\x1b[99D*":                  "a|*cdef|g",
		inline + "abcdef\x1b[99D*":                       "*bcde|f",
		inline + "abcdef\x1b[?7l\b\b*":                   "abcde|*",
		inline + "abcdef\x1b[!p\b\b*":                    "abcde|*",
		inline + "abcdef\x1b[2;3r\x1b[2H\b*":             "abcde|*",
		extended + "a\r\nb\b\b*":                         "a   *|b",
		extended + "a\b\b*":                              "a|||    *",
		extended + "\x1b[999999999D*":                    " *",
		extended + "\x1b[2;3r\x1b[2H\b*":                 "||    *",
		extended + "\x1b[3;4r\x1b[2H\x1b[99D*":           "*",
		extended + "\x1b[?69h\x1b[2;3s\x1b[2;2H\x1b[2D*": " *",
	})
}

func TestDECCOLMClearsOnlyWhenMode40AllowsIt(t *testing.T) {
	checkScreens(t, map[string]string{
		"ab\x1b[?3h*":                                 "ab*",
		"ab\x1b[?40h\x1b[?3h*":                        "*",
		"ab\x1b[?40h\x1b[?3l*":                        "*",
		"ab\x1b[?40h\x1b[?40l\x1b[?3l*":               "ab*",
		"\x1b[2;3r\x1b[?6;40;69h\x1b[2;3s\x1b[?3labc": "abc",
	})
}

func TestModesAreReportedRestoredAndReset(t *testing.T) {
	const set, reset = 1, 2
	initialByMode := map[int]int{
		3: reset, 40: reset, 45: reset, 1007: set, 1034: reset, 1036: reset, 1045: reset, 2048: reset,
	}
	for mode, initial := range initialByMode {
		check := func(term *Terminal, when string, expected int) {
			term.TakeReplies()
			term.Write(fmt.Appendf(nil, "\x1b[?%d$p", mode))
			expect.Equal(t, when, string(term.TakeReplies()), fmt.Sprintf("\x1b[?%d;%d$y", mode, expected))
		}
		term := newTerminal(5, 4)
		check(term, "at the start", initial)
		term.Write(fmt.Appendf(nil, "\x1b[?40h\x1b[?%d%c", mode, map[int]rune{set: 'l', reset: 'h'}[initial]))
		term = cloneBySnapshot(t, term, AllHistory, 0)
		check(term, "after a change and a snapshot", set+reset-initial)
		term.Write([]byte("\x1bc"))
		check(term, "after RIS", initial)
	}
}

func TestSettingInBandResizeReportsTheSizeEachTime(t *testing.T) {
	term := newTerminal(10, 4, "\x1b[?2048h\x1b[?2048h\x1b[?2048l")
	expect.Equal(t, "replies", string(term.TakeReplies()), strings.Repeat("\x1b[48;4;10;64;80t", 2))
}

func TestMetaSendsEscapeOverridesEightBitMeta(t *testing.T) {
	modes := newTerminal(5, 4, "\x1b[?1034;1036h").InputModes()
	actual := input.AppendKey(nil, tea.KeyPressMsg{Code: 'a', Mod: tea.ModMeta}, modes)
	expect.Equal(t, "Meta+a", string(actual), "\x1ba")
}

func TestASkinToneWidensAnEmojiWhoseDefaultIsText(t *testing.T) {
	const tone = "\U0001f3fd"
	for _, base := range []string{"☝", "⛹", "✌", "✍", "🏋", "🏌", "🕴", "🕵", "🖐", "☝\ufe0f"} {
		checkWholeAndBytewise(10, 2, "a"+base+tone+"b", func(term *Terminal) {
			expect.Equal(t, "cells", getCellTexts(term, 0), []string{"a", base + tone, "", "b"})
		})
	}
	const bouncingBall = "⛹" + tone + "\u200d♀\ufe0f"
	checkWholeAndBytewise(10, 2, bouncingBall+"a"+tone, func(term *Terminal) {
		expect.Equal(t, "cells", getCellTexts(term, 0), []string{bouncingBall, "", "a", tone, ""})
	})
	checkScreens(t, map[string]string{"abcd☝" + tone + "e": "abcd|☝" + tone + "e"})
}
