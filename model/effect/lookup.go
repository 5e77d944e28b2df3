package effect

import (
	"time"

	"magmux/model/saved"
	"magmux/sockapi"
)

// A Lookup is a read-only effect for an open dialog.
type Lookup interface {
	Effect
	lookup()
}

type (
	// QuerySessions lists the panes of every session in Dir except OwnSock. Its results are
	// one or more SessionsQueried, so that a slow session does not delay the others.
	QuerySessions struct {
		Dir, OwnSock string
		// WithSaved requests the saved sessions too.
		WithSaved bool
		// RequestedAt distinguishes its results from those of an earlier query.
		RequestedAt time.Time
	}
	// SessionsQueried has all the sessions found so far, sorted by name. Unresponsive ones come with Done.
	SessionsQueried struct {
		QuerySessions
		Sessions []sockapi.Session
		Saved    []saved.Entry
		Done     bool
		Err      error
	}

	// ReadDirectory resolves a path that is being typed. Its result is DirectoryRead.
	ReadDirectory struct {
		// Typed is the user's text, and Path its absolute form.
		Typed, Path string
		SockDir     string
	}
	// DirectoryRead is the result of ReadDirectory.
	DirectoryRead struct {
		ReadDirectory
		// Names has the directories whose names start with the text after the last slash, sorted.
		Names []string
		// Session is the session for Path, unless Err is set.
		Session sockapi.Destination
		Running bool
		Err     error
	}
)

func (QuerySessions) effect() {}
func (QuerySessions) lookup() {}
func (ReadDirectory) effect() {}
func (ReadDirectory) lookup() {}
