package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A TranscriptUpdate is new information from an agent's files.
type TranscriptUpdate struct {
	// ExpectsTranscript is true if the agent writes transcripts to a location that magmux can read.
	ExpectsTranscript bool
	// Path is the transcript's path, once found. Exchanges are its new and changed exchanges.
	Path      string
	Exchanges []Exchange
	// SessionID is the session id in the transcript, if Path does not end with it.
	SessionID string
	// Tentative is true if Path was matched by prompt and may belong to another pane. It is resolved at the end of the
	// turn, when the agent's own transcript must contain the prompt.
	Tentative bool
	// StatusFile is the content of the agent's status file, or nil if that has not changed.
	StatusFile *ProcessStatus
}

// transcriptState is the tracker's state for the agent's transcript.
type transcriptState struct {
	isExpected bool
	path       string
	// last is the latest exchange. firstSeenAt is when it was first read, and updatedAt when it last changed.
	last                   Exchange
	firstSeenAt, updatedAt time.Time
	// answeredSeq is the Seq of the last exchange that belongs to an ended turn.
	answeredSeq int
	// reportedSession is the session id or transcript path that the agent reported.
	reportedSession string
	// sessionID and tentative are copied from the last TranscriptUpdate.
	sessionID string
	tentative bool
}

// maxExchanges bounds the exchanges that are kept for one turn.
const maxExchanges = 64

// A TranscriptHint helps to distinguish an agent's transcript from those of other agents in the same directory.
type TranscriptHint struct {
	// Turn is 0 between turns. IsTurnEnding is true once its response is due.
	Turn         TurnID
	IsTurnEnding bool
	// Since is when a prompt was entered, or zero if none is outstanding.
	Since time.Time
	// Prompt is the text that was entered, if known.
	Prompt string
	// Session is the session id or transcript path that the agent reported, if any.
	Session string
	SessionHint
	// Status is included so that a status change also changes the hint, which triggers a new search.
	Status Status
}

// A TranscriptQuery is everything known about a pane that can identify its agent's transcript.
type TranscriptQuery struct {
	TranscriptHint
	// Screen is the pane's visible text, which is searched when Prompt is empty.
	Screen string
	// Elapsed is the time since the prompt was entered.
	Elapsed time.Duration
}

// TranscriptHint returns the information that can identify the agent's transcript.
func (t *Tracker) TranscriptHint() TranscriptHint {
	hint := TranscriptHint{
		Since: t.enteredAt, Session: t.transcript.reportedSession, SessionHint: t.getSessionHint(), Status: t.Status(),
	}
	if turn := t.turn; turn != nil {
		hint.Turn = turn.ID
		hint.IsTurnEnding = turn.closing != nil
		hint.Since = cmp.Or(turn.earliestPromptAt, turn.submittedAt)
		hint.Prompt = turn.Prompt
	}
	return hint
}

// TranscriptPath returns the path of the agent's transcript, or "" until it is found.
func (t *Tracker) TranscriptPath() string { return t.transcript.path }

// ExpectsTranscript reports whether the agent writes transcripts to a location that magmux can read.
func (t *Tracker) ExpectsTranscript() bool { return t.transcript.isExpected }

// Model returns the name of the model that last responded.
func (t *Tracker) Model() string { return cmp.Or(t.CurrentTurn().Model, t.transcript.last.Model) }

// HandleTranscriptUpdate applies new information from the agent's files.
func (t *Tracker) HandleTranscriptUpdate(now time.Time, update TranscriptUpdate) {
	t.now = now
	if !t.status.IsPresent() {
		return
	}
	r := &t.transcript
	// The reader may not have processed the resume report yet.
	r.isExpected = update.ExpectsTranscript || t.invocation.reportedArgs != nil
	if update.Path != r.path {
		*r = transcriptState{isExpected: r.isExpected, path: update.Path, reportedSession: r.reportedSession}
		t.logSignal(Transcript, "the file is %q", update.Path)
		if t.turn != nil {
			t.turn.exchanges, t.turn.Response, t.turn.Tool = nil, "", ""
		}
	}
	if r.sessionID != update.SessionID || r.tentative != update.Tentative {
		r.sessionID, r.tentative = update.SessionID, update.Tentative
		t.revision++
	}
	for _, e := range update.Exchanges {
		t.applyExchange(e)
	}
	if update.StatusFile != nil {
		t.applyProcessStatus(*update.StatusFile)
	}
	t.Tick(now)
}

