package ui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"magmux/model/command"
	"magmux/model/dialog"
	"magmux/model/effect"
	"magmux/model/session"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/sockapi"
	"magmux/sockapi/sanitize"
	"magmux/statusbar"
)

const (
	// inspectionTimeout limits the wait for effect.Inspected, after which the previous inspection counts.
	inspectionTimeout = time.Second
	// maxProgramNameWidth keeps a question on one line.
	maxProgramNameWidth = 20
)

// A workGuard runs a command that ends processes, after a question if work would be lost.
// It inspects the panes first, because their foreground is polled and a job may have started since.
type workGuard struct {
	pendingRuns []effect.RunID
	affected    []sockapi.PaneID
	question    string
	invocation  command.Invocation
}

// start runs invocation, at once or after a yes to question, once every pane in affected has been inspected.
func (g *workGuard) start(c *Client, affected []*session.Pane, question string, invocation command.Invocation) {
	*g = workGuard{question: question, invocation: invocation}
	for _, p := range affected {
		g.affected = append(g.affected, p.ID)
		if p.Running() && p.PID != 0 && !p.IsMirror() {
			g.pendingRuns = append(g.pendingRuns, p.Run)
			c.session.Inspect(p)
		}
	}
	if len(g.pendingRuns) == 0 {
		g.runOrConfirm(c)
		return
	}
	c.holdInput() // the next key may be the answer
	c.setTimer(inspectionTimeout, inspectionExpired)
}

func (g *workGuard) markInspected(c *Client, run effect.RunID) {
	if len(g.pendingRuns) == 1 && g.pendingRuns[0] == run {
		g.finish(c)
	}
	g.pendingRuns = slices.DeleteFunc(g.pendingRuns, func(other effect.RunID) bool { return other == run })
}

func (g *workGuard) finish(c *Client) {
	if len(g.pendingRuns) > 0 {
		c.stopTimer(inspectionExpired)
		g.runOrConfirm(c)
		c.session.Publish(inputResumed{terminal: c.id})
	}
}

func (g *workGuard) runOrConfirm(c *Client) {
	affected := slices.DeleteFunc(slices.Clone(c.session.OpenPanes()), func(p *session.Pane) bool {
		return !slices.Contains(g.affected, p.ID)
	})
	if work := describeWork(c.session, affected); work != "" {
		c.openDialog(dialog.NewConfirmation(work+" "+g.question, g.invocation))
	} else {
		c.invoke(g.invocation)
	}
	*g = workGuard{}
}

// describeWork returns a sentence on the work that ending the affected panes would lose, or "" if there is none.
func describeWork(s *session.Session, affected []*session.Pane) string {
	if slices.ContainsFunc(affected, hasBusyAgent) {
		return "An agent is still working."
	}
	for _, p := range affected {
		// A mirror's process continues in the session that owns it.
		if p.Running() && !p.IsMirror() && (p.ShellState == panes.RunningJob || p.HasFullScreenInput()) {
			name := statusbar.Truncate(sanitize.SanitizeLine(p.GetProgramName()), maxProgramNameWidth)
			return fmt.Sprintf("%s is running in %s.", cmp.Or(name, "A program"), s.FormatSlotName(p))
		}
	}
	return ""
}

func hasBusyAgent(p *session.Pane) bool {
	status := p.Agent.Status()
	return status == agent.Working || status == agent.Blocked || p.Agent.HasBackgroundWork()
}
