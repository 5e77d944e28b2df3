package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/panes"
	"magmux/panes/program"
	"magmux/sockapi"
)

// redrawDelay is the time between the two sizes that make a program redraw.
const redrawDelay = 150 * time.Millisecond

type (
	// exitDue applies a pane's pending exit status.
	exitDue struct{ event.PaneEvent }
	// closeDue closes a shell or a drawer, once the services have handled its exit.
	closeDue struct{ event.PaneEvent }
)

// spawn starts the command of p at the size of its emulator.
func (s *Session) spawn(p *Pane) {
	p.Run = s.NewRun()
	s.runs[p.Run] = p.ID
	config, spec := &s.Config, p.Spec
	spec.Cols, spec.Rows = p.Term.Size()
	spec.Supervised = s.needsSupervisor(p)
	var termOverride []string
	if name := config.Settings.Term; name != "" {
		termOverride = []string{"TERM=" + name}
	}
	spec.Env = slices.Concat(config.Env, termOverride, []string{
		"PWD=" + cmp.Or(spec.Dir, config.Dir),
		"MAGMUX_SOCK=" + config.Sock,
		fmt.Sprint("MAGMUX_PANE=", p.ID),
		"MAGMUX_PANE_UID=" + p.UID,
		"OSC7577_TOKEN=" + config.UID, // pi reports its session id only if this is set
	}, spec.Env)
	p.Term.SetTerminfoName(program.Getenv(spec.Env, "TERM"))
	s.Emit(effect.Spawn{Run: p.Run, Spec: spec, SessionDir: config.Dir})
}

// needsSupervisor reports whether the exit of p's command must wait for the end of its output. That costs
// a process, so it is done where programs consume the result, and for a line with a process substitution.
func (s *Session) needsSupervisor(p *Pane) bool {
	c := &s.Config
	isScripted := c.HasExitStatus() || c.Log || c.Headless && !c.Persistent
	return p.Kind == panes.Command && (isScripted || strings.Contains(p.Spec.Command, ">("))
}

// InheritLoginVariables updates the environment of future panes from that of a terminal which has attached.
func (s *Session) InheritLoginVariables(env []string) {
	s.Config.Env = program.ReplaceLoginVariables(s.Config.Env, env, s.Config.AgentLink)
}

func (s *Session) handleStarted(started effect.Started) {
	p := s.getStartingPane()
	isNew := p != nil && p.Run == started.Run
	if !isNew {
		p = s.FindRun(started.Run)
	}
	if p == nil { // the pane was closed before there was a process to terminate
		s.Emit(effect.Terminate{Run: started.Run, Force: true})
		return
	}
	defer s.RecoverPane(p)
	err := started.Err
	if errors.Is(err, program.ErrUnrunnable) {
		err = sockapi.BadRequest.Errorf("%v", err)
	}
	if err == nil {
		if p.Spec.Dir != "" {
			p.Spec.Dir = cmp.Or(started.Dir, p.Spec.Dir)
		}
		p.Start(started.PID, s.Now())
		p.IsAgentIdle = false
		s.Publish(event.ProcessStarted{Pane: p.ID})
		s.MarkStructureChanged()
		s.openLog(p)
	}
	if isNew {
		s.finishOpen(err)
	} else {
		s.finishRespawn(p, err)
	}
}

// HoldExit postpones the exit of p's process until ReleaseExit, because its last output is still being scanned.
func (p *Pane) HoldExit() { p.exitHoldCount++ }

// ExitHoldCount returns the number of holds on the current process.
func (p *Pane) ExitHoldCount() int { return p.exitHoldCount }

// ReleaseExit ends one hold. After the last, a pending exit is applied once the current handler has returned.
func (s *Session) ReleaseExit(p *Pane) {
	p.exitHoldCount--
	if p.exitHoldCount == 0 && p.pendingExitStatus != nil {
		s.Defer(exitDue{Pane: p.ID})
	}
}

