package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

// panelTimeout limits a pilot request, which signals do not cancel.
const panelTimeout = 30 * time.Second

// executeRun performs one run, and reports its start and finish to the panel.
func executeRun(ctx context.Context, o options, keys secrets, out console) error {
	if client.LocateSocket("") == "" {
		return errors.New("MAGMUX_SOCK is not set: run the pilot in a magmux pane, or set it to a session's socket")
	}
	c, err := client.Connect(ctx, "")
	if err != nil {
		return err
	}
	defer c.Close()
	s := session{client: c, pane: client.Pane(o.pane), out: out}
	if err := c.RefuseOwnPane(ctx, s.pane.Pane); err != nil {
		return err
	}
	o.goal = keys.redact(o.goal)

	// Report the start even without a model, so that the panel shows why the run failed.
	m, err := resolveModel(o.model)
	start := sockapi.PilotArgs{
		Event: sockapi.RunStart, Client: "magmux-pilot", Pane: s.pane.Pane, Goal: o.goal, Steps: o.steps,
		Model: keys.redact(m.name),
	}
	if err := reportToPanel(ctx, c, start); err != nil {
		return err
	}
	var summary string
	if err == nil {
		out.printf("%s steers pane %s: %s", m, o.pane, o.goal)
		p := pilot{options: o, session: s, keys: keys, out: out}
		summary, err = p.runModelLoop(cancelOnDisconnect(ctx, c), m)
	}
	if err != nil {
		summary = err.Error()
	} else {
		out.printf("finished: %s", summary)
	}

	finish := sockapi.PilotArgs{Event: sockapi.RunFinish, Summary: keys.redact(summary), Failed: err != nil}
	// The session may exit as soon as the run finishes, as with -x 0.
	if finishErr := reportToPanel(ctx, c, finish); finishErr != nil && !errors.Is(finishErr, client.ErrClosed) {
		return errors.Join(err, fmt.Errorf("cannot close the run on the panel: %w", finishErr))
	}
	return err
}

func reportToPanel(ctx context.Context, c *client.Client, args sockapi.PilotArgs) error {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), panelTimeout)
	defer stop()
	return c.Pilot(ctx, args)
}

// cancelOnDisconnect returns a context that is canceled when c closes, which aborts a pending model request.
func cancelOnDisconnect(ctx context.Context, c *client.Client) context.Context {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		<-c.Done()
		cancel(client.ErrClosed)
	}()
	return ctx
}
