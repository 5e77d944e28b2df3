// Package agent derives the state of the coding agent in a pane. It does no I/O and reads no clock: signals and the
// current time are passed as arguments.
//
// Each signal is reduced to a state, such as working, blocked or inactive. The highest-ranked signal that the agent has
// used determines the status, and lower-ranked signals only add detail. The end of a turn is delayed until its response
// is available, because an agent reports completion before it writes its transcript.
package agent
