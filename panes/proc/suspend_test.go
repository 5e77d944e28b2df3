package proc

import (
	"testing"

	"magmux/sockapi/expect"
)

func TestSuspendKeyIsRecognizedInEveryEncoding(t *testing.T) {
	for input, expected := range map[string]bool{
		"\x1a": true, "a\x1ab": true, "\x1b[122;5u": true, "\x1b[122;5:1u": true, "\x1b[122;69u": true,
		"\x1b[1103::122;5u": true, "\x1b[27;5;122~": true,
		"z": false, "122;5u": false, "\x1b[122u": false, "\x1b[122;3u": false, "\x1b[122;5:3u": false,
	} {
		expect.Equal(t, input, isSuspendKey([]byte(input)), expected)
	}
}
