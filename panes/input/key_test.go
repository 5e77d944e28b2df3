package input

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// A relayCase is what the terminal sends and what the child should read.
type relayCase struct{ name, typed, expected string }

func checkRelay(t *testing.T, modes Modes, cases []relayCase) {
	t.Helper()
	for _, c := range cases {
		if actual := relayInput(c.typed, modes); actual != c.expected {
			t.Errorf("%s: %q arrived as %q, expected %q (%+v)", c.name, c.typed, actual, c.expected, modes)
		}
	}
}

func TestModifiedEnterIsEncodedForChildModes(t *testing.T) {
	for modes, expected := range map[Modes][2]string{
		{KittyFlags: 5}:      {"\x1b[13;5u", "\x1b[13;2u"},
		{ModifyOtherKeys: 2}: {"\x1b[27;5;13~", "\x1b[27;2;13~"},
		{}:                   {"\r", "\r"},
	} {
		checkRelay(t, modes, []relayCase{
			{"Ctrl+Enter from kitty", "\x1b[13;5u", expected[0]},
			{"Ctrl+Enter from xterm", "\x1b[27;5;13~", expected[0]},
			{"Shift+Enter from kitty", "\x1b[13;2u", expected[1]},
			{"Shift+Enter from xterm", "\x1b[27;2;13~", expected[1]},
			{"Enter", "\r", "\r"},
		})
	}
}

func TestLegacyTypingReachesALegacyChildUnchanged(t *testing.T) {
	sequences := strings.Fields("[A [B [C [D [E [Z [H [2~ [3~ [F [5~ [6~ OP OQ OR OS [15~ [24~ " +
		"[1;5A [1;2H [1;3F [1;2R [1;9D [3;5~ [15;2~ [99~ [[A")
	for i := range sequences {
		sequences[i] = "\x1b" + sequences[i]
	}
	// These begin sequences after an ESC, so they have a separate test.
	char := rapid.OneOf(
		rapid.Map(rapid.Byte(), func(b byte) string { return string([]byte{b}) }),
		rapid.Map(rapid.Rune(), func(r rune) string { return string(r) }),
	).Filter(func(s string) bool { return !strings.ContainsAny(s, "[]OP_") })
	key := rapid.OneOf(char, rapid.Just("\x1b"), rapid.Just("👩‍💻"), rapid.SampledFrom(sequences))
	rapid.Check(t, func(t *rapid.T) {
		typed := strings.Join(rapid.SliceOf(key).Draw(t, "keys"), "")
		if actual := relayInput(typed, Modes{}); actual != typed {
			t.Fatalf("%q arrived as %q", typed, actual)
		}
	})
	for r := range rune(0x2200) {
		typed := string(r)
		checkRelay(t, Modes{}, []relayCase{{"alone", typed, typed}, {"with Alt", "\x1b" + typed, "\x1b" + typed}})
	}
}

func TestALegacyChildReadsWhatALegacyTerminalWouldSend(t *testing.T) {
	checkRelay(t, Modes{}, []relayCase{
		{"Esc", "\x1b[27u", "\x1b"},
		{"Ctrl+V", "\x1b[118;5u", "\x16"},
		{"Ctrl+/", "\x1b[47;5u", "\x1f"},
		{"Ctrl+Space", "\x1b[32;5u", "\x00"},
		{"Ctrl+2, 6, 8 and -", "\x1b[50;5u\x1b[54;5u\x1b[56;5u\x1b[45;5u", "\x00\x1e\x7f\x1f"},
		{"Ctrl+1 has no code", "\x1b[49;5u", "1"},
		{"Ctrl+Shift+-", "\x1b[45:95;6u", "\x1f"},
		{"Ctrl+C with both locks", "\x1b[99;197u", "\x03"},
		{"Ctrl+C with Caps Lock from xterm", "\x1b[27;5;67~", "\x03"},
		{"Ctrl+C on Cyrillic", "\x1b[1089::99;5u", "\x03"},
		{"Ctrl+C on Cyrillic from xterm", "\x1b[27;5;1089~", "\x03"},
		{"Ctrl+C on Dvorak", "\x1b[99::105;5u", "\x03"},
		{"Ctrl+Alt+A", "\x1b[97;7u", "\x1b\x01"},
		{"Ctrl+Backspace", "\x1b[127;5u", "\b"},
		{"Alt+Backspace", "\x1b[127;3u", "\x1b\x7f"},
		{"Alt+Shift+.", "\x1b[46:62;4u", "\x1b>"},
		{"Alt+Shift+. with no shifted key named", "\x1b[46;4u", "\x1b>"},
		{"Alt+Shift+. from xterm", "\x1b[27;4;62~", "\x1b>"},
		{"Alt+Shift+7 on German from xterm", "\x1b[27;4;47~", "\x1b/"},
		{"Alt+Shift on Cyrillic", "\x1b[1089:1057:99;4u", "\x1bС"},
		{"Shift+A from xterm", "\x1b[27;2;65~", "A"},
		{"A with Caps Lock", "\x1b[97;65u", "A"},
		{"Shift+Tab", "\x1b[9;2u", "\x1b[Z"},
		{"Up with Num Lock", "\x1b[1;129A", "\x1b[A"},
		{"Home and End", "\x1b[1~\x1bOF", "\x1b[H\x1b[F"},
		{"F13 and F20 as terminfo has them", "\x1b[57376u\x1b[34~", "\x1b[1;2P\x1b[19;2~"},
		{"F1 and F3", "\x1b[P\x1b[13~", "\x1bOP\x1bOR"},
		{"Shift+Delete from rxvt", "\x1b[3$", "\x1b[3;2~"},
		{"the keypad", "\x1b[57414u\x1b[57400;129u\x1b[57419u\x1bOk", "\r1\x1b[A+"},
		{"long composed text", "\x1b[0;;" + strings.Repeat("35486:", 39) + "35486u", strings.Repeat("語", 40)},
		{"a repeat but no release", "\x1b[97;1:2u\x1b[97;1:3u", "a"},
		{"no modifier, media key or Super chord", "\x1b[57441;2u\x1b[57428;3u\x1b[99;9u", ""},
	})
}

