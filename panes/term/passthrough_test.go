package term

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

// checkEvents writes output whole, and then a byte at a time with a snapshot after each.
// It compares the texts of the events, and expects "ok" on the screen.
func checkEvents(t *testing.T, output string, expected []string) {
	t.Helper()
	for _, size := range []int{len(output), 1} {
		var actual []string
		term := newTerminal(10, 2)
		for chunk := range slices.Chunk([]byte(output), size) {
			term.Write(chunk)
			term = cloneBySnapshot(t, term, AllHistory, 0)
			for _, event := range term.TakeEvents() {
				actual = append(actual, event.Text)
			}
		}
		expect.Equal(t, fmt.Sprintf("the events of %q", output), actual, expected)
		expect.Equal(t, fmt.Sprintf("the screen after %q", output), getAllText(term, TextOptions{}), "ok")
	}
}

func TestAnOSCWrappedForScreenOrTmuxIsRunOnceAndWhole(t *testing.T) {
	const first, second, st = "\x1bP\x1b]52;c;Z2l0IHN0\x1b\\", "\x1bPYXNoIHBvcA==", "\x1b\\"
	for output, expected := range map[string][]string{
		first + second + "\a" + st:                   {"git stash pop"},
		first + second + st + "\x1bP\a" + st:         {"git stash pop"},
		first + second + st + st:                     {"git stash pop"},
		"\x1bP\x1b]52;c;aGk=\a" + st:                 {"hi"},
		"\x1bPtmux;\x1b\x1b]52;c;aGk=\a" + st:        {"hi"},
		"\x1bPtmux;\x1b\x1b]52;c;aGk=\x1b" + st + st: {"hi"},
		first:                                 nil,
		first + "\x1b[m" + second + "\a" + st: nil,
	} {
		checkEvents(t, output+"ok", expected)
	}
}

func TestALongCopyIsReassembledFromManyParts(t *testing.T) {
	text := strings.Repeat("0123456789", 20_000)
	term := newTerminal(10, 2)
	for part := range slices.Chunk([]byte("\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(text))+"\a"), 76) {
		term.Write(fmt.Appendf(nil, "\x1bP%s\x1b\\", part))
	}
	expect.Equal(t, "events", term.TakeEvents(), []Event{{Kind: CopyEvent, Text: text}})
}
