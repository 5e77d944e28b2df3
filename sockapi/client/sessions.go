package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
)

const sockVariable = "MAGMUX_SOCK"

// ErrSeveralSessions means that no session was named, and more than one is running.
var ErrSeveralSessions = errors.New("several sessions are running")

// GetSocketDirectory returns the directory of session sockets: MAGMUX_SOCK_DIR, or else /tmp.
func GetSocketDirectory() string { return cmp.Or(os.Getenv("MAGMUX_SOCK_DIR"), sockapi.DefaultDir) }

// LocateSocket returns the socket of the session whose id or pid is name, in GetSocketDirectory. A name with a slash is
// a path. For an empty name it returns MAGMUX_SOCK, which may be empty.
func LocateSocket(name string) string {
	switch {
	case name == "":
		return os.Getenv(sockVariable)
	case strings.Contains(name, "/"):
		return name
	}
	return endpoint.ResolveSocketPath(sockapi.SocketPath(GetSocketDirectory(), name))
}

// Connect dials the session that LocateSocket returns, or if that is empty, the only session in GetSocketDirectory. It
// never substitutes another session for a named one that has ended. In a pane that was moved, MAGMUX_SOCK resolves to
// the session that has the pane now.
func Connect(ctx context.Context, name string) (*Client, error) {
	if sock := LocateSocket(name); sock != "" && name == "" {
		return dialCurrentSession(ctx, sock)
	} else if sock != "" {
		return Dial(ctx, sock)
	}
	socks, err := endpoint.ListSockets(GetSocketDirectory())
	if err != nil {
		return nil, err
	}
	if len(socks) > 1 {
		socks = slices.DeleteFunc(socks, func(sock string) bool { return !IsListening(sock) })
	}
	switch len(socks) {
	case 0:
		return nil, fmt.Errorf("%w in %s", ErrNoSession, GetSocketDirectory())
	case 1:
		return Dial(ctx, socks[0])
	}
	names := make([]string, len(socks))
	for i, sock := range socks {
		names[i] = sockapi.SessionName(sock)
	}
	return nil, fmt.Errorf("%w: %s", ErrSeveralSessions, strings.Join(names, ", "))
}

// indicatesListener reports whether the error of a dial shows a running session, including one whose backlog is full.
func indicatesListener(err error) bool { return err == nil || errors.Is(err, syscall.EAGAIN) }

// A Session describes a running magmux.
type Session = sockapi.Session

// Sessions lists this user's sessions in dir, sorted by name. An empty dir means GetSocketDirectory. An empty list is
// not an error.
func Sessions(ctx context.Context, dir string) ([]Session, error) {
	socks, err := endpoint.ListSockets(cmp.Or(dir, GetSocketDirectory()))
	if err != nil {
		return nil, err
	}
	sessions := []Session{}
	for session := range QuerySessions(ctx, socks) {
		sessions = append(sessions, session)
	}
	slices.SortFunc(sessions, func(a, b Session) int { return cmp.Compare(a.Name, b.Name) })
	return sessions, ctx.Err()
}
