package term

import (
	"bytes"
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	// MaxSequenceBytes bounds a string that carries an image or clipboard text, and maxShortStringBytes any other OSC,
	// DCS or APC. A longer string is ignored.
	MaxSequenceBytes    = 8 << 20
	maxShortStringBytes = 64 << 10
	// maxEscapeBytes bounds any other escape sequence; x/vt reads 32 parameters.
	maxEscapeBytes = 512
	// maxDigits keeps a parameter within the 31 bits that x/vt stores it in.
	maxDigits = 9
)

// splitter tokenizes a program's output into text, controls, strings and other escape sequences, regardless of write
// boundaries. Only whole, well-formed sequences reach x/vt, which loses the parameters around a control, and the byte
// after a truncated UTF-8 character.
type splitter struct {
	state splitState
	// pending is the incomplete character, sequence or string body.
	pending []byte
	// introducer is the byte after ESC that opened the current string.
	introducer byte
	// isIgnored marks a sequence, string or character that is read to its end and discarded.
	isIgnored  bool
	digitCount int
	// isPrinterOn is printer controller mode.
	isPrinterOn bool
	// input is the argument of the current Write, and unread the number of its bytes after the current sequence.
	input  []byte
	unread int
}

type splitState uint8

const (
	inText splitState = iota
	inRune
	inEscape
	inCSI
	inString
	inStringEscape
	inPartGap
	inPartGapEscape
)

// isConsistent reports whether pending is valid in the current state.
func (s *splitter) isConsistent() bool {
	isPartialSequence := func(prefix string, maxByte rune) bool {
		rest, ok := bytes.CutPrefix(s.pending, []byte(prefix))
		return ok && len(s.pending) <= maxEscapeBytes &&
			!bytes.ContainsFunc(rest, func(r rune) bool { return r < ' ' || r > maxByte })
	}
	switch s.state {
	case inRune:
		return !utf8.FullRune(s.pending)
	case inEscape:
		return isPartialSequence("\x1b", '/')
	case inCSI:
		return isPartialSequence("\x1b[", '?')
	}
	return len(s.pending) <= MaxSequenceBytes
}

// Write applies a program's output. It keeps no reference to p.
func (t *Terminal) Write(p []byte) { t.write(p, math.MaxInt) }

// write applies p until budget is used, and returns the number of bytes applied.
func (t *Terminal) write(p []byte, budget int) int {
	t.damage.version++
	t.frozen.lastEndDistance = -1
	t.splitter.input, t.budget = p, budget
	unread := p
	for len(unread) > 0 && t.budget > 0 {
		unread = t.splitNext(unread)
	}
	t.splitter.input = nil
	t.compactTable()
	return len(p) - len(unread)
}

// splitNext consumes as much of p as the current state allows, and returns the rest.
func (t *Terminal) splitNext(p []byte) []byte {
	switch t.splitter.state {
	case inText:
		if t.splitter.isPrinterOn {
			return t.splitPrinterText(p)
		}
		return t.splitText(p)
	case inRune:
		return t.finishRune(p)
	case inString:
		return t.splitString(p)
	case inStringEscape:
		return t.splitStringEscape(p)
	case inPartGap, inPartGapEscape:
		return t.splitPartGap(p)
	}
	t.splitter.unread = len(p) - 1
	t.collectEscapeByte(p[0])
	return p[1:]
}

// splitText is the hot loop. It returns at any token that needs a state change.
func (t *Terminal) splitText(p []byte) []byte {
	for len(p) > 0 && t.budget > 0 {
		switch b := p[0]; {
		case b-' ' <= '~'-' ':
			p = p[t.printASCII(p):]
		case b == ansi.ESC:
			n := t.parser.runCSI(t, p)
			if n == 0 {
				t.splitter.beginEscape()
				return p[1:]
			}
			p = p[n:]
		case b < utf8.RuneSelf:
			t.runControl(b)
			p = p[1:]
		default:
			n := t.printRunes(p)
			if n == 0 {
				t.splitter.state = inRune
				t.splitter.pending = t.splitter.pending[:0]
				t.splitter.isIgnored = false
				return p
			}
			p = p[n:]
		}
	}
	return p
}

func isFinal(b byte) bool        { return b >= '@' && b <= '~' }
func isIntermediate(b byte) bool { return b >= ' ' && b <= '/' }

