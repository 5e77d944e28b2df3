package input

import (
	"fmt"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// appendLegacy writes a key as xterm does, modifyOtherKeys included.
func appendLegacy(dst []byte, key tea.Key, modes Modes) []byte {
	// As in xterm, Num Lock overrides application keypad mode.
	if final := keypad()[key.Code].final; final != 0 && modes.AppKeypad && key.Mod&^tea.ModCapsLock == 0 {
		return append(dst, ansi.ESC, 'O', final)
	}
	key = toModifiedFunctionKey(normalizeKeypad(key))
	if form, ok := functionKeys()[key.Code]; ok {
		return appendFunctionKey(dst, form, key.Mod&^lockMods, modes)
	}
	switch {
	case usesModifyOtherKeys(key, modes.ModifyOtherKeys):
		return fmt.Appendf(dst, "\x1b[27;%d;%d~", encodeXtermModifiers(key.Mod), getSymbol(key))
	case key.Mod&(tea.ModSuper|tea.ModHyper) != 0:
		return dst // a desktop shortcut must not type its letter
	case key.Code > tea.KeyExtended:
		return dst
	case key.Mod.Contains(tea.ModMeta) && modes.EightBitMeta && !modes.MetaSendsEscape && isCharacter(key.Code):
		key.Mod &^= tea.ModMeta
		return setEighthBit(appendLegacy(dst, key, modes))
	case key.Mod&(tea.ModAlt|tea.ModMeta) != 0:
		dst = append(dst, ansi.ESC)
	}

	ctrl := key.Mod.Contains(tea.ModCtrl)
	switch {
	case isTextKey(key):
		return append(dst, key.Text...)
	case key.Code == tea.KeyEnter && modes.NewLine:
		return append(dst, "\r\n"...)
	case key.Code == tea.KeyTab && key.Mod.Contains(tea.ModShift):
		return append(dst, "\x1b[Z"...)
	case key.Code == tea.KeyBackspace && ctrl:
		return append(dst, ansi.BS)
	}
	if code, ok := getControlCode(getSymbol(key)); ok && ctrl {
		return append(dst, code)
	}
	return utf8.AppendRune(dst, getSymbol(key))
}

// setEighthBit sets bit 7 of the ASCII character that ends text, and encodes the result in UTF-8.
func setEighthBit(text []byte) []byte {
	last := len(text) - 1
	if text[last] >= utf8.RuneSelf {
		return text
	}
	return utf8.AppendRune(text[:last], rune(text[last])|0x80)
}

// highFunctionKeyModifiers has the modifiers with which terminfo maps each further 12 function keys onto F1 to F12.
var highFunctionKeyModifiers = [...]tea.KeyMod{
	tea.ModShift, tea.ModCtrl, tea.ModCtrl | tea.ModShift, tea.ModAlt, tea.ModAlt | tea.ModShift,
}

// toModifiedFunctionKey replaces F13 to F63 with the modified key that has the same terminfo sequence.
func toModifiedFunctionKey(key tea.Key) tea.Key {
	if index := key.Code - tea.KeyF13; index >= 0 && key.Code <= tea.KeyF63 {
		key.Code = tea.KeyF1 + index%12
		key.Mod |= highFunctionKeyModifiers[index/12]
	}
	return key
}

func appendFunctionKey(dst []byte, form csiKey, mod tea.KeyMod, modes Modes) []byte {
	switch {
	case mod != 0:
		return form.appendSequence(dst, fmt.Appendf(nil, ";%d", encodeXtermModifiers(mod)))
	case form.final == 'H' && modes.VT220HomeEnd:
		return append(dst, "\x1b[1~"...)
	case form.final == 'F' && modes.VT220HomeEnd:
		return append(dst, "\x1b[4~"...)
	case form.final >= 'P' && form.final <= 'S', form.final <= 'H' && modes.AppCursor:
		return append(dst, ansi.ESC, 'O', form.final)
	}
	return form.appendSequence(dst, nil)
}

// usesModifyOtherKeys reports whether key is sent as CSI 27 at the given level. Level 1 excludes the chords that have a
// well-known encoding. Level 2 excludes only text and Shift+Tab.
func usesModifyOtherKeys(key tea.Key, level int) bool {
	mod := key.Mod &^ lockMods
	switch {
	case level == 0 || mod == 0 || key.Code >= tea.KeyExtended:
		return false
	case key.Mod.Contains(modEscapePrefix): // vim would insert a character for Alt, and not leave insert mode
		return false
	case mod == tea.ModShift && key.Code == tea.KeySpace:
		return level > 1
	case mod == tea.ModShift && (key.Code == tea.KeyTab || isCharacter(key.Code)):
		return false
	case level > 1:
		return true
	case key.Code == tea.KeyEnter || key.Code == tea.KeyTab:
		return mod != tea.ModAlt
	}
	_, known := getControlCode(getSymbol(key))
	return mod.Contains(tea.ModCtrl) && isCharacter(key.Code) && !known
}

// getControlCode returns the control character for Ctrl and r.
func getControlCode(r rune) (byte, bool) {
	switch {
	case r >= '@' && r <= '~':
		return byte(r) & 0x1f, true
	case r == ' ' || r == '2':
		return ansi.NUL, true
	case r >= '3' && r <= '7':
		return ansi.ESC + byte(r-'3'), true
	case r == '8' || r == '?':
		return ansi.DEL, true
	case r == '/' || r == '-':
		return ansi.US, true
	}
	return 0, false
}

// encodeXtermModifiers returns xterm's modifier parameter, in which Meta, Super and Hyper share one bit.
func encodeXtermModifiers(mod tea.KeyMod) int {
	if mod&(tea.ModSuper|tea.ModHyper) != 0 {
		mod |= tea.ModMeta
	}
	return 1 + int(mod&(tea.ModShift|tea.ModAlt|tea.ModCtrl|tea.ModMeta))
}
