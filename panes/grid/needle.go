package grid

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Needle is a literal search string. It is case-insensitive unless it contains an upper-case letter.
//
// The search uses the shift-or algorithm, which needs no case-folded copy of the text, and has the same cost per byte
// for any script and any letter frequency.
type Needle struct {
	text        []byte
	ignoresCase bool
	// Bit i of mismatchMasks[b] is set if no match has byte b at index i, for i below prefixLength.
	mismatchMasks [256]uint64
	prefixLength  int
}

// stride is the number of bytes that Index consumes between checks. The state needs as many spare bits.
const stride = 8

// NewNeedle compiles text, which must not be empty.
func NewNeedle(text string) *Needle {
	n := &Needle{
		text:         []byte(text),
		ignoresCase:  !strings.ContainsFunc(text, unicode.IsUpper),
		prefixLength: min(len(text), 64-stride),
	}
	for b := range n.mismatchMasks {
		n.mismatchMasks[b] = 1<<n.prefixLength - 1
	}
	for offset, r := range text {
		for variant := r; ; {
			// The few case variants with a different encoded length, such as the Kelvin sign, are skipped.
			if utf8.RuneLen(variant) == utf8.RuneLen(r) {
				for i, b := range []byte(string(variant)) {
					n.mismatchMasks[b] &^= 1 << (offset + i)
				}
			}
			variant = unicode.SimpleFold(variant)
			if variant == r || !n.ignoresCase {
				break
			}
		}
	}
	return n
}

// Len returns the length of every match, in bytes.
func (n *Needle) Len() int { return len(n.text) }

// Index returns the offset of the first match in text, or -1.
func (n *Needle) Index(text []byte) int {
	masks, state, i := &n.mismatchMasks, ^uint64(0), 0
	matchBit := uint64(1) << (n.prefixLength - 1)
	matchBits := matchBit * (1<<stride - 1)
	for i < len(text) {
		for ; i+stride <= len(text); i += stride {
			b := (*[stride]byte)(text[i:])
			next := state<<8 |
				(masks[b[0]]<<7 | masks[b[1]]<<6 | masks[b[2]]<<5 | masks[b[3]]<<4) |
				(masks[b[4]]<<3 | masks[b[5]]<<2 | masks[b[6]]<<1 | masks[b[7]])
			if next&matchBits != matchBits {
				break
			}
			state = next
		}
		for end := min(i+stride, len(text)); i < end; i++ {
			state = state<<1 | masks[text[i]]
			if state&matchBit == 0 && n.matchesAtStart(text[i+1-n.prefixLength:]) {
				return i + 1 - n.prefixLength
			}
		}
	}
	return -1
}

func (n *Needle) matchesAtStart(text []byte) bool {
	text = text[:min(len(text), len(n.text))]
	return bytes.Equal(text, n.text) || n.ignoresCase && len(text) == len(n.text) && bytes.EqualFold(text, n.text)
}
