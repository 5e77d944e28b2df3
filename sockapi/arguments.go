package sockapi

// The help tags here and in the events become the field lists of docs/protocol.md.

// None is the arguments or result of a verb that has none.
type None struct{}

// PaneArgs is the arguments of a verb that needs only a pane.
type PaneArgs struct {
	Pane PaneRef `json:"pane,omitzero" help:"the pane"`
}

// GetPane returns the target of a verb whose arguments embed PaneArgs.
func (a PaneArgs) GetPane() PaneRef { return a.Pane }

// Size is the size of a session's window.
type Size struct {
	Cols int `json:"cols" help:"the window's width"`
	Rows int `json:"rows" help:"the window's height"`
}

// ListResult is the state of every pane.
type ListResult struct {
	Panes []PaneState `json:"panes" help:"every pane, by id"`
}

// CaptureArgs selects the rows to read.
type CaptureArgs struct {
	PaneArgs
	Offset  int    `json:"offset,omitzero" help:"read the screenful that ends this many rows above the bottom of the live screen"`
	History int    `json:"history,omitzero" help:"add this many rows from above that screenful"`
	Lines   int    `json:"lines,omitzero" help:"keep only this many rows from the end"`
	ANSI    bool   `json:"ansi,omitzero" help:"keep styles and links, as escape sequences"`
	Join    bool   `json:"join,omitzero" help:"undo soft wraps"`
	Label   string `json:"label,omitempty" help:"a short tag that lists the read in the control panel"`
}

// CaptureResult is a pane's text, with the offsets needed to page through its history.
type CaptureResult struct {
	Pane       PaneID   `json:"pane" help:"the pane's id"`
	Rows       int      `json:"rows" help:"the pane's height"`
	Cols       int      `json:"cols" help:"the pane's width"`
	Alt        bool     `json:"alt" help:"whether the alternate screen is showing"`
	Truncated  bool     `json:"truncated" help:"whether the lines argument removed any rows"`
	Cursor     Position `json:"cursor" help:"y and x on the live screen, from 0"`
	Text       string   `json:"text" help:"the rows, without spaces at their ends; at offset 0, without the blank rows at the bottom"`
	Offset     int      `json:"offset" help:"the offset used, clamped to the history"`
	Scrollback int      `json:"scrollback" help:"the number of history rows; 0 on the alternate screen"`
	AtTop      bool     `json:"atTop" help:"whether the oldest row is included"`
}

// A Position is a cell of a pane's screen.
type Position struct {
	Y int `json:"y"`
	X int `json:"x"`
}

// SendArgs is what to type: the text, then the keys, then Enter.
type SendArgs struct {
	PaneArgs
	Text  *string  `json:"text,omitzero" help:"text to type"`
	Keys  []string `json:"keys,omitempty" help:"named keys to press after the text"`
	Enter *bool    `json:"enter,omitzero" help:"press Enter last; by default only when there is text"`
	Label string   `json:"label,omitempty" help:"a short tag for the control panel"`
	Force bool     `json:"force,omitzero" help:"type even into a line that the user has started, or a dialog's focused text field"`
}

// SendResult describes the input that was written to the pane's terminal.
type SendResult struct {
	Pane  PaneID `json:"pane" help:"the pane's id"`
	Bytes int    `json:"bytes" help:"how many bytes of text were typed"`
	Enter bool   `json:"enter" help:"whether Enter was pressed"`
	Turn  int    `json:"turn,omitzero" help:"the turn that will answer it, if it submitted text or answered a dialog"`
}

// OpenPaneArgs is a command and where to put it.
type OpenPaneArgs struct {
	Cmd    string   `json:"cmd,omitempty" help:"a command line for the login shell"`
	Argv   []string `json:"argv,omitempty" help:"in place of cmd: a program and its arguments, run with no shell"`
	Cwd    string   `json:"cwd,omitempty" help:"the working directory, relative to magmux's own, which is the default"`
	Dir    string   `json:"dir,omitempty" help:"another name for cwd"`
	Env    []string `json:"env,omitempty" help:"NAME=value entries to add to its environment"`
	Label  string   `json:"label,omitempty" help:"a name for the pane; not all digits"`
	Target PaneRef  `json:"target,omitzero" help:"the pane to split; by default the focused one"`
	Split  string   `json:"split,omitempty" help:"horizontal (side by side), vertical (one above the other), or auto: across the visually longer side"`
	Ratio  *float64 `json:"ratio,omitzero" help:"the share that the target keeps, between 0 and 1; by default 0.5"`
	Focus  bool     `json:"focus,omitzero" help:"focus the new pane"`
	TagArgs
}

// OpenPaneResult names the new pane.
type OpenPaneResult struct {
	Pane  PaneID `json:"pane" help:"the new pane's id"`
	Cmd   string `json:"cmd" help:"its command line"`
	Cwd   string `json:"cwd,omitempty" help:"its directory, if one was given"`
	Label string `json:"label,omitempty" help:"its label, if one was given"`
}

// ClosePaneArgs names a pane to close.
type ClosePaneArgs struct {
	PaneArgs
	Force bool `json:"force,omitzero" help:"kill whatever is still running after 2 s, and reply only once all of it has exited"`
	TagArgs
}

// ClosePaneResult confirms a close.
type ClosePaneResult struct {
	Pane   PaneID `json:"pane" help:"the pane's id"`
	Closed bool   `json:"closed" help:"always true"`
}

// RespawnResult confirms that a pane runs again.
type RespawnResult struct {
	Pane PaneID `json:"pane" help:"the pane's id"`
	PID  int    `json:"pid" help:"the new process id"`
}

// FocusResult confirms a change of focus.
type FocusResult struct {
	Pane    PaneID `json:"pane" help:"the pane's id"`
	Focused bool   `json:"focused" help:"always true"`
}

// StatusArgs is a caller's line for the status bar.
type StatusArgs struct {
	Text string `json:"text" help:"the line; empty clears it"`
}

// TintArgs is a colour for a border.
type TintArgs struct {
	Pane  PaneRef `json:"pane,omitzero" help:"the pane; * or no value selects every pane"`
	Color string  `json:"color" help:"green, red or yellow; empty clears it"`
}

// OverlayArgs is a message to show over a pane.
type OverlayArgs struct {
	PaneArgs
	Text  string `json:"text" help:"the message; empty clears it, as does a key typed in the pane"`
	Style string `json:"style,omitempty" help:"success, error, warning, or info (the default)"`
}
