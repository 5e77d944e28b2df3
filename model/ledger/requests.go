package ledger

import (
	"fmt"
	"strings"

	"magmux/model/command"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/panel"
	"magmux/sockapi"
)

// RecordRequest implements command.Ledger. It records the requests that drive a pane.
// Scripts read all the time, so a read is recorded only if its caller has tagged it.
func (l *Ledger) RecordRequest(c *command.Context) sockapi.EntryID {
	request := panel.Request{Verb: c.Verb.Name}
	var ref sockapi.PaneRef
	var isRead bool
	switch args := c.Args.(type) {
	case *sockapi.SendArgs:
		ref, request.Label, request.Keys = args.Pane, args.Label, args.Keys
		if args.Text != nil {
			request.Text = *args.Text
			request.OpensTurn = request.Text != "" && (args.Enter == nil || *args.Enter)
		}
	case *sockapi.AskArgs:
		ref, request.Label, request.Text, request.OpensTurn = args.Pane, args.Label, args.Text, true
	case *sockapi.RunArgs:
		ref, request.Label, request.Text, request.OpensTurn = args.Pane, args.Label, args.Text, true
	case *sockapi.ClosePaneArgs:
		ref, request.Label = args.Pane, args.Tag
	case *sockapi.CaptureArgs:
		ref, request.Label, isRead = args.Pane, args.Label, true
	case *sockapi.ReadArgs:
		ref, request.Label, isRead = args.Pane, args.Tag, true
	case *sockapi.WaitArgs:
		ref, request.Label, isRead = args.Pane, args.Tag, true
		request.Text = "until " + string(args.Until) + " " + args.Pattern
	default:
		return 0
	}
	if isRead && request.Label == "" {
		return 0
	}
	p, _ := c.Resolve(ref, command.ProcessPane) // the verb fails for an invalid pane, and the ledger shows that
	return l.addEntry(p, request)
}

// RecordRespawn implements command.Ledger.
func (l *Ledger) RecordRespawn(p *session.Pane) sockapi.EntryID {
	return l.addEntry(p, panel.Request{Verb: sockapi.Respawn.Name, Text: p.CommandLine()})
}

// recordOpen records open_pane only once it has succeeded, because the pane has no id before that.
func (l *Ledger) recordOpen(p *session.Pane, opened event.PaneOpened) {
	if opened.Origin.Kind == event.Socket && p.HasSlot() {
		entry := l.addEntry(p, panel.Request{Verb: sockapi.OpenPane.Name, Label: opened.Tag, Text: p.CommandLine()})
		l.acknowledge(entry, nil, nil)
	}
}

// addEntry records request for p, which is nil if the request names no valid pane.
func (l *Ledger) addEntry(p *session.Pane, request panel.Request) sockapi.EntryID {
	now := l.session.Now()
	control := sockapi.Control{
		Dir: sockapi.DirOut, At: now, Label: request.Label, Text: request.Text, Keys: request.Keys,
	}
	request.Pane = sockapi.NoPane
	if p != nil {
		request.Pane, request.PaneLabel, control.Pane = p.ID, p.Label, new(p.ID)
		request.OpensTurn = request.OpensTurn && p.Running() // or its turn would count as lost before it is refused
	}
	entry := l.panel.RecordRequest(now, request)
	l.session.Broadcast(control)
	if p != nil {
		l.updateRoute(p)
	}
	l.markChanged()
	return entry
}

// acknowledge shows a reply under entry, unless that is 0.
func (l *Ledger) acknowledge(entry sockapi.EntryID, result any, err error) {
	if entry == 0 {
		return
	}
	if err != nil {
		l.panel.RecordReply(entry, sockapi.AsError(err).Code, err.Error())
	} else {
		l.panel.RecordReply(entry, "", summarizeResult(result))
	}
	if sent, ok := result.(*sockapi.SendResult); ok && err == nil {
		l.recordDelivery(entry, sent)
	}
	l.markChanged()
}

func summarizeResult(result any) string {
	var parts []string
	switch result := result.(type) {
	case *sockapi.SendResult:
		if result.Bytes > 0 {
			parts = append(parts, fmt.Sprint(result.Bytes, " bytes"))
		}
		if result.Enter {
			parts = append(parts, "enter")
		}
	case *sockapi.RunResult:
		if result.ExitCode != nil {
			parts = append(parts, fmt.Sprint("status ", *result.ExitCode))
		}
	}
	return strings.Join(parts, " + ")
}
