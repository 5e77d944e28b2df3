package panes

import (
	"magmux/panes/term"
	"magmux/panes/viewport"
)

// emptyViewport substitutes for the viewports that were never added to a closed pane.
var emptyViewport viewport.Viewport

// Terminal returns p.Term. It implements viewport.Pane.
func (p *Pane) Terminal() *term.Terminal { return p.Term }

// AddViewport appends a viewport. The viewport points to p, so p must not be copied afterwards.
func (p *Pane) AddViewport() { p.viewports = append(p.viewports, viewport.New(p)) }

// Viewport returns the viewport at index. On a closed pane every index is valid, and the result reports no scroll
// mode, selection or cursor.
func (p *Pane) Viewport(index int) *viewport.Viewport {
	if index >= len(p.viewports) && p.Closed() {
		return &emptyViewport
	}
	return p.viewports[index]
}

// ResetViewports leaves scroll mode and clears the selection in every viewport.
func (p *Pane) ResetViewports() {
	for _, v := range p.viewports {
		v.Reset()
	}
}

// Resize rewraps the terminal, and keeps the text at the top of each scrolled viewport.
func (p *Pane) Resize(cols, rows int) { p.keepScrollPositions(func() { p.Term.Resize(cols, rows) }) }

// ReplaceTerminal replaces p.Term with t, a newer copy of it, and keeps the text at the top of each scrolled viewport.
func (p *Pane) ReplaceTerminal(t *term.Terminal) {
	p.keepScrollPositions(func() { p.Term = t })
	p.Agent.RestoreScreen(t)
}

// keepScrollPositions calls rewrap, then scrolls each viewport to the text that was at its top.
func (p *Pane) keepScrollPositions(rewrap func()) {
	positions := make([]viewport.Position, len(p.viewports))
	for i, v := range p.viewports {
		positions[i] = v.GetPosition()
	}
	rewrap()
	for i, v := range p.viewports {
		v.RestorePosition(positions[i])
	}
}
