// Package automation implements the verbs with which a driver types into a pane and waits for the result:
// send, ask, run, wait, read and subscribe.
package automation

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/sockapi"
)

// PaneStates provides the state of a pane as socket clients see it.
type PaneStates interface {
	GetPaneState(*session.Pane) sockapi.PaneState
}

// An Automation is the submodel.
type Automation struct {
	session    *session.Session
	paneStates PaneStates

	states session.PaneMap[paneState]
	waits  map[waitID]*wait
	// waitCounts has the number of pending waits of each socket client.
	waitCounts map[sockapi.ClientID]int
	lastWaitID waitID
}

type paneState struct {
	sends sendQueue
	// waits has the pending waits that name the pane, oldest first.
	waits   []*wait
	scanner scanner
	shell   shellState
	// subscribers is replaced and never changed in place, because effects refer to it.
	subscribers []sockapi.ClientID
	// answeredAt is when a driver last typed into the agent's current dialog.
	answeredAt time.Time
}

// A pane joins a pane with the submodel and its state for that pane. It exists only during one Update.
type pane struct {
	*session.Pane
	*paneState
	automation *Automation
	session    *session.Session
}

// New returns the submodel for s.
func New(s *session.Session, paneStates PaneStates) Automation {
	return Automation{
		session: s, paneStates: paneStates, states: session.PaneMap[paneState]{},
		waits: map[waitID]*wait{}, waitCounts: map[sockapi.ClientID]int{},
	}
}

func (a *Automation) attachState(p *session.Pane) pane {
	return pane{p, a.states.GetOrCreate(p.ID), a, a.session}
}

func (a *Automation) getPane(id sockapi.PaneID) pane { return a.attachState(a.session.FindPane(id)) }

// withRun calls work with the pane of run, if there is one, and recovers a panic.
func (a *Automation) withRun(run effect.RunID, work func(pane)) {
	a.session.WithRun(run, func(p *session.Pane) { work(a.attachState(p)) })
}

func (p pane) now() time.Time { return p.session.Now() }

func (p pane) getWireState() sockapi.State { return p.automation.paneStates.GetPaneState(p.Pane).State }

func (p pane) publishTrackerUpdate() { p.session.Publish(event.TrackerUpdated{Pane: p.ID}) }

// Commands returns the submodel's entries of the command table.
func (a *Automation) Commands() []command.Command {
	return []command.Command{
		{Target: command.OwnPane, Handler: command.Serve(sockapi.Send, a.handleSend)},
		{Target: command.OwnPane, Handler: command.Serve(sockapi.Ask, a.handleAsk)},
		{Target: command.OwnPane, Handler: command.Serve(sockapi.Run, a.handleRun)},
		{Target: command.OwnPane, Handler: command.Serve(sockapi.Read, handleRead)},
		{Target: command.OwnPane, Handler: command.Serve(sockapi.Subscribe, a.handleSubscribe)},
		{Target: command.OwnPane, Handler: command.Serve(sockapi.Unsubscribe, a.handleUnsubscribe)},
		{Handler: command.Serve(sockapi.Wait, a.handleWait)},
		{Handler: command.Serve(sockapi.Cancel, a.handleCancel)},
	}
}

// A Timer is the message of one of the submodel's timers.
type Timer struct {
	kind timerKind
	run  effect.RunID
	wait waitID
}

type timerKind uint8

const (
	// These two are keyed by wait, and the rest by run.
	waitCheckDue timerKind = iota
	waitExpired

	sendStepDue
	sendHoldExpired
	launcherPollDue
	readerPollDue
)

func (p pane) setTimer(delay time.Duration, kind timerKind) {
	p.session.SetTimer(delay, Timer{kind: kind, run: p.Run})
}

