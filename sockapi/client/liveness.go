package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
)

// ErrNotResponding means that the session's process exists, but is stopped or hung. A request that was already written
// is still executed if the session continues.
var ErrNotResponding = errors.New("not responding")

// A call that has no reply yet probes its session at intervals that double from the first to the last.
// The session has as long as that interval to respond, and at least minResponseTimeout.
const (
	firstProbeInterval = time.Second
	lastProbeInterval  = 16 * time.Second
	minResponseTimeout = 4 * time.Second
)

// A livenessMonitor distinguishes a slow request from a stopped session. The calls of one client share it and its
// probes.
type livenessMonitor struct {
	// probe reports whether the session responds within timeout.
	probe func(timeout time.Duration) bool

	mu           sync.Mutex
	probedAt     time.Time
	unresponsive bool
}

// watch returns a context that is canceled with ErrNotResponding if the session stops responding.
// A call that is answered within firstProbeInterval costs one timer.
func (m *livenessMonitor) watch(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(firstProbeInterval, func() {
		for interval := firstProbeInterval; ctx.Err() == nil && m.isResponding(interval); {
			interval = min(2*interval, lastProbeInterval)
			select {
			case <-time.After(interval):
			case <-ctx.Done():
			}
		}
		cancel(ErrNotResponding)
	})
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

// isResponding reuses a probe that was in progress, or that succeeded within interval.
func (m *livenessMonitor) isResponding(interval time.Duration) bool {
	calledAt := time.Now()
	m.mu.Lock()
	defer m.mu.Unlock()
	if age := calledAt.Sub(m.probedAt); age >= interval || age >= 0 && m.unresponsive {
		m.unresponsive = !m.probe(max(interval, minResponseTimeout))
		m.probedAt = time.Now()
	}
	return !m.unresponsive
}

// probeSocket waits for the first snapshot on a new connection. On the client's own,
// a request could be queued behind an open_pane, or behind the limit of open requests.
func probeSocket(sock string, timeout time.Duration) (responding bool) {
	// Steps, and not one deadline: time for which this process was stopped too must not count.
	const step = 500 * time.Millisecond
	stepCount := timeout / step
	conn, _, err := endpoint.Dial(context.Background(), sock)
	for ; errors.Is(err, syscall.EAGAIN) && stepCount > 0; stepCount-- { // the backlog is full
		time.Sleep(step)
		conn, _, err = endpoint.Dial(context.Background(), sock)
	}
	if err != nil {
		return !errors.Is(err, syscall.EAGAIN) // a session that is ending has removed its socket
	}
	defer func() { _ = conn.Close() }()
	for range max(1, stepCount) {
		_ = conn.SetReadDeadline(time.Now().Add(step))
		if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
			return true
		}
	}
	return false
}

// WaitUntilResponding returns once the session has sent its first snapshot, or else ErrNotResponding. After that error
// nothing has been written, so a stopped session has nothing to execute later.
func (c *Client) WaitUntilResponding(ctx context.Context) error {
	ctx, stop := c.liveness.watch(ctx)
	defer stop()
	select {
	case <-c.snapshotReceived:
		return nil
	case <-ctx.Done():
		return c.describeContextError(ctx, "")
	}
}

// describeContextError is newContextError for a context from livenessMonitor.watch.
func (c *Client) describeContextError(ctx context.Context, detail string) error {
	if errors.Is(context.Cause(ctx), ErrNotResponding) {
		return fmt.Errorf("session %s (pid %d) is %w%s", sockapi.SessionName(c.sock), c.pid, ErrNotResponding, detail)
	}
	return newContextError(ctx)
}
