package endpoint

import (
	"errors"
	"syscall"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
	"magmux/sockapi/sockettest"
)

// A socket that is bound but not listening gives ECONNREFUSED on every system, as a full listen queue does on macOS.
func TestBoundSocketThatRefusesConnectionsCountsAsRunning(t *testing.T) {
	path := sockapi.SocketPath(sockettest.CreateDirectory(t), "busy")
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	expect.NoError(t, err)
	expect.NoError(t, syscall.Bind(fd, &syscall.SockaddrUnix{Name: path}))

	_, _, err = dial(t.Context(), path, true)
	if !errors.Is(err, syscall.EAGAIN) || errors.Is(err, ErrNoSession) {
		t.Errorf("Dial: expected EAGAIN, actual %v", err)
	}

	expect.NoError(t, syscall.Close(fd))
	if _, _, err := dial(t.Context(), path, true); !errors.Is(err, ErrNoSession) {
		t.Errorf("Dial after the close: expected ErrNoSession, actual %v", err)
	}
}