func (t *Tracker) applyExchange(e Exchange) {
	r, isNew := &t.transcript, e.Seq != t.transcript.last.Seq
	isBusy := func(deferred stateSignal) bool { return deferred.state == stateBusy }
	if turn := t.turn; isNew && t.IsTurnClosing() && slices.ContainsFunc(turn.deferred, isBusy) &&
		(len(turn.exchanges) > 0 || e.At.After(turn.EndedAt)) {
		t.finishClosing() // the next turn has already started
	}
	r.last, r.updatedAt = e, t.now
	if isNew {
		r.firstSeenAt = t.now
	}
	t.revision++
	if e.Seq <= r.answeredSeq {
		lacksResponse := t.turn == nil && t.lastTurn.Outcome == TurnFinished && t.lastTurn.Response == ""
		if lacksResponse && e.Outcome == TurnFinished { // the response arrived after the timeout
			t.lastTurn.Response, t.pastTurns[len(t.pastTurns)-1].Response = e.Response, e.Response
		}
		return
	}
	// While background work keeps an agent's reports at busy, only its transcript shows turn boundaries.
	isNewTurn := !e.Internal && e.MayStartAfter(cmp.Or(t.enteredAt, t.lastTurn.EndedAt, t.detectedAt)) &&
		(e.Outcome == TurnOpen || !t.enteredAt.IsZero())
	if !t.isTurnStarted() && isNewTurn && t.hasBackgroundWork {
		t.markWorking(Transcript)
	} else if !t.isTurnStarted() && isNewTurn && t.authority <= Transcript {
		t.applyStateSignal(stateSignal{signal: Transcript, state: stateBusy})
	}
	if !t.isTurnStarted() || !t.attachLastExchange() {
		return
	}
	switch {
	case e.Outcome == TurnOpen && t.IsTurnClosing() && t.turn.closing.signal == Transcript:
		t.applyState(stateSignal{signal: Transcript, state: stateBusy})
	case e.Outcome == TurnOpen || t.IsTurnClosing():
	case t.status == Blocked && t.authority > Hook: // only the signal that reported the dialog can close it
	case t.authority <= Transcript, t.authority == Hook && e.Outcome == TurnInterrupted:
		t.beginClosing(stateSignal{signal: Transcript, state: stateInactive})
	case e.Outcome == TurnFinished && e.IsFinal && len(t.tasks) > 0 && !t.turn.hasPendingPrompt():
		t.beginClosing(stateSignal{signal: Transcript, state: stateDone, background: true})
	}
	t.Tick(t.now)
}

// attachLastExchange adds the latest exchange to the open turn. It returns false if the exchange belongs to an earlier
// turn.
func (t *Tracker) attachLastExchange() bool {
	r, turn := &t.transcript, t.turn
	e := r.last
	switch n := len(turn.exchanges); {
	case n > 0 && turn.exchanges[n-1].Seq == e.Seq:
		turn.exchanges[n-1] = e
	case e.Internal && !strings.HasPrefix(turn.Prompt, "/") && (n > 0 || turn.Prompt != ""):
		return false // an automatic compaction
	case e.Seq <= r.answeredSeq, r.firstSeenAt.Before(turn.earliestPromptAt), !e.MayStartAfter(turn.earliestPromptAt):
		return false
	default:
		turn.exchanges = appendBounded(turn.exchanges, e, maxExchanges)
		t.logSignal(Transcript, "turn %d has the prompt %q", turn.ID, truncateLabel(e.Prompt))
	}
	var prompt string
	turn.Response = ""
	for _, exchange := range turn.exchanges {
		prompt = joinParagraphs(prompt, exchange.Prompt)
		if exchange.Outcome == TurnFinished || exchange.Seq == e.Seq {
			turn.Response = joinParagraphs(turn.Response, exchange.Response)
		}
		if n := len(exchange.Tools); n > 0 {
			turn.Tool = exchange.Tools[n-1]
		}
	}
	turn.Prompt = cmp.Or(prompt, turn.Prompt)
	turn.Model = cmp.Or(e.Model, turn.Model)
	turn.Error = ""
	if e.Outcome == TurnErrored {
		turn.Error = e.Error
	}
	return true
}

func (t *Tracker) applyProcessStatus(p ProcessStatus) {
	if p.WaitingFor == "dialog open" {
		t.updateDialog(StatusFile, cmp.Or(extractDialogText(t.readRows()), p.WaitingFor))
		return
	}
	t.updateDialog(StatusFile, "")
	states := map[string]state{
		"busy": stateBusy, "waiting": stateBlocked, "idle": stateInactive, "shell": stateInactive,
	}
	t.applyStateSignal(stateSignal{signal: StatusFile, state: states[p.Status], background: p.Status == "shell"})
}
