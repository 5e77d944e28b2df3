// Package sockettest creates socket files for tests.
package sockettest

import (
	"net"
	"os"
	"testing"

	"magmux/sockapi/expect"
)

// CreateDirectory is t.TempDir without the test's name, which would make a socket path too long.
func CreateDirectory(t testing.TB) string {
	t.Helper()
	directory, err := os.MkdirTemp("", "sock")
	expect.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(directory) })
	return directory
}

// CreateStaleSocket leaves a socket file at path to which no process is bound.
func CreateStaleSocket(t testing.TB, path string) {
	t.Helper()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	expect.NoError(t, err)
	listener.SetUnlinkOnClose(false)
	expect.NoError(t, listener.Close())
}
