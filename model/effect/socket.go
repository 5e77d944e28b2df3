package effect

import (
	"magmux/panes/agent"
	"magmux/sockapi"
)

type (
	// SendSnapshot sends a new socket client its first event.
	SendSnapshot struct {
		Client   sockapi.ClientID
		Snapshot sockapi.Snapshot
	}
	// Reply answers a call with Result, or with Err if that is set.
	Reply struct {
		Call   sockapi.Call
		Result any
		Err    error
	}
	// Broadcast sends an event to every socket client.
	Broadcast struct{ Event sockapi.Event }

	// VerifyCaller checks whether a caller's process runs inside a pane. Its result precedes every other message.
	// It carries the work that depends on the result: Request if that is set, and otherwise Hook.
	VerifyCaller struct {
		Run     RunID
		Call    sockapi.Call
		Hook    agent.HookCall
		Request *sockapi.Request
	}
	// CallerVerified is the result of VerifyCaller.
	CallerVerified struct {
		VerifyCaller
		Inside bool
	}
)

func (SendSnapshot) effect() {}
func (Reply) effect()        {}
func (Broadcast) effect()    {}
func (VerifyCaller) effect() {}
