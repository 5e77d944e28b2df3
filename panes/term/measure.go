package term

import (
	"encoding/binary"
	"math/bits"

	"magmux/panes/grid"
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x80 * lowBits
)

// countASCII returns the length of the prefix of text that is printable ASCII.
func countASCII(text []byte) (n int) {
	for ; n+8 <= len(text); n += 8 {
		// A carry or a borrow affects only the bytes after the first non-printable one.
		w := binary.LittleEndian.Uint64(text[n:])
		if nonPrintable := (w | (w + lowBits) | (w - ' '*lowBits)) & highBits; nonPrintable != 0 {
			return n + bits.TrailingZeros64(nonPrintable)/8
		}
	}
	for n < len(text) && text[n]-' ' <= '~'-' ' {
		n++
	}
	return n
}

// continuationCounts maps the top four bits of a UTF-8 lead byte to its continuation byte count, in two bits each.
const continuationCounts uint32 = 0b11_10_01_01 << 24

// utf8Forms describes UTF-8 sequences as little-endian words, indexed by continuation byte count.
var utf8Forms = [...]struct {
	// A valid word equals tagBits under mask. Its other bits encode a rune, which must be at least minRune.
	mask, tagBits, minRune uint32
	// Multiplying by scale moves the sequence's last byte to the top of the word.
	scale uint32
}{
	{0x80, 0, 0, 1 << 24},
	{0xc0e0, 0x80c0, 0x80, 1 << 16},
	{0xc0c0f0, 0x8080e0, 0x800, 1 << 8},
	{0xc0c0c0f8, 0x808080f0, 0x10000, 1},
}

// measureText returns the size and the extent of up to maxCols columns at the start of output, given the size and cols
// of its first rune. It stops at a control, invalid UTF-8, or a rune that is uncached or may join a cluster.
//
// It does not branch on a character's size, which in most scripts defeats branch prediction.
func (c *widthCache) measureText(output []byte, size, cols, maxCols int) (int, grid.Extent) {
	maxCols = min(maxCols, grid.MaxTails)
	tails := uint64(cols & 2)
	for uint(size)+8 <= uint(len(output)) {
		nextBytes := binary.LittleEndian.Uint64(output[size : size+8])
		continuationCount := continuationCounts >> (nextBytes >> 3 & 0b11110) & 3
		w, form := uint32(nextBytes), &utf8Forms[continuationCount]
		// A run of eight ASCII bytes is left to printASCII, which is faster.
		if w&form.mask != form.tagBits || nextBytes&highBits == 0 {
			break
		}
		v := bits.ReverseBytes32((w ^ form.tagBits) * form.scale)
		// Pack the payload bits of each pair of bytes, and then of the two pairs.
		v = v&0x7f007f | v>>2&0xfc00fc0
		r := v&0xfff | v>>16<<12
		if r < form.minRune || r >= uint32(len(c)) {
			break
		}
		// A rune that needs the slow path has no width, or has other class bits. Surrogates have no class.
		width := uint(c[r] &^ joinsClusters)
		if width-1 > 1 || cols+int(width) > maxCols {
			break
		}
		tails |= uint64(width&2) << (cols & 63)
		size = size + 1 + int(continuationCount)
		cols += int(width)
	}
	return size, grid.Extent{Cols: cols, Tails: tails}
}
