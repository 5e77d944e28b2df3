package grid

import (
	"bytes"
	"encoding/binary"
)

// Verbatim holds what the cells cannot represent of the line that ends on a row. For most lines it is the zero value.
type Verbatim struct {
	// Text is the whole line. It is used only if HasText is set, so a row can reuse the buffer.
	Text    []byte
	HasText bool
	// SpaceCount is the number of trailing spaces of a line that otherwise equals its cells.
	SpaceCount int32
}

const (
	// MaxVerbatimSpaces bounds SpaceCount, and exceeds any row's width. A line with more trailing spaces needs Text.
	MaxVerbatimSpaces = 4 << 10
	// maxReusedBuffer bounds the capacity of a buffer that is kept for the next line.
	maxReusedBuffer = 4 << 10
)

// Clear makes the cells the only source of the line's text.
func (v *Verbatim) Clear() { v.HasText, v.SpaceCount = false, 0 }

// SetText stores a copy of line.
func (v *Verbatim) SetText(line []byte) { v.Text, v.HasText = append(v.Text[:0], line...), true }

// Apply replaces text[start:], the text of a line's cells, with the text that was printed.
func (v *Verbatim) Apply(text []byte, start int) []byte {
	if v.HasText {
		return append(text[:start], v.Text...)
	}
	text = TrimSpaces(text, start)
	for range v.SpaceCount {
		text = append(text, ' ')
	}
	return text
}

func (v *Verbatim) isEmpty() bool { return !v.HasText && v.SpaceCount == 0 }

func (v *Verbatim) clone() Verbatim {
	if v.HasText {
		return Verbatim{Text: bytes.Clone(v.Text), HasText: true}
	}
	return Verbatim{SpaceCount: v.SpaceCount}
}

// appendPacked appends SpaceCount<<1, or len(Text)<<1|1 and then Text.
func (v *Verbatim) appendPacked(dst []byte) []byte {
	if v.HasText {
		return append(binary.AppendUvarint(dst, uint64(len(v.Text))<<1|1), v.Text...)
	}
	return binary.AppendUvarint(dst, uint64(v.SpaceCount)<<1)
}

// readVerbatim reads what appendPacked wrote. The result's Text aliases p.
func (p *packedRow) readVerbatim() Verbatim {
	n := p.readUvarint()
	if n&1 == 0 {
		return Verbatim{SpaceCount: int32(n >> 1)}
	}
	text := (*p)[:n>>1]
	*p = (*p)[n>>1:]
	return Verbatim{Text: text, HasText: true}
}
