package term

import "github.com/charmbracelet/x/ansi"

// Programs that detect GNU screen wrap an OSC in DCS strings, and split a long one over several:
//
//	ESC P ESC ] 52;c;Z2l0IHN0 ESC \   ESC P YXNoIHBvcA== BEL ESC \
//
// The ST after a part therefore ends only that part. The OSC ends at its own BEL or ST.

// wrappedOSC is the splitter's introducer for such an OSC.
const wrappedOSC = 0x9d

// splitStringEscape consumes the byte after an ESC inside a string.
func (t *Terminal) splitStringEscape(p []byte) []byte {
	s := &t.splitter
	switch b := p[0]; {
	case b == ansi.ESC: // the wrapping for tmux doubles each ESC
	case b == ']' && s.introducer == 'P' && len(s.pending) == 0 && !s.isIgnored:
		s.state, s.introducer = inString, wrappedOSC
	case b == '\\' && s.introducer == wrappedOSC:
		s.state = inPartGap
	default:
		return t.splitTerminator(p)
	}
	return p[1:]
}

// splitPartGap consumes a byte that follows a part. Anything except another part or an ST discards the OSC.
func (t *Terminal) splitPartGap(p []byte) []byte {
	s := &t.splitter
	switch b := p[0]; {
	case s.state == inPartGap && b == ansi.ESC:
		s.state = inPartGapEscape
	case s.state == inPartGap:
		s.state = inText
		return p
	case b == 'P':
		s.state = inString
	default: // an ST here is the OSC's own terminator
		return t.splitTerminator(p)
	}
	return p[1:]
}

// splitTerminator consumes the backslash of an ST, and executes the pending string.
// Any other byte discards the string, and is left to be read as part of a new escape sequence.
func (t *Terminal) splitTerminator(p []byte) []byte {
	if p[0] != '\\' {
		t.splitter.beginEscape()
		return p
	}
	t.splitter.state = inText
	t.endString("\x1b\\")
	return p[1:]
}
