// Package client controls magmux sessions from Go.
//
// Connect to a running session, or Start one. Each verb of package sockapi is then a method, and all are safe for
// concurrent use. A failed request returns a *sockapi.Error, which errors.Is matches by code, as in errors.Is(err,
// sockapi.NoSuchPane).
//
// Unread data never blocks the session or another call. Events and output are buffered up to a limit, and beyond it are
// counted as lost.
package client

import (
	"bufio"
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
	"magmux/sockapi/nowait"
)

var (
	// ErrNoSession means that no session is listening on the socket.
	ErrNoSession = endpoint.ErrNoSession
	// ErrClosed means that the session has ended, or that the client was closed.
	ErrClosed = errors.New("the connection to the session has closed")
)

// readBufferSize is large enough for most output events.
const readBufferSize = 128 << 10

// A Client is one connection to a session.
type Client struct {
	conn *net.UnixConn
	raw  syscall.RawConn
	sock string
	pid  int
	// child is set by Start.
	child *childProcess

	// writeLock is held while a line is written. Unlike a mutex, it can be awaited with a context.
	writeLock chan struct{}
	lastID    atomic.Uint64
	// pendingCalls has a channel for the reply to each open request, by id.
	pendingCalls sync.Map
	events       *Events
	// firstSnapshot is the first line received. It is set before snapshotReceived is closed.
	firstSnapshot    []byte
	snapshotReceived chan struct{}
	liveness         livenessMonitor
	done             chan struct{}
}

// Dial connects to the socket at a path. It refuses one that is not this user's.
func Dial(ctx context.Context, sock string) (*Client, error) {
	conn, pid, err := endpoint.Dial(ctx, sock)
	if err != nil {
		return nil, err
	}
	c := &Client{
		conn: conn, sock: sock, pid: pid, events: newEvents(),
		writeLock: make(chan struct{}, 1), snapshotReceived: make(chan struct{}), done: make(chan struct{}),
	}
	c.liveness.probe = func(timeout time.Duration) bool { return probeSocket(sock, timeout) }
	c.raw, _ = conn.SyscallConn() // fails only for a nil connection
	go c.runReader()
	return c, nil
}

// Sock returns the path of the session's socket.
func (c *Client) Sock() string { return c.sock }

// PID returns the process that is listening.
func (c *Client) PID() int { return c.pid }

// Events returns all that the session has pushed since the connection was made, starting with a sockapi.Snapshot.
func (c *Client) Events() *Events { return c.events }

// Done is closed once the connection has ended, from either side.
func (c *Client) Done() <-chan struct{} { return c.done }

// Close leaves the session running. Open calls fail with ErrClosed, and events that have arrived can still be read.
func (c *Client) Close() {
	_ = c.conn.Close() // the reader may have closed it already
	<-c.done
}

// runReader dispatches replies and events. It blocks only on the socket.
func (c *Client) runReader() {
	defer close(c.done)
	defer c.events.markEnded()
	defer func() { _ = c.conn.Close() }()
	socket := nowait.NewReader(c.raw)
	socket.IsMultithreaded = true
	lines := bufio.NewReaderSize(socket, readBufferSize)
	for first := true; ; first = false {
		line, err := lines.ReadBytes('\n')
		if first {
			c.firstSnapshot = line
			close(c.snapshotReceived)
		}
		if err != nil {
			return
		}
		if lineType := sockapi.ParseLineType(line); lineType != "reply" {
			c.events.add(lineType, line)
			continue
		}
		id, err := sockapi.ParseReplyID(line)
		if err != nil {
			return // the call would otherwise never return
		}
		if call, open := c.pendingCalls.LoadAndDelete(id); open {
			call.(chan []byte) <- line
		}
	}
}
