package panel

import (
	"cmp"
	"slices"
	"time"

	"magmux/sockapi"
)

// A Run is a driver's description of its run.
type Run struct {
	Pane                           sockapi.PaneID
	PaneLabel, Goal, Model, Client string
	Steps                          int
}

// StartRun opens a run. The ledger and the counters continue from earlier runs.
func (p *Panel) StartRun(now time.Time, run Run) {
	header := entryHeader{direction: sockapi.DirNote, event: sockapi.RunStart}
	note := p.addEntry(now, p.activateRoute(run.Pane, run.PaneLabel), header, run.Goal, nil)
	p.run = sockapi.LedgerRun{
		Goal: note.text(), Steps: max(0, run.Steps), StartedAt: now,
		Model: cleanLine(run.Model), Client: cleanLine(run.Client),
	}
	p.doneBeforeRun = p.sumCounts().Done
	p.isRunFinished, p.closesAt = false, time.Time{}
}

// SetClientName sets the driver's name without opening a run.
func (p *Panel) SetClientName(client string) { p.run.Client = cleanLine(client) }

// FinishRun closes the run at the driver's request. It ends no turn.
func (p *Panel) FinishRun(now time.Time, summary string, failed bool) {
	note := p.addEntry(now, nil, entryHeader{direction: sockapi.DirNote, event: sockapi.RunFinish}, summary, nil)
	p.run.FinishedAt, p.run.Summary, p.run.Failed = now, note.text(), failed
	p.isRunFinished = true
}

// A Request is a verb as it arrived on the socket.
type Request struct {
	Pane                         sockapi.PaneID
	PaneLabel, Verb, Label, Text string
	Keys                         []string
	// OpensTurn makes the request an instruction: a step that is in flight until its turn is observed to end.
	OpensTurn bool
}

// RecordRequest adds request to the ledger and returns the id of its entry.
func (p *Panel) RecordRequest(now time.Time, request Request) sockapi.EntryID {
	r := p.activateRoute(request.Pane, request.PaneLabel)
	h := entryHeader{direction: sockapi.DirOut, verb: request.Verb, label: cleanLine(request.Label)}
	if request.OpensTurn && r != nil {
		h.outcome = sockapi.TurnInFlight
	}
	e := p.addEntry(now, r, h, request.Text, request.Keys)
	if h.outcome == sockapi.TurnInFlight {
		r.stepCount++
		r.Sent++
		r.InFlight++
		e.step = r.stepCount
		r.steps = append(r.steps, e)
		r.openSteps = append(r.openSteps, e)
		// New work cancels the countdown.
		p.isRunFinished, p.closesAt = false, time.Time{}
	}
	return e.id
}

// RecordReply records magmux's reply to request id. An empty code means success. If the first reply is an error, the
// instruction was never delivered, and counts as neither sent nor in flight. A later reply, such as a wait's timeout,
// changes only the displayed code and detail.
func (p *Panel) RecordReply(id sockapi.EntryID, code sockapi.Code, detail string) {
	e := p.findEntry(id)
	if e == nil || e.header().direction != sockapi.DirOut {
		return
	}
	h := e.header()
	if code != "" && h.ack == "" && e.isOpen() {
		r := p.routesByPane[e.paneID()] // a route is evicted only after its turns have ended
		i := r.openSteps.indexAfter(id) - 1
		r.openSteps = slices.Delete(r.openSteps, i, i+1)
		r.Sent--
		r.InFlight--
		h.outcome = sockapi.TurnRefused
	}
	h.ack, e.detail = cmp.Or(string(code), ackOK), cleanLine(detail)
	e.setHeader(h)
}
