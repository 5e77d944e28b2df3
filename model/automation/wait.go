package automation

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"magmux/model/command"
	"magmux/model/event"
	"magmux/model/session"
	"magmux/sockapi"
)

const (
	// maxClientWaitCount is below the limit on a client's pending calls,
	// so that the server still reads from that client, and detects its disconnection.
	maxClientWaitCount = 1000
	maxTimeout         = 365 * 24 * time.Hour
)

// A wait is a call that is answered when a condition holds. It is checked only when one of its panes changes.
type wait struct {
	id        waitID
	origin    event.Origin
	panes     []sockapi.PaneID
	condition waitCondition
	// A timeout that fires while isSending is set only sets isOverdue: the caller must learn what was sent.
	isSending, isOverdue bool
}

// A waitID is never 0.
type waitID int

// A waitCondition is the state of one kind of wait.
type waitCondition interface {
	// check follows a change in p, and may resolve w. If it does not and p is dead, w fails.
	check(w *wait, p pane)
}

// A failureHandler is a waitCondition that cleans up when its wait fails, and may add to err.
type failureHandler interface {
	handleFailure(p pane, err *sockapi.Error)
}

// A sendHandler is a waitCondition that types into its pane.
type sendHandler interface {
	// handleSent follows the last byte, before any output that answers it. It must not send again.
	handleSent(w *wait, p pane, result *sockapi.SendResult)
}

// startWait defers the reply to origin until condition holds. A handler returns its error unchanged.
func (a *Automation) startWait(
	origin event.Origin, args sockapi.TimeoutArgs, condition waitCondition, ids ...sockapi.PaneID,
) error {
	timeout, err := parseMilliseconds("timeout_ms", args.TimeoutMS, 0)
	if err != nil {
		return err
	}
	client := origin.Call.Client
	if a.waitCounts[client] >= maxClientWaitCount {
		return sockapi.Busy.Errorf("this client has %d pending waits: cancel one first", maxClientWaitCount)
	}
	a.lastWaitID++
	w := &wait{id: a.lastWaitID, origin: origin, panes: ids, condition: condition}
	a.waits[w.id] = w
	a.waitCounts[client]++
	for _, id := range ids {
		state := a.states.GetOrCreate(id)
		state.waits = append(state.waits, w)
	}
	if timeout > 0 {
		a.session.SetTimer(timeout, Timer{kind: waitExpired, wait: w.id})
	}
	a.checkWait(w)
	return command.ErrReplyDeferred
}

// parseMilliseconds converts the value of field, in which 0 means fallback.
func parseMilliseconds(field string, value int, fallback time.Duration) (time.Duration, error) {
	if value < 0 || int64(value) > maxTimeout.Milliseconds() {
		return 0, sockapi.BadRequest.Errorf("%s must be from 0 to %d", field, maxTimeout.Milliseconds())
	}
	return cmp.Or(time.Duration(value)*time.Millisecond, fallback), nil
}

func (a *Automation) isPending(w *wait) bool { return a.waits[w.id] != nil }

func (a *Automation) checkWait(w *wait) {
	for _, id := range w.panes {
		a.session.WithPane(id, func(p *session.Pane) { a.attachState(p).checkWait(w) })
	}
}

func (p pane) checkWait(w *wait) {
	if p.automation.isPending(w) {
		w.condition.check(w, p)
	}
	if !p.Running() && p.ExitHoldCount() == 0 {
		p.automation.failWait(w, p.NewDeadError())
	}
}

// checkWaits follows any change in p that a condition may depend on.
func (p pane) checkWaits() {
	for _, w := range slices.Clone(p.waits) {
		p.checkWait(w)
	}
}

// scheduleCheck has w checked again after delay, replacing any earlier such request.
func (p pane) scheduleCheck(w *wait, delay time.Duration) {
	p.session.SetTimer(delay, Timer{kind: waitCheckDue, wait: w.id})
}

