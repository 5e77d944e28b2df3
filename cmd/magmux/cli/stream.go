package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"magmux/sockapi"
	"magmux/sockapi/sanitize"
)

func newEventsCommand(in *invocation) *cobra.Command {
	cmd := &cobra.Command{Use: "events", Short: "Print the session's events as JSON Lines, until it ends"}
	return in.configureCommand(cmd, func(ctx context.Context, args []string) error {
		if err := parsePositionals(nil, args); err != nil {
			return err
		}
		c, err := in.connect(ctx)
		if err != nil {
			return err
		}
		for {
			line, err := c.Events().NextLine(ctx)
			if err == nil {
				_, err = os.Stdout.WriteString(sanitize.EscapeJSON(line))
			}
			if err != nil {
				return convertStreamError(err)
			}
		}
	})
}

func newSubscribeCommand(in *invocation) *cobra.Command {
	var args sockapi.PaneArgs
	cmd := &cobra.Command{Use: "subscribe [PANE]", Short: "Copy a pane's raw output to stdout, until its process exits"}
	positionals, _ := splitFields(cmd.Use, getFields(&args))
	cmd.ValidArgsFunction = in.completePositionals(positionals)
	in.configureCommand(cmd, func(ctx context.Context, words []string) error {
		if err := parsePositionals(positionals, words); err != nil {
			return err
		}
		return in.copyOutput(ctx, args.Pane)
	})
	cmd.Flag("json").Hidden = true
	return cmd
}

func (in *invocation) copyOutput(ctx context.Context, pane sockapi.PaneRef) error {
	c, err := in.connectToPanes(ctx, []*sockapi.PaneRef{&pane}, false)
	if err != nil {
		return err
	}
	// Copying a pane's output into the same pane would loop forever.
	if err := c.RefuseOwnPane(ctx, pane); err != nil {
		return err
	}
	tap, err := c.Tap(ctx, pane)
	if err != nil {
		return err
	}
	c.Close()
	for err == nil {
		chunk, nextErr := tap.Next(ctx)
		err = nextErr
		if len(chunk.Data) > 0 {
			_, err = os.Stdout.Write(chunk.Data)
		}
	}
	err = convertStreamError(err)
	if err == nil && tap.Lost() > 0 {
		return fmt.Errorf("%d bytes were dropped because stdout was read too slowly", tap.Lost())
	}
	return err
}

// convertStreamError converts the error that ended a stream to the subcommand's result.
func convertStreamError(err error) error {
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return exitError{statusTimeout, "timed out"}
	}
	return err
}
