package main

import (
	"context"
	"errors"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

// A session is the connection to the agent pane that the pilot drives.
type session struct {
	client *client.Client
	pane   sockapi.PaneArgs
	out    console
}

// sendInstruction sends text and returns its turn once that has ended. Dialogs are hidden from the model, because only
// the user may answer them.
func (s session) sendInstruction(ctx context.Context, label, text string) (sockapi.TurnReport, error) {
	for {
		// Wait for any open dialog first, such as the directory trust dialog.
		if _, err := s.waitUntilUnblocked(ctx, sockapi.WaitArgs{Until: sockapi.UntilSettled}); err != nil {
			return sockapi.TurnReport{}, err
		}
		result, err := s.client.Ask(ctx, sockapi.AskArgs{PaneArgs: s.pane, Text: text, Label: label})
		switch {
		case errors.Is(err, sockapi.Blocked): // a dialog opened after the wait, and nothing was submitted
		case err == nil && result.Outcome == sockapi.TurnBlocked:
			return s.waitUntilUnblocked(ctx, sockapi.WaitArgs{Until: sockapi.UntilTurn, Turn: result.Turn})
		default:
			return result.TurnReport, err
		}
	}
}

// waitUntilUnblocked repeats a wait until its outcome is not blocked. A wait returns immediately while a dialog is
// open, so it is retried only after an event, of any type.
func (s session) waitUntilUnblocked(ctx context.Context, args sockapi.WaitArgs) (sockapi.TurnReport, error) {
	args.PaneArgs = s.pane
	var lastQuestion string
	for {
		result, err := s.client.Wait(ctx, args)
		if err != nil || result.Outcome != sockapi.TurnBlocked {
			return result.TurnReport, err
		}
		if result.Blocked != lastQuestion {
			lastQuestion = result.Blocked
			s.out.printf("⚠ waiting for you to answer in pane %d: %s", result.Pane, lastQuestion)
		}
		if _, err := s.client.Events().NextLine(ctx); err != nil {
			return sockapi.TurnReport{}, errors.Join(client.ErrClosed, ctx.Err())
		}
	}
}
