package attach

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/endpoint"
	"magmux/sockapi/peer"
)

// startTimeout bounds the wait for a new session's first panes.
const startTimeout = 30 * time.Second

// A request describes one attempt to attach to a session.
type request struct {
	sockapi.Destination
	// flags are used only if the session has to be started.
	flags  []string
	notice string
	ifFree bool
}

func (r request) name() string { return sockapi.SessionName(r.Sock) }

// attachOrStart attaches the terminal to a session. If none is running and r.Dir is set, it starts one first.
func (c *attachClient) attachOrStart(ctx context.Context, r request) (*attachment, error) {
	if err := waitForForeground(); err != nil {
		return nil, err
	}
	r.Sock = endpoint.ResolveSocketPath(r.Sock)
	a, err := c.attachRunning(ctx, r)
	if r.Dir == "" || !isSessionMissing(err) {
		return a, err
	}
	if !errors.Is(err, client.ErrNoSession) { // the session is shutting down, and still holds its socket
		waitForSocketRemoval(ctx, r.Sock)
	}
	started, startErr := c.startSession(ctx, r)
	r.Sock = endpoint.ResolveSocketPath(r.Sock)
	if startErr != nil {
		// If two clients start the session at once, one fails and attaches to the other's session.
		a, err = c.attachRunning(ctx, r)
		if isSessionMissing(err) {
			err = fmt.Errorf("cannot start %s: %w", r.name(), startErr)
		}
		return a, err
	}
	started.Close()
	r.flags = nil
	a, err = c.attachRunning(ctx, r)
	if isSessionMissing(err) { // a short -w run has already finished: return its status
		ctx, cancel := context.WithTimeout(ctx, startTimeout)
		defer cancel()
		if ended := started.WaitForExit(ctx); ended != nil {
			return nil, ended
		}
	}
	return a, err
}

// isSessionMissing reports whether err means that there was no session, or that it exited before it replied.
func isSessionMissing(err error) bool {
	return slices.ContainsFunc([]error{client.ErrNoSession, io.EOF, syscall.EPIPE, syscall.ECONNRESET},
		func(cause error) bool { return errors.Is(err, cause) })
}

func waitForSocketRemoval(ctx context.Context, sock string) {
	const pollInterval = 10 * time.Millisecond
	for deadline := time.Now().Add(replyTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		peerConn, err := peer.Dial(ctx, sock)
		if err != nil {
			return
		}
		peerConn.Close()
	}
}

// attachRunning attaches the terminal to a running session.
func (c *attachClient) attachRunning(ctx context.Context, r request) (a *attachment, err error) {
	peerConn, err := peer.Dial(ctx, r.Sock)
	if errors.Is(err, endpoint.ErrNoSession) {
		return nil, err
	}
	if len(r.flags) > 0 {
		r.notice = r.name() + " was already running, so the start-up flags were ignored"
	}
	if err == nil {
		defer peerConn.Close()
		a, err = c.sendTerminal(ctx, peerConn, r)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot attach to %s: %w", r.name(), err)
	}
	if len(r.flags) > 0 {
		a.detachNotice = r.notice
	}
	return a, nil
}

func (c *attachClient) startSession(ctx context.Context, r request) (*client.Client, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// the error from exec would name the program, not r.Dir
	if info, err := os.Stat(r.Dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a directory", r.Dir)
	}
	cols, rows := c.terminal.Size()
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	return client.Start(ctx, client.StartOptions{
		Program: program, Name: r.name(), SockDir: filepath.Dir(r.Sock), WorkDir: r.Dir, Warnings: os.Stderr,
		Flags: append(slices.Clip(r.flags), "--for-attach", "--theme="+c.Theme),
		Env:   []string{"COLUMNS=" + strconv.Itoa(cols), "LINES=" + strconv.Itoa(rows)},
	})
}
