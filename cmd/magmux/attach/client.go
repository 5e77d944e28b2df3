// Package attach is the client of magmux attach. It passes its terminal to one session at a time, sleeps while
// attached, and ensures that the terminal is restored.
package attach

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"magmux/model/tty"
	"magmux/panes/proc"
	"magmux/sockapi"
	"magmux/sockapi/client"
)

// Options apply to every session that one client attaches to.
type Options struct {
	// Flags are used to start the first session, if it is not running.
	Flags []string
	// Record and Theme are the flags of those names.
	Record, Theme string
	// ExitWithSession makes the client exit with the session's status, and not move to another session.
	ExitWithSession bool
	Version         string
	// PrintLine writes a message for the user. It is called only while the terminal is not attached.
	PrintLine func(string)
}

type attachClient struct {
	Options
	terminal  *tty.Terminal
	recording *tty.RecordingFile
}

// Run attaches to a session until the terminal is detached or no session remains, and returns the exit status.
func Run(ctx context.Context, destination sockapi.Destination, options Options) (status int, err error) {
	proc.ResolveTerminalAlias(syscall.Stdin, syscall.Stdout)
	c := &attachClient{Options: options, terminal: tty.NewTerminal(syscall.Stdin, syscall.Stdout, os.Environ())}
	if c.terminal == nil {
		return 0, errors.New("attach needs a terminal on stdin and stdout " +
			"(over ssh, use ssh -t; with none, magmux start)")
	}
	if options.Record != "" {
		c.recording, err = tty.CreateRecording(options.Record, c.terminal)
		if err != nil {
			return 0, err
		}
		defer c.recording.Close()
	}
	a, err := c.attachOrStart(ctx, request{Destination: destination, flags: options.Flags})
	for a != nil {
		a, status, err = c.handleDetach(ctx, a)
	}
	return status, err
}

// handleDetach waits for the end of a, and returns the next attachment or else the exit status.
func (c *attachClient) handleDetach(ctx context.Context, a *attachment) (next *attachment, status int, err error) {
	detach, signal, err := a.waitForDetach()
	if a.detachNotice != "" {
		c.PrintLine(a.detachNotice)
	}
	for _, line := range detach.Report {
		c.PrintLine(line)
	}
	previous := request{Sock: a.sock}
	name := previous.name()
	switch {
	case signal != 0 && signal != syscall.SIGTSTP && signal != syscall.SIGCONT:
		return nil, 128 + int(signal), nil
	case err != nil:
		return nil, 0, fmt.Errorf("session %s %w", name, err)
	case detach.Reason == sockapi.Ended:
		return c.attachNextSession(ctx, previous, detach.Status), detach.Status, nil
	case detach.Reason == sockapi.TakenOver:
		c.PrintLine(fmt.Sprintf("detached from %s: another terminal has attached", name))
	case detach.Reason == sockapi.Switched:
		next, err = c.attachOrStart(ctx, request{Destination: detach.Next})
		if err != nil && !errors.Is(err, context.Canceled) {
			previous.notice = err.Error()
			c.PrintLine(previous.notice)
			next, err = c.attachOrStart(ctx, previous)
		}
	case signal != 0:
		if signal == syscall.SIGTSTP {
			suspend()
		}
		next, err = c.attachOrStart(ctx, previous)
	default:
		c.PrintLine("detached from " + name)
	}
	return next, 0, err
}

// attachNextSession attaches to an unattached background session in the socket directory of the one that ended.
func (c *attachClient) attachNextSession(ctx context.Context, ended request, status int) *attachment {
	if c.ExitWithSession {
		return nil
	}
	notice := ended.name() + " has ended"
	if status != 0 {
		notice += fmt.Sprint(" with status ", status)
	}
	sessions, _ := client.Sessions(ctx, filepath.Dir(ended.Sock)) // an error leaves no candidates
	for _, session := range sessions {
		if session.Kind != sockapi.BackgroundSession || session.Attached {
			continue
		}
		r := request{Sock: session.Sock, ifFree: true, notice: notice + "; this is " + session.Name}
		next, err := c.attachOrStart(ctx, r)
		if err == nil || errors.Is(err, context.Canceled) {
			return next
		}
	}
	return nil
}
