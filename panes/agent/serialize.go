package agent

import (
	"slices"

	"magmux/panes/grid/codec"
	"magmux/panes/term"
)

// Serialize saves the tracker's state, or loads it into a zero Tracker, which then needs RestoreScreen. It omits a
// turn's isHeld flag, because the driver that set it is not transferred, and an outranked hook's response.
func (t *Tracker) Serialize(c *codec.Codec) {
	fields := serializer{c}
	fields.serializeInstance(&t.agentInstance)
	codec.Optional(c, &t.suspension, func(s *suspension) {
		fields.serializeInstance(&s.agentInstance)
		fields.serializeTurn(&s.lastTurn)
	})
	codec.Optional(c, &t.turn, fields.serializeOpenTurn)
	codec.Number(c, &t.lastTurnID, 0, codec.MaxCounter)
	codec.List(c, &t.pastTurns, maxPastTurns, fields.serializeTurn)
	fields.serializeTurn(&t.lastTurn)
	c.Times(&t.now, &t.outputAt)
	c.Strings(&t.title, &t.previousTitle)
	t.titleOwner = findTitleOwner(t.previousTitle)
	c.Int(&t.pasteEnableCount, &t.revision)
	c.Flags(&t.isAtShellPrompt)
	fields.serializeStatuses(&t.emittedStatus)
	codec.List(c, &t.signalHistory, maxSignalRecords, func(n *SignalRecord) {
		c.Times(&n.At)
		fields.serializeSignals(&n.Signal)
		c.String(&n.Text)
	})
}

// RestoreScreen sets the screen of a deserialized tracker. screen must be a copy of the one that it was tracking.
func (t *Tracker) RestoreScreen(screen *term.Terminal) { t.screen = screen }

// A TranscriptBinding is a transcript and the read position in it.
type TranscriptBinding struct {
	Path string
	Last Exchange
	// Tentative has the same meaning as in TranscriptUpdate.
	Tentative bool
}

// TranscriptBinding returns the state from which another reader can resume.
func (t *Tracker) TranscriptBinding() TranscriptBinding {
	return TranscriptBinding{t.transcript.path, t.transcript.last, t.transcript.tentative}
}

// Renumber adds offset to the Seq of the latest exchange, and therefore of all later ones.
func (l *Log) Renumber(offset int) { l.last.Seq += offset }

type serializer struct{ *codec.Codec }

func (c serializer) serializeSignals(values ...*Signal) {
	for _, s := range values {
		codec.Number(c.Codec, s, NoSignal, Process)
	}
}

func (c serializer) serializeStatuses(values ...*Status) {
	for _, s := range values {
		codec.Number(c.Codec, s, Absent, Exited)
	}
}

func (c serializer) serializeState(s *state)     { codec.Number(c.Codec, s, stateUnknown, stateFailed) }
func (c serializer) serializeOutcome(o *Outcome) { codec.Number(c.Codec, o, TurnOpen, TurnInterrupted) }

func (c serializer) serializeAdapter(a **Adapter) {
	var name string
	if *a != nil {
		name = (*a).Name
	}
	c.String(&name)
	if i := slices.IndexFunc(adapters, func(known *Adapter) bool { return known.Name == name }); i >= 0 {
		*a = adapters[i]
	}
	c.Require(*a != nil || name == "", "agent")
}

func (c serializer) serializeInstance(v *agentInstance) {
	r := &v.transcript
	c.serializeAdapter(&v.adapter)
	c.Int(&v.pid, &r.answeredSeq)
	c.Strings(&v.name, &v.question, &v.residualInput.text, &r.path, &r.reportedSession)
	c.Times(&v.detectedAt, &v.keyGuardDeadline, &v.enteredAt, &r.firstSeenAt, &r.updatedAt)
	c.serializeStatuses(&v.status, &v.dialog.statusAfterClose)
	c.serializeSignals(&v.signal, &v.authority, &v.dialog.signal)
	c.serializeState(&v.reportedState)
	c.serializeState(&v.screenState)
	codec.List(c.Codec, &v.tasks, codec.MaxCounter, c.String)
	c.Flags(&v.hasBackgroundWork, &v.hasReceivedPrompt,
		&v.residualInput.isPossible, &v.residualInput.isCertain, &r.isExpected)
	codec.List(c.Codec, &v.invocation.args, codec.MaxCounter, c.String)
	codec.List(c.Codec, &v.invocation.reportedArgs, codec.MaxCounter, c.String)
	c.Flags(&v.invocation.reportCleared, &r.tentative)
	c.String(&r.sessionID)
	c.Strings(&v.startupDialogID)
	c.Flags(&v.dialog.hasResponse, &v.inForeground, &v.foundByTitle, &v.isWaitingForLauncher)
	c.serializeEditor(&v.editor)
	c.serializeExchange(&r.last)
	c.Require(v.adapter != nil || v.pid == 0 && !v.foundByTitle, "agent")
}

func (c serializer) serializeEditor(e *editor) {
	codec.Number(c.Codec, &e.current.focus, focusUnknown, focusField)
	codec.Number(c.Codec, &e.typedFocus, focusUnknown, focusField)
	codec.Number(c.Codec, &e.pendingEcho, awaitNothing, awaitEmpty)
	c.Strings(&e.current.text, &e.textBefore)
	c.Times(&e.changedAt, &e.unblockedAt, &e.echoDeadline)
	c.Flags(&e.wasSeen, &e.showsDialog, &e.showsMenu, &e.isBlank, &e.textRequested, &e.hasTypedText)
}

func (c serializer) serializeExchange(e *Exchange) {
	c.Int(&e.Seq, &e.AddedPromptCount)
	c.Times(&e.At, &e.EndedAt)
	c.Strings(&e.Prompt, &e.Response, &e.Model, &e.Error)
	codec.List(c.Codec, &e.Tools, maxTools, c.String)
	c.serializeOutcome(&e.Outcome)
	c.Flags(&e.IsFinal, &e.Internal)
}

func (c serializer) serializeTurn(t *Turn) {
	codec.Number(c.Codec, &t.ID, 0, codec.MaxCounter)
	c.serializeOutcome(&t.Outcome)
	c.serializeSignals(&t.Signal)
	c.Strings(&t.Prompt, &t.Response, &t.Tool, &t.Model, &t.Error, &t.Question, &t.fullResponse)
	c.Flags(&t.Background, &t.isResponseTruncated)
	c.Int(&t.SendCount)
	c.Times(&t.StartedAt, &t.EndedAt)
}

func (c serializer) serializeOpenTurn(t *openTurn) {
	c.serializeTurn(&t.Turn)
	c.Times(&t.submittedAt, &t.earliestPromptAt, &t.interruptedAt, &t.unblockedAt, &t.readDialogAt)
	c.Times(&t.plain.endSignalAt, &t.plain.unreadAt)
	codec.List(c.Codec, &t.exchanges, maxExchanges, c.serializeExchange)
	c.String(&t.followUp)
	c.Int(&t.queuedCount, &t.resumeCount, &t.startLine)
	c.Flags(&t.plain.atShellPrompt, &t.plain.atLineEditor)
	c.serializeSignals(&t.plain.endSignal)
	codec.Optional(c.Codec, &t.closing, c.serializeStateSignal)
	codec.List(c.Codec, &t.deferred, maxDeferredSignals, c.serializeStateSignal)
}

func (c serializer) serializeStateSignal(update *stateSignal) {
	c.serializeSignals(&update.signal)
	c.serializeState(&update.state)
	c.String(&update.text)
	c.Flags(&update.background)
}
