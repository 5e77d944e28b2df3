package program

import (
	"errors"
	"strconv"
	"time"
)

// StallTimeout is how long a program may read nothing before SourceDriver input is dropped.
const StallTimeout = 5 * time.Second

// The errors for input that did not reach a program.
var (
	ErrFull     = errors.New("too much input is waiting for it")
	ErrStalled  = errors.New("it has read nothing for " + StallTimeout.String())
	ErrClosed   = errors.New("its terminal is closed")
	ErrNoReader = errors.New("the program that it was for has left")
	ErrLongLine = errors.New("it is reading line by line, and its terminal would cut a line over " +
		strconv.Itoa(MaxLineBytes) + " bytes")
)

// Source is the origin of input, which decides what happens if the program does not read it.
type Source uint8

const (
	// SourceUser input, the user's typing, stays queued indefinitely.
	SourceUser Source = iota
	// SourceReply input replies to the program's queries. Its queue limit is small.
	SourceReply
	// SourceDriver input is dropped after StallTimeout.
	SourceDriver
)

// An Input is bytes for the program, which are never mixed with another Input's.
type Input struct {
	Data   []byte
	Source Source
	// Terminator replaces the rest of Data if that is dropped after a partial write, to end a paste that it opened.
	Terminator string
}

// An InputState indicates whether a line written to a terminal now would be read.
type InputState struct {
	// HasUnread is set if earlier input is still in the terminal's queue.
	HasUnread bool
	// HasReader is set if a process is known to be waiting for input.
	HasReader bool
	// IsOpaque is set if the system does not report whether a process is waiting.
	IsOpaque bool
	// IsRelayed is set if the reader only forwards input to a program that cannot be inspected.
	IsRelayed bool
}

// A Reader is what waits for a terminal's input.
type Reader struct {
	Kind ReaderKind
	// The remaining fields, except IsUncertain, are set only for a shell.
	PID  int
	Name string
	// EchoDisabled is set if typed text will not be echoed.
	EchoDisabled bool
	// HasIntegration is set for a shell that was started with magmux's integration script.
	HasIntegration bool
	// IsUncertain is set if the system does not report whether the process is reading. For a shell, it is known only
	// that it has no job.
	IsUncertain bool
}

// A ReaderKind is the kind of program that would read typed text.
type ReaderKind uint8

const (
	// NoReader means that a command is running, or that input or output is still in transit.
	NoReader ReaderKind = iota
	// ShellReader is an interactive shell that is waiting for a command line.
	ShellReader
	// ProgramReader is any other program that takes input.
	ProgramReader
)
