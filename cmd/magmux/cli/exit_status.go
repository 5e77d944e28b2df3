package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/sanitize"
)

// The exit statuses. The specific ones are high, to avoid the usual statuses of the commands that run executes.
const (
	StatusFailed     = 1
	StatusBadUsage   = 2
	statusIncomplete = 117
	statusBusy       = 118
	statusNoAnswer   = 119
	statusPaneDead   = 120
	statusNoSession  = 121
	statusNoSuchPane = 122
	statusBlocked    = 123
	statusTimeout    = 124
	statusUnknown    = 125
)

var errorStatuses = []struct {
	cause  error
	status int
}{
	{sockapi.BadRequest, StatusBadUsage},
	{client.ErrOwnPane, StatusBadUsage},
	{sockapi.Incomplete, statusIncomplete},
	{sockapi.Busy, statusBusy},
	{sockapi.NoTurn, statusNoAnswer},
	{sockapi.PaneDead, statusPaneDead},
	{client.ErrNoSession, statusNoSession},
	{client.ErrSeveralSessions, statusNoSession},
	{client.ErrClosed, statusNoSession},
	{client.ErrNotResponding, statusNoSession},
	{sockapi.NoSuchPane, statusNoSuchPane},
	{sockapi.Blocked, statusBlocked},
	{context.DeadlineExceeded, statusTimeout},
}

// A UsageError is a mistake in the command line.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// NoArgs is cobra's, with a UsageError.
func NoArgs(cmd *cobra.Command, args []string) error {
	if err := cobra.NoArgs(cmd, args); err != nil {
		return UsageError{err}
	}
	return nil
}

// An exitError is the nonzero status for a result that was printed. Its reason may be empty.
type exitError struct {
	status int
	reason string
}

func (v exitError) Error() string { return v.reason }

func getExitStatus(err error) int {
	if v, ok := errors.AsType[exitError](err); ok {
		return v.status
	}
	if _, ok := errors.AsType[UsageError](err); ok {
		return StatusBadUsage
	}
	for _, s := range errorStatuses {
		if errors.Is(err, s.cause) {
			return s.status
		}
	}
	return StatusFailed
}

func (in *invocation) reportError(cmd *cobra.Command, err error) {
	*in.status = getExitStatus(err)
	message := err.Error()
	if _, ok := errors.AsType[UsageError](err); ok {
		message += fmt.Sprintf(" (see %s --help)", cmd.CommandPath())
	}
	if apiErr, ok := errors.AsType[*sockapi.Error](err); ok {
		if apiErr.Turn != 0 && apiErr.Code == sockapi.Timeout {
			message += fmt.Sprintf(" (wait --turn %d resumes the wait)", apiErr.Turn)
		}
		if in.isJSON {
			_ = printJSON(apiErr) // the status already reports a failure
		}
	}
	if message != "" {
		printWarning("%s", message)
	}
}

// printWarning writes to stderr. It sanitizes the message, because errors can quote pane output.
func printWarning(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "magmux:", sanitize.SanitizeText(fmt.Sprintf(format, args...)))
}
