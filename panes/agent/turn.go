package agent

import "time"

// Status is the state of the agent in a pane.
type Status uint8

const (
	// Absent means that no agent runs in the pane.
	Absent Status = iota
	// Starting agents cannot accept a prompt yet.
	Starting
	// Ready agents wait for a prompt and have no response to show: they are new, cleared or interrupted.
	Ready
	// Working lasts from a driver's prompt, or the agent's own start of work, until the response is available.
	Working
	// Finished agents have responded.
	Finished
	// Blocked agents wait at a dialog, which typed text could answer by accident.
	Blocked
	// Errored agents have failed a turn.
	Errored
	// Exited follows an agent that quit or crashed, until something else is entered in the pane.
	Exited
)

func (s Status) String() string {
	return [...]string{"absent", "starting", "ready", "working", "finished", "blocked", "errored", "left"}[s]
}

// IsPresent reports whether an agent is running.
func (s Status) IsPresent() bool { return s != Absent && s != Exited }

// An Outcome is the state of a turn.
type Outcome uint8

const (
	// TurnOpen is in progress, or submitted and not yet started.
	TurnOpen Outcome = iota
	// TurnFinished has its response.
	TurnFinished
	// TurnErrored was ended by an error in the agent.
	TurnErrored
	// TurnBlocked waits at a dialog. Once that is answered it is open again, under the same id.
	TurnBlocked
	// TurnInterrupted was ended by a key, a denied permission or the agent's exit, or never started.
	TurnInterrupted
)

func (o Outcome) String() string {
	return [...]string{"open", "finished", "errored", "blocked", "interrupted"}[o]
}

// A TurnID numbers a pane's turns from 1, across every program that the pane runs.
type TurnID int

// A Turn is the work from a prompt to its response. The response also covers prompts sent during the turn.
type Turn struct {
	ID      TurnID
	Outcome Outcome
	// Signal is the signal that determined Outcome.
	Signal Signal

	Prompt, Response string
	// isResponseTruncated is true if Response is only the tail of the output. Only the latest such turn keeps
	// fullResponse.
	isResponseTruncated bool
	fullResponse        string
	// Tool is the last tool used.
	Tool, Model string
	// Error is why the turn failed or never started. Question is the text of the dialog that blocks it.
	Error, Question string
	// Background is true if the response is complete but a task that the turn started is still running.
	Background bool

	// SendCount is the number of drivers' prompts that the turn answers.
	SendCount int
	// StartedAt is zero until the agent is observed to start on the prompt.
	StartedAt, EndedAt time.Time
}

// A Signal is a source of information about a pane's state. A greater value outranks a lesser one.
type Signal uint8

// The signals, in order of rank. Those up to PromptMark only end a driver's turn in a program that is not an agent.
const (
	NoSignal Signal = iota
	Silence
	PasteMode
	PromptMark
	Transcript
	Hook
	Screen
	Title
	StatusFile
	Report
	Process
)

func (s Signal) String() string {
	return [...]string{
		"input", "silence", "paste mode", "prompt mark", "transcript", "hook", "screen", "title", "status file",
		"report", "process",
	}[s]
}

// WireName returns the signal's value in the inputSignal field.
func (s Signal) WireName() string {
	switch s {
	case NoSignal:
		return ""
	case Silence:
		return "idle"
	case PasteMode:
		return "2004"
	case PromptMark, Report:
		return "osc"
	case Title:
		return "title"
	}
	return "ctrl"
}
