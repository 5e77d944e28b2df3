package client

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
)

// queryTimeout is how long a listing waits for a session.
const queryTimeout = time.Second

// QuerySessions sends the session on each of socks as soon as it responds, or as Hung after a second. The channel is
// closed after the last, and need not be drained.
func QuerySessions(ctx context.Context, socks []string) <-chan Session {
	found := make(chan Session, len(socks))
	var probes sync.WaitGroup
	for _, sock := range socks {
		probes.Go(func() {
			if session := probeSession(ctx, sock); session.Sock != "" {
				found <- session
			}
		})
	}
	go func() {
		probes.Wait()
		close(found)
	}()
	return found
}

// probeSession returns the zero Session if none listens on sock. It uses no Client, whose buffer and goroutine would
// dominate the cost of a long list.
func probeSession(ctx context.Context, sock string) Session {
	ctx, stop := context.WithTimeout(ctx, queryTimeout)
	defer stop()
	conn, pid, err := endpoint.Dial(ctx, sock)
	session := Session{Name: sockapi.SessionName(sock), Sock: sock, PID: pid, Hung: true}
	if !indicatesListener(err) {
		return Session{}
	} else if err != nil {
		return session
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	// it has no arguments, so it cannot fail
	request, _ := sockapi.EncodeRequest(sockapi.Capabilities.VerbInfo, 1, sockapi.None{})
	_, _ = conn.Write(request) // a session that is ending sends only its snapshot
	for lines := bufio.NewReader(conn); ; {
		line, err := lines.ReadBytes('\n')
		switch {
		case err != nil && session.Hung && ctx.Err() == nil: // the session ended during the query
			return Session{}
		case err != nil:
			return session
		case sockapi.ParseLineType(line) == "reply":
			session.SessionInfo, _ = sockapi.DecodeReply[sockapi.SessionInfo](line) // an error reply leaves it empty
			return session
		case session.Hung:
			if snapshot, ok := sockapi.DecodeEvent(line).(sockapi.Snapshot); ok {
				session.Hung, session.Panes = false, snapshot.Panes
			}
		}
	}
}

// FindCurrentSocketIn is FindCurrentSocket for a caller that has already queried sessions, and must not wait for a hung
// one again.
func FindCurrentSocketIn(sessions []Session) string {
	sock := LocateSocket("")
	current := sock
	for _, s := range sessions {
		switch own, found := findInheritedPane(s.Panes); {
		case !found || sock == "":
		case s.Sock == sock && containsOwnProcess(own):
			return sock
		case own.MovedFrom == sock:
			current = s.Sock
		}
	}
	return current
}

// IsListening reports whether a session, hung or not, listens on sock. It does not wait for a response.
func IsListening(sock string) bool {
	conn, _, err := endpoint.Dial(context.Background(), sock)
	if err == nil {
		_ = conn.Close()
	}
	return indicatesListener(err)
}

// GetDefaultName returns the name that attach gives the session of a directory, whose path is absolute.
func GetDefaultName(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	return sockapi.DefaultName(resolved, os.Geteuid()), err
}

// QuerySession returns the session that listens on sock, which may be Hung.
func QuerySession(ctx context.Context, sock string) (Session, error) {
	session := probeSession(ctx, sock)
	if session.Sock == "" && ctx.Err() == nil {
		return session, fmt.Errorf("%w on %s", ErrNoSession, sock)
	}
	return session, ctx.Err()
}
