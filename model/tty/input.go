package tty

import (
	"errors"
	"os"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/panes/input"
	"magmux/sockapi/nowait"
)

// readInput sends the terminal's input to the loop until a read fails.
func (t *Terminal) readInput() {
	defer close(t.readerDone)
	reader := newInputReader(t.inputFile)
	filter := reportFilter{probes: &t.probes, dropsSchemeReports: !t.Probe}
	for {
		msgs, err := reader.readMessages()
		if err != nil {
			t.loop.Go(func() { t.loop.Send(Disconnected{t}) })
			return
		}
		msgs = slices.DeleteFunc(msgs, filter.dropsMessage)
		responseDeadline := filter.getResponseDeadline()
		if len(msgs) > 0 {
			t.loop.Send(Input{t, msgs})
		}
		reader.updateDeadline(responseDeadline)
	}
}

// An inputReader decodes a terminal's input, including sequences that a slow connection splits across reads.
type inputReader struct {
	file        interface{ SetReadDeadline(time.Time) error }
	reader      *nowait.Reader
	buffer      []byte
	decoder     input.Decoder
	hasDeadline bool
}

func newInputReader(file *os.File) *inputReader {
	rawConn, _ := file.SyscallConn() // fails only for a nil file
	reader := nowait.NewReader(rawConn)
	reader.IsTerminal = true
	return &inputReader{file: file, reader: reader, buffer: make([]byte, 16<<10)}
}

// readMessages returns the messages that one read completes. At the deadline it flushes the decoder instead.
func (r *inputReader) readMessages() ([]tea.Msg, error) {
	n, err := r.reader.Read(r.buffer)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// On a busy machine the deadline can pass while this process is not scheduled, with the input available.
		n = r.reader.ReadNow(r.buffer)
		if n <= 0 {
			return r.decoder.Flush(), nil
		}
	} else if err != nil {
		return nil, err
	}
	return r.decoder.Feed(r.buffer[:n]), nil
}

// updateDeadline limits the wait for the rest of an incomplete sequence. The wait lasts at least until
// responseDeadline, so that a probe response split after its ESC is not decoded as the Esc key and typed text.
func (r *inputReader) updateDeadline(responseDeadline time.Time) {
	timeout := r.decoder.FlushTimeout()
	if timeout > 0 {
		deadline := time.Now().Add(timeout)
		if deadline.Before(responseDeadline) {
			deadline = responseDeadline
		}
		_ = r.file.SetReadDeadline(deadline)
	} else if r.hasDeadline {
		_ = r.file.SetReadDeadline(time.Time{})
	}
	r.hasDeadline = timeout > 0
}
