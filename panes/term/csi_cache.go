package term

import "github.com/charmbracelet/x/ansi"

// Programs repeat a few dozen sequences, and x/vt takes longer to parse one than it takes to execute it. So the parse
// result of each short CSI is cached.

// A csiKey encodes a short CSI exactly. Parameter bytes differ only in their low four bits, so 16 fit in a word.
type csiKey struct {
	parameters uint64
	// The zero key has no final byte, and matches no sequence.
	length, final byte
}

const maxKeyLength = 16

// A parsedCSI is the handler and the parameters that x/vt dispatched for one sequence.
type parsedCSI struct {
	key    csiKey
	handle func(*Terminal, parameters)
	count  int
	params [8]ansi.Param
}

const csiCacheBits = 10

// csiCache is two-way set-associative, so that two common sequences cannot keep evicting each other. A new entry
// replaces the older one.
type csiCache [1 << csiCacheBits][2]parsedCSI

func (c *csiCache) getBucket(key csiKey) *[2]parsedCSI {
	const goldenRatio = 0x9e3779b97f4a7c15
	return &c[(key.parameters*goldenRatio+uint64(key.final))*goldenRatio>>(64-csiCacheBits)]
}

// runCSI executes the CSI at the start of text, and returns its length. It returns 0 if the sequence is incomplete, or
// otherwise needs collectEscapeByte.
func (p *Parser) runCSI(t *Terminal, text []byte) int {
	if len(text) < 3 || text[1] != '[' {
		return 0
	}
	if len(text) > len(trueColorPrefix) && (text[2] == '3' || text[2] == '4') &&
		string(text[3:len(trueColorPrefix)]) == trueColorPrefix[3:] {
		if n := p.runTrueColor(t, text); n > 0 {
			return n
		}
	}
	var key csiKey
	n := 2
	for ; n < len(text) && text[n]>>4 == '0'>>4; n++ {
		key.parameters = key.parameters<<4 | uint64(text[n]&0xf)
	}
	if n == len(text) || !isFinal(text[n]) {
		return 0
	}
	if n-2 <= maxKeyLength {
		key.length, key.final = byte(n), text[n]
	}
	n++
	t.splitter.unread = len(text) - n
	bucket := p.cache.getBucket(key)
	for i := range bucket {
		if entry := &bucket[i]; entry.key == key && key.final != 0 {
			entry.handle(t, entry.params[:entry.count])
			return n
		}
	}
	// Media copy changes the splitter's state, which the loop in splitText does not check.
	if !isWellFormed(text[2:n-1]) || text[n-1] == 'i' {
		return 0
	}
	p.runSequence(t, text[:n], key)
	return n
}

// trueColorPrefix starts the SGR for a true-color foreground, or, with 48, a background.
const trueColorPrefix = "\x1b[38;2;"

// runTrueColor is runCSI for true-color SGRs, which vary too much to cache. It accepts only short decimal parameters.
func (p *Parser) runTrueColor(t *Terminal, text []byte) int {
	p.sgrParams[0], p.sgrParams[1] = ansi.Param(10*(text[2]-'0')+8), 2
	count, number := 2, 0
	for i := len(trueColorPrefix); i < len(text) && count < len(p.sgrParams) && number < 1000; i++ {
		switch b := text[i]; {
		case b-'0' <= 9:
			number = 10*number + int(b-'0')
		case b == ';':
			p.sgrParams[count] = ansi.Param(number)
			count++
			number = 0
		case b == 'm':
			p.sgrParams[count] = ansi.Param(number)
			t.setStyle(p.sgrParams[:count+1])
			return i + 1
		default:
			return 0
		}
	}
	return 0
}

// isWellFormed reports whether x/vt would parse a CSI's parameter bytes correctly.
func isWellFormed(params []byte) bool {
	digits := 0
	for i, b := range params {
		digits++
		if b > '9' {
			digits = 0
		}
		if digits > maxDigits || b >= '<' && i > 0 {
			return false
		}
	}
	return len(params) < maxEscapeBytes
}

func (c *csiCache) insert(key csiKey, handle func(*Terminal, parameters), params ansi.Params) {
	if bucket := c.getBucket(key); key.final != 0 && len(params) <= len(bucket[0].params) {
		bucket[1] = bucket[0]
		bucket[0].key = key
		bucket[0].handle = handle
		bucket[0].count = copy(bucket[0].params[:], params)
	}
}
