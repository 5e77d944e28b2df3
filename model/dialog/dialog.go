// Package dialog implements modal input: prompts, questions and lists. A dialog has the keyboard
// until its Result closes it, or the user presses the prefix.
package dialog

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/layout"
	"magmux/model/session"
	"magmux/model/style"
	"magmux/model/window"
	"magmux/panes/grid"
	"magmux/panes/input"
	"magmux/panes/theme"
	"magmux/sockapi"
)

// A Dialog is the state of one open dialog.
type Dialog interface {
	// Mode returns the mode that the status bar shows while it is open.
	Mode() command.Mode
	// Update handles Opened, Key, tea.PasteMsg, RowClicked, and the results of its own effects.
	Update(env *Environment, msg tea.Msg) Result
	// View draws the dialog, and changes nothing.
	View(env *Environment) View
}

// The messages that only dialogs receive.
type (
	// Opened is the first message of each dialog.
	Opened struct{}
	// Key is a key press, with the name that bindings use for it.
	Key struct {
		Press tea.KeyPressMsg
		Name  string
	}
	// RowClicked is a left click in View.Rows. Index counts from the start of the list, and Row from the top of Rows.
	RowClicked struct{ Index, Row int }
)

// NewKey returns the Key of a special key such as tea.KeyEnter.
func NewKey(code rune) Key {
	return Key{Press: tea.KeyPressMsg{Code: code}, Name: input.FormatKey(tea.Key{Code: code})}
}

func (k Key) isCancel() bool { return IsCancelKey(k.Name) }

// IsCancelKey reports whether the key name cancels a dialog or the prefix.
func IsCancelKey(name string) bool { return name == "esc" || name == "ctrl+c" }

// A Result is what the client must do after Update. The zero Result is nothing.
type Result struct {
	// Invocation, if set, is run for the dialog's terminal.
	Invocation *command.Invocation
	Effect     effect.Effect
	// Err, if set, is shown as a notice.
	Err      error
	IsClosed bool
	// HoldsInput queues further input while a key waits for the result of an effect, until ReleasesInput.
	HoldsInput, ReleasesInput bool
}

// A View is the appearance of a dialog.
type View struct {
	// Layers are drawn over the panes, in order. A click outside them closes the dialog.
	Layers []style.Layer
	// Cursor is the position of the text cursor, or nil.
	Cursor *grid.Point
	// Rows is the clickable part of a list, whose top row has the index FirstIndex.
	Rows       layout.Rect
	FirstIndex int
}

// An Environment is what a dialog can see of its terminal and its session.
type Environment struct {
	Session  *session.Session
	Window   *window.Window
	Terminal event.TerminalID
	Theme    *theme.Theme
	Keymaps  *command.Keymaps
	// History has the lines that were entered at the prompt, oldest first.
	History    *[]string
	PaneStates PaneStates
}

// PaneStates provides this session's panes as a query of another session would find them.
type PaneStates interface{ ListPaneStates() []sockapi.PaneState }

// restoreFocus focuses the pane for which the user began typing, as a driver or an exit may have moved the focus.
func (env *Environment) restoreFocus(id sockapi.PaneID) error {
	if id == sockapi.NoPane {
		return nil
	}
	if p := env.Session.FindPane(id); p == nil || p.Closed() {
		return fmt.Errorf("canceled: pane p%d closed while you were typing", id)
	}
	env.Session.SetFocus(id)
	return nil
}
