package client

import (
	"errors"
	"syscall"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
	"magmux/sockapi/sockettest"
)

// Only on Linux does a dial distinguish a full backlog from a stale socket.
func TestFullBacklogCountsAsHungAndStaleSocketIsSkipped(t *testing.T) {
	dir := sockettest.CreateDirectory(t)
	bind := func(name string) int {
		fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
		err = errors.Join(err, syscall.Bind(fd, &syscall.SockaddrUnix{Name: sockapi.SocketPath(dir, name)}))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = syscall.Close(fd) })
		return fd
	}
	bind("dead")
	if err := syscall.Listen(bind("full"), 0); err != nil {
		t.Fatal(err)
	}
	first, _, err := endpoint.Dial(t.Context(), sockapi.SocketPath(dir, "full"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = first.Close() }()

	sessions, err := Sessions(t.Context(), dir)
	if err != nil || len(sessions) != 1 || sessions[0].Name != "full" || !sessions[0].Hung {
		t.Errorf("actual %+v, %v", sessions, err)
	}
}
