package event

import (
	"magmux/model/effect"
	"magmux/model/settings"
	"magmux/panes"
	"magmux/sockapi"
)

// Output to callers. It is queued like any event, so that it leaves in the order of its causes.
type (
	// Replied carries the result of a command to its caller.
	Replied struct {
		SessionEvent
		Origin Origin
		Result any
		Err    error
		// IsFallback is set after a panic. The reply is then dropped if the call already has one.
		IsFallback bool
	}
	// Broadcast carries an event to every socket client.
	Broadcast struct {
		SessionEvent
		Event sockapi.Event
	}
	// Notice carries a short message to every terminal.
	Notice struct {
		SessionEvent
		panes.Notice
	}
	// TextCopied carries the text that a program has put on the clipboard.
	TextCopied struct {
		SessionEvent
		Text string
	}
)

// Socket clients and terminals.
type (
	// ClientConnected follows the connection of a socket client.
	ClientConnected struct {
		SessionEvent
		Client sockapi.ClientID
	}
	// RequestReceived precedes the dispatch of each request. Verb is nil if the request is malformed.
	RequestReceived struct {
		SessionEvent
		Client sockapi.ClientID
		Verb   *sockapi.VerbInfo
	}
	// ClientDisconnected follows the end of a socket client's connection.
	ClientDisconnected struct {
		SessionEvent
		Client sockapi.ClientID
	}
	// TerminalAttached follows each attach.
	TerminalAttached struct{ SessionEvent }
	// TerminalDetached follows a detach, or the loss of the terminal.
	TerminalDetached struct{ SessionEvent }
	// TerminalFocused reports that the terminal's window is in the foreground again.
	TerminalFocused struct{ SessionEvent }
	// KeyPressed follows every key press of the user's.
	KeyPressed struct{ SessionEvent }
	// PanelInput carries a key, or else a number of rows to scroll back, to the control panel.
	PanelInput struct {
		SessionEvent
		Terminal TerminalID
		Key      string
		RowCount int
	}
)

// Changes to the session.
type (
	// OpenQueued reports that a new pane is waiting for its process.
	OpenQueued struct {
		SessionEvent
		Origin Origin
	}
	// OpenFinished follows each OpenQueued. Err is set if no pane was opened.
	OpenFinished struct {
		SessionEvent
		Origin Origin
		Err    error
	}
	// InspectionFinished follows each result of an inspection, also for a process that has ended.
	InspectionFinished struct {
		SessionEvent
		Run effect.RunID
	}
	// LayoutChanged follows each recomputation of the panes' positions.
	LayoutChanged struct{ SessionEvent }
	// FocusChanged follows a move of the focus. Either id may be sockapi.NoPane.
	FocusChanged struct {
		SessionEvent
		From, To sockapi.PaneID
	}
	// StructureChanged is deferred after a change to anything that a saved session holds.
	StructureChanged struct {
		SessionEvent
		Cause Cause
	}
	// SaveCompleted follows each write of the session's file. Writes are numbered from 1.
	SaveCompleted struct {
		SessionEvent
		WriteNumber int
		Err         error
	}
	// SettingsChanged follows a reload of the configuration.
	SettingsChanged struct {
		SessionEvent
		Previous settings.Settings
	}
	// PilotRunChanged follows the start or the end of a driver's run.
	PilotRunChanged struct{ SessionEvent }
	// ActivityChanged reports that a pane may have become idle, active or blocked.
	ActivityChanged struct{ SessionEvent }
	// CompletionChanged is deferred when the last pane that -w waits for may be done.
	CompletionChanged struct{ SessionEvent }
	// SessionEnding makes each submodel answer its pending calls.
	SessionEnding struct{ SessionEvent }
	// SessionEnded is deferred after SessionEnding, for the last effects.
	SessionEnded struct{ SessionEvent }
)

// A Cause is the type of the message that led to a change.
type Cause uint8

// The causes.
const (
	// ByOther is a process's exit, a timer or the mouse.
	ByOther Cause = iota
	ByKey
	// ByRequest is a request on the socket, or a later step of opening or fetching a pane.
	ByRequest
	// ByTransfer is the end of a move to another session.
	ByTransfer
)
