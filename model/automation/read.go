package automation

import (
	"fmt"
	"slices"

	"magmux/model/command"
	"magmux/model/session"
	"magmux/sockapi"
)

func handleRead(c *command.Context, args *sockapi.ReadArgs) (*sockapi.ReadResult, error) {
	p := c.Pane
	if err := checkCursor(p, args.Since); err != nil {
		return nil, err
	}
	text, lostCount := p.Term.GetLinesAfter(int(args.Since))
	partial, isWhole := p.Term.GetPartialLine()
	if !isWhole {
		partial = ""
		lostCount++
	}
	if lostCount > 0 && !args.AllowLoss {
		return nil, sockapi.Incomplete.Errorf("%s: read with allow_loss (--allow-loss) to get the rest",
			describeLostLines(p, args.Since, lostCount))
	}
	return &sockapi.ReadResult{
		Pane: p.ID, Text: string(text), Partial: partial, Cursor: sockapi.Cursor(p.Term.LineCount()),
		Lost: lostCount, Alt: !p.Term.HasLines(),
	}, nil
}

func describeLostLines(p *session.Pane, since sockapi.Cursor, lostCount int) string {
	return fmt.Sprintf("the history of pane %d no longer has %d of the lines after cursor %d", p.ID, lostCount, since)
}

func checkCursor(p *session.Pane, since sockapi.Cursor) error {
	if lineCount := p.Term.LineCount(); since < 0 || int(since) > lineCount {
		return sockapi.BadRequest.Errorf(
			"since: %d is out of range for pane %d; use a cursor from 0 to %d", since, p.ID, lineCount)
	}
	return nil
}

func (a *Automation) handleSubscribe(c *command.Context, _ *sockapi.PaneArgs) (*sockapi.PaneResult, error) {
	p, client := a.attachState(c.Pane), c.Origin.Call.Client
	if !slices.Contains(p.subscribers, client) {
		p.subscribers = append(p.subscribers, client)
	}
	return &sockapi.PaneResult{Pane: p.ID}, nil
}

func (a *Automation) handleUnsubscribe(c *command.Context, _ *sockapi.PaneArgs) (*sockapi.PaneResult, error) {
	a.attachState(c.Pane).unsubscribe(c.Origin.Call.Client)
	return &sockapi.PaneResult{Pane: c.Pane.ID}, nil
}

func (s *paneState) unsubscribe(client sockapi.ClientID) {
	if i := slices.Index(s.subscribers, client); i >= 0 {
		s.subscribers = slices.Concat(s.subscribers[:i], s.subscribers[i+1:])
	}
}