// finishRune reads a character that is invalid or split across writes. An invalid byte or a truncated character is
// printed as one U+FFFD.
func (t *Terminal) finishRune(p []byte) []byte {
	s := &t.splitter
	for ; len(p) > 0; p = p[1:] {
		s.pending = append(s.pending, p[0])
		if !utf8.FullRune(s.pending) {
			continue
		}
		r, n := utf8.DecodeRune(s.pending)
		switch {
		case s.isIgnored:
		case !s.isPrinterOn:
			t.printRune(r)
		case !unicode.IsControl(r):
			t.recordPrinterText(utf8.AppendRune(nil, r))
		}
		s.state = inText
		if n == len(s.pending) {
			return p[1:]
		}
		return p
	}
	return nil
}

func (s *splitter) beginEscape() {
	s.state = inEscape
	s.pending = append(s.pending[:0], ansi.ESC)
	s.isIgnored, s.digitCount = false, 0
}

// collectEscapeByte consumes the next byte of an escape sequence.
func (t *Terminal) collectEscapeByte(b byte) {
	s := &t.splitter
	switch {
	case b == ansi.ESC:
		s.beginEscape()
	case b == ansi.CAN || b == ansi.SUB:
		s.state = inText
	case b >= utf8.RuneSelf: // the whole character ends the sequence, and is discarded with it
		s.state = inRune
		s.pending = s.pending[:0]
		s.isIgnored = true
		t.finishRune([]byte{b})
	case b < ' ' || b == ansi.DEL:
		if !s.isPrinterOn {
			t.runControl(b)
		}
	case s.state == inEscape && len(s.pending) == 1 && b == '[':
		s.state = inCSI
		s.pending = append(s.pending, b)
	case s.state == inEscape && len(s.pending) == 1 && isStringIntroducer(b):
		s.state = inString
		s.introducer = b
		s.pending = s.pending[:0]
	case isFinal(b) || s.state == inEscape && !isIntermediate(b):
		s.state = inText
		s.pending = append(s.pending, b)
		if !s.isIgnored && s.filterSequence() {
			t.parser.runSequence(t, s.pending, csiKey{})
		}
	default:
		s.addParameterByte(b)
	}
}

func (s *splitter) addParameterByte(b byte) {
	last := len(s.pending) - 1
	isMarker := b >= '<'
	if isIntermediate(s.pending[last]) || isMarker && last > 1 {
		s.isIgnored = true
	}
	switch {
	case b-'0' > 9:
		s.digitCount = 0
	case s.digitCount == 1 && s.pending[last] == '0':
		s.pending = s.pending[:last]
	case s.digitCount == maxDigits:
		return
	default:
		s.digitCount++
	}
	if len(s.pending) < maxEscapeBytes {
		s.pending = append(s.pending, b)
	}
}

// isStringIntroducer reports whether ESC b starts an OSC, DCS, APC, PM, SOS, or GNU screen's title string.
func isStringIntroducer(b byte) bool {
	return b == ']' || b == 'P' || b == '_' || b == '^' || b == 'X' || b == 'k'
}

func (s *splitter) isOSC() bool { return s.introducer == ']' || s.introducer == wrappedOSC }

// splitString consumes the body of a string up to and including the next control.
func (t *Terminal) splitString(p []byte) []byte {
	s := &t.splitter
	n := 0
	for n < len(p) && p[n] >= ' ' {
		n++
	}
	s.isIgnored = s.isIgnored || len(s.pending)+n > MaxSequenceBytes
	if !s.isIgnored {
		s.pending = append(s.pending, p[:n]...)
		s.isIgnored = len(s.pending) > maxShortStringBytes && s.introducer != '_' &&
			(!s.isOSC() || !bytes.HasPrefix(s.pending, []byte("52;")))
	}
	if s.isIgnored {
		s.pending = nil
	}
	if n == len(p) {
		return nil
	}
	switch b := p[n]; {
	case b == ansi.ESC:
		s.state = inStringEscape
	case b == ansi.CAN || b == ansi.SUB:
		s.state = inText
	case b == ansi.BEL && (s.isOSC() || s.introducer == 'k'):
		s.state = inText
		t.endString("\a")
	}
	return p[n+1:]
}

// endString executes a complete string. A reply to it ends with the same terminator.
func (t *Terminal) endString(terminator string) {
	s := &t.splitter
	switch {
	case s.isIgnored, !s.filterSequence():
	case s.isOSC():
		t.runOSC(string(s.pending), terminator)
	case s.introducer == 'P':
		t.runDCS(s.pending)
	case s.introducer == '_' && t.images.prefix != "" && bytes.HasPrefix(s.pending, []byte("G")):
		t.runGraphics(s.pending[1:])
	case s.introducer == 'k':
		t.setTitle(string(s.pending))
	}
	if cap(s.pending) > 4*maxShortStringBytes {
		s.pending = nil
	}
}
