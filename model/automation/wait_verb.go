package automation

import (
	"slices"
	"time"

	"magmux/model/command"
	"magmux/panes/agent"
	"magmux/panes/match"
	"magmux/sockapi"
)

const (
	defaultQuietDuration = 500 * time.Millisecond
	maxWaitPaneCount     = 1024
)

func (a *Automation) handleWait(c *command.Context, args *sockapi.WaitArgs) (*sockapi.WaitResult, error) {
	refs := args.Panes
	switch {
	case refs == nil:
		refs = []sockapi.PaneRef{args.Pane}
	case args.Pane.IsSet || len(refs) == 0 || len(refs) > maxWaitPaneCount:
		return nil, sockapi.BadRequest.Errorf("panes must name from 1 to %d panes, in place of pane", maxWaitPaneCount)
	}
	var ids []sockapi.PaneID
	for _, ref := range refs {
		p, err := c.Resolve(ref, command.OwnPane)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, p.ID) {
			ids = append(ids, p.ID)
		}
	}
	condition, err := newCondition(args, a.getPane(ids[0]), len(ids) > 1)
	if err != nil {
		return nil, err
	}
	return nil, a.startWait(c.Origin, args.TimeoutArgs, condition, ids...)
}

func newCondition(args *sockapi.WaitArgs, first pane, hasSeveralPanes bool) (waitCondition, error) {
	switch args.Until {
	case sockapi.UntilExit:
		return exitCondition{}, nil
	case sockapi.UntilSettled:
		return settledCondition{}, nil
	case sockapi.UntilTurn:
		if hasSeveralPanes {
			return nil, sockapi.BadRequest.Errorf("cannot wait for a turn in several panes: give one pane")
		}
		if _, isKnown := first.Agent.FindTurn(agent.TurnID(args.Turn)); !isKnown || args.Turn == 0 {
			return nil, sockapi.BadRequest.Errorf(
				"turn: %d is not among the recent turns of pane %d", args.Turn, first.ID)
		}
		return turnCondition{agent.TurnID(args.Turn)}, nil
	case sockapi.UntilQuiet:
		duration, err := parseMilliseconds("quiet_ms", args.QuietMS, defaultQuietDuration)
		return &quietCondition{duration: duration, since: first.now()}, err
	case sockapi.UntilText:
		pattern, err := match.Compile(args.Pattern)
		switch {
		case err != nil:
			return nil, sockapi.BadRequest.Errorf("pattern: %v", err)
		case args.Since != nil && hasSeveralPanes:
			return nil, sockapi.BadRequest.Errorf("cannot use since with several panes: give one pane")
		case args.Since != nil:
			err = checkCursor(first.Pane, *args.Since)
		}
		return &textCondition{pattern: pattern, since: args.Since}, err
	}
	return nil, sockapi.BadRequest.Errorf("until must be text, exit, quiet, settled or turn, not %.40q", args.Until)
}

// newWaitResult returns the fields that every condition reports about the pane that met it.
func (p pane) newWaitResult() *sockapi.WaitResult {
	result := &sockapi.WaitResult{Pane: p.ID, State: p.getWireState()}
	if p.Exited {
		result.ExitCode = new(p.ExitCode)
	}
	if !p.Closed() {
		result.Cursor = sockapi.Cursor(p.Term.LineCount())
	}
	return result
}

type exitCondition struct{}

func (exitCondition) check(w *wait, p pane) {
	if p.Exited {
		p.automation.resolveWait(w, p.newWaitResult())
	}
}

// A quietCondition counts from the request, so the silence before a command that was just sent does not count.
type quietCondition struct {
	duration time.Duration
	since    time.Time
	// checkAt is when its timer fires.
	checkAt time.Time
}

func (c *quietCondition) getRemaining(p pane) time.Duration {
	return c.duration - min(p.now().Sub(c.since), p.now().Sub(p.PrintedAt))
}

// isMet schedules the next check if p has not been quiet for long enough.
func (c *quietCondition) isMet(w *wait, p pane) bool {
	remaining := c.getRemaining(p)
	// Output only postpones the deadline, so a timer that is running need not be reset.
	if deadline := p.now().Add(remaining); remaining > 0 && (!c.checkAt.After(p.now()) || deadline.Before(c.checkAt)) {
		c.checkAt = deadline
		p.scheduleCheck(w, remaining)
	}
	return remaining <= 0
}

func (c *quietCondition) check(w *wait, p pane) {
	if p.Exited || c.isMet(w, p) {
		p.automation.resolveWait(w, p.newWaitResult())
	}
}
