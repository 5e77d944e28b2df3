package codec

import "time"

// Int saves or loads integers, which may be negative.
func (c *Codec) Int(numbers ...*int) {
	for _, n := range numbers {
		word := uint64(*n)
		c.Uint64(&word)
		*n = int(word)
	}
}

// Strings saves or loads each of texts.
func (c *Codec) Strings(texts ...*string) {
	for _, text := range texts {
		c.String(text)
	}
}

// Times saves or loads times. A zero time loads as the zero value.
func (c *Codec) Times(times ...*time.Time) {
	for _, t := range times {
		seconds, nanoseconds := int(t.Unix()), t.Nanosecond()
		c.Int(&seconds, &nanoseconds)
		if !c.Loading {
			continue
		}
		*t = time.Unix(int64(seconds), int64(nanoseconds))
		if t.IsZero() {
			*t = time.Time{}
		}
	}
}

// Optional saves or loads a value that may be nil.
func Optional[T any](c *Codec, value **T, serialize func(*T)) {
	present := *value != nil
	c.Flags(&present)
	if !present {
		return
	}
	if c.Loading {
		*value = new(T)
	}
	serialize(*value)
}
