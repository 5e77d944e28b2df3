package effect

import (
	"magmux/panes/term"
	"magmux/panes/theme"
	"magmux/sockapi"
)

type (
	// AttachTerminal takes over the terminal that came with Call, replacing any other.
	// Its result is TerminalAttached.
	AttachTerminal struct {
		Call sockapi.Call
		Args *sockapi.AttachArgs
		// Theme is the terminal's. It is only a guess if Probe is set.
		Theme theme.Theme
		Probe bool
	}
	// TerminalAttached is the result of AttachTerminal. The size is 0x0 if the terminal does not report one.
	TerminalAttached struct {
		AttachTerminal
		Cols, Rows int
		Result     sockapi.AttachResult
		Err        error
	}
	// DetachTerminal returns the attached terminal to the process that passed it.
	DetachTerminal struct{ Message sockapi.DetachMessage }
	// TerminalDisconnected reports that the attached terminal has closed, or that its attach process has exited.
	TerminalDisconnected struct{}

	// CopyToClipboard puts Text on the user's clipboard.
	CopyToClipboard struct{ Text string }
	// RingBell rings the terminal's bell.
	RingBell struct{}
	// Notify requests a desktop notification. Sequence is the body of an OSC 9 or 777, without control characters.
	Notify struct{ Sequence string }
	// QueryColors queries the colors in Slots, and then the device attributes.
	// Every terminal answers that last query, and in order, so its answer marks the end of the others.
	QueryColors struct{ Slots []term.ColorSlot }

	// FrameDue precedes each frame, so that the model can update what it derives only for display.
	FrameDue struct{}
	// RenderFailed reports a panic in a pane's emulator while a frame was drawn.
	RenderFailed struct {
		Pane sockapi.PaneID
		// Report has the panic's value and stack.
		Report string
	}
)

// InitialColorQuery returns the query that the event loop sends unasked to a terminal whose theme is a guess.
// Palette entries are queried only once a program requests them, so they cost nothing at start-up.
func InitialColorQuery() QueryColors {
	return QueryColors{Slots: []term.ColorSlot{term.ForegroundSlot, term.BackgroundSlot}}
}

func (AttachTerminal) effect()  {}
func (DetachTerminal) effect()  {}
func (CopyToClipboard) effect() {}
func (RingBell) effect()        {}
func (Notify) effect()          {}
func (QueryColors) effect()     {}
