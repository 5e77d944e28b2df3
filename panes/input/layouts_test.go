package input

import (
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestPhysicalNameOfLastKey(t *testing.T) {
	const greekPrefix, latinPrefix = "\x1b[947::103;5u", "\x1b[103;5u"
	for typed, expected := range map[string]string{
		"ζ": "z", "Ξ": "J", "μ": "m", "х": "[", "Ж": ":", "ё": "`", "є": "'", "ז": "z", "ץ": ".", "ئ": "z", "ظ": "/",
		"\x1bα": "alt+a", "é": "é", "z": "z", "語": "語",

		"\x1b[3612::122;;3612u":           "z", // Thai is in no table
		"\x1b[958:926:106;2;926u":         "J",
		greekPrefix + "\x1b[59::113;;59u": "q",
		latinPrefix + "\x1b[39::113;;39u": "'",
	} {
		var layout Layout
		var key tea.Key
		for _, msg := range new(Decoder).Feed([]byte(typed)) {
			key = msg.(tea.KeyPressMsg).Key()
			layout.Observe(key)
		}
		if actual := layout.GetPhysicalName(key); actual != expected {
			t.Errorf("%q has the physical name %q, expected %q", typed, actual, expected)
		}
	}
}
