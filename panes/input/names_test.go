package input

import (
	"strconv"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestParsedKeysEncodeLikeTypedKeys(t *testing.T) {
	for name, expected := range map[string]string{
		"enter": "\r", "Escape": "\x1b", "ESC": "\x1b", "space": " ", "backspace": "\x7f", "PageDown": "\x1b[6~",
		"home": "\x1b[H", "f12": "\x1b[24~", "ctrl-d": "\x04", "C-c": "\x03", "Ctrl+C": "\x03", "ctrl--": "\x1f",
		"ctrl-space": "\x00", "shift-tab": "\x1b[Z", "alt+shift+left": "\x1b[1;4D", "alt-X": "\x1bX", "alt++": "\x1b+",
		"shift-a": "A", "G": "G", "c": "c", "-": "-", "+": "+", "Ж": "Ж", "語": "語", "👩‍💻": "👩‍💻",
	} {
		key, err := ParseKey(name)
		if actual := AppendKey(nil, key, Modes{}); err != nil || string(actual) != expected {
			t.Errorf("%s typed %q (%v), expected %q", name, actual, err, expected)
		}
	}
}

func TestCtrlWithACapitalIsTheUnshiftedChord(t *testing.T) {
	if key, _ := ParseKey("Ctrl-C"); key != (tea.KeyPressMsg{Code: 'c', Mod: tea.ModCtrl}) {
		t.Errorf("Ctrl-C parsed as %#v", key)
	}
}

func TestParseKeyErrorQuotesInvalidName(t *testing.T) {
	for _, name := range []string{"pagedwn", "", "ctrl-", "ctl-c", "f0", "ctrl-ab", "\xff", "\r\n"} {
		if _, err := ParseKey(name); err == nil || !strings.Contains(err.Error(), strconv.Quote(name)) {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestAKeyHasOneNameInEveryEncoding(t *testing.T) {
	for expected, encodings := range map[string][]string{
		"ctrl+g":    {"\a", "\x1b[103;5u", "\x1b[103;197u", "\x1b[27;5;103~", "\x1b[27;5;71~", "\x1b[1087::103;5u"},
		"G":         {"G", "\x1b[103:71;2u", "\x1b[103;2;71u", "\x1b[27;2;71~"},
		"[":         {"[", "\x1b[91;129u"},
		"1":         {"1", "\x1bOq", "\x1b[57400;129u"},
		"alt+>":     {"\x1b>", "\x1b[46:62;4u", "\x1b[27;4;62~"},
		"enter":     {"\r", "\x1b[13u", "\x1b[57414u"},
		"esc":       {"\x1b", "\x1b[27;129u"},
		"space":     {" ", "\x1b[32u"},
		"shift+tab": {"\x1b[Z", "\x1b[9;2u", "\x1b[27;2;9~"},
		"pgup":      {"\x1b[5~", "\x1b[57421u"},
		"":          {"\x1b[57441;2u", "\x1b[57358u"},
	} {
		for _, typed := range encodings {
			if actual := FormatKey(decodeAll(typed)[0].(tea.KeyMsg).Key()); actual != expected {
				t.Errorf("%q is named %q, expected %q", typed, actual, expected)
			}
		}
	}
}

func TestFormatKeyDoesNotAllocateForCommonKeys(t *testing.T) {
	for _, key := range []tea.Key{
		{Code: 'q'}, {Code: 'é', Text: "é"}, {Code: tea.KeyUp}, {Code: 'g', Mod: tea.ModCtrl},
	} {
		if allocs := testing.AllocsPerRun(10, func() { FormatKey(key) }); allocs != 0 {
			t.Errorf("%v: %v allocations", key, allocs)
		}
	}
}
