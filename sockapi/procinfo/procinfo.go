// Package procinfo reads the kernel's status of a process.
package procinfo

// A State is a scheduler state, with the letters of proc(5).
type State byte

// The states that callers test for. A process that a debugger has stopped is not Stopped.
const (
	Sleeping State = 'S'
	Stopped  State = 'T'
	Zombie   State = 'Z'
)

// Status describes a process. It is zero for a process that does not exist or is hidden.
type Status struct {
	State     State
	ParentPID int
	// StartTicks is the start time in clock ticks since boot, which distinguishes processes that had the same pid.
	// It is empty on macOS.
	StartTicks string
}
