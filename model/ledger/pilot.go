package ledger

import (
	"time"

	"magmux/model/command"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panel"
	"magmux/sockapi"
)

// IsRunOpen reports whether a driver has started a run and not finished it.
func (l *Ledger) IsRunOpen() bool { return l.panel.IsRunOpen() }

func (l *Ledger) handlePilot(c *command.Context, args *sockapi.PilotArgs) (*sockapi.None, error) {
	s := l.session
	note := sockapi.Control{Dir: sockapi.DirNote, At: s.Now(), Event: args.Event}
	switch args.Event {
	case sockapi.RunHello:
		l.panel.SetClientName(args.Client)
		l.markChanged()
		return &sockapi.None{}, nil
	case sockapi.RunStart:
		p, err := c.Resolve(args.Pane, command.ProcessPane)
		if args.Steps < 0 {
			return nil, command.NewNegativeValueError("steps")
		}
		if err != nil && args.Pane.IsSet {
			return nil, err
		}
		l.startRun(p, args)
		note.Goal = args.Goal
		if p != nil {
			note.Pane = new(p.ID)
		}
	case sockapi.RunFinish:
		l.finishRun(args)
		note.Summary, note.Failed = args.Summary, args.Failed
	default:
		return nil, sockapi.BadRequest.Errorf("event must be start, finish or hello, not %.40q", args.Event)
	}
	s.Broadcast(note)
	s.Publish(event.PilotRunChanged{})
	l.markChanged()
	return &sockapi.None{}, nil
}

// startRun begins a run that drives p, which may be nil.
func (l *Ledger) startRun(p *session.Pane, args *sockapi.PilotArgs) {
	run := panel.Run{Pane: sockapi.NoPane, Goal: args.Goal, Model: args.Model, Client: args.Client, Steps: args.Steps}
	if p != nil {
		run.Pane, run.PaneLabel = p.ID, p.Label
	}
	l.panel.StartRun(l.session.Now(), run)
	if p != nil {
		l.updateRoute(p)
	}
}

// finishRun focuses the panel, so that the q which it asks for reaches it, unless the user is typing.
func (l *Ledger) finishRun(args *sockapi.PilotArgs) {
	s := l.session
	l.panel.FinishRun(s.Now(), args.Summary, args.Failed)
	focused := s.FocusedPane()
	isTyping := focused != nil && focused.HasDraft(s.Now())
	if s.Window().IsPanelShown() && !isTyping && s.CheckFocusMovable(event.Origin{}) == nil {
		s.SetFocus(s.Panel().ID)
	}
	if delay := s.Config.CloseAfter; delay != nil {
		l.panel.SetCountdown(s.Now().Add(*delay))
		s.SetTimer(*delay, countdownExpired)
	}
}

func (l *Ledger) cancelCountdown() {
	if _, isCounting := l.panel.Countdown(); isCounting {
		l.panel.SetCountdown(time.Time{})
		l.markChanged()
	}
}
