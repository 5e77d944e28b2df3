package termination

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"magmux/model/event"
	"magmux/model/session"
	"magmux/panes/agent"
)

const (
	// statusTimedOut is the exit status of timeout(1).
	statusTimedOut = 124
	// statusStalled is EX_TEMPFAIL: the run could succeed if somebody answered the agent.
	statusStalled = 75
	// maxReportLines limits the report about one pane.
	maxReportLines = 20
)

// A paneRecord keeps what the exit status needs, and what a rename, a respawn or a close would erase.
type paneRecord struct {
	// hadAwaitedLabel is set if the pane has had a label of --wait-for.
	hadAwaitedLabel bool
	// exitCode is that of an earlier process. It counts until the pane has another result.
	exitCode int
	// hadResult is set if the pane had a result when it was closed, and hadError if that was its agent's error.
	hadResult, hadError bool
}

func (t *Termination) getRecord(p *session.Pane) paneRecord {
	if record := t.records[p.ID]; record != nil {
		return *record
	}
	return paneRecord{}
}

func (t *Termination) updateRecord(p *session.Pane, e event.Event) {
	config, record := &t.session.Config, t.records.GetOrCreate(p.ID)
	switch e := e.(type) {
	case event.PaneRenamed:
		record.hadAwaitedLabel = record.hadAwaitedLabel || slices.Contains(config.WaitFor, e.PreviousLabel)
	case event.RespawnStarted:
		record.exitCode = p.ExitCode
	case event.PaneClosed:
		record.hadError = e.WasAgentErrored && !config.NoIdleDone
		if e.PendingExitStatus != nil {
			record.hadResult, record.exitCode = true, *e.PendingExitStatus
		} else if e.WasDoneByIdling || record.hadError {
			record.hadResult, record.exitCode = true, 0
		}
	}
}

// IsAwaited reports whether the exit status of a -w run depends on p.
func (t *Termination) IsAwaited(p *session.Pane) bool {
	return p.HasSlot() && !p.IsMirror() && (t.session.Config.WaitFor == nil || t.isNamedByWaitFor(p))
}

func (t *Termination) isNamedByWaitFor(p *session.Pane) bool {
	return t.getRecord(p).hadAwaitedLabel || slices.Contains(t.session.Config.WaitFor, p.Label)
}

func (t *Termination) isPending(p *session.Pane) bool { return t.IsAwaited(p) && p.IsUnfinished() }

// hasResult reports whether p has exited or is done by idling, or was when it was closed.
func (t *Termination) hasResult(p *session.Pane) bool {
	return p.Exited || p.IsDoneByIdling() || t.getRecord(p).hadResult
}

// computeExitStatus returns the status of a -w run, and a report on each pane that failed or did not finish.
func (t *Termination) computeExitStatus(reason Timer, signal int) (status int, report []string) {
	awaited := slices.DeleteFunc(slices.Clone(t.session.Panes()), func(p *session.Pane) bool { return !t.IsAwaited(p) })
	hasAnyResult := slices.ContainsFunc(awaited, t.hasResult)
	var isUnfinished bool
	for _, p := range awaited {
		record, exitCode := t.getRecord(p), p.ExitCode
		if p.Closed() && !p.Exited {
			exitCode = record.exitCode
		}
		switch {
		case exitCode != 0:
			status = cmp.Or(status, exitCode)
			report = append(report, fmt.Sprintf("%s failed with status %d", p.Describe(), exitCode))
			report = appendQuoted(report, p.Public().LastLines(maxReportLines))
		case p.IsDoneByIdling() && p.Agent.Status() == agent.Errored:
			status = cmp.Or(status, 1)
			lines := formatAgentReport(p, "ended its turn with an error", p.Agent.CurrentTurn().Error)
			report = append(report, lines...)
		case record.hadError:
			status = cmp.Or(status, 1)
			report = append(report, p.Describe()+" ended its turn with an error, and was closed")
		case p.Agent.Status() == agent.Blocked:
			isUnfinished = true
			report = append(report, formatAgentReport(p, "is blocked", p.Agent.Question())...)
		case p.IsUnfinished() || !hasAnyResult || !t.hasResult(p) && t.isNamedByWaitFor(p):
			// A pane that was closed on purpose is not awaited, unless it was named or no pane has a result.
			isUnfinished = true
			report = append(report, p.Describe()+" had not finished")
		}
	}
	switch {
	case reason == stalled:
		return statusStalled, report
	case reason == timedOut:
		return statusTimedOut, slices.Insert(report, 0, fmt.Sprint("timed out after ", t.session.Config.Timeout))
	case isUnfinished && signal != 0:
		return 128 + signal, report
	case isUnfinished || status < 0:
		return max(status, 1), report
	}
	return status, report
}

func appendQuoted(report, lines []string) []string {
	for _, line := range lines {
		report = append(report, "  | "+line)
	}
	return report
}

// formatAgentReport returns the lines that report predicate of p, followed by the agent's own text.
func formatAgentReport(p *session.Pane, predicate, text string) []string {
	heading := p.Describe() + " " + predicate
	if p.Public().IsRedacted() {
		return []string{heading}
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	return appendQuoted([]string{heading + ": " + lines[0]}, lines[1:min(len(lines), maxReportLines)])
}
