package sockapi

import (
	"context"
	"errors"
	"fmt"
)

// A Code is the part of an error that a program can branch on.
type Code string

// The codes.
const (
	BadRequest    Code = "bad_request"
	NoSuchPane    Code = "no_such_pane"
	PaneIsControl Code = "pane_is_control"
	PaneDead      Code = "pane_dead"
	UnknownVerb   Code = "unknown_verb"
	Unsupported   Code = "unsupported"
	Busy          Code = "busy"
	Blocked       Code = "blocked"
	Timeout       Code = "timeout"
	NoTurn        Code = "no_turn"
	Canceled      Code = "canceled"
	TooSmall      Code = "too_small"
	Private       Code = "private"
	OwnPane       Code = "own_pane"
	Incomplete    Code = "incomplete"
	Internal      Code = "internal"
)

// Errorf returns an error with this code and a formatted message.
func (c Code) Errorf(format string, args ...any) error {
	return &Error{Code: c, Message: fmt.Sprintf(format, args...)}
}

// An Error is the failure in a reply.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"error"`
	// Turn is the turn that an ask was waiting for. A wait can resume waiting for it.
	Turn int `json:"turn,omitzero"`
	// ExitCode is the status of a command whose output is Incomplete, if the shell reported one.
	ExitCode *int `json:"exitCode,omitzero"`
}

func (e *Error) Error() string { return e.Message }

// AsError returns err as an *Error. An error with no code gets the code Internal.
func AsError(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	return &Error{Code: Internal, Message: err.Error()}
}

// Error lets a code be the target of errors.Is.
func (c Code) Error() string { return string(c) }

// Is matches the error's code. Timeout and Canceled also match the errors of a context.
func (e *Error) Is(target error) bool {
	return target == e.Code ||
		e.Code == Timeout && target == context.DeadlineExceeded || e.Code == Canceled && target == context.Canceled
}
