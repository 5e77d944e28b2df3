package client

import (
	"context"

	"magmux/sockapi"
)

// A Tap is one pane's raw output. It has a connection of its own, so its
// buffer and its losses are its own, and a flood delays no reply to the client.
type Tap struct {
	client *Client
	pane   sockapi.PaneID
}

// A Chunk is the next bytes of a tap, or else how many were lost at that point.
type Chunk struct {
	Data []byte
	Lost int
}

// Tap follows a pane's output from now until its process exits. The context
// bounds only this call, and closing the client does not close the tap.
func (c *Client) Tap(ctx context.Context, pane sockapi.PaneRef) (*Tap, error) {
	own, err := Dial(ctx, c.sock)
	if err != nil {
		return nil, err
	}
	subscribed, err := own.Subscribe(ctx, sockapi.PaneArgs{Pane: pane})
	if err != nil {
		own.Close()
		return nil, err
	}
	go func() {
		// The reply follows the last output and, unlike the exit event, is never dropped.
		defer own.Close()
		untilExit := sockapi.WaitArgs{PaneArgs: ID(subscribed.Pane), Until: sockapi.UntilExit}
		// The tap stays open while the session is stopped: closing it would look like the end of the output.
		_, _ = own.roundTrip(context.WithoutCancel(ctx), sockapi.Wait.VerbInfo, &untilExit)
	}()
	return &Tap{client: own, pane: subscribed.Pane}, nil
}

// Next waits for a chunk. After the last one it returns io.EOF.
func (t *Tap) Next(ctx context.Context) (Chunk, error) {
	for {
		event, err := t.client.events.Next(ctx)
		switch e := event.(type) {
		case nil:
			return Chunk{}, err
		case sockapi.Output:
			return Chunk{Data: e.Data}, nil
		case sockapi.OutputDropped:
			return Chunk{Lost: e.Bytes}, nil
		}
	}
}

// Lost returns how many bytes have been lost so far.
func (t *Tap) Lost() int { return t.client.events.LostOutput(t.pane) }

// Close stops the output. What has arrived can still be read.
func (t *Tap) Close() { t.client.Close() }
