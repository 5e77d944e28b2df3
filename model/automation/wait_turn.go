package automation

import (
	"time"

	"magmux/panes"
	"magmux/panes/agent"
	"magmux/sockapi"
)

const (
	// dialogCloseTimeout is how long a dialog that a driver has answered may stay open.
	dialogCloseTimeout = 2 * time.Second
	// A new pane may turn out to run an agent for agentDetectionTimeout, or for firstOutputTimeout if it has no output.
	agentDetectionTimeout, firstOutputTimeout = time.Second, 3 * time.Second
)

// isSettled reports whether nothing is in progress in p, and nothing is about to start.
// Where no event would report a change, it schedules another check of w.
func (p pane) isSettled(w *wait) bool {
	status := p.Agent.Status()
	detectionTimeout := agentDetectionTimeout
	if p.PrintedAt.Before(p.StartedAt) {
		detectionTimeout = firstOutputTimeout
	}
	switch remaining := p.StartedAt.Add(detectionTimeout).Sub(p.now()); {
	case len(p.sends.items) > 0:
		p.scheduleCheck(w, stepDelay)
	case status == agent.Absent && remaining > 0:
		p.scheduleCheck(w, remaining)
	case status == agent.Blocked:
		return p.isStillBlocked(w)
	default:
		return status != agent.Starting && status != agent.Working && !p.HasOpenTurn()
	}
	return false
}

// isStillBlocked is false just after a driver has answered, when the agent has not yet reported that it continues.
func (p pane) isStillBlocked(w *wait) bool {
	remaining := p.answeredAt.Add(dialogCloseTimeout).Sub(p.now())
	if remaining > 0 {
		p.scheduleCheck(w, remaining)
	}
	return remaining <= 0
}

// isReportable reports whether turn has ended, or waits for an answer.
func (p pane) isReportable(w *wait, turn agent.Turn) bool {
	return turn.Outcome != agent.TurnOpen && (turn.Outcome != agent.TurnBlocked || p.isStillBlocked(w))
}

// buildTurnReport also returns an error if the report has only the end of the response.
func (p pane) buildTurnReport(turn agent.Turn) (sockapi.TurnReport, error) {
	response, err := p.shell.getFullResponse(p.ID, turn)
	if err != nil {
		response = turn.Response
	}
	report := sockapi.TurnReport{
		Turn: int(turn.ID), Outcome: panes.GetWireOutcome(turn), Response: response, Tool: turn.Tool,
		Error: turn.Error, Background: turn.Background,
	}
	if turn.Outcome == agent.TurnBlocked {
		report.Blocked, turn.EndedAt = turn.Question, p.now()
	}
	if !turn.StartedAt.IsZero() {
		report.DurationMS = turn.EndedAt.Sub(turn.StartedAt).Milliseconds()
	}
	return report, err
}

// finishTurnWait answers w with result, or with err from buildTurnReport.
func (a *Automation) finishTurnWait(w *wait, result any, err error) {
	if err != nil {
		a.failWait(w, err)
	} else {
		a.resolveWait(w, result)
	}
}

type settledCondition struct{}

func (settledCondition) check(w *wait, p pane) {
	if !p.Running() || !p.isSettled(w) {
		return
	}
	result := p.newWaitResult()
	switch turn := p.Agent.CurrentTurn(); {
	case p.Agent.Status() == agent.Blocked && turn.Outcome != agent.TurnBlocked: // a dialog between two turns
		result.Outcome, result.Blocked = sockapi.TurnBlocked, p.Agent.Question()
	case turn.ID != 0:
		result.TurnReport, _ = p.buildTurnReport(turn) // a truncated response is marked, and the pane is still settled
	}
	p.automation.resolveWait(w, result)
}

type turnCondition struct{ id agent.TurnID }

func (c turnCondition) check(w *wait, p pane) {
	if turn, _ := p.Agent.FindTurn(c.id); p.isReportable(w, turn) {
		result := p.newWaitResult()
		report, err := p.buildTurnReport(turn)
		result.TurnReport, result.RunExitCode = report, p.shell.getExitStatus(c.id)
		p.automation.finishTurnWait(w, result, err)
	}
}
