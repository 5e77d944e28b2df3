package sockapi

import "time"

// A RunEvent is a driver's announcement about its run.
type RunEvent string

// The events of a run.
const (
	RunStart  RunEvent = "start"
	RunFinish RunEvent = "finish"
	// RunHello only names the client, for one that has no run to open.
	RunHello RunEvent = "hello"
)

// PilotArgs opens or closes a driver's run.
type PilotArgs struct {
	Event   RunEvent `json:"event" help:"start, finish, or hello, which only names the client"`
	Pane    PaneRef  `json:"pane,omitzero" help:"start: the pane to be driven"`
	Goal    string   `json:"goal,omitempty" help:"start: what the run is for"`
	Steps   int      `json:"steps,omitzero" help:"start: how many turns are planned, for the panel's meter"`
	Model   string   `json:"model,omitempty" help:"start: the driver's own model"`
	Client  string   `json:"client,omitempty" help:"start, hello: the driver's name, as in claude-code/2.1"`
	Summary string   `json:"summary,omitempty" help:"finish: how the run went"`
	Failed  bool     `json:"failed,omitzero" help:"finish: the goal was not reached"`
}

// TagArgs is the ledger tag for verbs that have no label argument, or whose label names a pane.
type TagArgs struct {
	Tag string `json:"tag,omitempty" help:"a short tag that lists the request in the control panel"`
}

// A Direction is the origin of a ledger entry.
type Direction string

// The directions. Only DirIn entries are magmux's own observations.
const (
	DirOut  Direction = "out"
	DirIn   Direction = "in"
	DirNote Direction = "note"
)

// Control is the event for a driver's request or announcement.
type Control struct {
	Dir     Direction `json:"dir" help:"out for a request, note for the start or finish of a run"`
	Pane    *PaneID   `json:"pane,omitzero" help:"the pane, if one was named"`
	Label   string    `json:"label,omitempty" help:"out: the driver's tag for the request"`
	Text    string    `json:"text,omitempty" help:"out: the instruction"`
	Keys    []string  `json:"keys,omitempty" help:"out: the named keys"`
	At      time.Time `json:"at" help:"when it arrived"`
	Event   RunEvent  `json:"event,omitempty" help:"note: start or finish"`
	Goal    string    `json:"goal,omitempty" help:"note: what the run is for"`
	Summary string    `json:"summary,omitempty" help:"note: how the run went"`
	Failed  bool      `json:"failed,omitzero" help:"note: the goal was not reached"`
}

// Describe implements Event.
func (Control) Describe() (name, when string) {
	return "control", "A driver made a request of a pane, or started or finished a run."
}

// An EntryID numbers the entries of the ledger, from 1.
type EntryID int

// An Outcome is the result of a turn.
type Outcome string

// The outcomes. A turn that is in flight or blocked has not ended.
const (
	TurnInFlight    Outcome = "in_flight"
	TurnBlocked     Outcome = "blocked"
	TurnFinished    Outcome = "finished"
	TurnErrored     Outcome = "errored"
	TurnInterrupted Outcome = "interrupted"
	TurnRefused     Outcome = "refused"
	TurnLost        Outcome = "lost"
)

// RouteState is what a driven pane is doing now.
type RouteState string

// The states of a route.
const (
	RouteWorking  RouteState = "working"
	RouteAwaiting RouteState = "awaiting"
	RouteBlocked  RouteState = "blocked"
	RouteErrored  RouteState = "errored"
	RouteGone     RouteState = "gone"
	RoutePrivate  RouteState = "private"
)

// LedgerArgs selects the entries to return.
type LedgerArgs struct {
	Since EntryID `json:"since,omitzero" help:"leave out the entries up to and including this id"`
}

// LedgerCounts compares the instructions sent with the turns observed.
type LedgerCounts struct {
	Sent     int `json:"sent" help:"instructions sent, excluding those refused"`
	Done     int `json:"done" help:"turns that answered an instruction and that magmux saw finish"`
	Failed   int `json:"failed" help:"turns that errored, were interrupted, or lost their pane"`
	InFlight int `json:"inFlight" help:"instructions whose turn has not ended"`
}

// LedgerResult is the control panel as data.
type LedgerResult struct {
	LedgerCounts
	Run     *LedgerRun    `json:"run,omitzero" help:"the latest run that a driver declared"`
	Routes  []LedgerRoute `json:"routes" help:"every pane that has received a driver's request, by id; of those that have ended, the last 256"`
	Entries []LedgerEntry `json:"entries" help:"requests, observations and notes, oldest first"`
	Dropped int           `json:"dropped,omitzero" help:"how many of the oldest entries are no longer held"`
}

// A LedgerRun is a run as its driver described it.
type LedgerRun struct {
	Goal       string    `json:"goal,omitempty" help:"what it is for"`
	Steps      int       `json:"steps,omitzero" help:"how many turns were planned"`
	Model      string    `json:"model,omitempty" help:"the driver's model"`
	Client     string    `json:"client,omitempty" help:"the driver's name"`
	StartedAt  time.Time `json:"startedAt,omitzero" help:"when it was announced"`
	FinishedAt time.Time `json:"finishedAt,omitzero" help:"when the driver finished it"`
	Summary    string    `json:"summary,omitempty" help:"the driver's summary"`
	Failed     bool      `json:"failed,omitzero" help:"the driver reported that the goal was not reached"`
}

// A LedgerRoute is a pane that has received a driver's request.
type LedgerRoute struct {
	Pane  PaneID     `json:"pane" help:"the pane's id"`
	Label string     `json:"label,omitempty" help:"the pane's label"`
	State RouteState `json:"state,omitempty" help:"working, awaiting, blocked, errored, gone or private"`
	Tool  string     `json:"tool,omitempty" help:"the last tool that it used"`
	LedgerCounts
}

// A LedgerEntry is a request, an observation or a note.
type LedgerEntry struct {
	ID         EntryID   `json:"id" help:"its number, from 1"`
	Dir        Direction `json:"dir" help:"out for a request, in for what magmux observed, note for the start or finish of a run"`
	At         time.Time `json:"at" help:"when it happened"`
	Pane       *PaneID   `json:"pane,omitzero" help:"the pane, if it has one"`
	Verb       string    `json:"verb,omitempty" help:"out: the verb"`
	Label      string    `json:"label,omitempty" help:"out: the driver's tag"`
	Event      RunEvent  `json:"event,omitempty" help:"note: start or finish"`
	Text       string    `json:"text,omitempty" help:"the instruction, reply, goal or summary, without control characters"`
	Omitted    int       `json:"omitted,omitzero" help:"the bytes cut from the middle of a text that was too long to keep"`
	Keys       []string  `json:"keys,omitempty" help:"out: the named keys"`
	Ack        string    `json:"ack,omitempty" help:"out: magmux's reply, ok or an error code"`
	Detail     string    `json:"detail,omitempty" help:"out: that reply's message"`
	Outcome    Outcome   `json:"outcome,omitempty" help:"of the turn: in_flight, blocked, finished, errored, interrupted, refused or lost"`
	AnsweredBy EntryID   `json:"answeredBy,omitzero" help:"out: the observation that ended its turn"`
	DurationMS int64     `json:"durationMs,omitzero" help:"how long the turn took"`
	Tool       string    `json:"tool,omitempty" help:"the last tool used in the turn"`
}
