package event

import "magmux/sockapi"

// A TerminalID is the index of a user's terminal among those of the session.
type TerminalID int

// An OriginKind is the type of a command's caller.
type OriginKind uint8

// The kinds of caller.
const (
	// Internal is magmux itself. It gets no reply.
	Internal OriginKind = iota
	// Socket is a client of the socket. It gets a result or an error.
	Socket
	// Terminal is the user. An error is shown as a notice, and a result is dropped.
	Terminal
)

// An Origin identifies the caller of a command, so that the reply can reach it later.
type Origin struct {
	Kind OriginKind
	// Call is set for the kind Socket, and Terminal for the kind Terminal.
	Call     sockapi.Call
	Terminal TerminalID
	// Entry is the request's entry in the ledger, or 0.
	Entry sockapi.EntryID
}

// FromSocket returns the origin of a call on the socket.
func FromSocket(call sockapi.Call) Origin { return Origin{Kind: Socket, Call: call} }

// FromTerminal returns the origin of the user's input in terminal id.
func FromTerminal(id TerminalID) Origin { return Origin{Kind: Terminal, Terminal: id} }

// IsUser reports whether the caller is the user at a terminal.
func (o Origin) IsUser() bool { return o.Kind == Terminal }
