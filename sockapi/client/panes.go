package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"magmux/sockapi"
)

// Pane names a pane by its label, or by an id in digits.
func Pane(name string) sockapi.PaneArgs { return sockapi.PaneArgs{Pane: sockapi.ParsePane(name)} }

// ID names a pane by its id.
func ID(id sockapi.PaneID) sockapi.PaneArgs { return sockapi.PaneArgs{Pane: sockapi.ByID(id)} }

// ErrOwnPane means that a program would be waiting for itself.
var ErrOwnPane = errors.New("the caller's own pane")

// RefuseOwnPane returns ErrOwnPane if this process runs in one of the panes.
func (c *Client) RefuseOwnPane(ctx context.Context, refs ...sockapi.PaneRef) error {
	list, err := c.List(ctx)
	if err != nil {
		return err
	}
	open := slices.DeleteFunc(list.Panes, func(p sockapi.PaneState) bool { return p.Closed || p.Control })
	own, found := OwnPane(open)
	isOwnRef := func(ref sockapi.PaneRef) bool {
		return ref.Matches(own) || !ref.IsSet && len(open) == 1
	}
	if found && slices.ContainsFunc(refs, isOwnRef) {
		return fmt.Errorf("pane %d is %w, so it would be waiting for itself", own.Pane, ErrOwnPane)
	}
	return nil
}

// OwnPane returns the one of a session's panes that this process runs in, if there is one.
func OwnPane(panes []sockapi.PaneState) (own sockapi.PaneState, found bool) {
	return FindCallerPane(panes, os.Getenv("CODEX_THREAD_ID"))
}

// FindCallerPane is OwnPane for a process that works for the given Codex thread, which may be "".
// Codex's daemon runs the tools of all its panes, and is a descendant of whichever pane started it.
func FindCallerPane(panes []sockapi.PaneState, thread string) (own sockapi.PaneState, found bool) {
	if own, found := FindThreadPane(panes, thread); found {
		return own, true
	}
	own, found = findEnclosingPane(panes)
	if !found || thread == "" {
		return own, found
	}
	// The daemon has a Unix session of its own.
	if sharesUnixSession(own.PID) || own.Controller != "codex" && runsUnder(own.PID) {
		return own, true
	}
	return sockapi.PaneState{}, false
}

// FindThreadPane returns the pane whose agent has the conversation with the id thread.
func FindThreadPane(panes []sockapi.PaneState, thread string) (pane sockapi.PaneState, found bool) {
	for _, p := range panes {
		if thread != "" && p.AgentSession == thread && !p.Closed && p.Origin == "" {
			return p, true
		}
	}
	return pane, false
}

func findEnclosingPane(panes []sockapi.PaneState) (own sockapi.PaneState, found bool) {
	for _, p := range panes {
		if !p.Closed && runsUnder(p.PID) {
			return p, true
		}
	}
	return findInheritedPane(panes)
}

var getCachedAncestry = sync.OnceValue(ListAncestors)

// runsUnder reports whether this process is in the pane whose process is panePID. The Unix session shows that even if
// the environment was cleared. After setsid, panePID is still an ancestor.
func runsUnder(panePID int) bool {
	return sharesUnixSession(panePID) || slices.Contains(getCachedAncestry(), panePID)
}

// sharesUnixSession reports whether pid is in this process's Unix session, or led it before it exited.
// A supervised command does not lead its session.
func sharesUnixSession(pid int) bool {
	ownLeader, _ := unix.Getsid(0) // 0 for a leader in another pid namespace
	leader, _ := unix.Getsid(pid)  // -1 after pid has exited
	return pid > 0 && ownLeader > 0 && (ownLeader == pid || ownLeader == leader)
}
