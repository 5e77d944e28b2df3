// Package finder sorts, describes and filters the panes of many sessions, for the switcher and the command line.
package finder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"magmux/sockapi"
)

// activeDuration is how long a pane counts as active after its last output.
const activeDuration = 3 * time.Second

// A Context holds the caller's session, home directory and time, relative to which panes are described.
type Context struct {
	// Sock is the socket of the current session, if any.
	Sock string
	Home string
	Now  time.Time
}

// A Pane is an open pane of any session. It holds only the result of the list verb, so it exposes no private data.
type Pane struct {
	// Target is SESSION:PANE.
	Target  string `json:"target"`
	Session string `json:"session"`
	Sock    string `json:"sock"`
	Here    bool   `json:"here,omitzero"`
	Status  Status `json:"status"`
	sockapi.PaneState

	Kind sockapi.SessionKind `json:"-"`
	// DisplayDirectory is the abbreviated working directory, and Age the formatted time since the last output.
	DisplayDirectory string `json:"-"`
	Age              string `json:"-"`
}

// A Status is a one-word summary of a pane's state.
type Status string

// The statuses. All except Active, Idle, Done, Failed and Private are also agent statuses.
const (
	Starting Status = "starting"
	Ready    Status = "ready"
	Working  Status = "working"
	Blocked  Status = "blocked"
	Finished Status = "finished"
	Errored  Status = "errored"
	Active   Status = "active"
	Idle     Status = "idle"
	Done     Status = "done"
	Failed   Status = "failed"
	Private  Status = "private"
)

// ListPanes returns the open panes of sessions, most recent output first.
func (c Context) ListPanes(sessions []sockapi.Session) []*Pane {
	all := []*Pane{}
	for _, s := range sessions {
		for _, p := range s.Panes {
			if !p.Closed && !p.Control {
				all = append(all, &Pane{
					Target: fmt.Sprint(s.Name, ":", p.Pane), Session: s.Name, Sock: s.Sock, Here: s.Sock == c.Sock,
					Status: c.computeStatus(&p), PaneState: p, Kind: s.Kind,
					DisplayDirectory: c.AbbreviateHome(p.Cwd), Age: c.FormatAge(p.PrintedAt),
				})
			}
		}
	}
	slices.SortFunc(all, func(a, b *Pane) int {
		return cmp.Or(b.PrintedAt.Compare(a.PrintedAt), cmp.Compare(a.Session, b.Session), cmp.Compare(a.Pane, b.Pane))
	})
	return all
}

func hasAgent(p *sockapi.PaneState) bool { return p.Agent != "" && p.Agent != "left" && !p.Dead }

func (c Context) computeStatus(p *sockapi.PaneState) Status {
	switch {
	case p.State == sockapi.Failed:
		return Failed
	case p.Dead:
		return Done
	case p.Private:
		return Private
	case hasAgent(p):
		return Status(p.Agent)
	case p.Progress == sockapi.ProgressRunning:
		return Working
	case p.Progress == sockapi.ProgressError:
		return Errored
	case c.Now.Sub(p.PrintedAt) < activeDuration:
		return Active
	}
	return Idle
}

// AbbreviateHome replaces the home directory at the start of dir with ~.
func (c Context) AbbreviateHome(dir string) string {
	rest, ok := strings.CutPrefix(dir, strings.TrimRight(c.Home, "/"))
	if ok && len(c.Home) > 1 && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return dir
}

// FormatAge formats the time since then in its largest unit.
func (c Context) FormatAge(then time.Time) string {
	const day = 24 * time.Hour
	switch age := c.Now.Sub(then); {
	case then.IsZero():
		return ""
	case age < time.Second:
		return "now"
	case age < time.Minute:
		return fmt.Sprintf("%ds", age/time.Second)
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%dh", age/time.Hour)
	default:
		return fmt.Sprintf("%dd", age/day)
	}
}

// Program returns the pane's agent, or else its foreground program, or else its initial command.
func (p *Pane) Program() string {
	switch {
	case hasAgent(&p.PaneState) && p.Controller != "":
		return p.Controller
	case p.Dead:
		return cmp.Or(p.Cmd, p.Command)
	}
	return cmp.Or(p.Command, p.Cmd)
}

// StatusText returns the status, followed by the exit code if the pane failed.
func (p *Pane) StatusText() string {
	if p.Status == Failed {
		return fmt.Sprint(p.Status, " ", p.ExitCode)
	}
	return string(p.Status)
}

// maxSummaryLength limits the row width that a long prompt causes.
const maxSummaryLength = 200

// Summary returns the pane's highest-priority message, on one line.
func (p *Pane) Summary() string {
	var summary string
	switch p.Status {
	case Blocked:
		summary = cmp.Or(p.Blocked, p.Notification)
	case Errored:
		summary = cmp.Or(p.Error, p.Notification)
	case Working: // any notification predates this turn
	default:
		summary = p.Notification
	}
	summary = cmp.Or(summary, p.Title, p.Prompt)
	if p.Origin != "" {
		summary = "@" + p.Origin + " " + summary
	}
	return strings.Join(strings.Fields(fmt.Sprintf("%.*s", maxSummaryLength, summary)), " ")
}

// AlertMarker returns the symbol of an unseen alert, as shown in a pane's title.
func (p *Pane) AlertMarker() string {
	switch {
	case p.Bell:
		return "!"
	case p.Silent:
		return "~"
	case p.Activity || p.Unseen:
		return "•"
	}
	return ""
}

// DescribeUnresponsiveSessions returns a message that names the hung sessions, or "" if there are none.
func DescribeUnresponsiveSessions(sessions []sockapi.Session) string {
	var names []string
	for _, s := range sessions {
		if s.Hung {
			names = append(names, s.Name)
		}
	}
	if names == nil {
		return ""
	}
	return "not answering: " + strings.Join(names, ", ")
}