func (a *Automation) expireWait(w *wait) {
	if w.isSending {
		w.isOverdue = true
		return
	}
	parts := []string{"timed out"}
	for _, id := range w.panes {
		parts = append(parts, a.getPane(id).describeActivity())
	}
	a.failWait(w, sockapi.Timeout.Errorf("%s", strings.Join(parts, "; ")))
}

// describeActivity returns the state and the last output of p, for the error of a wait.
func (p pane) describeActivity() string {
	description := fmt.Sprintf("%s is %s", p.Describe(), p.getWireState())
	if p.Foreground.Name != "" {
		description += " in " + p.Foreground.Name
	}
	if p.PrintedAt.IsZero() {
		return description + ", and has printed nothing"
	}
	age := p.now().Sub(p.PrintedAt).Round(time.Millisecond)
	return fmt.Sprintf("%s, and last printed %v ago: %.200q", description, age, p.LastLine())
}

// resolveWait answers w with result, unless it has already ended.
func (a *Automation) resolveWait(w *wait, result any) {
	if a.removeWait(w) {
		a.session.Reply(w.origin, result, nil)
	}
}

// failWait answers w with err, unless it has already ended.
func (a *Automation) failWait(w *wait, err error) {
	if !a.removeWait(w) {
		return
	}
	failure := *sockapi.AsError(err)
	if handler, ok := w.condition.(failureHandler); ok {
		handler.handleFailure(a.getPane(w.panes[0]), &failure)
	}
	a.session.Reply(w.origin, nil, &failure)
}

func (a *Automation) removeWait(w *wait) (wasPending bool) {
	if !a.isPending(w) {
		return false
	}
	client := w.origin.Call.Client
	delete(a.waits, w.id)
	a.waitCounts[client]--
	if a.waitCounts[client] == 0 {
		delete(a.waitCounts, client)
	}
	for _, id := range w.panes {
		p := a.getPane(id)
		p.waits = slices.DeleteFunc(p.waits, func(other *wait) bool { return other == w })
		p.invalidatePatterns()
	}
	a.session.StopTimer(Timer{kind: waitExpired, wait: w.id})
	a.session.StopTimer(Timer{kind: waitCheckDue, wait: w.id})
	return true
}

// failMatchingWaits fails the waits for which isMatch is true, oldest first, and reports whether there were any.
func (a *Automation) failMatchingWaits(err error, isMatch func(*wait) bool) (found bool) {
	for _, id := range slices.Sorted(maps.Keys(a.waits)) {
		if w := a.waits[id]; w != nil && isMatch(w) {
			a.failWait(w, err)
			found = true
		}
	}
	return found
}

func (p pane) failWaits(err error) {
	for _, w := range slices.Clone(p.waits) {
		p.automation.failWait(w, err)
	}
}

func (a *Automation) handleCancel(c *command.Context, args *sockapi.CancelArgs) (*sockapi.CancelResult, error) {
	if args.Request == nil {
		return nil, sockapi.BadRequest.Errorf("request is missing")
	}
	found := a.failMatchingWaits(sockapi.Canceled.Errorf("the client canceled the wait"), func(w *wait) bool {
		return w.origin.Call.Client == c.Origin.Call.Client && bytes.Equal(w.origin.Call.ID, args.Request)
	})
	return &sockapi.CancelResult{Canceled: found}, nil
}

// sendForWait queues text and an Enter for w, whose condition must be a sendHandler. If the
// send fails, so does w. Once it is queued it is delivered, whatever happens to w.
func (p pane) sendForWait(w *wait, text string, isForced bool) {
	// Text alone is always valid. The internal origin lets only the ledger see the send's own reply.
	s, _ := newSend(event.Origin{Entry: w.origin.Entry}, &sockapi.SendArgs{Text: &text, Force: isForced})
	s.wait, w.isSending = w.id, true
	p.queueSend(s)
}

func (p pane) finishWaitSend(w *wait, result *sockapi.SendResult, err error) {
	if err != nil {
		p.automation.failWait(w, err)
		return
	}
	w.isSending = false
	w.condition.(sendHandler).handleSent(w, p, result)
	if w.isOverdue {
		p.automation.expireWait(w)
	}
}
