package session

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/layout"
	"magmux/model/saved"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/sockapi"
	"magmux/sockapi/sanitize"
)

// A Pane is a pane with the state that several submodels share. Each submodel keeps the rest in a PaneMap.
type Pane struct {
	panes.Pane
	// Run is the pane's current process, or a mirror's link.
	Run effect.RunID
	// PrintedAt is the time of the last output.
	PrintedAt time.Time
	// IsAgentIdle is set by the monitor once an agent has been idle for long enough to count as done.
	IsAgentIdle bool
	// SilenceTimeout, if not 0, is the duration without output after which the user is alerted.
	SilenceTimeout time.Duration
	Notes          map[string]string
	Persisted      PersistedFields
	// MovingTo names the session that the pane is offered to, and MovedTo the session that has taken it.
	MovingTo, MovedTo *string

	// layoutSize is the size that this session's layout gives the pane, and sizeLimit the smallest size of its mirrors.
	layoutSize, sizeLimit layout.Rect
	// exitHoldCount counts the calls of HoldExit that have not been released.
	exitHoldCount     int
	pendingExitStatus *int
	// respawnOrigin is set until the process of a respawn has started.
	respawnOrigin *event.Origin
	// timedUpdate is the synchronized update for which a timer is running, or 0.
	timedUpdate int
	isLogOpen   bool
	hasPanicked bool
	// skipsSyncedLine is set once sync has dropped text of the current line.
	skipsSyncedLine bool
}

// PersistedFields is the part of a saved pane that cannot be read from its process. It moves with the pane, as JSON.
type PersistedFields struct {
	// Command is the command of a restored pane, which is offered until it is run. Resume restarts the pane's agent.
	Command, Resume *saved.Command
	// OffersResume is set from a restore until Resume is run, dismissed or outdated.
	OffersResume bool
	Dir          string
}

// HasSlot reports whether the pane is neither the control panel nor a drawer.
func (p *Pane) HasSlot() bool { return p.Kind == panes.Command || p.Kind == panes.Shell }

// IsDoneByIdling reports whether the pane counts as done although its agent still runs.
func (p *Pane) IsDoneByIdling() bool { return p.IsAgentIdle && p.Running() }

// IsUnfinished reports whether -w has anything to wait for in the pane.
func (p *Pane) IsUnfinished() bool { return p.Running() && !p.IsAgentIdle || p.respawnOrigin != nil }

// HasOpenTurn reports whether the pane's current turn has neither ended nor blocked.
func (p *Pane) HasOpenTurn() bool {
	turn := p.Agent.CurrentTurn()
	return turn.ID != 0 && turn.Outcome == agent.TurnOpen
}

// GetProgramName returns the name of the program that the pane runs, or "" if that is only its own shell.
func (p *Pane) GetProgramName() string {
	switch {
	case p.Exited:
		return p.CommandLine()
	case p.Agent.Status().IsPresent() && p.Agent.Name() != "":
		return p.Agent.Name()
	case p.CommandLine() == "" && p.Foreground.PID == p.PID:
		return ""
	}
	return p.Foreground.Name
}

// FormatOrigin returns the owner of a mirror, as in "@api:p2", or "" for any other pane.
func (p *Pane) FormatOrigin() string {
	if !p.IsMirror() {
		return ""
	}
	return "@" + sanitize.SanitizeLine(strings.Replace(p.Origin, ":", ":p", 1))
}

// Describe names the pane by its id, for a report or an error.
func (p *Pane) Describe() string {
	const maxNameWidth = 60
	if name := cmp.Or(p.Label, p.Public().State(false).Cmd); name != "" {
		return fmt.Sprintf("pane %d (%s)", p.ID, ansi.Truncate(sanitize.SanitizeLine(name), maxNameWidth, "…"))
	}
	return fmt.Sprint("pane ", p.ID)
}

// NewDeadError returns the error for a request to a pane whose process is not running.
func (p *Pane) NewDeadError() error {
	switch {
	case p.MovedTo != nil:
		return sockapi.PaneDead.Errorf("pane %d has moved to session %s", p.ID, *p.MovedTo)
	case p.Closed():
		return sockapi.PaneDead.Errorf("pane %d was closed", p.ID)
	}
	return sockapi.PaneDead.Errorf("pane %d has exited with status %d", p.ID, p.ExitCode)
}

// CheckRunning returns an error unless the pane's process is running.
func (p *Pane) CheckRunning() error {
	if !p.Running() {
		return p.NewDeadError()
	}
	return nil
}

// CheckNotMoving returns an error while the pane is offered to another session.
func (p *Pane) CheckNotMoving() error {
	if p.MovingTo != nil {
		return sockapi.Busy.Errorf("pane %d is being moved to session %s", p.ID, *p.MovingTo)
	}
	return nil
}

// CheckNotMirror returns an error if another session owns the pane.
func (p *Pane) CheckNotMirror() error {
	if owner, id, _ := strings.Cut(p.Origin, ":"); p.IsMirror() {
		return sockapi.Unsupported.Errorf(
			"pane %d is a mirror: send the request to session %s, for pane %s", p.ID, owner, id)
	}
	return nil
}

// CheckNotPanel returns an error if the pane is the control panel.
func (p *Pane) CheckNotPanel() error {
	if p.Kind == panes.Panel {
		return sockapi.PaneIsControl.Errorf("pane %d is the control panel, which has no process", p.ID)
	}
	return nil
}

// A PaneMap holds one submodel's private state for each pane. The submodel deletes an entry on event.PaneReleased.
type PaneMap[T any] map[sockapi.PaneID]*T

// GetOrCreate returns the state for the pane id, which starts as the zero value.
func (m PaneMap[T]) GetOrCreate(id sockapi.PaneID) *T {
	state := m[id]
	if state == nil {
		state = new(T)
		m[id] = state
	}
	return state
}
