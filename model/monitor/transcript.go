package monitor

import (
	"cmp"
	"maps"
	"slices"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/event"
	"magmux/panes/term"
	"magmux/sockapi"
)

const (
	defaultTranscriptTurns = 10
	maxTranscriptTurns     = 1000
)

type transcriptCall struct {
	origin event.Origin
	result sockapi.TranscriptResult
}

// followTranscript restarts the watcher of the agent's files if the agent or its hint has changed.
func (m *Monitor) followTranscript(p pane) {
	tracking, follow := &p.tracking, effect.FollowTranscript{Run: p.Run}
	if pid := p.Agent.PID(); pid != 0 && p.Agent.Adapter().Store != nil {
		follow.PID, follow.Store, follow.Query.TranscriptHint = pid, p.Agent.Adapter().Store, p.Agent.TranscriptHint()
	}
	if follow.PID == tracking.followedPID && follow.Query.TranscriptHint == tracking.hint {
		return
	}
	tracking.followedPID, tracking.hint = follow.PID, follow.Query.TranscriptHint
	if !follow.Query.Since.IsZero() && follow.Query.Prompt == "" {
		_, rows := p.Term.Size()
		follow.Query.Screen = string(p.Term.AppendText(nil, -min(rows, p.Term.Scrollback()), rows, term.TextOptions{}))
	}
	follow.Binding = p.Agent.TranscriptBinding()
	m.session.Emit(follow)
}

func (m *Monitor) applyTranscriptUpdate(p pane, update effect.TranscriptUpdated) {
	if p.tracking.followedPID == update.PID {
		p.Agent.HandleTranscriptUpdate(m.session.Now(), update.TranscriptUpdate)
		m.session.Publish(event.TrackerUpdated{Pane: p.ID})
	}
	m.session.Publish(event.TranscriptUpdated{Pane: p.ID})
}

func (m *Monitor) handleTranscript(
	c *command.Context, args *sockapi.TranscriptArgs,
) (*sockapi.TranscriptResult, error) {
	p, adapter := c.Pane, c.Pane.Agent.Adapter()
	result := sockapi.TranscriptResult{
		Pane: p.ID, Controller: p.Agent.Name(), Path: p.Agent.TranscriptPath(), Turns: []sockapi.TranscriptTurn{},
	}
	switch {
	case args.Turns < 0:
		return nil, command.NewNegativeValueError("turns")
	case adapter == nil || adapter.Store == nil:
		return nil, sockapi.Unsupported.Errorf(
			"pane %d has no agent whose transcript magmux can read (capture reads its screen)", p.ID)
	case result.Path == "" && (!p.Agent.ExpectsTranscript() || p.Agent.HasUnreadHistory()):
		return nil, sockapi.Unsupported.Errorf("no transcript has been found for the %s in pane %d", adapter.Name, p.ID)
	case result.Path == "":
		return &result, nil
	}
	m.lastTranscriptID++
	m.transcriptCalls[m.lastTranscriptID] = transcriptCall{c.Origin, result}
	m.session.Emit(effect.ReadTranscript{
		ID: m.lastTranscriptID, Store: adapter.Store, Path: result.Path,
		Turns: min(cmp.Or(args.Turns, defaultTranscriptTurns), maxTranscriptTurns),
	})
	return nil, command.ErrReplyDeferred
}

func (m *Monitor) finishTranscriptCall(read effect.TranscriptRead) {
	call, isPending := m.transcriptCalls[read.ID]
	if !isPending {
		return
	}
	delete(m.transcriptCalls, read.ID)
	if read.Err != nil {
		m.session.Reply(call.origin, nil, sockapi.Unsupported.Errorf("cannot read the transcript: %v", read.Err))
		return
	}
	for _, exchange := range read.Exchanges {
		call.result.Turns = append(call.result.Turns, sockapi.TranscriptTurn{
			Prompt: exchange.Prompt, Response: exchange.Response, Tools: exchange.Tools, Model: exchange.Model,
			Outcome: exchange.Outcome.String(), Error: exchange.Error,
			StartedAt: exchange.At, CompletedAt: exchange.EndedAt,
		})
	}
	m.session.Reply(call.origin, &call.result, nil)
}

// failTranscriptCalls fails the calls for the pane id, or all calls if id is sockapi.NoPane.
func (m *Monitor) failTranscriptCalls(id sockapi.PaneID, err error) {
	for _, callID := range slices.Sorted(maps.Keys(m.transcriptCalls)) {
		if call := m.transcriptCalls[callID]; id == sockapi.NoPane || call.result.Pane == id {
			m.session.Reply(call.origin, nil, err)
			delete(m.transcriptCalls, callID)
		}
	}
}
