package effect

import "magmux/sockapi"

// The session that receives a pane, as a mirror or by a move.
type (
	// Fetch requests a pane from another session. Its result is Fetched.
	// The event loop keeps the connection until AcceptPane or Terminate.
	Fetch struct {
		Run  RunID
		Sock string
		Move bool
		Args sockapi.LinkArgs
	}
	// Fetched is the result of Fetch.
	Fetched struct {
		Run      RunID
		Transfer sockapi.PaneTransfer
		Err      error
	}
	// AcceptPane starts a mirror's link, or commits a move. Its result precedes every other message.
	AcceptPane struct{ Run RunID }
	// PaneAccepted is the result of AcceptPane.
	PaneAccepted struct {
		Run RunID
		Err error
	}
)

// The session that a pane is moved from, in order.
type (
	// Freeze pauses a process's output and input. Its results are Frozen and, finally, TransferEnded.
	Freeze struct {
		Run  RunID
		Call sockapi.Call
	}
	// Frozen follows the last Output before OfferTransfer.
	Frozen struct{ Run RunID }
	// OfferTransfer answers the call of Freeze with Transfer, the queued input and the descriptors.
	OfferTransfer struct {
		Run      RunID
		Call     sockapi.Call
		Transfer sockapi.PaneTransfer
	}
	// AbortTransfer ends a move at once. The move is undone unless it is already committed.
	AbortTransfer struct{ Run RunID }
	// TransferEnded reports which session has the process.
	TransferEnded struct {
		Run         RunID
		IsCommitted bool
	}
)

func (Fetch) effect()         {}
func (AcceptPane) effect()    {}
func (Freeze) effect()        {}
func (OfferTransfer) effect() {}
func (AbortTransfer) effect() {}
