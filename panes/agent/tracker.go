package agent

import (
	"fmt"
	"slices"
	"time"

	"magmux/panes/term"
)

const (
	// maxPastTurns and maxSignalRecords bound the history for FindTurn and SignalHistory.
	maxPastTurns     = 32
	maxSignalRecords = 64
)

// A Tracker tracks the agent in one pane. The zero Tracker is usable after SetScreen.
type Tracker struct {
	screen *term.Terminal
	now    time.Time

	agentInstance
	suspension *suspension
	// turn is the turn in progress, or one that was submitted and has not started.
	turn       *openTurn
	lastTurnID TurnID
	pastTurns  []Turn
	// lastTurn is the ended turn that the pane's state describes.
	lastTurn Turn

	// title and pasteEnableCount are the screen's values as of the last output.
	title            string
	pasteEnableCount int
	outputAt         time.Time
	// previousTitle is the title after the last output, and titleOwner the agent that sets such a title, if any.
	previousTitle string
	titleOwner    *Adapter
	// isAtShellPrompt is true if an interactive shell was in the foreground at the last poll.
	isAtShellPrompt bool

	// emittedStatus is the status as of the last Event.
	emittedStatus Status
	events        []Event
	revision      int
	signalHistory []SignalRecord
}

// An agentInstance is the state of one agent, from its start to its exit.
type agentInstance struct {
	adapter *Adapter
	// pid is 0 until the agent's process is detected. name is the agent's name in its reports.
	pid        int
	name       string
	detectedAt time.Time
	invocation invocation

	status Status
	// signal is the signal that determined status. A signal ranked below authority cannot change it.
	signal, authority Signal
	question          string
	// keyGuardDeadline is when a new dialog starts to accept keys, or zero if it already does.
	keyGuardDeadline time.Time
	// dialog is an open dialog that the authoritative signal does not report.
	dialog dialog
	// reportedState is the state in the last report. tasks has the ids of the reported background tasks.
	reportedState state
	tasks         []string
	// screenState is the last state read from the screen.
	screenState state
	// hasBackgroundWork is true if work was still running when the last response arrived.
	hasBackgroundWork bool

	transcript transcriptState
	// enteredAt is the time of the last Enter that has not started a turn yet.
	enteredAt time.Time
	editor    editor
	// inForeground is true if the agent's process was in the foreground at the last poll.
	inForeground bool
	// foundByTitle is true if the agent was detected by its title and screen.
	foundByTitle bool
	// isWaitingForLauncher delays text until an agent starts or another program reads the terminal.
	isWaitingForLauncher bool
	// startupDialogID is the task id of a dialog that the agent reported before its first state.
	startupDialogID string
	// hasReceivedPrompt is true after the first prompt, which implies that first-run dialogs are closed.
	hasReceivedPrompt bool
	residualInput     residualInput
}

// An Event is a change of status, or the end or block of a turn, or both.
type Event struct {
	StatusChanged bool
	// Turn has ID 0 if no turn ended or blocked.
	Turn Turn
}

// A SignalRecord is a log entry for one signal and its effect.
type SignalRecord struct {
	At     time.Time
	Signal Signal
	Text   string
}

// SetScreen sets the pane's screen, which the tracker only reads.
func (t *Tracker) SetScreen(screen *term.Terminal) {
	t.screen, t.title, t.pasteEnableCount = screen, "", 0
}

// Status returns the agent's status. It is Working from the moment a driver submits a prompt, and Blocked only once the
// dialog's text can be read.
func (t *Tracker) Status() Status {
	if t.isWaitingForDialog() || t.turn != nil && (t.status == Ready || t.status == Finished || t.status == Errored) {
		return Working
	}
	return t.status
}

func (t *Tracker) isWaitingForDialog() bool { return t.turn != nil && !t.turn.readDialogAt.IsZero() }

// Revision returns a counter that increases whenever the tracker's observable state may have changed.
func (t *Tracker) Revision() int { return t.revision }

// TakeEvents returns the events since the last call, in order.
func (t *Tracker) TakeEvents() []Event {
	t.emitEvent(Turn{})
	events := t.events
	t.events = nil
	return events
}

func (t *Tracker) emitEvent(turn Turn) {
	if status := t.Status(); status != t.emittedStatus || turn.ID != 0 {
		t.events = append(t.events, Event{StatusChanged: status != t.emittedStatus, Turn: turn})
		t.emittedStatus = status
	}
}

// FindTurn looks up the current turn or a recent one by id.
func (t *Tracker) FindTurn(id TurnID) (Turn, bool) {
	if t.turn != nil && t.turn.ID == id {
		return t.turn.Turn, true
	}
	if i := slices.IndexFunc(t.pastTurns, func(turn Turn) bool { return turn.ID == id }); i >= 0 {
		return t.pastTurns[i], true
	}
	return Turn{}, false
}

// CurrentTurn returns the open turn, or else the last one. Its ID is 0 if there is neither.
func (t *Tracker) CurrentTurn() Turn {
	if t.turn != nil {
		return t.turn.Turn
	}
	return t.lastTurn
}

// Adapter returns the agent's adapter, or nil if the agent is not a supported one.
func (t *Tracker) Adapter() *Adapter { return t.adapter }

// PID returns the agent's process id, or 0 if no agent process has been detected.
func (t *Tracker) PID() int {
	if !t.status.IsPresent() {
		return 0
	}
	return t.pid
}

