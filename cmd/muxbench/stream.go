//go:build linux

package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"
)

// A stream splits replies out of one reused buffer. Every driver reads through it, so that the client's cost is the
// same for one long line as for ten thousand short ones.
type stream struct {
	source interface {
		Read([]byte) (int, error)
		SetReadDeadline(time.Time) error
	}
	buf      []byte
	consumed int // bytes at the start of buf that were already returned
}

// resetDeadline limits the wait for the next reply.
func (s *stream) resetDeadline() error {
	return s.source.SetReadDeadline(time.Now().Add(waitTimeout))
}

// readUntil returns the bytes before the next delim, and skips delim. They are valid until the next call.
func (s *stream) readUntil(delim []byte) ([]byte, error) {
	for searched := 0; ; {
		pending := s.buf[s.consumed:]
		if i := bytes.Index(pending[searched:], delim); i >= 0 {
			s.consumed += searched + i + len(delim)
			return pending[:searched+i], nil
		}
		searched = max(0, len(pending)-len(delim)+1)
		if s.consumed > 0 {
			s.buf, s.consumed = append(s.buf[:0], pending...), 0
		}
		s.buf = slices.Grow(s.buf, 1<<20)
		n, err := s.source.Read(s.buf[len(s.buf):cap(s.buf)])
		if err != nil {
			return nil, err
		}
		s.buf = s.buf[:len(s.buf)+n]
	}
}

// A pipedProcess is a program that reads requests from its stdin, and is killed when the session closes.
type pipedProcess struct {
	cmd     *exec.Cmd
	out     io.Writer
	replies *os.File
	in      stream
}

func startPipedProcess(t *terminal, cmd *exec.Cmd) (*pipedProcess, error) {
	out, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, writeEnd, err := os.Pipe() // unlike StdoutPipe, it supports deadlines
	if err != nil {
		return nil, err
	}
	cmd.Stdout = writeEnd
	if err := errors.Join(cmd.Start(), writeEnd.Close()); err != nil {
		return nil, errors.Join(err, replies.Close())
	}
	p := &pipedProcess{cmd, out, replies, stream{source: replies}}
	t.clients = append(t.clients, p)
	return p, nil
}

// Close kills the program.
func (p *pipedProcess) Close() error {
	err := p.cmd.Process.Kill()
	_ = p.cmd.Wait() // it can only report the kill
	return errors.Join(err, p.replies.Close())
}
