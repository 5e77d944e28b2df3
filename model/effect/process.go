package effect

import (
	"magmux/panes/agent"
	"magmux/panes/program"
)

// A RunID identifies one process of one pane, or one link to another session. A respawned pane
// gets a new one, so a late message about the old process cannot affect the new process.
type RunID int

// The lifecycle of a process.
type (
	// Spawn starts a process. Its result is Started.
	Spawn struct {
		Run  RunID
		Spec program.Spec
		// SessionDir is the working directory if Spec has none.
		SessionDir string
	}
	// Started is the result of Spawn.
	Started struct {
		Run RunID
		PID int
		// Dir is where the process started. For a shell it may be an ancestor of a deleted directory.
		Dir string
		Err error
	}
	// Resize sets the size of a process's PTY.
	Resize struct {
		Run        RunID
		Cols, Rows int
	}
	// Exited follows the last Output of the process itself.
	Exited struct {
		Run    RunID
		Status int
	}
	// Terminate signals a process and its Unix session, and closes its PTY.
	Terminate struct {
		Run RunID
		// Force kills the processes that remain. Only then is there a result, Terminated.
		Force bool
		// HangUpOnly sends no signal: the jobs of a shell that has exited see only the PTY close.
		HangUpOnly bool
	}
	// Terminated is the result of a forced Terminate.
	Terminated struct{ Run RunID }
)

// The input of a process.
type (
	// Write queues input for a process. See Delivered.
	Write struct {
		Run RunID
		program.Input
		// AskReader requests Delivered.QuickEnter.
		AskReader bool
		// Reader, if not 0, is the PID that the input is for. Nothing is written unless it is in the foreground.
		Reader int
	}
	// Delivered is the result of a Write of a driver's input. For the user's input it is sent only on failure.
	Delivered struct {
		Run    RunID
		Source program.Source
		Err    error
		// QuickEnter is set if the program that is reading accepts an Enter without a delay.
		QuickEnter bool
	}
)

// Queries about the programs that run on a PTY.
type (
	// Inspect looks up the foreground program. Its result is Inspected.
	Inspect struct {
		Run RunID
		// Report is the last directory that the pane reported.
		Report program.DirectoryReport
	}
	// Inspected is the result of Inspect.
	Inspected struct {
		Run        RunID
		Foreground program.Foreground
		// Job has every program of the foreground job, parents first.
		Job []agent.Program
	}
	// InspectInput checks whether any process would read a line. Its result precedes every other message.
	InspectInput struct{ Run RunID }
	// InputInspected is the result of InspectInput.
	InputInspected struct {
		Run RunID
		program.InputState
		// Job is as in Inspected. The reader may be an agent that has not been recognized yet.
		Job []agent.Program
	}
	// FindReader identifies the program that would read input. Its result precedes
	// every other message, so no input or output can come between them.
	FindReader struct{ Run RunID }
	// ReaderFound is the result of FindReader.
	ReaderFound struct {
		Run    RunID
		Reader program.Reader
	}
)

func (Spawn) effect()        {}
func (Resize) effect()       {}
func (Terminate) effect()    {}
func (Write) effect()        {}
func (Inspect) effect()      {}
func (InspectInput) effect() {}
func (FindReader) effect()   {}
