// Package peer sends requests and file descriptors between magmux processes.
package peer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
)

// A Conn is one magmux's connection to another, for requests that may carry descriptors. It makes one request at a
// time, and skips events. It is unusable after an error that is not a *sockapi.Error.
type Conn struct {
	conn   *net.UnixConn
	reader *Reader
	lastID uint64
}

// Dial connects as endpoint.Dial does.
func Dial(ctx context.Context, path string) (*Conn, error) {
	conn, _, err := endpoint.Dial(ctx, path)
	if err != nil {
		return nil, err
	}
	raw, _ := conn.SyscallConn() // fails only for a nil connection
	return &Conn{conn: conn, reader: NewReader(raw)}, nil
}

// Close closes the connection. It must not be called during an Exchange: cancel that first.
func (p *Conn) Close() {
	_ = p.conn.Close() // every request has completed or been canceled
	p.reader.CloseFiles()
}

// Exchange sends a request with files, which the caller still owns, and returns the reply's result and files.
func Exchange[A, R any](
	ctx context.Context, p *Conn, verb sockapi.Verb[A, R], args A, files ...*os.File,
) (result R, replyFiles sockapi.Files, err error) {
	line, err := p.roundTrip(ctx, verb.VerbInfo, args, files)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return result, nil, fmt.Errorf("the session did not answer: %w", ctx.Err())
	case errors.Is(err, io.EOF):
		return result, nil, fmt.Errorf("the session closed the connection: %w", err)
	case err != nil:
		return result, nil, err
	}
	result, descriptorCount, err := sockapi.DecodeReplyWithFiles[R](line)
	if err != nil {
		return result, nil, err
	}
	replyFiles, err = p.reader.TakeFiles(descriptorCount)
	return result, replyFiles, err
}

// roundTrip returns the line of the reply.
func (p *Conn) roundTrip(ctx context.Context, verb *sockapi.VerbInfo, args any, files sockapi.Files) ([]byte, error) {
	defer context.AfterFunc(ctx, func() { _ = p.conn.SetDeadline(time.Now()) })()
	p.lastID++
	line, err := sockapi.EncodeRequestWithFiles(verb, p.lastID, args, len(files))
	for n := 0; err == nil && len(line) > 0; line, files = line[n:], nil {
		n, err = WriteWithFiles(p.conn, line, files)
	}
	for err == nil {
		line, err = p.reader.ReadBytes('\n')
		if err == nil && sockapi.ParseLineType(line) == "reply" {
			return line, nil
		}
	}
	return nil, err
}