// Name returns the name of the agent that is running or has just exited.
func (t *Tracker) Name() string {
	if t.adapter != nil {
		return t.adapter.Name
	}
	return t.name
}

// Question returns the text of a blocked agent's dialog.
func (t *Tracker) Question() string { return t.question }

// GetBlockedTurnID returns the id of the turn that is blocked on a dialog, or 0 if there is none.
func (t *Tracker) GetBlockedTurnID() TurnID {
	if t.status != Blocked || t.turn == nil {
		return 0
	}
	return t.turn.ID
}

// HasBackgroundWork reports whether the agent has responded and still has work running.
func (t *Tracker) HasBackgroundWork() bool { return t.hasBackgroundWork }

// GetAwaitingInputSignal returns the signal that shows the pane is waiting for input, or NoSignal if it is not.
func (t *Tracker) GetAwaitingInputSignal() Signal {
	if status := t.Status(); status == Starting || t.turn != nil && status != Blocked {
		return NoSignal
	}
	return t.signal
}

// IsIdle reports whether a detected agent has ended a turn by itself and has no background work.
func (t *Tracker) IsIdle() bool {
	status := t.Status()
	// Without an interactive UI the agent may be in print mode, regardless of its arguments.
	return t.pid != 0 && (status == Finished || status == Errored) && !t.hasBackgroundWork &&
		(t.authority == Report || t.authority == Title || t.screen.InputModes().BracketedPaste)
}

// SignalHistory returns the recent signals, oldest first.
func (t *Tracker) SignalHistory() []SignalRecord { return t.signalHistory }

// logSignal adds a record to the signal history and increments the revision. Every state change calls it.
func (t *Tracker) logSignal(signal Signal, format string, args ...any) {
	t.revision++
	text := fmt.Sprintf(format, args...)
	last := len(t.signalHistory) - 1
	if last >= 0 && t.signalHistory[last].Signal == signal && t.signalHistory[last].Text == text {
		return
	}
	t.signalHistory = appendBounded(t.signalHistory, SignalRecord{t.now, signal, text}, maxSignalRecords)
}

// ExplainStatus returns the reason for the current status, as one sentence.
func (t *Tracker) ExplainStatus() string {
	switch turn := t.turn; {
	case turn != nil && turn.closing != nil:
		return fmt.Sprintf("the %v reports that turn %d has ended, and its answer is pending",
			turn.closing.signal, turn.ID)
	case t.status == Starting:
		return "the agent has not yet signaled that it accepts a prompt"
	case turn != nil && turn.StartedAt.IsZero():
		return fmt.Sprintf("turn %d was submitted, and the agent has not yet taken it up", turn.ID)
	case t.status.IsPresent():
		return fmt.Sprintf("the agent is %v, by its %v", t.status, t.signal)
	case turn != nil:
		return fmt.Sprintf("no agent runs here, and nothing has yet marked the end of turn %d", turn.ID)
	case t.signal != NoSignal:
		return fmt.Sprintf("no agent runs here, and turn %d was ended by %v", t.lastTurn.ID, t.signal)
	case t.status == Exited:
		return "the agent has left"
	}
	return "no agent runs here"
}

// Deadline returns when Tick is next needed, or zero if it is not.
func (t *Tracker) Deadline() time.Time {
	return getEarliest(t.editor.echoDeadline, t.getScreenDialogDeadline(), t.getStatusDeadline())
}

func (t *Tracker) getStatusDeadline() time.Time {
	if t.status == Starting {
		return t.getStartupDeadline()
	}
	switch turn := t.turn; {
	case t.isKeyGuardActive():
		return t.keyGuardDeadline
	case t.isWaitingForPromptRestore():
		return t.lastTurn.EndedAt.Add(promptRestoreTimeout)
	case turn == nil:
		return time.Time{}
	case !t.status.IsPresent():
		return t.getPlainDeadline()
	case turn.closing != nil:
		return t.getCloseDeadline()
	case turn.isUnstartedCommand():
		return t.delayForDialog(turn.submittedAt.Add(commandStartTimeout))
	case turn.StartedAt.IsZero():
		return turn.submittedAt.Add(TurnStartTimeout)
	default:
		return turn.readDialogAt
	}
}

func (t *Tracker) isDue(deadline time.Time) bool {
	return !deadline.IsZero() && !t.now.Before(deadline)
}

// Tick handles the deadlines that have expired at now.
func (t *Tracker) Tick(now time.Time) {
	t.now = now
	if t.isDue(t.editor.echoDeadline) {
		t.expireEcho()
	}
	if t.isDue(t.getScreenDialogDeadline()) {
		t.updateScreenDialog()
	}
	if !t.isDue(t.getStatusDeadline()) {
		return
	}
	switch turn := t.turn; {
	case t.status == Starting:
		t.handleStartupTimeout()
	case t.isKeyGuardActive():
		t.keyGuardDeadline = time.Time{}
		t.revision++
	case t.isWaitingForPromptRestore():
		t.endPromptRestoreWait()
	case !t.status.IsPresent():
		t.readResponse()
		t.endPlainTurn()
	case turn.closing != nil:
		t.finishClosing()
	case turn.StartedAt.IsZero():
		t.abandonTurn()
	default:
		t.emitBlockedTurn()
	}
}
