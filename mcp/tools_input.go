package mcp

import (
	"context"
	"errors"
	"fmt"

	"magmux/sockapi"
)

func sendKeys(ctx context.Context, c *toolCall, args *sockapi.SendArgs) (result sockapi.SendResult, err error) {
	conn, err := c.connect(ctx, args.Pane)
	if err != nil {
		return result, err
	}
	args.Label = c.toolName
	ctx, stop := context.WithTimeout(ctx, defaultTimeout) // it may queue behind other sends
	defer stop()
	return conn.Send(ctx, *args)
}

func sendAndWait(ctx context.Context, c *toolCall, args *sockapi.AskArgs) (any, error) {
	args.Label = c.toolName
	result, err := callWaitingVerb(ctx, c, sockapi.Ask, args, args.Pane)
	if errors.Is(err, sockapi.Timeout) {
		if turn := sockapi.AsError(err).Turn; turn != 0 {
			return c.newInFlightResult(args.Pane, turn), nil
		}
		c.advice = "Call wait_for with until settled, " +
			"and read_pane to see whether the text arrived, before you send it again."
	}
	c.adviseOnBlockedTurn(result.Pane, result.TurnReport)
	return result, err
}

func runCommand(ctx context.Context, c *toolCall, args *sockapi.RunArgs) (result sockapi.RunResult, err error) {
	args.Label = c.toolName
	result, err = callWaitingVerb(ctx, c, sockapi.Run, args, args.Pane)
	if errors.Is(err, sockapi.Timeout) {
		c.advice = "A typed command keeps running. " +
			"Follow it with wait_for or read_pane, or stop it with send_keys ctrl-c."
		if sockapi.AsError(err).Turn != 0 {
			c.advice = "The command keeps running. " +
				"Call wait_for with this pane and turn, or stop it with send_keys ctrl-c."
		}
	}
	return result, err
}

func waitFor(ctx context.Context, c *toolCall, args *sockapi.WaitArgs) (any, error) {
	args.Tag = c.toolName
	if args.Until == "" {
		args.Until = inferCondition(args)
	}
	panes := args.Panes
	if len(panes) == 0 {
		panes = []sockapi.PaneRef{args.Pane}
	}
	result, err := callWaitingVerb(ctx, c, sockapi.Wait, args, panes...)
	if errors.Is(err, sockapi.Timeout) && args.Until == sockapi.UntilTurn {
		return c.newInFlightResult(panes[0], args.Turn), nil
	}
	c.adviseOnBlockedTurn(result.Pane, result.TurnReport)
	return result, err
}

func inferCondition(args *sockapi.WaitArgs) sockapi.Condition {
	switch {
	case args.Turn != 0:
		return sockapi.UntilTurn
	case args.Pattern != "":
		return sockapi.UntilText
	case args.QuietMS != 0:
		return sockapi.UntilQuiet
	}
	return sockapi.UntilSettled
}

// A turnInFlight is a result and not an error, because after an error a model tends to resend its instruction.
type turnInFlight struct {
	sockapi.PaneArgs
	sockapi.TurnReport
}

func (c *toolCall) newInFlightResult(pane sockapi.PaneRef, turn int) turnInFlight {
	c.advice = "The agent is still working. Do not send it again: call wait_for with this pane and turn."
	return turnInFlight{sockapi.PaneArgs{Pane: pane}, sockapi.TurnReport{Turn: turn, Outcome: sockapi.TurnInFlight}}
}

func (c *toolCall) adviseOnBlockedTurn(pane sockapi.PaneID, turn sockapi.TurnReport) {
	if turn.Outcome != sockapi.TurnBlocked {
		return
	}
	c.advice = fmt.Sprintf("%s Then call wait_for with pane %d", dialogAdvice, pane)
	if turn.Turn != 0 {
		c.advice += fmt.Sprint(" and turn ", turn.Turn)
	}
	c.advice += "."
}
