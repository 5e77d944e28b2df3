package client_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/expect"
	"magmux/sockapi/sockettest"
)

// A fakeSession is the session's end of one connection, which the test controls.
type fakeSession struct {
	t     *testing.T
	conn  net.Conn
	lines *bufio.Reader
}

func listen(t *testing.T, dir, name string) *net.UnixListener {
	t.Helper()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: sockapi.SocketPath(dir, name)})
	expect.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func dialFakeSession(t *testing.T) (*client.Client, *fakeSession) {
	t.Helper()
	listener := listen(t, sockettest.CreateDirectory(t), "fake")
	c, err := client.Dial(newTimeoutContext(t), listener.Addr().String())
	expect.NoError(t, err)
	t.Cleanup(c.Close)
	conn, err := listener.Accept()
	expect.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	expect.NoError(t, conn.SetDeadline(time.Now().Add(testTimeout)))
	return c, &fakeSession{t, conn, bufio.NewReader(conn)}
}

func (f *fakeSession) readRequest() sockapi.Request {
	f.t.Helper()
	line, err := f.lines.ReadBytes('\n')
	expect.NoError(f.t, err)
	request := sockapi.DecodeRequest(line)
	expect.NoError(f.t, request.Err)
	return request
}

func (f *fakeSession) writeLine(line string) {
	f.t.Helper()
	_, err := f.conn.Write([]byte(line + "\n"))
	expect.NoError(f.t, err)
}

func (f *fakeSession) sendReply(to sockapi.Request, fields string) {
	f.t.Helper()
	f.writeLine(fmt.Sprintf(`{"type":"reply","id":%s,%s}`, to.ID, fields))
}

// testTimeout bounds every wait in these tests.
const testTimeout = time.Minute

func newTimeoutContext(t *testing.T) context.Context {
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), testTimeout)
	t.Cleanup(stop)
	return ctx
}

// startCall runs call in a goroutine, so that the test can act as the session.
func startCall[R any](call func() (R, error)) (wait func() (R, error)) {
	var result R
	failure := make(chan error, 1)
	go func() {
		var err error
		result, err = call()
		failure <- err
	}()
	return func() (R, error) {
		err := <-failure
		return result, err
	}
}
