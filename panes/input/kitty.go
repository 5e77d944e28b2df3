package input

import (
	"fmt"
	"strconv"
	"sync"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// kittyKeys holds the keys whose form in the kitty protocol is not xterm's.
var kittyKeys = sync.OnceValue(func() map[rune]csiKey {
	const capsLock, isoLevel5Shift = 57358, 57454
	keys := map[rune]csiKey{}
	// ultraviolet exposes its table of key numbers only through its decoder.
	for number := capsLock; number <= isoLevel5Shift; number++ {
		key, _ := decodeUltravioletKey([]byte("\x1b[" + strconv.Itoa(number) + "u"))
		if key.Code < tea.KeyF1 || key.Code > tea.KeyF12 {
			keys[key.Code] = csiKey{number, 'u'}
		}
	}
	keys[tea.KeyF3] = csiKey{13, '~'} // CSI R would read as a cursor position
	keys[tea.KeyKpBegin] = functionKeys()[tea.KeyBegin]
	keys[tea.KeyKpComma] = keys[tea.KeyKpSep]
	keys[tea.KeyExtended] = csiKey{0, 'u'}
	return keys
})

// appendKitty follows https://sw.kovidgoyal.net/kitty/keyboard-protocol/.
func appendKitty(dst []byte, key tea.Key, released bool, modes Modes) []byte {
	hasFlag := func(flag int) bool { return modes.KittyFlags&flag != 0 }
	allKeys := hasFlag(ansi.KittyReportAllKeysAsEscapeCodes)
	embedText := allKeys && hasFlag(ansi.KittyReportAssociatedKeys) && !released
	key.IsRepeat = key.IsRepeat && hasFlag(ansi.KittyReportEventTypes)
	// These keys keep their legacy encoding, so that the user can still type `reset`.
	usesLegacyEncoding := key.Mod&^lockMods == 0 &&
		(key.Code == tea.KeyEnter || key.Code == tea.KeyTab || key.Code == tea.KeyBackspace)

	switch {
	case released && !hasFlag(ansi.KittyReportEventTypes):
		return dst
	case !allKeys && (isModifier(key.Code) || usesLegacyEncoding && released):
		return dst
	case released:
	case isTextKey(key) && (!allKeys || key.Code == tea.KeyExtended && !embedText):
		return append(dst, key.Text...)
	case allKeys:
	case usesLegacyEncoding, !hasFlag(ansi.KittyDisambiguateEscapeCodes) && !key.IsRepeat && key.Code < tea.KeyExtended:
		return appendLegacy(dst, key, Modes{NewLine: modes.NewLine})
	}

	form, ok := getKittyForm(key.Code)
	if !ok {
		return dst
	}
	var params []byte
	if hasFlag(ansi.KittyReportAlternateKeys) && isCharacter(key.Code) {
		params = appendAlternates(params, key)
	}
	modifiers := formatKittyModifiers(key, released)
	if embedText && key.Text != "" {
		params = fmt.Appendf(params, ";%s", modifiers)
		separator := ';'
		for _, r := range key.Text {
			params = fmt.Appendf(params, "%c%d", separator, r)
			separator = ':'
		}
	} else if modifiers != "" {
		params = fmt.Appendf(params, ";%s", modifiers)
	}
	return form.appendSequence(dst, params)
}

func getKittyForm(code rune) (csiKey, bool) {
	if code < tea.KeyExtended {
		return csiKey{int(code), 'u'}, true
	}
	if form, ok := kittyKeys()[code]; ok {
		return form, true
	}
	form, ok := functionKeys()[code]
	return form, ok
}

func appendAlternates(dst []byte, key tea.Key) []byte {
	shifted := key.Mod.Contains(tea.ModShift) && key.ShiftedCode != 0 && key.ShiftedCode != key.Code
	switch {
	case shifted && key.BaseCode != 0:
		return fmt.Appendf(dst, ":%d:%d", key.ShiftedCode, key.BaseCode)
	case shifted:
		return fmt.Appendf(dst, ":%d", key.ShiftedCode)
	case key.BaseCode != 0:
		return fmt.Appendf(dst, "::%d", key.BaseCode)
	}
	return dst
}

// formatKittyModifiers returns the field of modifiers and event type, which is empty for a plain press.
func formatKittyModifiers(key tea.Key, released bool) string {
	field := strconv.Itoa(1 + int(swapMetaAndSuper(key.Mod&^(tea.ModScrollLock|modEscapePrefix))))
	switch {
	case released:
		return field + ":3"
	case key.IsRepeat:
		return field + ":2"
	case field == "1":
		return ""
	}
	return field
}
