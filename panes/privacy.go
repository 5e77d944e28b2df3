package panes

import "magmux/sockapi"

// IsPrivate reports whether drivers are denied access to the pane.
func (p *Pane) IsPrivate() bool { return p.private }

// SetPrivate denies or allows drivers access to the pane.
func (p *Pane) SetPrivate(private bool) { p.private = private }

// A PublicView is the data of a pane that may be disclosed to socket clients, files and other sessions.
// For a private pane, every method except State and IsRedacted returns a zero value.
type PublicView struct{ pane *Pane }

// Public returns the redacted view of p. The view reflects later changes to p.
func (p *Pane) Public() PublicView { return PublicView{p} }

// IsRedacted reports whether the pane is private.
func (v PublicView) IsRedacted() bool { return v.pane.private }

// State returns the pane's wire state. For a private pane it has only the identity, focus and process status.
func (v PublicView) State(focused bool) sockapi.PaneState {
	s := v.pane.getUnredactedState(focused)
	if !v.IsRedacted() {
		return s
	}
	if s.State == sockapi.AwaitingInput {
		s.State = sockapi.Running
	}
	return sockapi.PaneState{
		Pane: s.Pane, UID: s.UID, Origin: s.Origin, MovedFrom: s.MovedFrom, Label: s.Label,
		Private: true, Drawer: s.Drawer, Focused: s.Focused,
		State: s.State, ExitCode: s.ExitCode, Dead: s.Dead, Closed: s.Closed,
	}
}

// AgentState returns the result of Pane.AgentState.
func (v PublicView) AgentState() sockapi.AgentState {
	if v.IsRedacted() {
		return sockapi.AgentState{}
	}
	return v.pane.AgentState()
}

// Title returns the terminal's title, or "" if the pane is closed.
func (v PublicView) Title() string {
	if !v.hasReadableTerminal() {
		return ""
	}
	return v.pane.Term.Title()
}

// Command returns the name of the foreground program.
func (v PublicView) Command() string {
	if v.IsRedacted() {
		return ""
	}
	return v.pane.Foreground.Name
}

// StartDirectory returns the directory that the pane's process was started in.
func (v PublicView) StartDirectory() string {
	if v.IsRedacted() {
		return ""
	}
	return v.pane.Spec.Dir
}

// LastLines returns up to n lines from the end of the pane's text, or nil if the pane is closed.
func (v PublicView) LastLines(n int) []string {
	if !v.hasReadableTerminal() {
		return nil
	}
	return v.pane.LastLines(n)
}

// LastLine returns the last line of the pane's text, or "" if the pane is closed.
func (v PublicView) LastLine() string {
	if !v.hasReadableTerminal() {
		return ""
	}
	return v.pane.LastLine()
}

func (v PublicView) hasReadableTerminal() bool { return !v.IsRedacted() && !v.pane.Closed() }
