package client

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
)

const uidVariable = "MAGMUX_PANE_UID"

// findInheritedPane returns the open pane whose uid is MAGMUX_PANE_UID. A mirror has its own uid.
func findInheritedPane(panes []sockapi.PaneState) (own sockapi.PaneState, found bool) {
	uid := os.Getenv(uidVariable)
	hasUID := func(p sockapi.PaneState) bool { return uid != "" && p.UID == uid && !p.Closed }
	if i := slices.IndexFunc(panes, hasUID); i >= 0 {
		return panes[i], true
	}
	return own, false
}

// containsOwnProcess distinguishes this process's pane from a restored copy: a session that was killed during a pane's
// move is restored with a new process under the same uid.
func containsOwnProcess(p sockapi.PaneState) bool { return p.PID == 0 || runsUnder(p.PID) }

// FindCurrentSocket returns the socket of the session that has this process's pane now, or "" outside any.
func FindCurrentSocket(ctx context.Context) string {
	sock := LocateSocket("")
	if os.Getenv(uidVariable) == "" {
		return sock
	}
	c, err := dialCurrentSession(ctx, sock)
	if err != nil {
		return sock
	}
	defer c.Close()
	return c.sock
}

// dialCurrentSession dials the session in MAGMUX_SOCK, or the one to which this process's pane was moved.
// A running program's environment cannot be changed, so it still names the first.
func dialCurrentSession(ctx context.Context, sock string) (*Client, error) {
	c, err := Dial(ctx, sock)
	if os.Getenv(uidVariable) == "" {
		return c, err
	}
	if err == nil && c.hasOwnPane(ctx) {
		return c, nil
	}
	destination := findMoveDestination(ctx, sock)
	if destination == "" {
		return c, err
	}
	if err == nil {
		c.Close()
	}
	return Dial(ctx, destination)
}

// hasOwnPane reports whether the session's first snapshot has this process's pane.
func (c *Client) hasOwnPane(ctx context.Context) bool {
	select {
	case <-c.snapshotReceived:
		own, found := sockapi.FindPane(c.firstSnapshot, os.Getenv(uidVariable))
		return found && containsOwnProcess(own)
	case <-time.After(queryTimeout): // the pane may have been moved before the session hung
	case <-ctx.Done():
	}
	return false
}

// findMoveDestination returns the socket of the session that this process's pane was moved to. It returns "" unless the
// pane started in the session from, because MAGMUX_SOCK may name another session deliberately.
func findMoveDestination(ctx context.Context, from string) string {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	socks, _ := endpoint.ListSockets(filepath.Dir(from)) // the caller reports the dial error
	for session := range QuerySessions(ctx, slices.DeleteFunc(socks, func(sock string) bool { return sock == from })) {
		if own, found := findInheritedPane(session.Panes); found && own.MovedFrom == from {
			return session.Sock
		} else if found && containsOwnProcess(own) {
			break
		}
	}
	return ""
}
