package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/shellwords"
)

type sessionSummary struct {
	ID      string        `json:"id"`
	PID     int           `json:"pid,omitzero"`
	Sock    string        `json:"sock"`
	Default bool          `json:"default,omitzero"`
	Hung    bool          `json:"hung,omitzero"`
	Panes   []paneSummary `json:"panes"`
}

type sessionList struct {
	Sessions []sessionSummary `json:"sessions"`
}

func listSessions(ctx context.Context, c *toolCall, _ *sockapi.None) (result sessionList, err error) {
	found, err := client.Sessions(ctx, "")
	if err != nil {
		return result, err
	}
	selected := c.selector.getDefaultSock()
	isSelected := func(s client.Session) bool { return s.Sock == selected }
	if selected != "" && !slices.ContainsFunc(found, isSelected) {
		// the session and its directory may no longer exist
		elsewhere, _ := client.Sessions(ctx, filepath.Dir(selected))
		if i := slices.IndexFunc(elsewhere, isSelected); i >= 0 {
			found = append(found, elsewhere[i])
		}
	}
	summaries := make([]sessionSummary, len(found))
	for i, s := range found {
		summaries[i] = sessionSummary{
			ID: s.Name, PID: s.PID, Sock: s.Sock, Hung: s.Hung, Panes: summarizeOpenPanes(s.Panes),
			Default: isSelected(s) || selected == "" && len(found) == 1,
		}
	}
	c.hasPaneText = len(found) > 0
	if !c.hasPaneText {
		c.advice = "No session is running in " + client.GetSocketDirectory() + ". Call request_session."
	}
	return sessionList{summaries}, nil
}

type attachArgs struct {
	ID   string `json:"id" help:"give one of id, pid and sock"`
	PID  int    `json:"pid"`
	Sock string `json:"sock"`
}

func (a *attachArgs) locateSocket(ctx context.Context) (sock string, err error) {
	switch {
	case a.Sock != "":
		return filepath.Abs(a.Sock)
	case a.ID == "" && a.PID == 0:
		return "", sockapi.BadRequest.Errorf("give the id, pid or sock of a session from list_sessions")
	}
	name := cmp.Or(a.ID, strconv.Itoa(a.PID))
	if sockapi.IsAllDigits(name) { // a session with an id has no pid in its socket's name
		all, _ := client.Sessions(ctx, "") // the dial reports any error
		if i := slices.IndexFunc(all, func(s client.Session) bool { return strconv.Itoa(s.PID) == name }); i >= 0 {
			return all[i].Sock, nil
		}
	}
	return client.LocateSocket(name), nil
}

func attachSession(ctx context.Context, c *toolCall, args *attachArgs) (result sessionSummary, err error) {
	sock, err := args.locateSocket(ctx)
	if err != nil {
		return result, err
	}
	conn, err := c.selector.attach(ctx, sock, c.getClientName())
	if err != nil {
		c.advice = "Call list_sessions to see which are running."
		return result, err
	}
	return c.describeSession(ctx, conn)
}

func (c *toolCall) describeSession(ctx context.Context, conn *connection) (sessionSummary, error) {
	list, err := callVerb(ctx, conn, sockapi.List, sockapi.None{})
	panes := summarizeOpenPanes(list.Panes)
	for i := range panes {
		panes[i].Self = conn.isOwnPane(panes[i].Pane)
	}
	c.hasPaneText = true
	return sessionSummary{ID: sockapi.SessionName(conn.Sock()), PID: conn.PID(), Sock: conn.Sock(), Panes: panes}, err
}

type requestArgs struct {
	Cmd string `json:"cmd" help:"what its first pane should run"`
	ID  string `json:"id" help:"a name for it"`
}

func requestSession(ctx context.Context, c *toolCall, args *requestArgs) (any, error) {
	id := cmp.Or(args.ID, "agent")
	if err := sockapi.CheckID(id); err != nil {
		return nil, sockapi.BadRequest.Errorf("id: %v", err)
	}
	switch conn, err := c.connect(ctx); {
	case err == nil:
		c.advice = "This session is running already, and the other tools use it. Call open_pane."
		return c.describeSession(ctx, conn)
	case errors.Is(err, client.ErrSeveralSessions):
		c.advice = "Sessions are running already. Choose one with attach_session."
		return listSessions(ctx, c, nil)
	}
	instruction := "Ask the user to run this command in a terminal that they can watch. Do not run it yourself."
	if os.Getenv("TMUX") != "" {
		instruction = "You are inside tmux: with your own tmux tools, split a pane and run this command there. " +
			"With none, ask the user to."
	}
	c.advice = fmt.Sprintf("%s Then call attach_session with id %q.", instruction, id)
	return struct {
		Command string `json:"command"`
	}{buildStartCommand(id, cmp.Or(args.Cmd, os.Getenv("SHELL"), "sh"))}, nil
}

// buildStartCommand uses this executable's path and socket directory, because another terminal has a different
// environment.
func buildStartCommand(id, cmd string) string {
	program, _ := os.Executable()
	words := []string{cmp.Or(program, "magmux"), "--id", id, "-c", "-e", cmd}
	if dir := client.GetSocketDirectory(); dir != sockapi.DefaultDir {
		words = append(words, "--sock-dir", dir)
	}
	return shellwords.Quote(words...)
}
