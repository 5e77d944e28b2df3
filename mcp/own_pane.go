package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

// getCurrentConnection returns the session that the tools address. Unless one was attached, it follows this server's
// pane, and hasMoved is set for the first call after a move.
func (s *sessionSelector) getCurrentConnection(
	ctx context.Context, caller func() string,
) (conn *connection, hasMoved bool, err error) {
	conn, err = s.getSelectedConnection(ctx, caller)
	if err != nil {
		return nil, false, err
	}
	s.mu.Lock()
	isAttached, lastOwnSock := s.attachedSock != "", s.lastOwnSock
	s.mu.Unlock()
	if !isAttached && conn.ownPane.Load() == nil && s.thread == "" {
		return conn, false, nil
	}
	// A pane can be moved at any time: out of this session, or into it.
	err = conn.refreshOwnPane(ctx)
	if isAttached || err != nil && !errors.Is(err, client.ErrClosed) {
		return conn, false, err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if conn.ownPane.Load() == nil || err != nil {
		conn, err = s.selectSession(ctx, "", caller())
		if err != nil {
			return nil, false, err
		}
	}
	s.lastOwnSock = conn.Sock()
	return conn, lastOwnSock != "" && lastOwnSock != s.lastOwnSock, nil
}

func (c *connection) refreshOwnPane(ctx context.Context) error {
	list, err := callVerb(ctx, c, sockapi.List, sockapi.None{})
	own, found := client.FindCallerPane(list.Panes, c.thread)
	// A private pane hides its pid and thread.
	if previous := c.ownPane.Load(); !found && previous != nil {
		isSame := func(p sockapi.PaneState) bool { return p.UID == previous.UID && !p.Closed && p.AgentSession == "" }
		if i := slices.IndexFunc(list.Panes, isSame); i >= 0 {
			own, found = list.Panes[i], true
		}
	}
	if found {
		c.ownPane.Store(&own)
	} else if err == nil {
		c.ownPane.Store(nil)
	}
	return err
}

func (c *connection) isOwnPane(id sockapi.PaneID) bool {
	own := c.ownPane.Load()
	return own != nil && own.Pane == id
}

func (c *connection) rejectOwnPane(refs []sockapi.PaneRef) error {
	own := c.ownPane.Load()
	for _, ref := range refs {
		switch {
		case own == nil:
		case !ref.IsSet: // the session would default to its only pane
			return sockapi.BadRequest.Errorf("pane is missing")
		case ref.Matches(*own):
			return fmt.Errorf("pane %d is %w: you would be driving yourself", own.Pane, client.ErrOwnPane)
		}
	}
	return nil
}
