package input

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestLargePasteIsRelayedUnchanged(t *testing.T) {
	text := strings.Repeat("\tif x {\r\n\x1b[1m~\xff語\n", 500_000)
	typed := "\x1b[200~" + text + "\x1b[201~"
	actual := decodeAll(splitChunks(typed, 4096)...)
	if len(actual) != 1 || actual[0] != (tea.PasteMsg{Content: text}) {
		t.Errorf("decoded to %d messages, or altered", len(actual))
	}
	if relayInput(typed, Modes{BracketedPaste: true, KittyFlags: 31, NewLine: true}) != typed {
		t.Error("the bracketed paste was altered")
	}
	if relayInput(typed, Modes{}) != text {
		t.Error("the plain paste was altered")
	}
}

func TestOversizePasteIsDiscardedEntirely(t *testing.T) {
	var d Decoder
	d.Feed(pasteStart)
	for megabyte := make([]byte, 1<<20); d.paste.size <= MaxPasteSize; {
		d.Feed(megabyte)
	}
	if actual := d.Feed(pasteEnd); len(actual) != 1 || actual[0] != (PasteTooLargeMsg{Size: MaxPasteSize + 1<<20}) {
		t.Errorf("decoded to %.40v, expected PasteTooLargeMsg", actual)
	}
}

func TestPastedTextCannotEndItsPaste(t *testing.T) {
	for text, expected := range map[string]string{
		"a\x1b[201~b\x1b[200~c": "abc",
		strings.Repeat("\x1b[20", 100_000) + strings.Repeat("1~", 100_000): "",
		"~\x1b[202~": "~\x1b[202~",
		"":           "",
	} {
		actual := AppendPaste([]byte(">"), text, Modes{BracketedPaste: true})
		if string(actual) != ">\x1b[200~"+expected+"\x1b[201~" {
			t.Errorf("%.40q became %.40q", text, actual)
		}
	}
}
