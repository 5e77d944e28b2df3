package mcp

import (
	"context"
	"errors"

	"magmux/sockapi"
)

// A paneSummary is the part of a pane's state that helps a model choose what to do.
type paneSummary struct {
	Pane       sockapi.PaneID `json:"pane"`
	Label      string         `json:"label,omitempty"`
	Self       bool           `json:"self,omitzero"`
	Private    bool           `json:"private,omitzero"`
	Drawer     bool           `json:"drawer,omitzero"`
	State      sockapi.State  `json:"state"`
	ExitCode   *int           `json:"exitCode,omitzero"`
	Cmd        string         `json:"cmd,omitempty"`
	Command    string         `json:"command,omitempty"`
	Cwd        string         `json:"cwd,omitempty"`
	PID        int            `json:"pid,omitzero"`
	Controller string         `json:"controller,omitempty"`
	Agent      string         `json:"agent,omitempty"`
	Turn       int            `json:"turn,omitzero"`
	Blocked    string         `json:"blocked,omitempty"`
	Error      string         `json:"error,omitempty"`
}

func summarizePane(p sockapi.PaneState) paneSummary {
	summary := paneSummary{
		Pane:       p.Pane,
		Label:      p.Label,
		Private:    p.Private,
		Drawer:     p.Drawer,
		State:      p.State,
		Cmd:        p.Cmd,
		Command:    p.Command,
		Cwd:        p.Cwd,
		PID:        p.PID,
		Controller: p.Controller,
		Agent:      p.Agent,
		Turn:       p.Turn,
		Blocked:    p.Blocked,
		Error:      p.Error,
	}
	if p.Dead {
		summary.ExitCode = &p.ExitCode
	}
	return summary
}

func summarizeOpenPanes(all []sockapi.PaneState) []paneSummary {
	summaries := []paneSummary{}
	for _, p := range all {
		if !p.Closed && !p.Control {
			summaries = append(summaries, summarizePane(p))
		}
	}
	return summaries
}

func listPanes(ctx context.Context, c *toolCall, _ *sockapi.None) (result sessionSummary, err error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return result, err
	}
	return c.describeSession(ctx, conn)
}

func openPane(ctx context.Context, c *toolCall, args *sockapi.OpenPaneArgs) (result sockapi.OpenPaneResult, err error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return result, err
	}
	args.Tag = c.toolName
	return callVerb(ctx, conn, sockapi.OpenPane, *args)
}

func closePane(
	ctx context.Context, c *toolCall, args *sockapi.ClosePaneArgs,
) (result sockapi.ClosePaneResult, err error) {
	conn, err := c.connect(ctx, args.Pane)
	if err != nil {
		return result, err
	}
	args.Tag = c.toolName
	return callVerb(ctx, conn, sockapi.ClosePane, *args)
}

type layoutArgs struct {
	sockapi.LayoutArgs
	Master sockapi.PaneRef `json:"master,omitzero" help:"the pane to put first"`
}

func setLayout(ctx context.Context, c *toolCall, args *layoutArgs) (result sockapi.LayoutResult, err error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return result, err
	}
	result, err = callVerb(ctx, conn, sockapi.Layout, args.LayoutArgs)
	if err != nil || !args.Master.IsSet {
		return result, err
	}
	return callVerb(ctx, conn, sockapi.Promote, sockapi.PaneArgs{Pane: args.Master})
}

type readArgs struct {
	sockapi.CaptureArgs
	Since      *sockapi.Cursor `json:"since" help:"instead of the screen, the lines after this cursor; 0 is the start"`
	AllowLoss  bool            `json:"allow_loss" help:"with since: accept that old lines were dropped"`
	Transcript int             `json:"transcript" help:"add an agent's last N turns, from its own record"`
	Rest       string          `json:"rest" help:"alone: a handle from a truncated result"`
}

// A readPaneResult is a pane's state, with its screen or its new lines.
type readPaneResult struct {
	paneSummary
	*screen
	*newLines
	Alt        bool                     `json:"alt,omitzero"`
	Transcript []sockapi.TranscriptTurn `json:"transcript,omitzero"`
}

type screen struct {
	Screen     string `json:"screen"`
	Rows       int    `json:"rows"`
	Offset     int    `json:"offset"`
	Scrollback int    `json:"scrollback"`
	AtTop      bool   `json:"atTop"`
}

type newLines struct {
	Text    string         `json:"text"`
	Partial string         `json:"partial,omitempty"`
	Cursor  sockapi.Cursor `json:"cursor"`
	Lost    int            `json:"lost,omitzero"`
}

func readPane(ctx context.Context, c *toolCall, args *readArgs) (any, error) {
	switch {
	case args.Rest != "":
		return c.readRest(args.Rest)
	case args.Since != nil && (args.Offset != 0 || args.Lines != 0):
		return nil, sockapi.BadRequest.Errorf("offset and lines are for the screen, and cannot be used with since")
	}
	conn, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	r, err := c.readText(ctx, conn, args)
	if err != nil {
		return nil, err
	}
	state, err := conn.getPaneState(ctx, r.Pane)
	if err != nil {
		return nil, err
	}
	c.hasPaneText = true
	r.paneSummary = summarizePane(state)
	r.Self = conn.isOwnPane(r.Pane)
	if r.Alt && (args.Offset > 0 || args.Since != nil) {
		c.advice = "A full-screen program has no history: read its screen, or an agent's transcript."
	}
	if args.Transcript == 0 {
		return r, nil
	}
	transcriptArgs := sockapi.TranscriptArgs{PaneArgs: args.PaneArgs, Turns: args.Transcript}
	record, err := callVerb(ctx, conn, sockapi.Transcript, transcriptArgs)
	if errors.Is(err, sockapi.Unsupported) {
		c.advice, err = "This pane has no transcript: use offset or since for its history.", nil
	}
	r.Transcript = record.Turns
	return r, err
}

func (c *toolCall) readText(ctx context.Context, conn *connection, args *readArgs) (r readPaneResult, err error) {
	if args.Since != nil {
		readArgs := sockapi.ReadArgs{
			PaneArgs:  args.PaneArgs,
			Since:     *args.Since,
			AllowLoss: args.AllowLoss,
			Tag:       c.toolName,
		}
		read, err := callVerb(ctx, conn, sockapi.Read, readArgs)
		r.Pane, r.Alt = read.Pane, read.Alt
		r.newLines = &newLines{read.Text, read.Partial, read.Cursor, read.Lost}
		return r, err
	}
	args.Label = c.toolName
	capture, err := callVerb(ctx, conn, sockapi.Capture, args.CaptureArgs)
	r.Pane, r.Alt = capture.Pane, capture.Alt
	r.screen = &screen{capture.Text, capture.Rows, capture.Offset, capture.Scrollback, capture.AtTop}
	return r, err
}
