package sockapi

import "encoding/json/jsontext"

// TimeoutArgs bounds how long a verb waits.
type TimeoutArgs struct {
	TimeoutMS int `json:"timeout_ms,omitzero" help:"fail with timeout after this long; by default, wait until the client disconnects"`
}

// A Cursor is a position in a pane's output: the number of the last line read. 0 is the start.
type Cursor int

// A Condition is something that wait can wait for.
type Condition string

// The conditions.
const (
	UntilText    Condition = "text"
	UntilExit    Condition = "exit"
	UntilQuiet   Condition = "quiet"
	UntilSettled Condition = "settled"
	UntilTurn    Condition = "turn"
)

// WaitArgs is the condition to wait for.
type WaitArgs struct {
	PaneArgs
	Panes   []PaneRef `json:"panes,omitempty" help:"instead of pane: wait for the first of these to meet the condition"`
	Until   Condition `json:"until" help:"text, exit, quiet, settled (its agent is not working) or turn"`
	Pattern string    `json:"pattern,omitempty" help:"text: an RE2 expression, matched on each line of the screen, the history and all output from now on"`
	Since   *Cursor   `json:"since,omitzero" help:"text: match only the lines after this cursor"`
	QuietMS int       `json:"quiet_ms,omitzero" help:"quiet: how long without output; by default half a second"`
	Turn    int       `json:"turn,omitzero" help:"turn: the id that ask or send returned"`
	TagArgs
	TimeoutArgs
}

// WaitResult identifies the pane that met the condition, and what matched.
type WaitResult struct {
	Pane        PaneID   `json:"pane" help:"the pane's id"`
	State       State    `json:"state" help:"its state now"`
	Cursor      Cursor   `json:"cursor" help:"the cursor after its last line"`
	Line        string   `json:"line,omitempty" help:"text: the line that matched"`
	Groups      []string `json:"groups,omitempty" help:"text: the match, and then its submatches"`
	ExitCode    *int     `json:"exitCode,omitzero" help:"its status, if it has exited"`
	RunExitCode *int     `json:"runExitCode,omitzero" help:"turn: the status of the command, if the turn is that of a run that timed out"`
	TurnReport
}

// A TurnReport is how a turn ended, or where it is blocked.
type TurnReport struct {
	Turn       int     `json:"turn,omitzero" help:"the turn's id"`
	Outcome    Outcome `json:"outcome,omitempty" help:"finished, blocked, errored or interrupted"`
	Response   string  `json:"response,omitempty" help:"the turn's whole answer"`
	Tool       string  `json:"tool,omitempty" help:"the last tool that it used"`
	Blocked    string  `json:"blocked,omitempty" help:"the question that it is blocked on"`
	Error      string  `json:"error,omitempty" help:"why it failed"`
	Background bool    `json:"background,omitzero" help:"the answer is complete, but a task that it started still runs"`
	DurationMS int64   `json:"durationMs,omitzero" help:"how long it took"`
}

// AskArgs is an instruction for an agent.
type AskArgs struct {
	PaneArgs
	Text  string `json:"text" help:"the instruction"`
	Label string `json:"label,omitempty" help:"a short tag for the control panel"`
	Force bool   `json:"force,omitzero" help:"type even into a dialog's text field or a line that the user has started"`
	TimeoutArgs
}

// AskResult is the turn that answered an instruction.
type AskResult struct {
	Pane  PaneID `json:"pane" help:"the pane's id"`
	State State  `json:"state" help:"its state now"`
	TurnReport
}

// RunArgs is a command to type at a prompt.
type RunArgs struct {
	PaneArgs
	Text      string `json:"text" help:"the command line"`
	Label     string `json:"label,omitempty" help:"a short tag for the control panel"`
	QuietMS   int    `json:"quiet_ms,omitzero" help:"in a program other than a shell: how long without output ends it; by default half a second"`
	AllowLoss bool   `json:"allow_loss,omitzero" help:"if the whole output cannot be returned, return its end in place of an error"`
	Force     bool   `json:"force,omitzero" help:"type even into a line that the user has started"`
	TimeoutArgs
}

