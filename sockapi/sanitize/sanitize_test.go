package sanitize

import (
	"encoding/json/v2"
	"strings"
	"testing"
	"unicode"

	"magmux/sockapi/expect"
)

func TestUnsafeCharactersAreRemoved(t *testing.T) {
	for text, expected := range map[string]string{
		"ok\u202edeliaf":                  "okdeliaf",
		"a\x1b[2J\r\u009b\x7fb":           "a[2Jb",
		"a\x9bb":                          "a\ufffdb",
		"\ufeffa\u200b\u2060\u00ad\ufff9": "a",
		"a\U000e0072\U000e006d":           "a",
		"a\tb\nc\u2028d\u2029":            "a\tb\nc\nd\n",
	} {
		expect.Equal(t, "SanitizeText", SanitizeText(text), expected)
		expect.Equal(t, "SanitizeLine", SanitizeLine(text), strings.NewReplacer("\t", " ", "\n", " ").Replace(expected))
	}
}

func TestEveryControlAndBidirectionalCharacterIsRemoved(t *testing.T) {
	for r := range rune(unicode.MaxRune) {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) && strings.ContainsRune(SanitizeLine("é"+string(r)), r) {
			t.Errorf("%U was kept", r)
		}
	}
}

func TestScriptsAndEmojiAreKept(t *testing.T) {
	for _, text := range []string{
		"👩\u200d💻 ❤\ufe0f\u200d🔥 ☝🏽",
		"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
		"می\u200cخواهم", "Auf\u200clage", "क्\u200dष", "\u0600١٢", "שלום", "e\u0301 日本\u00a0語",
	} {
		expect.Equal(t, "SanitizeLine", SanitizeLine(text), text)
	}
}

func TestRemoveControlCharactersKeepsFormatCharacters(t *testing.T) {
	expect.Equal(t, "text", RemoveControlCharacters("\ufeffa\x1b\u009b\t\u200f\n"), "\ufeffa\t\u200f\n")
}

func TestEscapeJSONKeepsTheValue(t *testing.T) {
	const text = "é\u009b\x7f\u202e\U000e0072"
	escaped := EscapeJSON([]byte(`"` + text + "\"\n"))
	expect.Equal(t, "escaped", escaped, `"é\u009b\u007f\u202e\udb40\udc72"`+"\n")
	var decoded string
	expect.NoError(t, json.Unmarshal([]byte(escaped), &decoded))
	expect.Equal(t, "decoded", decoded, text)
}
