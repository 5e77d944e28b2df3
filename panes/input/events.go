package input

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// reportPattern matches complete sequences that are not typed, and so must not be forwarded when unrecognized.
var reportPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x1b([\]P_]|\[[<=>?]\d|\[\d.*[nRtxy]$|\[201~)`)
})

// decodeCharacter decodes one character, optionally prefixed by ESC for Alt.
func decodeCharacter(unit []byte) tea.Msg {
	var mod tea.KeyMod
	if len(unit) > 1 && unit[0] == ansi.ESC {
		unit, mod = unit[1:], tea.ModAlt|modEscapePrefix
	}
	if !utf8.Valid(unit) {
		return RawMsg(unit)
	}
	r, _ := utf8.DecodeRune(unit)
	return tea.KeyPressMsg(makeCharacterKey(r, mod))
}

// makeCharacterKey returns the key that types r, with mod added to its modifiers.
func makeCharacterKey(r rune, mod tea.KeyMod) tea.Key {
	key := tea.Key{Code: r}
	if r < ' ' {
		control, _ := decodeUltravioletEvent([]byte{byte(r)}).(uv.KeyPressEvent)
		key = tea.Key(control)
	} else if lower := unicode.ToLower(r); lower != r {
		key = tea.Key{Code: lower, ShiftedCode: r, Mod: tea.ModShift}
	}
	key.Mod |= mod
	return fillText(key)
}

// decodeSequence decodes a complete sequence. It returns nil for one that should be dropped.
func decodeSequence(unit []byte) tea.Msg {
	if msg := decodeKeySequence(unit); msg != nil {
		return msg
	}
	if body, isPalette := bytes.CutPrefix(unit, []byte("\x1b]4;")); isPalette {
		return decodePaletteColor(string(body))
	}
	switch event := decodeUltravioletEvent(unit).(type) {
	case uv.MouseClickEvent:
		return tea.MouseClickMsg(event)
	case uv.MouseReleaseEvent:
		return tea.MouseReleaseMsg(event)
	case uv.MouseWheelEvent:
		return tea.MouseWheelMsg(event)
	case uv.MouseMotionEvent:
		return tea.MouseMotionMsg(event)
	case uv.FocusEvent:
		return tea.FocusMsg{}
	case uv.BlurEvent:
		return tea.BlurMsg{}
	case uv.PrimaryDeviceAttributesEvent, uv.CursorPositionEvent, uv.ModeReportEvent:
		return event
	case uv.DarkColorSchemeEvent:
		return ColorSchemeMsg{Dark: true}
	case uv.LightColorSchemeEvent:
		return ColorSchemeMsg{}
	case uv.CursorColorEvent:
		if event.Color != nil {
			return tea.CursorColorMsg(event)
		}
	case uv.BackgroundColorEvent:
		if event.Color != nil {
			return tea.BackgroundColorMsg(event)
		}
	case uv.ForegroundColorEvent:
		if event.Color != nil {
			return tea.ForegroundColorMsg(event)
		}
	}
	if reportPattern().Match(unit) {
		return nil
	}
	return RawMsg(unit)
}

// decodeKeySequence returns nil if the sequence is not a key.
func decodeKeySequence(unit []byte) tea.Msg {
	var (
		key      tea.Key
		released bool
	)
	switch final := unit[len(unit)-1]; {
	case unit[1] == 'O':
		key, released = decodeUltravioletKey(unit)
	case unit[1] != '[' || unit[2] == 'M' || unit[2] == '<' || final == '_':
		return nil // strings, the mouse and Windows key records
	case final == 'u':
		key, released = parseKittyKey(string(unit[2 : len(unit)-1]))
	case bytes.HasPrefix(unit, []byte("\x1b[27;")):
		key, released = decodeUltravioletKey(unit)
		if key.Mod.Contains(tea.ModShift) && isCharacter(key.Code) {
			key.ShiftedCode = key.Code // xterm reports the shifted symbol
		}
	case final == 'R' && bytes.HasPrefix(unit, []byte("\x1b[1;")) && string(unit) != "\x1b[1;1R":
		// This is never a cursor position, since magmux queries none in the first row. The exception is 1;1, with which
		// minimal terminal implementations answer any query.
		return decodeKeySequence(append(append([]byte("\x1b[13"), unit[3:len(unit)-1]...), '~'))
	default:
		key, released = decodeUltravioletKey(unit)
		key.Mod = swapMetaAndSuper(key.Mod)
	}
	if key.Code <= 0 || key.Code == utf8.RuneError || key.Mod < 0 {
		return nil
	}
	if lower := unicode.ToLower(key.Code); lower != key.Code {
		if !key.Mod.Contains(tea.ModShift) {
			key.Mod |= tea.ModCapsLock
		}
		key.Code = lower
	}
	if released {
		return tea.KeyReleaseMsg(key)
	}
	return tea.KeyPressMsg(fillText(key))
}

// parseKittyKey parses the parameters of CSI u: code:shifted:base;modifiers:event;text. ultraviolet confuses the base
// key with the shifted one, and fails on long text.
func parseKittyKey(params string) (key tea.Key, released bool) {
	codes, params, _ := strings.Cut(params, ";")
	modifiers, text, _ := strings.Cut(params, ";")
	code, alternates, _ := strings.Cut(codes, ":")
	shifted, base, _ := strings.Cut(alternates, ":")
	if code == "" {
		return key, false
	}

	key, released = decodeUltravioletKey([]byte("\x1b[" + code + ";" + modifiers + "u"))
	key.ShiftedCode, key.BaseCode = parsePrintable(shifted), parsePrintable(base)
	for point := range strings.SplitSeq(text, ":") {
		if r := parsePrintable(point); r != 0 {
			key.Text += string(r)
		}
	}
	if code == "0" && key.Text != "" { // text from an input method, with no key
		key.Code, key.Mod = tea.KeyExtended, key.Mod&^tea.ModCtrl
	}
	return key, released
}

// parsePrintable parses a decimal code point, and returns 0 unless it is a printable character.
func parsePrintable(decimal string) rune {
	if n, err := strconv.ParseInt(decimal, 10, 32); err == nil && isCharacter(rune(n)) {
		return rune(n)
	}
	return 0
}

// decodeUltravioletKey decodes a key with ultraviolet, and clears the text that it infers.
func decodeUltravioletKey(unit []byte) (key tea.Key, released bool) {
	switch event := decodeUltravioletEvent(unit).(type) {
	case uv.KeyPressEvent:
		key = tea.Key(event)
	case uv.KeyReleaseEvent:
		key, released = tea.Key(event), true
	}
	key.Text = ""
	return key, released
}

func decodeUltravioletEvent(unit []byte) uv.Event {
	var decoder uv.EventDecoder
	_, event := decoder.Decode(unit)
	return event
}
