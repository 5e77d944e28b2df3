package input

import (
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// Timeouts for the rest of an incomplete unit. The more likely the bytes are a complete key, the shorter the timeout.
const (
	escapeTimeout   = 10 * time.Millisecond
	altKeyTimeout   = 40 * time.Millisecond
	sequenceTimeout = 500 * time.Millisecond
	pasteTimeout    = 2 * time.Second
)

// RawMsg holds typed bytes that decode to no key, such as invalid UTF-8 or an unknown key sequence. They are forwarded
// to the child unchanged.
type RawMsg string

// Decoder converts the terminal's bytes into messages, which do not depend on how the bytes are split across reads.
// Text produces one key per code point. Reports that magmux does not use are dropped. The zero value is ready to use.
type Decoder struct {
	pending []byte       // the start of a sequence, a character or a paste's end marker
	paste   *pasteBuffer // nil outside a paste
}

// Feed returns the messages that data completes. It does not retain data.
func (d *Decoder) Feed(data []byte) []tea.Msg {
	if len(d.pending) > 0 {
		d.pending = append(d.pending, data...)
		data = d.pending
	}
	return d.decode(data, false)
}

// FlushTimeout returns how long to wait for more bytes before calling Flush, or 0 if no bytes are pending.
func (d *Decoder) FlushTimeout() time.Duration {
	switch {
	case d.paste != nil:
		return pasteTimeout
	case len(d.pending) == 0:
		return 0
	case len(d.pending) == 1 && d.pending[0] == ansi.ESC:
		return escapeTimeout
	case len(d.pending) == 2 && d.pending[0] == ansi.ESC && d.pending[1] < ansi.DEL:
		return altKeyTimeout
	}
	return sequenceTimeout
}

// Flush decodes the pending bytes as if no more will arrive.
func (d *Decoder) Flush() []tea.Msg {
	return d.decode(d.pending, true)
}

func (d *Decoder) decode(data []byte, isFlush bool) (msgs []tea.Msg) {
	for len(data) > 0 || d.paste != nil {
		n, msg := d.decodeNext(data, isFlush)
		data = data[n:]
		if msg != nil {
			msgs = append(msgs, msg)
		} else if n == 0 {
			break
		}
	}
	d.setPending(data)
	return msgs
}

// decodeNext decodes one unit of data and returns its length. A zero length and a nil message mean that more bytes are
// needed.
func (d *Decoder) decodeNext(data []byte, isFlush bool) (int, tea.Msg) {
	if d.paste != nil {
		n, done := d.paste.read(data, isFlush)
		if !done {
			return n, nil
		}
		msg := d.paste.makeMsg()
		d.paste = nil
		return n, msg
	}

	n, kind := scanFrame(data)
	if kind == incompleteFrame && !isFlush {
		return 0, nil
	}
	switch unit := data[:n]; {
	case n > maxSequenceSize:
		return n, nil
	case kind == characterFrame:
		return n, decodeCharacter(unit)
	case kind == sequenceFrame && string(unit) == ansi.BracketedPasteStart:
		d.paste = new(pasteBuffer)
		return n, nil
	case kind == sequenceFrame:
		return n, decodeSequence(unit)
	case reportStartPattern().Match(unit):
		return n, nil
	}
	// The bytes were typed keys, not the start of a sequence.
	n = measureCharacter(data)
	return n, decodeCharacter(data[:n])
}

// setPending stores the incomplete rest. An overlong sequence is dropped when it ends, so its middle is discarded now.
// Its last byte is kept, as it may be half of the terminator.
func (d *Decoder) setPending(rest []byte) {
	if len(rest) > maxSequenceSize+1 {
		d.pending = append(append([]byte(nil), rest[:maxSequenceSize+1]...), rest[len(rest)-1])
		return
	}
	d.pending = append(d.pending[:0], rest...)
}
