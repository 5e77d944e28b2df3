package client

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"strconv"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/nowait"
)

const (
	// cancelGracePeriod is how long to wait for the session's reply after the context is done.
	cancelGracePeriod = time.Second
	// maxTimeout bounds the deadlines that are sent as a timeout. A session would reject a much longer one.
	maxTimeout = 300 * 24 * time.Hour
)

// Call sends a request and returns its result.
//
// A verb that waits uses the context's deadline as its timeout, and is canceled with the context. In both cases the
// error comes from the session: it describes the pane's state and has the id of any turn. Other verbs are executed even
// if the caller stops waiting.
//
// With or without a deadline, a call fails with ErrNotResponding if the session is stopped or hung.
func Call[A, R any](ctx context.Context, c *Client, verb sockapi.Verb[A, R], args A) (R, error) {
	return callVerb[R](ctx, c, verb.VerbInfo, &args)
}

// Do is Call for a verb that is chosen at run time. args points to the verb's
// arguments, whose timeout it may shorten.
func (c *Client) Do(ctx context.Context, verb *sockapi.VerbInfo, args any) (jsontext.Value, error) {
	return callVerb[jsontext.Value](ctx, c, verb, args)
}

func callVerb[R any](ctx context.Context, c *Client, verb *sockapi.VerbInfo, args any) (result R, err error) {
	ctx, stop := c.liveness.watch(ctx)
	defer stop()
	line, err := c.roundTrip(ctx, verb, args)
	if errors.Is(err, sockapi.Canceled) {
		err = c.describeContextError(ctx, "; it may still execute the request if it continues")
	}
	if err != nil {
		return result, err
	}
	return sockapi.DecodeReply[R](line)
}

// roundTrip writes a request and returns the line of its reply.
func (c *Client) roundTrip(ctx context.Context, verb *sockapi.VerbInfo, args any) ([]byte, error) {
	waiter, waits := args.(sockapi.Waiter)
	if deadline, ok := ctx.Deadline(); ok && waits {
		clampTimeout(waiter.GetTimeoutArgs(), time.Until(deadline))
	}
	id, replyChannel := c.lastID.Add(1), make(chan []byte, 1)
	c.pendingCalls.Store(id, replyChannel)
	defer c.pendingCalls.Delete(id)
	if err := c.writeRequest(ctx, verb, id, args); err != nil {
		return nil, err
	}
	line, err := c.waitForReply(ctx, replyChannel)
	if err != nil && ctx.Err() != nil && waits {
		return c.cancelWait(ctx, id, replyChannel)
	}
	return line, err
}

func clampTimeout(timeout *sockapi.TimeoutArgs, remaining time.Duration) {
	// Rounding up keeps the timeout from coming before the deadline, and from being 0, which is none.
	ms := int(max(0, remaining.Milliseconds())) + 1
	if remaining < maxTimeout && (timeout.TimeoutMS == 0 || ms < timeout.TimeoutMS) {
		timeout.TimeoutMS = ms
	}
}

func (c *Client) waitForReply(ctx context.Context, replyChannel <-chan []byte) ([]byte, error) {
	select {
	case line := <-replyChannel:
		return line, nil
	case <-ctx.Done():
		return nil, newContextError(ctx)
	case <-c.done:
		if len(replyChannel) > 0 { // a session's last replies arrive just before it disconnects
			return <-replyChannel, nil
		}
		return nil, ErrClosed
	}
}

// cancelWait ends a wait whose context is done, and returns the session's reply to it.
func (c *Client) cancelWait(ctx context.Context, id uint64, replyChannel <-chan []byte) ([]byte, error) {
	// After a deadline, the session's timeout error is imminent and more informative than a cancellation.
	if errors.Is(ctx.Err(), context.Canceled) {
		cancel := sockapi.CancelArgs{Request: strconv.AppendUint(nil, id, 10)}
		go func() { _ = c.writeRequest(context.WithoutCancel(ctx), sockapi.Cancel.VerbInfo, 0, cancel) }()
	}
	graceCtx, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelGracePeriod)
	defer stop()
	line, err := c.waitForReply(graceCtx, replyChannel)
	if err != nil {
		return nil, newContextError(ctx)
	}
	return line, nil
}

// newContextError returns the error of a done context as a *sockapi.Error.
func newContextError(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return sockapi.Timeout.Errorf("timed out before the session answered")
	}
	return sockapi.Canceled.Errorf("canceled before the session answered")
}

// writeRequest starts writing a request. A started line is always completed, in the background if the socket is full,
// because a partial line would corrupt the next.
func (c *Client) writeRequest(ctx context.Context, verb *sockapi.VerbInfo, id uint64, args any) error {
	if ctx.Err() != nil {
		return newContextError(ctx)
	}
	line, err := sockapi.EncodeRequest(verb, id, args)
	if err != nil {
		return err
	}
	select {
	case c.writeLock <- struct{}{}:
	case <-ctx.Done():
		return newContextError(ctx)
	case <-c.done:
		return ErrClosed
	}
	line = line[nowait.Write(c.raw, line):]
	if len(line) == 0 {
		<-c.writeLock
		return nil
	}
	go func() {
		_, _ = c.conn.Write(line) // the reader detects a broken connection
		<-c.writeLock
	}()
	return nil
}