func TestApplicationModes(t *testing.T) {
	checkRelay(t, Modes{AppCursor: true, AppKeypad: true, NewLine: true}, []relayCase{
		{"arrows use SS3", "\x1b[A", "\x1bOA"},
		{"modified arrows do not", "\x1b[1;5A", "\x1b[1;5A"},
		{"Home and End use SS3", "\x1b[H\x1b[4~", "\x1bOH\x1bOF"},
		{"the keypad uses SS3", "\x1bOq\x1bOM\x1b[57414u", "\x1bOq\x1bOM\x1bOM"},
		{"unless Num Lock is on", "\x1b[57400;129u", "1"},
		{"Enter adds a line feed", "\r", "\r\n"},
	})
}

func TestVT220HomeAndEnd(t *testing.T) {
	checkRelay(t, Modes{AppCursor: true, VT220HomeEnd: true}, []relayCase{
		{"unmodified", "\x1b[H\x1bOF", "\x1b[1~\x1b[4~"},
		{"modified", "\x1b[1;5H", "\x1b[1;5H"},
	})
}

func TestModifyOtherKeys(t *testing.T) {
	checkRelay(t, Modes{ModifyOtherKeys: 1}, []relayCase{
		{"well-known chords stay", "\x1b[99;5u\x1b[97;3u\x1b[13;3u\x1b[9;2u", "\x03\x1ba\x1b\r\x1b[Z"},
		{"Ctrl+1", "\x1b[49;5u", "\x1b[27;5;49~"},
		{"Ctrl+Tab", "\x1b[9;5u", "\x1b[27;5;9~"},
		{"Shift+Enter", "\x1b[13;2u", "\x1b[27;2;13~"},
	})
	checkRelay(t, Modes{ModifyOtherKeys: 2}, []relayCase{
		{"typing and function keys stay", "aA!\x1b[Z\x1b[1;5A\x1b", "aA!\x1b[Z\x1b[1;5A\x1b"},
		{"Ctrl+C, without its locks", "\x1b[99;197u", "\x1b[27;5;99~"},
		{"Ctrl+Shift+A is named shifted", "\x1b[97:65;6u", "\x1b[27;6;65~"},
		{"Alt+A", "\x1b[97;3u", "\x1b[27;3;97~"},
		{"Esc and the next keys in one read", "\x1b:q\x1bA\x1b\r", "\x1b:q\x1bA\x1b\r"},
		{"Shift+Space", "\x1b[27;2;32~", "\x1b[27;2;32~"},
	})
}

func TestKittyFlags(t *testing.T) {
	for flags, cases := range map[int][]relayCase{
		1: {
			{"text, Enter, Tab and Backspace stay", "aÉ\r\t\x7f", "aÉ\r\t\x7f"},
			{"legacy chords become CSI u", "\x03\x1bA\x1b[Z\x1b", "\x1b[99;5u\x1b[97;4u\x1b[9;2u\x1b[27u"},
			{"function keys", "\x1bOA\x1b[1~\x1bOP\x1bOR\x1b[25~", "\x1b[A\x1b[H\x1b[P\x1b[13~\x1b[57376u"},
			{"no alternates or event types", "\x1b[97:65;6:2u\x1b[97;5:3u", "\x1b[97;6u"},
			{"no bare modifiers", "\x1b[57441;2u", ""},
		},
		2: {{"presses stay legacy", "\x1b[99;5u\x1b[99;5:3u", "\x03\x1b[99;5:3u"}},
		3: {
			{"repeats and releases", "\x1b[1;1:2A\x1b[97;1:3u", "\x1b[1;1:2A\x1b[97;1:3u"},
			{"no release of Enter", "\x1b[13;1:3u", ""},
		},
		4:  {{"alternates alone change nothing", "\x1b[97:65;6u", "\x01"}},
		8:  {{"every key is a sequence", "aA\r", "\x1b[97u\x1b[97;2u\x1b[13u"}},
		24: {{"with its text", "aA\r", "\x1b[97;;97u\x1b[97;2;65u\x1b[13u"}},
	} {
		checkRelay(t, Modes{KittyFlags: flags, AppCursor: true}, cases)
	}
}

func TestKittySequencesReachAChildWithAllFlagsUnchanged(t *testing.T) {
	for typed := range strings.FieldsSeq("1089::99;5u 1089:1057:99;2;1057u 97;;229u 0;;35486:35486u 97;9u 97;33u " +
		"1;9A 1;33:3A 13;2~ 3;129~ 13;1:3u 57441;2u 57442;1:3u 57414u 57400;129;49u 57363u 57398u 57428u") {
		checkRelay(t, Modes{KittyFlags: 31}, []relayCase{{"unchanged", "\x1b[" + typed, "\x1b[" + typed}})
	}
}
