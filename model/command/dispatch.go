package command

import (
	"errors"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/sockapi"
)

// An Invocation is a request to run one command. A submodel acts by publishing one as an event.
type Invocation struct {
	event.SessionEvent
	// Name and Text select a command and its argument as the user does.
	Name, Text string
	// Verb and Args select them as a socket client does. Args points to the verb's type of arguments.
	Verb   *sockapi.VerbInfo
	Args   any
	Origin event.Origin
	// Target, if given, replaces the pane in Args and the focused pane.
	Target sockapi.PaneRef
	// IsConfirmed is set once the user has answered yes to the command's question.
	IsConfirmed bool

	// callerPane is the Claude drawer, if the request comes from inside it.
	callerPane sockapi.PaneRef
}

// NewInvocation returns an invocation of verb.
func NewInvocation[A, R any](verb sockapi.Verb[A, R], args A, origin event.Origin) Invocation {
	return Invocation{Verb: verb.VerbInfo, Args: &args, Origin: origin}
}

// NewShutdown returns the invocation that ends the session.
func NewShutdown(origin event.Origin) Invocation {
	return NewInvocation(sockapi.Shutdown, sockapi.None{}, origin)
}

// ConfirmationRequested is the event that asks the user a question, and publishes Invocation after a yes.
type ConfirmationRequested struct {
	event.SessionEvent
	Question   string
	Invocation Invocation
}

// A Ledger records the requests of socket clients.
type Ledger interface {
	// RecordRequest returns the entry for the request in c, or 0 if such requests are not recorded.
	RecordRequest(c *Context) sockapi.EntryID
	// RecordRespawn returns the entry for a respawn of p.
	RecordRespawn(p *session.Pane) sockapi.EntryID
	// RefreshPanel brings the screen of the control panel's pane up to date.
	RefreshPanel()
}

// A Context is what a handler receives.
type Context struct {
	Invocation
	Session *session.Session
	// Pane is the resolved target, or nil if the command has none.
	Pane *session.Pane

	ledger Ledger
}

// Confirm asks the user question. After a yes, the command runs again on the same pane with IsConfirmed set.
func (c *Context) Confirm(question string) {
	invocation := c.Invocation
	invocation.IsConfirmed = true
	if c.Pane != nil {
		invocation.Target = sockapi.ByID(c.Pane.ID)
	}
	c.Session.Publish(ConfirmationRequested{Question: question, Invocation: invocation})
}

// ParseOnOff returns the value of an OnOff argument. No text means the opposite of current.
func (c *Context) ParseOnOff(current bool) bool { return c.Text == "on" || c.Text == "" && !current }

// A Dispatcher runs invocations, and turns replies and broadcasts into effects.
type Dispatcher struct {
	session *session.Session
	table   *Table
	ledger  Ledger
}

// NewDispatcher returns a dispatcher for the commands in table.
func NewDispatcher(s *session.Session, table *Table, ledger Ledger) *Dispatcher {
	return &Dispatcher{session: s, table: table, ledger: ledger}
}

// HandleRequest runs a socket client's request. While the Claude drawer is open, it first has the caller verified.
func (d *Dispatcher) HandleRequest(request sockapi.Request) {
	s := d.session
	s.Publish(event.RequestReceived{Client: request.Client, Verb: request.Verb})
	if request.Err != nil {
		s.Reply(event.FromSocket(request.Call), nil, request.Err)
	} else if drawer := s.FindDrawer(session.ClaudeDrawer); drawer != nil {
		s.Emit(effect.VerifyCaller{Run: drawer.Run, Call: request.Call, Request: new(request)})
	} else {
		d.runRequest(request, sockapi.PaneRef{})
	}
}

// HandleVerifiedRequest runs the request that verified carries.
func (d *Dispatcher) HandleVerifiedRequest(verified effect.CallerVerified) {
	var callerPane sockapi.PaneRef
	if drawer := d.session.FindRun(verified.Run); drawer != nil && verified.Inside {
		callerPane = sockapi.ByID(drawer.ID)
	}
	d.runRequest(*verified.Request, callerPane)
}

func (d *Dispatcher) runRequest(request sockapi.Request, callerPane sockapi.PaneRef) {
	origin := event.FromSocket(request.Call)
	d.run(Invocation{Verb: request.Verb, Args: request.Args, Origin: origin, callerPane: callerPane})
}

// HandleEvent implements the root model's subscriber.
func (d *Dispatcher) HandleEvent(e event.Event, _ *session.Pane) {
	switch e := e.(type) {
	case Invocation:
		d.run(e)
	case event.Broadcast:
		d.session.Emit(effect.Broadcast{Event: e.Event})
	case event.Replied:
		if e.Origin.Kind == event.Socket && (!e.IsFallback || !d.session.HasReply(e.Origin.Call)) {
			d.session.Emit(effect.Reply{Call: e.Origin.Call, Result: e.Result, Err: e.Err})
		}
	}
}

func (d *Dispatcher) run(invocation Invocation) {
	s := d.session
	c := &Context{Invocation: invocation, Session: s, ledger: d.ledger}
	command := d.table.byVerb[c.Verb]
	if c.Name != "" {
		command = d.table.Get(c.Name)
		if convertText := command.Handler.convertText; convertText != nil {
			c.Args = convertText(c.Text)
		}
	}
	if c.Origin.Kind == event.Socket {
		c.Origin.Entry = d.ledger.RecordRequest(c)
	}
	var result any
	err := c.resolveTarget(command.Target)
	if err != nil && c.IsConfirmed {
		return // the pane closed while the question was open
	}
	if err == nil {
		subject := c.Pane
		if subject == nil && c.Origin.IsUser() {
			subject = s.FocusedPane()
		}
		faultErr := s.Protect(subject, func() { result, err = command.Handler.run(c) })
		if faultErr != nil {
			s.Publish(event.Replied{Origin: c.Origin, Err: faultErr, IsFallback: true})
			return
		}
	}
	if !errors.Is(err, ErrReplyDeferred) {
		s.Reply(c.Origin, result, err)
	}
}
