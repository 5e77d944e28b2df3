// Package codec serializes values. One function lists a type's fields for both saving and loading, so the two
// directions cannot diverge.
package codec

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxCounter bounds a counter, so that arithmetic on it cannot overflow.
const MaxCounter = 1 << 50

// A Codec either saves or loads the values that are passed to it. After an error it loads the minimum of every value,
// so callers need to check Err only once.
type Codec struct {
	// Data is the bytes saved so far, or the bytes that remain to be loaded.
	Data    []byte
	Loading bool
	// Err is the first validation error while loading.
	Err error
}

// Require records an error that names field if ok is false while loading, and reports whether Err is still nil.
func (c *Codec) Require(ok bool, field string) bool {
	if !ok && c.Loading && c.Err == nil {
		c.Data, c.Err = nil, fmt.Errorf("invalid %s", field)
	}
	return c.Err == nil
}

// Uint64 saves or loads n.
func (c *Codec) Uint64(n *uint64) {
	if !c.Loading {
		c.Data = binary.AppendUvarint(c.Data, *n)
		return
	}
	var size int
	*n, size = binary.Uvarint(c.Data)
	if c.Require(size > 0, "number") {
		c.Data = c.Data[size:]
	}
}

// Number saves or loads a number in [low, high]. Neither bound may be negative.
func Number[T ~int | ~int32 | ~uint8 | ~uint16 | ~uint32](c *Codec, n *T, low, high T) {
	word := uint64(*n)
	c.Uint64(&word)
	if !c.Loading {
		return
	}
	*n = low
	if c.Require(uint64(low) <= word && word <= uint64(high), "number") {
		*n = T(word)
	}
}

// Flags saves or loads up to 64 booleans.
func (c *Codec) Flags(flags ...*bool) {
	var word uint64
	for i, flag := range flags {
		if *flag {
			word |= 1 << i
		}
	}
	c.Uint64(&word)
	for i, flag := range flags {
		*flag = word&(1<<i) != 0
	}
}

// Length saves or loads the number of items that follow. Each item takes at least one byte, which bounds the allocation
// that a corrupt length can cause.
func (c *Codec) Length(n, maxLength int) int {
	Number(c, &n, 0, maxLength)
	if !c.Require(n <= len(c.Data), "length") {
		return 0
	}
	return n
}

// Bytes saves or loads b. Loaded bytes are a copy.
func (c *Codec) Bytes(b *[]byte) {
	if n := c.Length(len(*b), MaxCounter); c.Loading {
		*b, c.Data = append([]byte(nil), c.Data[:n]...), c.Data[n:]
	} else {
		c.Data = append(c.Data, *b...)
	}
}

// String saves or loads s.
func (c *Codec) String(s *string) {
	b := []byte(*s)
	c.Bytes(&b)
	if c.Loading {
		*s = string(b)
	}
}

// Text saves or loads a string that is safe to display: valid UTF-8 with no control characters.
func (c *Codec) Text(s *string) {
	c.String(s)
	c.Require(utf8.ValidString(*s) && !strings.ContainsFunc(*s, unicode.IsControl), "text")
}

// List saves or loads up to maxLength items.
func List[T any](c *Codec, list *[]T, maxLength int, serializeItem func(*T)) {
	for i, n := 0, c.Length(len(*list), maxLength); i < n && c.Err == nil; i++ {
		if c.Loading {
			*list = append(*list, *new(T))
		}
		serializeItem(&(*list)[i])
	}
}
