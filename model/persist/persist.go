// Package persist saves the structure of a background session to its file, and restores it.
package persist

import (
	"cmp"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/saved"
	"magmux/model/session"
	"magmux/sockapi"
)

const (
	// focusDelay keeps a series of focus changes from costing one write each.
	focusDelay = time.Second
	// changeDelay lets a change be painted and answered before it is written, and merges a burst into one write.
	changeDelay = 50 * time.Millisecond
	// exitGracePeriod is how long the file keeps a pane that ended without an exit command.
	// A system shutdown gives processes 90 seconds, so a session that outlives this was not in one.
	exitGracePeriod = 2 * time.Minute
)

// Transfers provides the panes that are arriving from other sessions.
type Transfers interface {
	// ListReservedPanes returns the panes that the file must list before their moves are committed.
	ListReservedPanes() []*session.Pane
	HasIncomingPanes() bool
}

// A Persist is the submodel.
type Persist struct {
	session   *session.Session
	transfers Transfers
	states    session.PaneMap[paneState]

	// latest is the session's structure at the last change, and members are the panes in it.
	latest  saved.Session
	members []sockapi.PaneID
	// pendingSnapshot is what the file should hold. It lags behind latest while inExitGracePeriod is set.
	pendingSnapshot   saved.Session
	inExitGracePeriod bool
	// isDirty is set until pendingSnapshot is written. Only one write runs at a time, so they cannot accumulate.
	isDirty, isWriting bool
	isChangeTimerSet   bool
	// writeCount numbers the writes that have begun.
	writeCount int
	// isFileForeign is set while the existing file is not this session's.
	isFileForeign bool
	lastErr       error
	// queuedCallers wait for the next write, and activeCallers for the one in progress.
	queuedCallers, activeCallers []event.Origin
	// restoreWarnings are shown in the first terminal that attaches.
	restoreWarnings []string
}

// New returns the submodel for s.
func New(s *session.Session, transfers Transfers) Persist {
	return Persist{
		session: s, transfers: transfers, states: session.PaneMap[paneState]{}, isFileForeign: s.Config.Saving.Unusable,
	}
}

// Commands returns the submodel's entries of the command table.
func (p *Persist) Commands() []command.Command {
	return []command.Command{
		{
			Name: "rerun", Words: "rerun", Keys: "r", Help: "Rerun, or run what a restore offers",
			Section: command.PaneSection, Position: 3, Target: command.ProcessPane, Handler: command.Do(p.runOffer),
		},
		{
			Name: "dismiss", Words: "dismiss", Help: "Drop what a restore offers",
			Section: command.PaneSection, Position: 4, Target: command.ProcessPane, Handler: command.Do(dismissOffer),
		},
		{
			Name: "save", Words: "save", Help: "Save the session's structure now",
			Section: command.SessionSection, Position: 6,
			Handler: command.ServeBoth(sockapi.Save, p.handleSave, command.NoArgs),
		},
		{
			Name: "restore", Words: "restore", Help: "Show where the session is saved",
			Section: command.SessionSection, Position: 7, Handler: command.Do(p.showPath),
		},
	}
}

// A Timer is the message of one of the submodel's timers.
type Timer uint8

const (
	focusDelayExpired Timer = iota
	changeDelayExpired
	exitGracePeriodExpired
)

// Update handles the submodel's timers, and effect.Saved.
func (p *Persist) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case effect.Saved:
		p.finishWrite(msg)
	case Timer:
		switch msg {
		case changeDelayExpired:
			p.isChangeTimerSet = false
		case exitGracePeriodExpired:
			p.acceptLatest()
		}
		p.startWrite()
	}
}

// HandleEvent implements the root model's subscriber.
func (p *Persist) HandleEvent(e event.Event, pane *session.Pane) {
	if !p.isEnabled() {
		return
	}
	switch e := e.(type) {
	case event.StructureChanged:
		p.handleStructureChange(e.Cause)
	case event.TerminalAttached:
		p.reportToUser()
	case event.SessionEnding:
		p.failCallers(session.NewEndingError(sockapi.Unsupported))
	case event.SessionEnded:
		p.writeFinal()
	case event.PaneReleased:
		delete(p.states, pane.ID)
	case event.UserTyped, event.SendWritten, event.ProcessInspected, event.TranscriptUpdated:
		p.observePane(pane, e)
	}
}

func (p *Persist) isEnabled() bool { return p.session.Config.Saving.Path != "" }

func (p *Persist) checkEnabled() error {
	if p.isEnabled() {
		return nil
	}
	return cmp.Or[error](p.session.Config.CheckDetachable(), sockapi.Unsupported.Errorf(
		"this session is not saved: start it with magmux attach, without -w or --timeout"))
}

func (p *Persist) handleStructureChange(cause event.Cause) {
	hasUnexpectedExit, hasRequestedExit := p.classifyExits()
	previous := p.latest
	p.captureStructure()
	switch hasShrunk := len(p.latest.Panes) < len(previous.Panes); {
	case hasUnexpectedExit:
		p.inExitGracePeriod = true
		p.session.SetTimer(exitGracePeriod, exitGracePeriodExpired)
	case !hasSameStructure(&previous, &p.latest) &&
		(!p.inExitGracePeriod || hasRequestedExit || isIntentionalChange(cause, hasShrunk)):
		p.acceptLatest()
		if cause == event.ByTransfer || countPrivatePanes(p.latest) > countPrivatePanes(previous) {
			p.startWrite()
		} else if !p.isChangeTimerSet {
			p.isChangeTimerSet = true
			p.session.SetTimer(changeDelay, changeDelayExpired)
		}
	case previous.Focus != p.latest.Focus && !p.inExitGracePeriod:
		p.acceptLatest()
		p.session.SetTimer(focusDelay, focusDelayExpired)
	}
}

// isIntentionalChange reports whether a change shows that the system is not shutting down. A driver may close panes
// only because they died, or because it is being stopped itself. A moved pane must be in exactly one file.
func isIntentionalChange(cause event.Cause, hasShrunk bool) bool {
	return cause == event.ByKey || cause == event.ByTransfer || cause == event.ByRequest && !hasShrunk
}

// acceptLatest makes latest the content of the next write.
func (p *Persist) acceptLatest() {
	if p.inExitGracePeriod {
		p.session.StopTimer(exitGracePeriodExpired)
	}
	p.pendingSnapshot, p.isDirty, p.inExitGracePeriod = p.latest, true, false
}
