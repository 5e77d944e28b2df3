package event

import "magmux/panes/agent"

// The lifecycle of a pane.
type (
	// PaneOpened follows the start of a new pane's process, once the pane is in the layout.
	PaneOpened struct {
		PaneEvent
		Origin Origin
		// Tag is the caller's label for the ledger.
		Tag string
	}
	// PaneReceived follows the arrival of another session's pane, as a mirror or by a move.
	PaneReceived struct{ PaneEvent }
	// PaneMoved follows the commit of a move to another session. The pane is closed next.
	PaneMoved struct{ PaneEvent }
	// PaneClosed follows the conversion of a pane to a tombstone. Its fields describe the pane just before.
	PaneClosed struct {
		PaneEvent
		WasDoneByIdling, WasAgentErrored bool
		// PendingExitStatus is set if the process had exited while its last output was being scanned.
		PendingExitStatus *int
	}
	// PaneReleased is the last event about a closed pane. Each submodel deletes its state for the pane.
	PaneReleased struct {
		PaneEvent
		// EndsEmptySession is set if the session ends when no pane is left.
		EndsEmptySession bool
	}
)

// The lifecycle of a pane's process.
type (
	// ProcessStarted follows each successful Spawn.
	ProcessStarted struct{ PaneEvent }
	// InputClosed reports that a pane can take no more input, for the reason Err.
	InputClosed struct {
		PaneEvent
		Err error
	}
	// ProcessExited follows the exit of a pane's process.
	ProcessExited struct{ PaneEvent }
	// ProcessEnded is the last event about a process that has exited, or whose pane was closed or respawned.
	ProcessEnded struct{ PaneEvent }
	// RespawnStarted reports that an exited pane is starting its command again.
	RespawnStarted struct{ PaneEvent }
	// ProcessInspected follows a lookup of a pane's foreground job.
	ProcessInspected struct {
		PaneEvent
		HasJob, IsAtPrompt, HasForegroundChanged bool
	}
)

// Changes to a pane.
type (
	// StateChanged requests a new snapshot of the pane for socket clients and mirrors.
	StateChanged struct{ PaneEvent }
	// StateBroadcast follows each such snapshot.
	StateBroadcast struct{ PaneEvent }
	// PaneRenamed follows a change of label.
	PaneRenamed struct {
		PaneEvent
		PreviousLabel string
	}
	// PrivacyChanged follows a change of privacy. If Err is set, every driver's access to the pane ends with it.
	PrivacyChanged struct {
		PaneEvent
		Err error
	}
	// PaneResized follows a change of size, or a new snapshot in a mirror. The output that follows is a redraw.
	PaneResized struct{ PaneEvent }
	// EmulatorReplaced follows the replacement of the pane's screen by an empty one.
	EmulatorReplaced struct{ PaneEvent }
	// PaneReset follows the recovery from a panic. Pending requests for the pane fail with Err.
	PaneReset struct {
		PaneEvent
		Err             error
		WasTrackerReset bool
	}
	// MirrorUpdated follows a batch of output in a mirror.
	MirrorUpdated struct {
		PaneEvent
		HasBell bool
	}
)

// Input to a pane.
type (
	// UserTyped follows a key or a paste of the user's, here or in a mirror.
	UserTyped struct {
		PaneEvent
		// Data is the input in the legacy key encoding, or the end of a long paste.
		Data    []byte
		IsEnter bool
	}
	// CommandTyped follows a command line that magmux typed at the user's request.
	CommandTyped struct{ PaneEvent }
	// SendQueued follows each new send.
	SendQueued struct{ PaneEvent }
	// SendWritten follows each step of a send.
	SendWritten struct {
		PaneEvent
		Data   []byte
		IsKeys bool
	}
	// SendQueueEmptied follows the end of a pane's last pending send.
	SendQueueEmptied struct{ PaneEvent }
)

// The agent in a pane.
type (
	// TrackerUpdated must follow every call that may change a pane's agent.Tracker.
	TrackerUpdated struct{ PaneEvent }
	// AgentChanged follows each new revision of the tracker.
	AgentChanged struct{ PaneEvent }
	// AgentStatusChanged follows each change of agent.Status.
	AgentStatusChanged struct{ PaneEvent }
	// TranscriptUpdated follows a change in the agent's own files.
	TranscriptUpdated struct{ PaneEvent }
	// TurnEnded follows the end of a turn. It also follows each time that the turn blocks, with the same id.
	TurnEnded struct {
		PaneEvent
		Turn agent.Turn
	}
)
