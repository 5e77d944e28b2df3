package mcp

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

// A sessionSelector tracks the session that one caller's tools address.
type sessionSelector struct {
	// thread is the Codex thread that makes the calls, if they name one.
	thread string

	mu sync.Mutex
	// attachedSock is the socket that attach_session chose, if any.
	attachedSock string
	selected     *connection
	// open keeps connections after a change of session, because calls may still be waiting on them.
	open []*connection
	// lastOwnSock is the socket of the default session that last had this server's pane.
	lastOwnSock string
}

// A connection is a session client that has sent the caller's name.
type connection struct {
	*client.Client
	thread string
	// ownPane is the caller's pane, if it is one of this session's.
	ownPane atomic.Pointer[sockapi.PaneState]
}

func (c *connection) isClosed() bool {
	select {
	case <-c.Done():
		return true
	default:
		return false
	}
}

// getSelectedConnection selects the default session again if the previous connection has closed.
func (s *sessionSelector) getSelectedConnection(ctx context.Context, caller func() string) (*connection, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.selected != nil && !s.selected.isClosed() {
		return s.selected, nil
	}
	return s.selectSession(ctx, s.attachedSock, caller())
}

// attach leaves the default as it was if it fails.
func (s *sessionSelector) attach(ctx context.Context, sock, caller string) (*connection, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	conn, err := s.selectSession(ctx, sock, caller)
	if err == nil {
		s.attachedSock = sock
	}
	return conn, err
}

func (s *sessionSelector) selectSession(ctx context.Context, sock, caller string) (*connection, error) {
	s.open = slices.DeleteFunc(s.open, (*connection).isClosed)
	if s.reuseConnection(sock) {
		return s.selected, nil
	}
	ctx, stop := context.WithTimeout(ctx, responseTimeout)
	defer stop()
	if sock == "" && s.thread != "" {
		sock = findThreadSocket(ctx, s.thread)
	}
	found, err := dialSession(ctx, sock)
	if err != nil {
		return nil, err
	}
	if s.reuseConnection(found.Sock()) {
		found.Close()
		return s.selected, s.selected.refreshOwnPane(ctx)
	}
	conn := &connection{Client: found, thread: s.thread}
	err = conn.refreshOwnPane(ctx)
	if err == nil {
		err = conn.Pilot(ctx, sockapi.PilotArgs{Event: sockapi.RunHello, Client: caller})
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	s.selected = conn
	s.open = append(s.open, conn)
	return conn, nil
}

// reuseConnection chooses the open connection to a socket, if there is one.
func (s *sessionSelector) reuseConnection(sock string) bool {
	i := slices.IndexFunc(s.open, func(c *connection) bool { return c.Sock() == sock })
	if i >= 0 {
		s.selected = s.open[i]
	}
	return i >= 0
}

// dialSession prefers, of several sessions, the one that this server runs in: not every client passes MAGMUX_SOCK on.
func dialSession(ctx context.Context, sock string) (*client.Client, error) {
	found, err := client.Connect(ctx, sock)
	if errors.Is(err, client.ErrSeveralSessions) {
		all, _ := client.Sessions(ctx, "") // the error of Connect is returned instead
		for _, pid := range client.ListAncestors() {
			// A pane's process is checked before its parent, because the pane may have been moved to another session.
			hasPID := func(p sockapi.PaneState) bool { return p.PID == pid }
			runsPID := func(s client.Session) bool { return s.PID == pid || slices.ContainsFunc(s.Panes, hasPID) }
			if i := slices.IndexFunc(all, runsPID); i >= 0 {
				return client.Dial(ctx, all[i].Sock)
			}
		}
	}
	return found, err
}

// getDefaultSock is empty if the default is yet to be found.
func (s *sessionSelector) getDefaultSock() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.selected != nil && !s.selected.isClosed() {
		return s.selected.Sock()
	}
	return client.LocateSocket(s.attachedSock)
}

func (s *sessionSelector) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.open {
		conn.Close()
	}
}

func (c *connection) getPaneState(ctx context.Context, id sockapi.PaneID) (sockapi.PaneState, error) {
	list, err := callVerb(ctx, c, sockapi.List, sockapi.None{})
	if i := slices.IndexFunc(list.Panes, func(p sockapi.PaneState) bool { return p.Pane == id }); i >= 0 {
		return list.Panes[i], nil
	}
	return sockapi.PaneState{Pane: id}, err
}
