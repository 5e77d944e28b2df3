package sockapi

import (
	"encoding/json/jsontext"
	"time"
)

// SourceArgs names a pane of another session.
type SourceArgs struct {
	Source string `json:"source" help:"SESSION:PANE, a session in the same socket directory and its pane's id, label or uid"`
	Focus  bool   `json:"focus,omitzero" help:"focus it"`
}

// RemotePaneResult is the result of mirror and take.
type RemotePaneResult struct {
	Pane PaneID `json:"pane" help:"its id in this session"`
}

// LinkRevision is the version of the protocol that mirrors and moves panes. Both sessions must have the same one.
const LinkRevision = 2

// LinkArgs is sent with one descriptor, the link: one end of a socket pair, which closes when the requesting session
// exits.
type LinkArgs struct {
	PaneArgs
	Revision int    `json:"sharing"`
	Version  string `json:"version"`
	// Session is the requesting session's name, and UID its unique id.
	Session string `json:"session"`
	UID     string `json:"uid"`
}

// A PaneTransfer is a pane's state as it is sent to another session. Packages term and panes encode its byte fields.
type PaneTransfer struct {
	Pane        PaneID `json:"pane"`
	Label       string `json:"label,omitempty"`
	Screen      []byte `json:"screen"`
	MirrorState []byte `json:"news"`
	// Terminal is the path of its program's terminal.
	Terminal string `json:"terminal,omitempty"`

	// The rest is for a move only.
	TransferState []byte `json:"belongings,omitempty"`
	// Sock and Dir are what its program was started with.
	Sock           string            `json:"sock,omitempty"`
	Dir            string            `json:"dir,omitempty"`
	Notes          map[string]string `json:"notes,omitempty"`
	SilenceTimeout time.Duration     `json:"silence,omitzero"`
	// AgentLink is its program's SSH_AUTH_SOCK, if that is a session's link.
	AgentLink string `json:"agentLink,omitempty"`
	// PersistedFields has the pane's fields in a saved session.
	PersistedFields jsontext.Value `json:"keepsakes,omitempty"`
	PID             int            `json:"pid,omitzero"`
	Input           []byte         `json:"input,omitempty"`
	// CommandPID is the program's pid. It differs from PID, the session leader's, under a supervisor.
	CommandPID int `json:"commandPid,omitzero"`
}
