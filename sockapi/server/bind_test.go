package server

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
	"magmux/sockapi/sockettest"
)

func TestBindReplacesOnlyStaleSocketAndSetsMode0600(t *testing.T) {
	dir := sockettest.CreateDirectory(t)
	path, file := sockapi.SocketPath(dir, "ci"), sockapi.SocketPath(dir, "file")
	sockettest.CreateStaleSocket(t, path)
	listener, err := bindSocket(path)
	expect.NoError(t, err)
	defer func() { _ = listener.Close() }()
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the socket is %v, %v", info, err)
	}
	expect.NoError(t, os.WriteFile(file, nil, 0o600))
	for _, taken := range []string{path, file} {
		if _, err := bindSocket(taken); err == nil {
			t.Errorf("%s was replaced", taken)
		}
	}
}

func TestLockPathIsMutuallyExclusive(t *testing.T) {
	path := sockapi.SocketPath(sockettest.CreateDirectory(t), "work")
	for range 50 {
		var wg sync.WaitGroup
		lockHolders := make(chan io.Closer, 8)
		for range cap(lockHolders) {
			wg.Go(func() {
				unlock, err := lockPath(path)
				if err != nil {
					t.Error(err)
					return
				}
				defer unlock()
				if _, err := os.Lstat(path); err != nil {
					file, _ := os.Create(path)
					lockHolders <- file
				}
			})
		}
		wg.Wait()
		if len(lockHolders) != 1 {
			t.Fatalf("%d held the lock at once", len(lockHolders))
		}
		expect.NoError(t, errors.Join((<-lockHolders).Close(), os.Remove(path)))
	}
	if _, err := os.Lstat(path + ".lock"); err == nil {
		t.Error("the lock is left behind")
	}
}

// A socket that is bound but not listening gives ECONNREFUSED on every system, as a full listen queue does on macOS.
func TestBindKeepsBoundSocketThatRefusesConnections(t *testing.T) {
	path := sockapi.SocketPath(sockettest.CreateDirectory(t), "busy")
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	expect.NoError(t, err)
	defer func() { _ = syscall.Close(fd) }()
	expect.NoError(t, syscall.Bind(fd, &syscall.SockaddrUnix{Name: path}))
	original, err := os.Lstat(path)
	expect.NoError(t, err)
	if _, err := bindSocket(path); err == nil {
		t.Error("bind replaced the socket")
	}
	current, err := os.Lstat(path)
	expect.NoError(t, err)
	expect.Equal(t, "the same file", os.SameFile(original, current), true)
}
