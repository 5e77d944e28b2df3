// Package session owns the panes and the windows. It creates, resizes and closes them, feeds each pane's
// emulator, and gives the other submodels the time, the outbox and the event queue.
package session

import (
	"fmt"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/layout"
	"magmux/model/saved"
	"magmux/model/window"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/panes/term"
	"magmux/sockapi"
)

const (
	defaultShellCount = 3
	// MaxPanes limits the open panes where the window's size does not, as in monocle.
	MaxPanes = saved.MaxTiledPanes
)

// A Session is the state that all submodels share.
type Session struct {
	Dispatch
	// Config is read by every submodel. Only the session changes it.
	Config Config
	// Notes are the callers' notes on the session, and StatusText is their text for the status bar.
	Notes      map[string]string
	StatusText string

	// panes is sorted by id. openPanes omits the tombstones, of which there may be thousands.
	panes, openPanes []*Pane
	// runs maps the current process of a pane to that pane. Mirrors have no process.
	runs    map[effect.RunID]sockapi.PaneID
	lastRun effect.RunID
	panel   sockapi.PaneID
	drawers [drawerCount]sockapi.PaneID

	windows []*window.Window
	// activeWindow is the index of the window that verbs act on and report.
	activeWindow  int
	terminalCount int

	// parser is shared by all emulators, as it reserves 4 MB.
	parser term.Parser
	// colors answers programs' queries. While it is nil they wait.
	colors *term.Colors

	openQueue []*OpenRequest
	// forcedCloses has the close_pane calls that wait for their processes to end.
	forcedCloses map[effect.RunID]forcedClose
	detachedLogs map[effect.RunID]detachedLog
	faultReport  []string
	isEnding     bool
}

// New returns a session with one empty window.
func New(config Config) *Session {
	name, options := getLayout(config.Settings)
	s := &Session{
		Dispatch:     Dispatch{now: config.Started, chromeVersion: 1},
		Config:       config,
		runs:         map[effect.RunID]sockapi.PaneID{},
		panel:        sockapi.NoPane,
		drawers:      [...]sockapi.PaneID{sockapi.NoPane, sockapi.NoPane},
		windows:      []*window.Window{window.New(config.Cols, config.Rows, name, options)},
		forcedCloses: map[effect.RunID]forcedClose{},
		detachedLogs: map[effect.RunID]detachedLog{},
	}
	if config.HideStatus {
		s.Window().SetStatusBar(window.StatusBarHidden)
	}
	return s
}

// CreateInitialPanes lays out the panes of a session that is not restored.
func (s *Session) CreateInitialPanes() error {
	commands, kind := s.Config.Commands, panes.Command
	if len(commands) == 0 {
		commands, kind = make([]Command, defaultShellCount), panes.Shell
	}
	if err := CheckInitialPaneCount(len(commands)); err != nil {
		return err
	}
	var ids []sockapi.PaneID
	for _, command := range commands {
		p := s.NewPane(kind, command.Label, program.Spec{Command: command.Line})
		s.Add(p)
		ids = append(ids, p.ID)
	}
	s.AddPanel()
	if s.Config.ShowPanel {
		ids = append(ids, s.panel)
	}
	w := s.Window()
	w.SetTree(layout.NewInitialTree(ids), s.panel)
	w.SetFocus(ids[0])
	// The user did not ask for the default shells, so they start even if they are too small.
	if area := w.Area(); kind == panes.Command && !w.Fits() {
		return fmt.Errorf("cannot lay out %d panes in %dx%d: every pane needs at least %d rows and %d columns "+
			"(use fewer -e commands, a larger terminal, or set COLUMNS/LINES)",
			len(ids), area.W, area.H, layout.MinRows, layout.MinCols)
	}
	return nil
}

// CheckInitialPaneCount returns an error if a session cannot start with count panes.
func CheckInitialPaneCount(count int) error {
	if count > MaxPanes {
		return fmt.Errorf("cannot start %d panes: the limit is %d", count, MaxPanes)
	}
	return nil
}

// Start sizes the initial panes, and spawns their processes.
func (s *Session) Start() {
	s.Rearrange()
	for _, p := range s.openPanes {
		if p.Running() {
			s.spawn(p)
		}
	}
}

// A Timer is the message of one of the session's timers.
type Timer struct {
	kind timerKind
	pane sockapi.PaneID
	run  effect.RunID
}

type timerKind uint8

const (
	windowDragEnded timerKind = iota
	redrawSizeDue
	synchronizedUpdateExpired
	freeMemoryDue
)

// Update handles the session's timers, and the messages about processes except their output.
func (s *Session) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case effect.Started:
		s.handleStarted(msg)
	case effect.Exited:
		s.WithRun(msg.Run, func(p *Pane) {
			p.pendingExitStatus = &msg.Status
			s.Publish(exitDue{Pane: p.ID})
		})
	case effect.Delivered:
		s.reportLostInput(msg)
	case effect.Terminated:
		s.finishForcedClose(msg.Run)
	case effect.OutputClosed:
		s.WithRun(msg.Run, s.finishLog)
	case effect.SettingsLoaded:
		s.applySettings(msg)
	case effect.RenderFailed:
		if p := s.FindPane(msg.Pane); p != nil && !p.Closed() {
			_ = s.resetPane(p, msg.Report, false) // there is no request to return the error to
		}
	case Timer:
		s.handleTimer(msg)
	}
}

func (s *Session) handleTimer(timer Timer) {
	switch timer.kind {
	case windowDragEnded:
		s.arrange(true)
	case redrawSizeDue:
		s.WithRun(timer.run, s.syncProcessSize)
	case synchronizedUpdateExpired:
		s.WithPane(timer.pane, func(p *Pane) { p.Term.EndSyncUpdate() })
	case freeMemoryDue:
		s.Emit(effect.FreeMemory{})
	}
}

// HandleEvent continues the session's own work once the services have handled the events before e.
func (s *Session) HandleEvent(e event.Event, p *Pane) {
	switch e.(type) {
	case exitDue:
		s.applyPendingExit(p)
	case closeDue:
		if !p.Closed() {
			s.Close(p, CloseOptions{EndsEmptySession: true})
		}
	case event.ProcessInspected:
		s.resumeOpenQueue(p)
	case event.PaneReleased:
		p.Agent = agent.Tracker{}
	case event.SessionEnding:
		s.answerPendingCalls()
	}
}

// BeginShutdown makes every submodel answer its pending calls, so that no reply follows the results.
func (s *Session) BeginShutdown() {
	s.isEnding = true
	s.Publish(event.SessionEnding{})
	s.Defer(event.SessionEnded{})
}

// IsEnding reports whether BeginShutdown has been called.
func (s *Session) IsEnding() bool { return s.isEnding }

func (s *Session) answerPendingCalls() {
	for _, p := range s.openPanes {
		s.detachLog(p)
		s.finishRespawn(p, NewEndingError(sockapi.PaneDead))
	}
	for _, request := range s.openQueue {
		s.Reply(request.Origin, nil, NewEndingError(sockapi.Unsupported))
	}
	for _, run := range slices.Sorted(maps.Keys(s.forcedCloses)) {
		s.finishForcedClose(run)
	}
}

// NewEndingError returns the error for a call that is pending when the session ends.
func NewEndingError(code sockapi.Code) error { return code.Errorf("the session is ending") }
