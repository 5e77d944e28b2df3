package input

import (
	"unicode"

	tea "charm.land/bubbletea/v2"
)

// nonLatinLetters has the letters of the standard Russian, Ukrainian, Greek, Hebrew and Arabic layouts, and usKeys the
// symbol of each one's key on a US keyboard. They are used when a terminal reports no base key.
var (
	nonLatinLetters = []rune("йцукенгшщзхъфывапролджэячсмитьбюё" + "іїє" + "ςερτυθιοπασδφγηξκλζχψωβνμ" +
		"קראטוןםפשדגכעיחלךףזסבהנמצתץ" + "ضصثقفغعهخحجدشسيبلاتنمكطئءؤرىةوزظذ")
	usKeys = []rune("qwertyuiop[]asdfghjkl;'zxcvbnm,.`" + "s]'" + "wertyuiopasdfghjklzxcvbnm" +
		"ertyuiopasdfghjkl;zxcvbnm,." + "qwertyuiop[]asdfghjkl;'zxcvnm,./`")
)

// getBaseCode returns the symbol of key's position on a US keyboard, or key.Code if that is unknown.
func getBaseCode(key tea.Key) rune {
	if key.BaseCode != 0 {
		return key.BaseCode
	}
	return translateRune(key.Code, nonLatinLetters, usKeys)
}

// A Layout is a terminal's keyboard layout, as inferred from its key presses. The zero value is a Latin layout.
type Layout struct {
	// nonLatin is true if the last letter pressed was in a non-Latin script.
	nonLatin bool
	// reportsBaseKeys is true if the terminal has sent a base-layout key, which only the kitty protocol can.
	reportsBaseKeys bool
}

// Observe updates the layout from a key press.
func (l *Layout) Observe(key tea.Key) {
	l.reportsBaseKeys = l.reportsBaseKeys || key.BaseCode != 0
	if unicode.IsLetter(key.Code) {
		l.nonLatin = key.Code > unicode.MaxASCII && !unicode.Is(unicode.Latin, key.Code)
	}
}

// NeedsKeyReports reports whether the terminal can report the physical key of a letter, and bindings depend on it. Such
// a terminal does so for an unmodified key only in the mode that reports all keys as escape codes.
func (l *Layout) NeedsKeyReports() bool { return l.nonLatin && l.reportsBaseKeys }

// GetPhysicalName returns the FormatKey name that key has on a US keyboard. On a Latin layout an ASCII key keeps its
// own name: Dvorak's apostrophe must not act as q.
func (l *Layout) GetPhysicalName(key tea.Key) string {
	if key.Code <= unicode.MaxASCII && !l.nonLatin {
		return FormatKey(key)
	}
	if base := getBaseCode(key); base != key.Code {
		key = tea.Key{Code: base, Mod: key.Mod}
	}
	return FormatKey(key)
}