// Update handles the submodel's timers and the results of its effects.
func (a *Automation) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case effect.Delivered:
		a.withRun(msg.Run, func(p pane) { p.handleDelivered(msg) })
	case effect.Scanned:
		a.withRun(msg.Run, func(p pane) { p.handleScanned(msg) })
	case effect.ReaderFound:
		a.withRun(msg.Run, func(p pane) { p.handleReaderFound(msg.Reader) })
	case effect.InputInspected:
		a.withRun(msg.Run, func(p pane) { p.handleInputInspected(msg) })
	case Timer:
		a.handleTimer(msg)
	}
}

func (a *Automation) handleTimer(timer Timer) {
	switch w := a.waits[timer.wait]; {
	case timer.kind == waitCheckDue && w != nil:
		a.checkWait(w)
	case timer.kind == waitExpired && w != nil:
		a.session.WithPane(w.panes[0], func(*session.Pane) { a.expireWait(w) })
	case timer.kind == sendStepDue:
		a.withRun(timer.run, pane.continueSends)
	case timer.kind == sendHoldExpired:
		a.withRun(timer.run, pane.retryHeldSend)
	case timer.kind == launcherPollDue:
		a.withRun(timer.run, pane.pollLauncher)
	case timer.kind == readerPollDue:
		a.withRun(timer.run, pane.pollReader)
	}
}

// HandleOutput follows each batch of output, after the monitor's events about it.
func (a *Automation) HandleOutput(sessionPane *session.Pane, data []byte) {
	p := a.attachState(sessionPane)
	p.retryHeldSend()
	if len(p.subscribers) > 0 {
		a.session.Emit(effect.ForwardOutput{Clients: p.subscribers, Output: sockapi.Output{Pane: p.ID, Data: data}})
	}
	p.scanOutput()
	// There may be many waits for text, and they need only the result of the scan.
	if slices.ContainsFunc(p.waits, func(w *wait) bool { return w.getTextCondition() == nil }) {
		p.checkWaits()
	}
}

// HandleEvent implements the root model's subscriber.
func (a *Automation) HandleEvent(e event.Event, p *session.Pane) {
	if p != nil {
		a.attachState(p).handleEvent(e)
		return
	}
	switch e := e.(type) {
	case event.ClientDisconnected:
		a.removeClient(e.Client)
	case event.SessionEnding:
		err := session.NewEndingError(sockapi.PaneDead)
		a.failMatchingWaits(err, func(*wait) bool { return true })
		for _, p := range a.session.OpenPanes() {
			a.attachState(p).failSends(err)
		}
	}
}

func (p pane) handleEvent(e event.Event) {
	switch e := e.(type) {
	case event.TrackerUpdated:
		p.retryHeldSend()
	case event.UserTyped:
		if e.IsEnter {
			p.sends.unsubmitted.Reset()
		}
		p.retryHeldSend()
	case event.TurnEnded, event.AgentStatusChanged:
		p.answeredAt = time.Time{}
		p.checkWaits()
	case askReadinessKnown:
		p.continueAsks(e.isReady)
	case event.InputClosed:
		p.failSends(e.Err)
	case event.ProcessEnded:
		p.checkWaits()
	case event.PaneMoved:
		p.failWaits(p.NewDeadError())
	case event.PaneReset:
		p.failWaits(e.Err)
		p.failSends(e.Err)
	case event.PrivacyChanged:
		if e.Err != nil {
			p.failWaits(e.Err)
			p.failSends(e.Err)
			p.subscribers, p.answeredAt = nil, time.Time{}
		}
	case event.PaneReleased:
		delete(p.automation.states, p.ID)
	}
}

// removeClient drops the waits and the subscriptions of client. Its sends are still delivered.
func (a *Automation) removeClient(client sockapi.ClientID) {
	if a.waitCounts[client] > 0 {
		isFromClient := func(w *wait) bool { return w.origin.Call.Client == client }
		a.failMatchingWaits(sockapi.Canceled.Errorf("the client disconnected"), isFromClient)
	}
	for _, state := range a.states {
		state.unsubscribe(client)
	}
}
