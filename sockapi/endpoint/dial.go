package endpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"runtime"
	"syscall"
	"time"

	"magmux/sockapi"
)

// ErrNoSession means that no session is listening on the socket.
var ErrNoSession = errors.New("no session is running")

const (
	// restoreTimeout bounds the wait for a session to bind its removed socket again.
	restoreTimeout = 2 * time.Second
	// listenTimeout bounds the wait for a bound socket that refuses connections, as it does just before listen(2).
	listenTimeout = 100 * time.Millisecond
	redialDelay   = 2 * time.Millisecond
)

// An unreachableError reports a session that is running but accepts no connection now. It matches EAGAIN, which Linux
// returns for a full listen queue.
type unreachableError struct{ path, cause string }

func (e unreachableError) Error() string {
	return fmt.Sprintf("session %s is running, but its socket %s %s", sockapi.SessionName(e.path), e.path, e.cause)
}

func (unreachableError) Unwrap() error { return syscall.EAGAIN }

// Dial connects to a session of this user's, and returns its pid. A running session
// whose socket was removed is asked to bind it again. The error is ErrNoSession only if
// no session is running there, and matches EAGAIN for one that is stopped or too busy.
func Dial(ctx context.Context, path string) (conn *net.UnixConn, pid int, err error) {
	return dial(ctx, path, runtime.GOOS == "darwin")
}

// dial takes refusesWhenFull for a system on which a full listen queue gives ECONNREFUSED, as a dead socket does.
func dial(ctx context.Context, path string, refusesWhenFull bool) (conn *net.UnixConn, pid int, err error) {
	for start := time.Now(); ; {
		conn, pid, err = dialOnce(ctx, path)
		refused := errors.Is(err, syscall.ECONNREFUSED)
		var timeout time.Duration
		switch {
		case errors.Is(err, syscall.EAGAIN):
			return nil, 0, unreachableError{path, "has a full listen queue"}
		case !refused && !errors.Is(err, fs.ErrNotExist):
			return conn, pid, err
		case refused && refusesWhenFull && IsBound(path):
			timeout, err = listenTimeout, unreachableError{path, "has a full listen queue"}
		case requestRestore(path):
			timeout, err = restoreTimeout, unreachableError{path, "was removed, and it has not bound that again"}
		default:
			return nil, 0, fmt.Errorf("%w on %s", ErrNoSession, path)
		}
		select {
		case <-time.After(redialDelay):
		case <-ctx.Done():
		}
		if time.Since(start) > timeout || ctx.Err() != nil {
			return nil, 0, err
		}
	}
}

// dialOnce checks the file's owner before it dials, because any user can create a socket in /tmp. It checks the
// listener's user afterwards, in case the file was replaced in between.
func dialOnce(ctx context.Context, path string) (conn *net.UnixConn, pid int, err error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, 0, err
	}
	if info.Mode().Type() != fs.ModeSocket || !isOwnFile(info) {
		return nil, 0, fmt.Errorf("%s is not a socket of yours: %w", path, fs.ErrPermission)
	}
	conn, err = new(net.Dialer).DialUnix(ctx, "unix", nil, &net.UnixAddr{Net: "unix", Name: path})
	if err != nil {
		return nil, 0, err
	}
	pid, err = GetPeerPID(conn)
	if err != nil {
		return nil, 0, errors.Join(fmt.Errorf("%s: %w", path, err), conn.Close())
	}
	return conn, pid, nil
}

// GetPeerPID returns the pid at the other end of conn, or an error if that process belongs to another user.
func GetPeerPID(conn *net.UnixConn) (pid int, err error) {
	raw, _ := conn.SyscallConn() // fails only for a nil connection
	var uid int
	controlErr := raw.Control(func(fd uintptr) { uid, pid, err = getPeerCredentials(int(fd)) })
	err = cmp.Or(controlErr, err)
	if err == nil && uid != os.Geteuid() {
		err = fmt.Errorf("another user is at its other end: %w", fs.ErrPermission)
	}
	return pid, err
}
