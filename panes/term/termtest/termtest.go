// Package termtest generates program output for property tests.
package termtest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// Characters has one of each kind: narrow and wide, a single rune and a cluster.
var Characters = []string{"a", "Z", " ", "é", "─", "語", "😀", "e\u0301", "⚠️", "👩‍💻", "👍🏽", "🇯🇵"}

var (
	controls = []string{
		"\r\n", "\r\n", "\r\n\r\n\r\n", "\r", "\n", "\b", "\t", "\a", "\x0e", "\x0f",
		"\x1b7", "\x1b8", "\x1bD", "\x1bE", "\x1bM", "\x1bH", "\x1b=", "\x1b>", "\x1b(0", "\x1b(B", "\x1b#8", "\x1bc",
		"\x1b[!p", "\x1b[4h", "\x1b[4l", "\x1b[c", "\x1b[6n", "\x1b[>1u", "\x1b[<u", "\x1b[1\"q", "\x1b[0\"q",
	}
	styles = []string{
		"", "0", "1", "2", "3", "4", "4:3", "7", "9", "22", "23", "31", "44", "97", "39;49",
		"38;5;208", "48;5;17", "38;2;10;20;30", "48;2;200;100;0", "58:2::1:2:3",
	}
	stringSequences = []string{
		"\x1b]8;;https://example.com/a\x1b\\", "\x1b]8;id=1;https://example.com/b\a", "\x1b]8;;\a",
		"\x1b]2;one\a", "\x1b]0;two\x1b\\", "\x1b]2;\a",
		"\x1b]11;?\a", "\x1b]11;#102030\a", "\x1b]111\a", "\x1bP$qm\x1b\\",
	}
	decModes = []int{3, 5, 6, 7, 25, 40, 45, 47, 69, 1002, 1003, 1004, 1045, 1047, 1048, 1049, 2004, 2026}
	finals   = append(strings.Split("ABCDEFGHHHIJJKKLMPSTXZ@`adegrrsu", ""), " @", " A", "'}", "'~", " q")
	// fragments are partial characters and sequences, and sequences that exceed limits.
	fragments = []string{
		"\u0301", "\u200d", "\ufe0f", "🏽", "🇯", "\xe8\xaa", "\xff", "\x9c", "\u009b", "\x7f", "\x18", "\x00",
		"\x1b", "\x1b[", "\x1b[?", "\x1b]", "\x1bP", "\x1bk", "\x1b\\",
		";", ":", "0", "7", "m", "H", "\x1b[3b", "\x1bN",
		"\x1b]0;Übersicht ✓\a", "\x1b[?2J", "\x1b[?K", "\x1b[0000000000002C", "\x1b[99999999999X", "\x1b[999;999r",
		"http://", "http://example.com/a", "ftp://example.com/some/long/path/that/wraps",
		"\x1b_Ga=T,f=24,s=2,v=1,i=1,m=1;AQID\x1b\\", "\x1b_Gm=0;BAUG\x1b\\", "\x1b_Ga=p,i=1\x1b\\",
		"\x1b[" + strings.Repeat("1;", 40) + "m",
		"☝", "\x1bl", "\x1bm", "\x1b[5ihidden\x1b[4i", "\x1bP\x1b]2;a\x1b\\", "\x1bPb\a",
		"\x1b]99;d=0;a\a", "\x1b]99;;b\a",
	}
)

// Text generates up to maxLength printable characters.
func Text(maxLength int) *rapid.Generator[string] {
	return generateJoined(rapid.SampledFrom(Characters), maxLength)
}

// Output generates well-formed output: whole characters and whole sequences.
func Output() *rapid.Generator[string] { return generateJoined(generateToken(), 40) }

// Noise is Output mixed with fragments and arbitrary bytes.
func Noise() *rapid.Generator[string] {
	randomByte := rapid.Map(rapid.Byte(), func(b byte) string { return string([]byte{b}) })
	token := rapid.OneOf(generateToken(), generateToken(), generateToken(), rapid.SampledFrom(fragments), randomByte)
	return generateJoined(token, 40)
}

// generateJoined draws the minimum length first, because rapid's slices are mostly very short by default.
func generateJoined(token *rapid.Generator[string], maxLength int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		minLength := rapid.IntRange(0, maxLength).Draw(t, "minLength")
		return strings.Join(rapid.SliceOfN(token, minLength, maxLength).Draw(t, "tokens"), "")
	})
}

func generateToken() *rapid.Generator[string] {
	number := rapid.IntRange(0, 30)
	csi := rapid.Custom(func(t *rapid.T) string {
		first, second := number.Draw(t, "first"), number.Draw(t, "second")
		return fmt.Sprintf("\x1b[%d;%d%s", first, second, rapid.SampledFrom(finals).Draw(t, "final"))
	})
	mode := rapid.Custom(func(t *rapid.T) string {
		decMode := rapid.SampledFrom(decModes).Draw(t, "mode")
		return fmt.Sprintf("\x1b[?%d%c", decMode, rapid.SampledFrom([]rune("hl")).Draw(t, "set"))
	})
	sgr := rapid.Map(rapid.SampledFrom(styles), func(params string) string { return "\x1b[" + params + "m" })
	return rapid.OneOf(Text(12), rapid.SampledFrom(controls), csi, sgr, Text(40), mode,
		rapid.SampledFrom(stringSequences))
}
