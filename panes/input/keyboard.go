package input

import (
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

const (
	// modEscapePrefix marks an Alt that was decoded from an ESC before the key. That ESC may have been the Esc key.
	modEscapePrefix = tea.ModScrollLock << 1
	// lockMods are the modifier bits that do not change a key's identity.
	lockMods  = tea.ModCapsLock | tea.ModNumLock | tea.ModScrollLock | modEscapePrefix
	chordMods = tea.ModCtrl | tea.ModAlt | tea.ModMeta | tea.ModSuper | tea.ModHyper
)

// The unshifted and shifted symbols of the same US keys. They are the fallback for terminals that do not report a key's
// shifted symbol, which only the kitty protocol does.
var (
	usPlain   = []rune("`1234567890-=[]\\;',./")
	usShifted = []rune("~!@#$%^&*()_+{}|:\"<>?")
)

// A keypadKey has the equivalent key on the main keyboard, and the final byte of its SS3 sequence in application keypad
// mode, if it has one.
type keypadKey struct {
	mainKey rune
	final   byte
}

var keypad = sync.OnceValue(func() map[rune]keypadKey {
	return map[rune]keypadKey{
		tea.KeyKp0: {'0', 'p'}, tea.KeyKp1: {'1', 'q'}, tea.KeyKp2: {'2', 'r'}, tea.KeyKp3: {'3', 's'},
		tea.KeyKp4: {'4', 't'}, tea.KeyKp5: {'5', 'u'}, tea.KeyKp6: {'6', 'v'}, tea.KeyKp7: {'7', 'w'},
		tea.KeyKp8: {'8', 'x'}, tea.KeyKp9: {'9', 'y'},
		tea.KeyKpMultiply: {'*', 'j'}, tea.KeyKpDivide: {'/', 'o'},
		tea.KeyKpPlus: {'+', 'k'}, tea.KeyKpMinus: {'-', 'm'},
		tea.KeyKpComma: {',', 'l'}, tea.KeyKpSep: {',', 'l'}, tea.KeyKpDecimal: {'.', 'n'},
		tea.KeyKpEqual: {'=', 'X'}, tea.KeyKpEnter: {tea.KeyEnter, 'M'},
		tea.KeyKpUp: {mainKey: tea.KeyUp}, tea.KeyKpDown: {mainKey: tea.KeyDown},
		tea.KeyKpLeft: {mainKey: tea.KeyLeft}, tea.KeyKpRight: {mainKey: tea.KeyRight},
		tea.KeyKpPgUp: {mainKey: tea.KeyPgUp}, tea.KeyKpPgDown: {mainKey: tea.KeyPgDown},
		tea.KeyKpHome: {mainKey: tea.KeyHome}, tea.KeyKpEnd: {mainKey: tea.KeyEnd},
		tea.KeyKpBegin:  {mainKey: tea.KeyBegin},
		tea.KeyKpInsert: {mainKey: tea.KeyInsert}, tea.KeyKpDelete: {mainKey: tea.KeyDelete},
	}
})

// normalizeKeypad replaces a keypad key with its equivalent on the main keyboard.
func normalizeKeypad(key tea.Key) tea.Key {
	if pad, ok := keypad()[key.Code]; ok {
		key.Code, key.ShiftedCode = pad.mainKey, pad.mainKey
	}
	return key
}

func isCharacter(code rune) bool {
	return code >= ' ' && code != tea.KeyBackspace && utf8.ValidRune(code)
}

func isModifier(code rune) bool {
	return code >= tea.KeyLeftShift && code <= tea.KeyIsoLevel5Shift ||
		code >= tea.KeyCapsLock && code <= tea.KeyNumLock
}

// isTextKey reports whether key types text rather than being a shortcut.
func isTextKey(key tea.Key) bool {
	return key.Text != "" && (key.Mod&chordMods == 0 || key.Code == tea.KeyExtended)
}

// fillText sets key.Text if key types a character.
func fillText(key tea.Key) tea.Key {
	if mainKey := normalizeKeypad(key); key.Text == "" && key.Mod&chordMods == 0 && isCharacter(mainKey.Code) {
		key.Text = string(getSymbol(mainKey))
	}
	return key
}

// getSymbol returns key's character after Shift and Caps Lock are applied. With Ctrl it returns the Latin key in the
// same position, so that Ctrl+C works on any layout.
func getSymbol(key tea.Key) rune {
	r, shifted := key.Code, key.ShiftedCode
	if key.Mod.Contains(tea.ModCtrl) && r > unicode.MaxASCII && getBaseCode(key) != r {
		r, shifted = getBaseCode(key), 0
	}
	shift := key.Mod.Contains(tea.ModShift)
	caps := key.Mod&(tea.ModCapsLock|tea.ModCtrl) == tea.ModCapsLock && unicode.IsLower(r)
	switch {
	case shift == caps:
		return r
	case shift && shifted != 0:
		return shifted
	}
	return unicode.ToUpper(translateRune(r, usPlain, usShifted))
}

func translateRune(r rune, from, to []rune) rune {
	if i := slices.Index(from, r); i >= 0 {
		return to[i]
	}
	return r
}

// swapMetaAndSuper converts between tea's modifier bits and kitty's, which are otherwise identical.
func swapMetaAndSuper(mod tea.KeyMod) tea.KeyMod {
	if mod.Contains(tea.ModMeta) != mod.Contains(tea.ModSuper) {
		mod ^= tea.ModMeta | tea.ModSuper
	}
	return mod
}
