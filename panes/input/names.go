package input

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

var keyNames = sync.OnceValue(func() map[rune]string {
	return map[rune]string{
		tea.KeyEnter: "enter", tea.KeyEscape: "esc", tea.KeyTab: "tab", tea.KeySpace: "space",
		tea.KeyBackspace: "backspace", tea.KeyDelete: "delete", tea.KeyInsert: "insert",
		tea.KeyUp: "up", tea.KeyDown: "down", tea.KeyLeft: "left", tea.KeyRight: "right",
		tea.KeyHome: "home", tea.KeyEnd: "end", tea.KeyPgUp: "pgup", tea.KeyPgDown: "pgdown",
		tea.KeyF1: "f1", tea.KeyF2: "f2", tea.KeyF3: "f3", tea.KeyF4: "f4", tea.KeyF5: "f5", tea.KeyF6: "f6",
		tea.KeyF7: "f7", tea.KeyF8: "f8", tea.KeyF9: "f9", tea.KeyF10: "f10", tea.KeyF11: "f11", tea.KeyF12: "f12",
	}
})

var keyCodes = sync.OnceValue(func() map[string]rune {
	codes := map[string]rune{"escape": tea.KeyEscape, "pageup": tea.KeyPgUp, "pagedown": tea.KeyPgDown}
	for code, name := range keyNames() {
		codes[name] = code
	}
	return codes
})

// ctrlNames avoids an allocation in FormatKey, which is called for every typed key.
var ctrlNames = sync.OnceValue(func() (names []string) {
	for letter := 'a'; letter <= 'z'; letter++ {
		names = append(names, "ctrl+"+string(letter))
	}
	return names
})

// FormatKey returns the canonical name of key, however the terminal encoded it: "ctrl+g", "q", "shift+tab". Shift is
// folded into a character, as in "G" and "alt+>". A bare modifier has the name "".
func FormatKey(key tea.Key) string {
	key = normalizeKeypad(key)
	if isModifier(key.Code) {
		return ""
	}
	if isTextKey(key) && key.Code != tea.KeySpace {
		return key.Text
	}
	key.Mod &^= lockMods
	code, mod := key.Code, key.Mod
	if isCharacter(code) {
		code, mod = getSymbol(key), mod&^tea.ModShift
	}
	switch name, named := keyNames()[code]; {
	case named && mod == 0:
		return name
	case mod == tea.ModCtrl && code >= 'a' && code <= 'z':
		return ctrlNames()[code-'a']
	case mod == 0 && code < utf8.RuneSelf:
		return string([]byte{byte(code)})
	}
	return tea.Key{Code: code, Mod: mod}.Keystroke()
}

// ParseKey parses a key name such as "enter", "f5", "é", "ctrl-d" or "alt+shift+left". Case matters only in a single
// character, and not after Ctrl, because "Ctrl-C" conventionally means the unshifted chord.
func ParseKey(name string) (tea.KeyPressMsg, error) {
	mod, rest := cutModifiers(name)
	if code, ok := keyCodes()[strings.ToLower(rest)]; ok {
		return tea.KeyPressMsg(fillText(tea.Key{Code: code, Mod: mod})), nil
	}
	r, size := utf8.DecodeRuneInString(rest)
	cluster, _ := ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
	switch {
	case rest == "" || !utf8.ValidString(rest):
	case size == len(rest):
		if mod.Contains(tea.ModCtrl) {
			r = unicode.ToLower(r)
		}
		return tea.KeyPressMsg(makeCharacterKey(r, mod)), nil
	case cluster == rest && mod == 0 && isCharacter(r):
		return tea.KeyPressMsg{Code: tea.KeyExtended, Text: rest}, nil
	}
	return tea.KeyPressMsg{}, fmt.Errorf("unknown key %q", name)
}

func cutModifiers(name string) (mod tea.KeyMod, rest string) {
	for {
		i := strings.IndexAny(name, "-+")
		switch strings.ToLower(name[:max(i, 0)]) {
		case "ctrl", "c":
			mod |= tea.ModCtrl
		case "alt":
			mod |= tea.ModAlt
		case "shift":
			mod |= tea.ModShift
		default:
			return mod, name
		}
		name = name[i+1:]
	}
}
