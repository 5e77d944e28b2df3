package input

import (
	"fmt"
	"sync"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// AppendKey appends a press, repeat or release in the encoding that modes selects. It appends nothing if that encoding
// has no form for the event.
func AppendKey(dst []byte, key tea.KeyMsg, modes Modes) []byte {
	// The other two flags only add fields to the sequences that these enable.
	const kittyEncoding = ansi.KittyDisambiguateEscapeCodes | ansi.KittyReportEventTypes |
		ansi.KittyReportAllKeysAsEscapeCodes

	_, released := key.(tea.KeyReleaseMsg)
	switch {
	case modes.KittyFlags&kittyEncoding != 0:
		return appendKitty(dst, key.Key(), released, modes)
	case released:
		return dst
	}
	return appendLegacy(dst, key.Key(), modes)
}

// A csiKey is a key written as CSI number ; modifiers final.
type csiKey struct {
	number int
	final  byte
}

// functionKeys has the base forms that xterm and the kitty protocol share.
var functionKeys = sync.OnceValue(func() map[rune]csiKey {
	return map[rune]csiKey{
		tea.KeyUp: {1, 'A'}, tea.KeyDown: {1, 'B'}, tea.KeyRight: {1, 'C'}, tea.KeyLeft: {1, 'D'},
		tea.KeyBegin: {1, 'E'}, tea.KeyEnd: {1, 'F'}, tea.KeyHome: {1, 'H'},
		tea.KeyInsert: {2, '~'}, tea.KeyDelete: {3, '~'}, tea.KeyPgUp: {5, '~'}, tea.KeyPgDown: {6, '~'},
		tea.KeyF1: {1, 'P'}, tea.KeyF2: {1, 'Q'}, tea.KeyF3: {1, 'R'}, tea.KeyF4: {1, 'S'},
		tea.KeyF5: {15, '~'}, tea.KeyF6: {17, '~'}, tea.KeyF7: {18, '~'}, tea.KeyF8: {19, '~'},
		tea.KeyF9: {20, '~'}, tea.KeyF10: {21, '~'}, tea.KeyF11: {23, '~'}, tea.KeyF12: {24, '~'},
		tea.KeyF13: {25, '~'}, tea.KeyF14: {26, '~'}, tea.KeyF15: {28, '~'}, tea.KeyF16: {29, '~'},
		tea.KeyF17: {31, '~'}, tea.KeyF18: {32, '~'}, tea.KeyF19: {33, '~'}, tea.KeyF20: {34, '~'},
		tea.KeyMenu: {29, '~'},
	}
})

// appendSequence appends the key's sequence, with params after its number.
func (k csiKey) appendSequence(dst []byte, params []byte) []byte {
	if k.number == 1 && len(params) == 0 {
		return append(dst, ansi.ESC, '[', k.final)
	}
	return fmt.Appendf(dst, "\x1b[%d%s%c", k.number, params, k.final)
}
