package panes

import (
	"path/filepath"
	"time"

	"magmux/panes/agent"
	"magmux/sockapi"
)

// AgentState returns the unredacted wire state of the pane's agent, or of a driver's turn in another program.
func (p *Pane) AgentState() sockapi.AgentState {
	t := &p.Agent
	status, turn := t.Status(), t.CurrentTurn()
	s := sockapi.AgentState{
		Controller: t.Name(), AgentSession: t.SessionID(), Turn: int(turn.ID),
		InputSignal: t.GetAwaitingInputSignal().WireName(),
		Interrupted: turn.Outcome == agent.TurnInterrupted,
		Background:  t.HasBackgroundWork(), AnswerPending: t.IsTurnClosing(),
		Model: t.Model(), Prompt: turn.Prompt, Response: turn.Response, Tool: turn.Tool,
	}
	if status != agent.Absent {
		s.Agent = status.String()
	}
	if dir := p.Directory(); dir != "" && status != agent.Absent {
		s.Project = filepath.Base(dir)
	}
	switch {
	case !p.Running():
		s.InputSignal = ""
	case status == agent.Blocked:
		s.InputSignal, s.Blocked = "perm", t.Question()
	}
	if turn.Outcome == agent.TurnErrored {
		s.Error = turn.Error
	}
	return s
}

// applyTurnState sets the state and timestamps in s from the current turn of a running pane.
func (p *Pane) applyTurnState(s *sockapi.PaneState) {
	if s.InputSignal != "" {
		s.State = sockapi.AwaitingInput
	}
	if turn := p.Agent.CurrentTurn(); !turn.StartedAt.IsZero() && p.Agent.Status().IsPresent() {
		s.StartedAt = turn.StartedAt.Truncate(time.Second)
		if turn.Outcome != agent.TurnBlocked {
			s.CompletedAt = turn.EndedAt.Truncate(time.Second)
		}
	}
}

var wireOutcomes = map[agent.Outcome]sockapi.Outcome{
	agent.TurnFinished: sockapi.TurnFinished, agent.TurnErrored: sockapi.TurnErrored,
	agent.TurnBlocked: sockapi.TurnBlocked, agent.TurnInterrupted: sockapi.TurnInterrupted,
}

// GetWireOutcome returns the outcome of turn as socket clients see it, or "" while the turn is open.
func GetWireOutcome(turn agent.Turn) sockapi.Outcome { return wireOutcomes[turn.Outcome] }