// RunResult is what a command printed.
type RunResult struct {
	Pane       PaneID `json:"pane" help:"the pane's id"`
	Output     string `json:"output" help:"what it printed, without the command or the next prompt"`
	ExitCode   *int   `json:"exitCode,omitzero" help:"its status, if the shell reported one"`
	Omitted    int    `json:"omitted,omitzero" help:"with allow_loss: how many of its lines are left out"`
	Cursor     Cursor `json:"cursor" help:"the cursor after its last line"`
	DurationMS int64  `json:"durationMs" help:"how long it took"`
}

// ReadArgs is the position to read from.
type ReadArgs struct {
	PaneArgs
	Since     Cursor `json:"since,omitzero" help:"a cursor from an earlier reply; by default the start"`
	AllowLoss bool   `json:"allow_loss,omitzero" help:"if the history has dropped some of the lines, return the rest in place of an error"`
	TagArgs
}

// ReadResult is the lines that are new.
type ReadResult struct {
	Pane    PaneID `json:"pane" help:"the pane's id"`
	Text    string `json:"text" help:"the lines that have ended since, each with its newline, soft wraps undone"`
	Partial string `json:"partial,omitempty" help:"the line that has not ended yet, such as a prompt"`
	Cursor  Cursor `json:"cursor" help:"where to read from next"`
	Lost    int    `json:"lost" help:"with allow_loss: how many of the lines the history has dropped"`
	Alt     bool   `json:"alt" help:"whether a full-screen program is showing, which has no lines: use capture"`
}

// PaneResult names the pane that a verb acted on.
type PaneResult struct {
	Pane PaneID `json:"pane" help:"the pane's id"`
}

// CancelArgs names a request of the same client.
type CancelArgs struct {
	Request jsontext.Value `json:"request" help:"the id of a wait, ask or run, written as it was then"`
}

// CancelResult reports whether the request was still waiting.
type CancelResult struct {
	Canceled bool `json:"canceled" help:"false if it had been answered already"`
}

// SetArgs is a note to keep.
type SetArgs struct {
	Pane  PaneRef `json:"pane,omitzero" help:"the pane; by default the session"`
	Key   string  `json:"key" help:"the note's name"`
	Value *string `json:"value,omitzero" help:"its text; omit it to remove the note"`
}

// GetArgs selects notes.
type GetArgs struct {
	Pane PaneRef `json:"pane,omitzero" help:"the pane; by default the session"`
	Key  string  `json:"key,omitempty" help:"one note's name; by default all"`
}

// GetResult is the notes that are set.
type GetResult struct {
	Notes map[string]string `json:"notes" help:"each note's text, by name"`
}

// Output is bytes that a pane's program wrote.
type Output struct {
	Pane PaneID `json:"pane" help:"the pane's id"`
	Data []byte `json:"data" help:"the raw bytes, which may end inside a character"`
}

// Describe implements Event.
func (Output) Describe() (name, when string) {
	return "output", "A pane that this client subscribed to printed something."
}

// OutputDropped replaces the output that a subscriber read too slowly to receive.
type OutputDropped struct {
	Pane  PaneID `json:"pane" help:"the pane's id"`
	Bytes int    `json:"bytes" help:"how many bytes"`
}

// Describe implements Event.
func (OutputDropped) Describe() (name, when string) {
	return "output_dropped", "This client read too slowly and lost some of a pane's output, at this point in it."
}

// A Waiter is the arguments of a verb that waits, and so can be canceled.
type Waiter interface{ GetTimeoutArgs() *TimeoutArgs }

// GetTimeoutArgs implements Waiter for the arguments that embed TimeoutArgs.
func (p *TimeoutArgs) GetTimeoutArgs() *TimeoutArgs { return p }
