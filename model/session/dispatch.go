package session

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/effect"
	"magmux/model/event"
	"magmux/panes"
	"magmux/sockapi"
)

// Dispatch holds the context of the current message, and everything that a submodel produces while handling it.
// Session embeds it, so a submodel needs no other reference.
type Dispatch struct {
	effect.Outbox
	event.Queue
	now   time.Time
	cause event.Cause
	// chromeVersion changes with anything on screen other than the live cells of a pane.
	chromeVersion uint64
}

// BeginMessage records the arrival time and the type of the message that Update is about to route.
func (d *Dispatch) BeginMessage(now time.Time, cause event.Cause) { d.now, d.cause = now, cause }

// Now returns the arrival time of the current message. It is the model's only clock.
func (d *Dispatch) Now() time.Time { return d.now }

// SetTimer delivers msg after delay, replacing any timer with an equal msg.
func (d *Dispatch) SetTimer(delay time.Duration, msg tea.Msg) {
	d.Emit(effect.SetTimer{After: delay, Msg: msg})
}

// StopTimer cancels the timer for msg.
func (d *Dispatch) StopTimer(msg tea.Msg) { d.Emit(effect.StopTimer{Msg: msg}) }

// Reply answers the command that origin invoked. result is a pointer to the result type of its verb.
func (d *Dispatch) Reply(origin event.Origin, result any, err error) {
	d.Publish(event.Replied{Origin: origin, Result: result, Err: err})
}

// Broadcast sends e to every socket client.
func (d *Dispatch) Broadcast(e sockapi.Event) { d.Publish(event.Broadcast{Event: e}) }

// ShowNotice shows text briefly in every terminal.
func (d *Dispatch) ShowNotice(tone panes.Tone, text string) {
	d.Publish(event.Notice{Text: text, Tone: tone})
}

// Redraw records a change on screen other than to the live cells of a pane.
func (d *Dispatch) Redraw() { d.chromeVersion++ }

// ChromeVersion returns a number that changes with each Redraw. It is never 0.
func (d *Dispatch) ChromeVersion() uint64 { return d.chromeVersion }

// MarkStructureChanged records a change to anything that a saved session holds.
func (d *Dispatch) MarkStructureChanged() {
	d.Defer(event.StructureChanged{Cause: d.cause})
	d.Redraw()
}
