// Package program has the value types and pure functions that describe a pane's program.
// It does no I/O, so the model can import it. Package proc runs the program.
package program

import "errors"

// A Spec describes the program to run.
type Spec struct {
	// Argv is a program and its arguments. Without it, Command goes to the
	// login shell; without either, the shell runs by itself.
	Argv    []string
	Command string
	// Dir is the working directory, or empty for magmux's own.
	Dir string
	// Env is the whole environment, in which the last entry for a name counts.
	Env        []string
	Cols, Rows int
	// Supervised delays the program's exit until the processes that it left have finished its output.
	// It costs one more process, and is ignored for an interactive shell.
	Supervised bool
}

// ErrUnrunnable marks a failure to start that is the fault of the Spec, not of the machine.
var ErrUnrunnable = errors.New("cannot run")

// UnknownStatus is the exit status of a program whose real status is unavailable. It must not count as success.
const UnknownStatus = -1

// Foreground describes a terminal's foreground program.
type Foreground struct {
	PID  int
	Name string
	// Dir is its working directory, or that of the pane's first process if the system hides it.
	Dir string
}

// A DirectoryReport is a working directory as a program reported it, by OSC 7.
type DirectoryReport struct{ Host, Path string }

// ProcessDetails has the data that locates a process's files. A field that the system does not report is empty.
type ProcessDetails struct {
	PID int
	Env []string
	Dir string
	// Start is the start time in clock ticks since boot.
	Start string
	// Files are the JSON Lines files that it has open.
	Files []string
}
