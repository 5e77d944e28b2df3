package sockapi

import (
	"fmt"
	"hash/fnv"
	"path/filepath"
	"strings"
	"time"
)

// A SessionKind is a session's relation to terminals.
type SessionKind string

// The kinds.
const (
	// ForegroundSession ends with the terminal that it started in.
	ForegroundSession SessionKind = "foreground"
	// BackgroundSession was started by attach, and keeps running while detached.
	BackgroundSession SessionKind = "background"
	// HeadlessSession was started with no terminal. A terminal may attach to it.
	HeadlessSession SessionKind = "headless"
)

// DefaultName returns the name of a user's session for a directory, whose path has no links in it.
func DefaultName(dir string, uid int) string {
	const maxBaseLength = 32
	words := strings.FieldsFunc(filepath.Base(dir), func(r rune) bool { return !strings.ContainsRune(idCharacters, r) })
	base := strings.Trim(strings.Join(words, "-"), "-")
	if base == "" {
		base = "session"
	}
	hash := fnv.New32a()
	_, _ = fmt.Fprint(hash, uid, dir) // writing to a hash never fails
	return fmt.Sprintf("%.*s-%08x", maxBaseLength, base, hash.Sum32())
}

// DetachResult is the result of detach.
type DetachResult struct {
	Detached bool `json:"detached" help:"false if no terminal was attached"`
}

// SwitchArgs names the session that the terminal switches to.
type SwitchArgs struct {
	To    string  `json:"to" help:"the other session's name, or the path of its socket"`
	Dir   string  `json:"dir,omitempty" help:"if it is not running, start it in this directory, an absolute path"`
	Focus PaneRef `json:"focus,omitzero" help:"the pane of that session to focus"`
}

// A Destination is a session for a terminal to go to.
type Destination struct {
	Sock string `json:"sock"`
	// Dir, if set, is where to start the session if it is not running.
	Dir string `json:"dir,omitempty"`
	// Focus, if set, is the pane to focus. The switch fails if that pane does not exist.
	Focus PaneRef `json:"focus,omitzero"`
}

// AttachRevision is the version of the protocol between an attached client and its session. Additions do not change it.
// A session rejects a client with another revision.
const AttachRevision = 1

// The indexes of the descriptors sent with attach.
//
// The control socket is one end of a socket pair, and represents the client from then on. It carries control bytes to
// the session and a DetachMessage to the client, and its closing notifies each side that the other has exited. The
// ordinary connection can be closed, so that no event ever wakes the client.
const (
	AttachInput = iota
	AttachOutput
	AttachControlSocket
	// AttachRecording is there only with --record.
	AttachRecording
)

// The bytes that a client writes to its control socket. Others are ignored.
const (
	ControlResize = 'w'
	ControlDetach = 'r'
)

// AttachArgs describes a client and its terminal.
type AttachArgs struct {
	Revision int    `json:"handover"`
	Version  string `json:"version"`
	// Env is the client's environment, and Theme its --theme.
	Env   []string `json:"env"`
	Theme string   `json:"theme,omitempty"`
	Focus PaneRef  `json:"focus,omitzero"`
	// IfFree makes the request fail with Busy if another terminal is attached.
	IfFree bool `json:"ifFree,omitzero"`
	// Notice is shown once the terminal is attached.
	Notice string `json:"notice,omitempty"`
	// Recorded is how long the recording has been going.
	Recorded time.Duration `json:"recorded,omitzero"`
}

// AttachResult confirms that the terminal is attached.
type AttachResult struct {
	// Log is the file that has the session's stderr, if one does.
	Log string `json:"log,omitempty"`
}

// A DetachReason is why a session released a terminal.
type DetachReason string

// The reasons. A client treats an unknown one as Detached.
const (
	Detached  DetachReason = "detached"
	TakenOver DetachReason = "taken_over"
	Switched  DetachReason = "switched"
	Ended     DetachReason = "ended"
)

// A DetachMessage is the JSON that a session writes to the control socket after it has released the terminal.
type DetachMessage struct {
	Reason DetachReason `json:"reason"`
	// Next is where a Switched terminal goes.
	Next Destination `json:"next,omitzero"`
	// Status is an Ended session's, and Report has lines for stderr.
	Status int      `json:"status,omitzero"`
	Report []string `json:"report,omitempty"`
	// RestoreFailed is set if the bytes that reset the session's terminal modes could not be written.
	RestoreFailed bool `json:"unrestored,omitzero"`
}

// SaveResult is the result of save.
type SaveResult struct {
	Path  string `json:"path" help:"the saved file"`
	Panes int    `json:"panes" help:"how many panes it has; with none there is no file"`
}

// A Session is a magmux that is running.
type Session struct {
	// Name is its --id, or else its pid.
	Name string `json:"name"`
	Sock string `json:"sock"`
	PID  int    `json:"pid,omitzero"`
	SessionInfo
	// Hung is set if the session did not respond within a second. SessionInfo and Panes are then empty.
	Hung  bool        `json:"hung,omitzero"`
	Panes []PaneState `json:"panes,omitempty"`
}
