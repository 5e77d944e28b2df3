package input

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// maxSequenceSize is the length in bytes above which a sequence is dropped: no key or useful report is longer.
const maxSequenceSize = 4096

// A frameKind classifies the next unit of input. Framing is done here because ultraviolet does not distinguish an
// incomplete sequence from an unknown one, reads stray bytes as C1 controls, and consumes what is typed after Alt+].
type frameKind int

const (
	characterFrame  frameKind = iota // possibly invalid, possibly after ESC for Alt
	sequenceFrame                    // a complete CSI, SS3, OSC, DCS or APC
	incompleteFrame                  // more bytes are needed
	invalidFrame                     // a sequence ended by a byte that is invalid in it
)

// reportStartPattern matches the prefixes that only a terminal would send.
var reportStartPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x1b(\[[<=>?]\d|\]\d+;|P([>!]\||[01][$+]r)|_G[iI]=)`)
})

// scanFrame returns the length and kind of the unit at the start of data.
func scanFrame(data []byte) (int, frameKind) {
	if data[0] != ansi.ESC {
		return scanCharacter(data, data)
	}
	if len(data) == 1 {
		return 1, incompleteFrame
	}
	switch data[1] {
	case '[':
		return scanCSI(data)
	case 'O':
		return scanToFinalByte(data, '0', '9')
	case ']':
		return scanString(data, "0123456789")
	case 'P':
		return scanString(data, "01=>!")
	case '_':
		return scanString(data, "G")
	}
	return scanCharacter(data, data[1:])
}

func scanCharacter(data, char []byte) (int, frameKind) {
	if !utf8.FullRune(char) {
		return len(data), incompleteFrame
	}
	return measureCharacter(data), characterFrame
}

// measureCharacter returns the length of one character, including an ESC prefix that means Alt. An ESC before another
// ESC is a separate key: it was a quick second press or preceded a sequence, and a legacy child reads the same bytes
// either way.
func measureCharacter(data []byte) int {
	r, n := utf8.DecodeRune(data)
	if r == ansi.ESC {
		if next, size := utf8.DecodeRune(data[1:]); next != ansi.ESC && (next != utf8.RuneError || size > 1) {
			n += size
		}
	}
	return n
}

func scanCSI(data []byte) (int, frameKind) {
	const legacyMouseLength = len("\x1b[Mbxy")
	if len(data) > 2 && data[2] == 'M' {
		if len(data) < legacyMouseLength {
			return len(data), incompleteFrame
		}
		return legacyMouseLength, sequenceFrame
	}
	// rxvt ends shifted keys with '$', which is not a final byte.
	if n := skipByteRange(data, 2, '0', '9'); n > 2 && n <= 4 && n < len(data) && data[n] == '$' {
		return n + 1, sequenceFrame
	}
	return scanToFinalByte(data, ' ', '?')
}

// scanToFinalByte scans parameter bytes in the range low to high, and a final byte.
func scanToFinalByte(data []byte, low, high byte) (int, frameKind) {
	switch n := skipByteRange(data, 2, low, high); {
	case n == len(data):
		return n, incompleteFrame
	case data[n] >= '@' && data[n] <= '~':
		return n + 1, sequenceFrame
	default:
		return n, invalidFrame
	}
}

// scanString scans a control string whose first byte is one of openers, and which ends with BEL or ST.
func scanString(data []byte, openers string) (int, frameKind) {
	if len(data) > 2 && strings.IndexByte(openers, data[2]) < 0 {
		return 2, characterFrame
	}
	n := skipByteRange(data, 2, ' ', 0xff)
	switch end := string(data[n:min(n+2, len(data))]); {
	case end == "" || end == "\x1b":
		return n, incompleteFrame
	case end[0] == ansi.BEL:
		return n + 1, sequenceFrame
	case end == "\x1b\\":
		return n + 2, sequenceFrame
	}
	return n, invalidFrame
}

// skipByteRange returns the first index at or after i whose byte is outside the range low to high.
func skipByteRange(data []byte, i int, low, high byte) int {
	for i < len(data) && data[i] >= low && data[i] <= high {
		i++
	}
	return i
}
