//go:build linux

package main

import "testing"

func TestTerminalRepliesToQueries(t *testing.T) {
	for output, expected := range map[string]string{
		"text\x1b[31m\x1b[?25l\x1b":               "",
		"\x1b[?2026$p\x1b[?69$p\x1b[c":            "\x1b[?2026;0$y\x1b[?69;2$y" + primaryAttributes,
		"\x1b[6n":                                 "\x1b[1;1R",
		"\x1b[3;5Hab\x1b[6n":                      "\x1b[3;7R",
		"o\b👩\u200d💻\x1b[2d\x1b[6n":               "\x1b[2;3R",
		"\r\x1b(0q\x1b(B\x1b[6n\r😀\x1b[2b\x1b[6n": "\x1b[1;2R\x1b[1;7R",
	} {
		for cut := range len(output) {
			var a queryResponder
			if actual := a.respond([]byte(output[:cut])) + a.respond([]byte(output[cut:])); actual != expected {
				t.Errorf("%q, cut at %d: answered %q, expected %q", output, cut, actual, expected)
			}
		}
	}
}
