package sqlite

// A Value is an integer, or a text or blob. It is zero for NULL and for a real number.
type Value struct {
	Integer int64
	Text    string
}

// A reader consumes data. Reading past its end sets failed.
type reader struct {
	data   []byte
	failed bool
}

func (r *reader) readBytes(count int64) []byte {
	if count < 0 || count > int64(len(r.data)) {
		r.failed = true
		return nil
	}
	consumed := r.data[:count]
	r.data = r.data[count:]
	return consumed
}

func (r *reader) readUnsigned(size int64) (value uint64) {
	for _, b := range r.readBytes(size) {
		value = value<<8 | uint64(b)
	}
	return value
}

// readVarint reads up to eight bytes of seven bits each, most significant first, and then one of eight.
func (r *reader) readVarint() int64 {
	var value uint64
	for range 8 {
		b := r.readUnsigned(1)
		value = value<<7 | b&0x7f
		if b < 0x80 {
			return int64(value)
		}
	}
	return int64(value<<8 | r.readUnsigned(1))
}

func (r *reader) readValue(serialType int64) Value {
	switch {
	case serialType >= 1 && serialType <= 6:
		size := [...]int64{1, 2, 3, 4, 6, 8}[serialType-1]
		unusedBits := 64 - 8*size
		return Value{Integer: int64(r.readUnsigned(size)<<unusedBits) >> unusedBits}
	case serialType == 7:
		r.readBytes(8)
	case serialType == 9:
		return Value{Integer: 1}
	case serialType >= 12:
		return Value{Text: string(r.readBytes((serialType - 12) / 2))}
	}
	return Value{}
}

// decodeRecord reads a header of serial types, which starts with its own size, and then the values.
func decodeRecord(payload []byte) (values []Value, ok bool) {
	body := reader{data: payload}
	headerSize := (&reader{data: payload}).readVarint()
	header := reader{data: body.readBytes(headerSize)}
	header.readVarint()
	for len(header.data) > 0 {
		values = append(values, body.readValue(header.readVarint()))
	}
	return values, !header.failed && !body.failed
}
