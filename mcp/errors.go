package mcp

import (
	"cmp"
	"errors"
	"io/fs"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

// The codes of the failures that never reach a session.
const (
	noSession       sockapi.Code = "no_session"
	severalSessions sockapi.Code = "several_sessions"
	sessionEnded    sockapi.Code = "session_ended"
	notResponding   sockapi.Code = "not_responding"
)

const dialogAdvice = "The agent is at a dialog, which read_pane shows. " +
	"Answer with send_keys if the decision is yours, or else ask the user."

// classifyError assigns err a code, and sets the call's advice if the tool set none.
func (c *toolCall) classifyError(err error) sockapi.Error {
	f := *sockapi.AsError(err)
	switch {
	case errors.Is(err, client.ErrNoSession), errors.Is(err, fs.ErrPermission):
		f.Code = noSession
	case errors.Is(err, client.ErrSeveralSessions):
		f.Code = severalSessions
	case errors.Is(err, client.ErrClosed):
		f.Code = sessionEnded
	case errors.Is(err, client.ErrNotResponding):
		f.Code = notResponding
	case errors.Is(err, client.ErrOwnPane):
		f.Code = sockapi.OwnPane
	case f.Code == sockapi.Blocked:
		c.hasPaneText = true
	}
	c.advice = cmp.Or(c.advice, getAdvice(f.Code))
	return f
}

func getAdvice(code sockapi.Code) string {
	switch code {
	case noSession, sessionEnded:
		return "Call list_sessions and attach_session, or request_session if there is none."
	case notResponding:
		return "The session is stopped or hung. Tell the user, and do not send text again before read_pane works."
	case severalSessions:
		return "Choose one with attach_session; list_sessions shows their panes."
	case sockapi.Private:
		return "Do not use it. If you need it, ask the user to make it public."
	case sockapi.OwnPane:
		return "Choose another pane from list_panes, or start one with open_pane."
	case sockapi.NoSuchPane, sockapi.PaneIsControl:
		return "Call list_panes for the ids and labels."
	case sockapi.PaneDead:
		return "See how it ended with read_pane, and start it again with open_pane."
	case sockapi.Blocked:
		return dialogAdvice
	case sockapi.Busy:
		return "Check with read_pane, and retry later. Do not interfere with the user's typing."
	case sockapi.NoTurn:
		return "Check with read_pane before you send it again. For a shell, use run_command."
	case sockapi.Timeout:
		return "Check with read_pane, or call wait_for to wait longer."
	case sockapi.Incomplete:
		return "Call read_pane with since and allow_loss for the remaining lines. Redirect a long output to a file."
	case sockapi.TooSmall:
		return "Give a larger pane as target, or free space with set_layout or close_pane."
	case sockapi.BadRequest:
		return "Correct the arguments and call again."
	}
	return "Call list_panes for the current state."
}
