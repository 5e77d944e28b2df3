package term

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"magmux/sockapi/expect"
)

func TestEveryKindOfRuneReachesTheHistoryAsItWasPrinted(t *testing.T) {
	term := newTerminal(20, 2)
	for r := rune(' '); r <= unicode.MaxRune; r += 1 + r/0x1000 {
		if class := classifyRune(r); utf8.ValidRune(r) && (class == narrowClass || class == wideClass) {
			line := fmt.Sprintf("é%c語%c|abcde%c|", r, r, r)
			term.Write([]byte("\x1b[H" + line + "\x1b[S"))
			expect.Equal(t, "the row", getRowTexts(term, -1, 0)[0], line)
		}
	}
}

func TestOnlyPrintableASCIIIsCounted(t *testing.T) {
	for b := range 256 {
		for index := range 20 {
			text, expected := []byte(strings.Repeat("~ ", 10)), index
			text[index] = byte(b)
			if ' ' <= b && b <= '~' {
				expected = len(text)
			}
			expect.Equal(t, fmt.Sprintf("the count for %q", text), countASCII(text), expected)
		}
	}
}

func TestTrueColorFastPathMatchesTheGeneralParser(t *testing.T) {
	number := rapid.SampledFrom([]string{"", "0", "1", "2", "007", "38", "48", "255", "256", "12345", "4:3"})
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOfN(number, 0, 20).Draw(t, "numbers")
		first := rapid.SampledFrom([]int{38, 48}).Draw(t, "first")
		output := fmt.Sprintf("\x1b[%d;2;%smx", first, strings.Join(numbers, ";"))
		bytewise := newTerminal(4, 2)
		writeInChunks(bytewise, output, 1)
		expect.Equal(t, "the style", getStyleAt(newTerminal(4, 2, output), 0, 0), getStyleAt(bytewise, 0, 0))
	})
}

func TestInvalidUTF8IsDecodedTheSameWholeAndBytewise(t *testing.T) {
	for _, invalid := range []string{
		"\xc0\xaf", "\xc1\xbf", "\xe0\x80\xaf", "\xe0\x83\xa9", "\xf0\x88\xaa\x9e", "\xed\xa0\x80",
		"\xf4\x90\x80\x80", "\xf7\xbf\xbf\xbf",
		"\xf8\x88\x80\x80", "\x80", "\xc3", "\xe8\xaa", "\xf0\x9f\x98", "\xc2\x9b",
	} {
		output := "é語" + invalid + "é語 and the end"
		bytewise := newTerminal(30, 2)
		writeInChunks(bytewise, output, 1)
		whole := newTerminal(30, 2, output)
		expect.Equal(t, fmt.Sprintf("%q", invalid), describeTerminal(whole), describeTerminal(bytewise))
	}
}

func TestPrintingPastARemovedMarginClearsThePendingWrap(t *testing.T) {
	terminal := New(new(Parser), Options{Cols: 12, Rows: 2})
	terminal.Write([]byte("\x1b[?69h\x1b[1;2sab\x1b[?7l\x1b[?69lce\u0301\x1b[?7hf"))
	expect.Equal(t, "text", string(terminal.GetFullText()), "ace\u0301f\n")
}
