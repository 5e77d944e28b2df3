package effect

import (
	"magmux/panes/match"
	"magmux/panes/term"
	"magmux/sockapi"
)

type (
	// Output is a batch of a process's output. Data is valid only during the one Update.
	Output struct {
		Run  RunID
		Data []byte
		// Bounded lets Update stop after a fixed amount of work, and emit Redeliver for the rest of Data.
		Bounded bool
	}
	// Redeliver requests the last Size bytes of a bounded Output again, before any later output of its run.
	Redeliver struct{ Size int }
	// OutputClosed follows the last Output of every process on a PTY.
	OutputClosed struct{ Run RunID }
	// ForwardOutput sends a pane's raw output to its subscribers. The data is that of the current Output.
	ForwardOutput struct {
		Clients []sockapi.ClientID
		Output  sockapi.Output
	}

	// WriteLog appends text to a pane's log. The pane's output is paused until it is written.
	WriteLog struct {
		Run   RunID
		Pane  sockapi.PaneID
		Label string
		Text  []byte
		// Last is set if the pane has closed, and its log gets no more text.
		Last bool
	}
	// CloseLogs finishes every log that still waits for OutputClosed. Update accepts it after Finish.
	CloseLogs struct{}

	// SaveImage writes an image that a process sent, and then removes the oldest images in Dir.
	// A failure is reported by TaskCompleted.
	SaveImage struct {
		Run   RunID
		Dir   string
		Image *term.Image
	}

	// Scan matches patterns against lines. Its result is Scanned. The scans of one pane run in
	// order and pause its output, so an expensive pattern slows that pane and no other.
	Scan struct {
		Run      RunID
		Patterns *match.Set
		Lines    []byte
	}
	// StopScans interrupts the pending scans. Each still has a result.
	StopScans struct{ Run RunID }
	// Scanned is the result of Scan. It returns Lines, so that the buffer can be reused.
	Scanned struct {
		Run     RunID
		Matches []match.Match
		Lines   []byte
	}
)

func (Redeliver) effect()     {}
func (ForwardOutput) effect() {}
func (WriteLog) effect()      {}
func (SaveImage) effect()     {}
func (Scan) effect()          {}
func (StopScans) effect()     {}
