// Package viewport implements scrolling, searching and selecting in a pane. It does no I/O.
//
// Unless stated otherwise, a row number y is a terminal row, as in term.Terminal.Row: 0 is the first row of the
// screen, and negative rows are in the history. In view coordinates, 0 is the first row that is displayed.
package viewport

import "magmux/panes/term"

// Pane is the part of a pane that a Viewport reads.
type Pane interface {
	// Terminal returns the pane's current emulator, or nil if the pane is closed.
	Terminal() *term.Terminal
	// Running reports whether the pane has a process that accepts input.
	Running() bool
}

// A Viewport is one user terminal's scroll position, search and selection in one pane.
// The zero value has no pane, and reports no scroll mode, selection or cursor.
type Viewport struct {
	pane      Pane
	scroll    scroll
	selection selection
}

// New returns a viewport that shows the live screen of pane.
func New(pane Pane) *Viewport { return &Viewport{pane: pane} }

// Reset leaves scroll mode and clears the selection.
func (v *Viewport) Reset() { *v = Viewport{pane: v.pane} }

func (v *Viewport) terminal() *term.Terminal { return v.pane.Terminal() }