func (s *Session) applyPendingExit(p *Pane) {
	if p.pendingExitStatus == nil || p.exitHoldCount > 0 {
		return
	}
	s.RecordExit(p, *p.pendingExitStatus)
	s.Publish(event.ProcessExited{Pane: p.ID})
	s.Publish(event.ProcessEnded{Pane: p.ID})
	s.resumeOpenQueue(p)
	if p.Kind == panes.Drawer && p.Failed() && p.CommandLine() != "" {
		text := fmt.Sprintf("%s exited with status %d: %s", p.CommandLine(), p.ExitCode, p.LastLine())
		s.ShowNotice(panes.Failure, text)
	}
	if p.Kind != panes.Command {
		s.Publish(closeDue{Pane: p.ID})
	}
	p.pendingExitStatus = nil
	s.MarkStructureChanged()
	s.Defer(event.CompletionChanged{})
}

// RecordExit marks the process of p as exited with status, which ends its sends and its agent's turn.
func (s *Session) RecordExit(p *Pane, status int) {
	p.Exit(status, s.Now())
	s.Publish(event.InputClosed{Pane: p.ID, Err: p.NewDeadError()})
	s.Publish(event.TrackerUpdated{Pane: p.ID})
}

// terminateProcess ends the process of p. Later messages about it are ignored.
func (s *Session) terminateProcess(p *Pane, force bool) {
	// largeHistoryRows take some megabytes. The delay lets frames drop the emulator, and closes share one collection.
	const largeHistoryRows = 100_000
	if min(p.Term.ScrolledRowCount(), s.Config.Scrollback) >= largeHistoryRows {
		s.SetTimer(time.Second, Timer{kind: freeMemoryDue})
	}
	s.Emit(effect.Terminate{Run: p.Run, Force: force, HangUpOnly: p.Exited && p.Kind != panes.Command})
	p.exitHoldCount, p.pendingExitStatus = 0, nil
	delete(s.runs, p.Run)
}

// CheckRespawnable returns an error if p has a process, or is starting one.
func (p *Pane) CheckRespawnable() error {
	if p.Running() || p.respawnOrigin != nil {
		return sockapi.Busy.Errorf("pane %d is still running", p.ID)
	}
	return nil
}

// Respawn starts the command of p again. origin gets a reply once the process has started or failed.
func (s *Session) Respawn(p *Pane, origin event.Origin) {
	s.finishLog(p)
	s.terminateProcess(p, false)
	s.Publish(event.ProcessEnded{Pane: p.ID})
	s.Publish(event.RespawnStarted{Pane: p.ID})
	p.respawnOrigin = &origin
	s.spawn(p)
}

// finishRespawn answers a pending respawn of p. The old screen stays if err is set.
func (s *Session) finishRespawn(p *Pane, err error) {
	origin := p.respawnOrigin
	if origin == nil {
		return
	}
	p.respawnOrigin = nil
	s.Defer(event.CompletionChanged{})
	if err != nil {
		s.Reply(*origin, nil, err)
		return
	}
	s.replaceEmulator(p, p.Term)
	s.syncProcessSize(p) // the size may have changed while the process started
	s.Publish(event.StateChanged{Pane: p.ID})
	s.Reply(*origin, &sockapi.RespawnResult{Pane: p.ID, PID: p.PID}, nil)
}

// Inspect starts a lookup of the foreground program and the directory of p.
func (s *Session) Inspect(p *Pane) {
	host, path := p.Term.Directory()
	s.Emit(effect.Inspect{Run: p.Run, Report: program.DirectoryReport{Host: host, Path: path}})
}

// RequestRedraw changes the size of p's PTY and changes it back, which makes most programs redraw.
func (s *Session) RequestRedraw(p *Pane) {
	cols, rows := p.Term.Size()
	s.resizeProcess(p, cols-1, rows)
	s.SetTimer(redrawDelay, Timer{kind: redrawSizeDue, run: p.Run})
}

// syncProcessSize gives the PTY of p the size of its emulator.
func (s *Session) syncProcessSize(p *Pane) {
	cols, rows := p.Term.Size()
	s.resizeProcess(p, cols, rows)
}

// resizeProcess sets the size of p's PTY, and then reports it in band if the program has asked for that.
func (s *Session) resizeProcess(p *Pane, cols, rows int) {
	s.Emit(effect.Resize{Run: p.Run, Cols: cols, Rows: rows})
	p.Term.ReportSize(cols, rows)
	s.writeReplies(p)
}
