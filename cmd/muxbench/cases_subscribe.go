//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

// newSubscribeCase times a flood until a subscriber has its last byte. The user's terminal is painted meanwhile.
func newSubscribeCase(in *input) benchCase {
	run := func(s subject) ([]float64, error) {
		if s.connect == nil {
			return nil, errNotApplicable
		}
		config := newSessionConfig(markReady, formatPaneCommand("flood", in.path))
		return runInSession(s, config, func(t *terminal) ([]float64, error) {
			d, err := s.connect(t)
			if err != nil {
				return nil, err
			}
			data, err := os.ReadFile(in.path)
			if err != nil {
				return nil, err
			}
			// The pane's tty inserts a CR before each LF.
			expected := bytes.ReplaceAll(append(data, resetSequence+string(markDone)...), []byte("\n"), []byte("\r\n"))
			r := newRecording(2 * len(expected))
			source, err := d.subscribeOutput(0)
			if err != nil {
				return nil, err
			}
			start := readClock()
			if err := errors.Join(t.typeText("g"), r.record(source.stream)); err != nil {
				return nil, err
			}
			ended, err := r.verifyOutput(expected, source.decode)
			return []float64{float64(len(data)) / 1e6 / (ended - start).Seconds()}, err
		})
	}
	return benchCase{
		name: "subscribe", metrics: []metric{{unit: "MB/s", higherIsBetter: true}}, inputs: []*input{in}, run: run,
	}
}

// A recording holds a stream's raw bytes. It is decoded afterwards, so that the format does not slow the reader.
type recording struct {
	raw   []byte
	reads []timedRead
}

// A timedRead records when the bytes before offset end had arrived.
type timedRead struct {
	end int
	at  time.Duration
}

// newRecording touches its memory, so that no read incurs a page fault.
func newRecording(size int) *recording {
	return &recording{raw: bytes.Repeat([]byte{1}, size)[:0]}
}

// record reads until the stream is idle.
func (r *recording) record(s *stream) error {
	const idleTimeout = time.Second
	r.raw = append(r.raw, s.buf[s.consumed:]...)
	for {
		if err := s.source.SetReadDeadline(time.Now().Add(idleTimeout)); err != nil {
			return err
		}
		r.raw = slices.Grow(r.raw, 64<<10)
		n, err := s.source.Read(r.raw[len(r.raw):cap(r.raw)])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return nil
		} else if err != nil {
			return err
		}
		r.raw = r.raw[:len(r.raw)+n]
		r.reads = append(r.reads, timedRead{len(r.raw), readClock()})
	}
}

// verifyOutput checks that the recorded output equals expected, and returns when its last byte arrived.
func (r *recording) verifyOutput(expected []byte, decode func(line []byte) ([]byte, error)) (time.Duration, error) {
	var read, verified, end int
	for line := range bytes.Lines(r.raw) {
		output, err := decode(line)
		if err != nil {
			return 0, err
		}
		if !bytes.HasPrefix(expected[verified:], output) {
			return 0, fmt.Errorf("WRONG output from byte %d:\n\t  actual %.80q\n\texpected %.80q",
				verified, output, expected[verified:])
		}
		read += len(line)
		if len(output) > 0 {
			verified, end = verified+len(output), read
		}
	}
	last := slices.IndexFunc(r.reads, func(a timedRead) bool { return a.end >= end })
	if verified < len(expected) || last < 0 {
		return 0, fmt.Errorf("WRONG output: %d bytes, expected %d", verified, len(expected))
	}
	return r.reads[last].at, nil
}
