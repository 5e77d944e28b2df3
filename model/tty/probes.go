package tty

import (
	"slices"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"magmux/panes/input"
	"magmux/panes/term"
)

// A probeKind identifies the sender of a probe: a series of queries that ends with one for the device attributes.
type probeKind uint8

const (
	painterProbe probeKind = iota
	colorProbe
)

// A probeQueue holds the probes that a terminal has not answered, oldest first.
type probeQueue struct {
	mu      sync.Mutex
	pending []probeKind
	// deadline is when the newest probe times out.
	deadline time.Time
	// drained is closed when pending becomes empty.
	drained chan struct{}
}

// add records a probe that is about to be sent.
func (q *probeQueue) add(kind probeKind) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.pending) == 0 {
		q.drained = make(chan struct{})
	}
	q.pending = append(q.pending, kind)
	q.deadline = time.Now().Add(restoreTimeout)
}

// addColorProbe records a probe for the colors in slots, and returns its bytes.
func (q *probeQueue) addColorProbe(slots []term.ColorSlot) string {
	q.add(colorProbe)
	var probe strings.Builder
	for _, slot := range slots {
		probe.WriteString(slot.FormatQuery())
	}
	return probe.String() + ansi.RequestPrimaryDeviceAttributes
}

// completeOldest removes the oldest probe, whose device attributes have arrived, and reports whether it is a
// colorProbe.
func (q *probeQueue) completeOldest() (isColorProbe bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.pending) == 0 {
		return false
	}
	isColorProbe = q.pending[0] == colorProbe
	q.pending = slices.Delete(q.pending, 0, 1)
	if len(q.pending) == 0 {
		close(q.drained)
	}
	return isColorProbe
}

// getDeadline returns when the newest probe times out, or the zero time if no probe is pending.
func (q *probeQueue) getDeadline() time.Time {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.pending) == 0 {
		return time.Time{}
	}
	return q.deadline
}

// waitUntilAnswered returns once no probe is pending, the deadline has passed, or cancel is closed.
func (q *probeQueue) waitUntilAnswered(cancel <-chan struct{}) {
	q.mu.Lock()
	drained, deadline := q.drained, q.deadline
	q.mu.Unlock()
	select {
	case <-drained:
	case <-cancel:
	case <-time.After(time.Until(deadline)):
	}
}

// A reportFilter matches a terminal's reports with the probes that requested them.
type reportFilter struct {
	probes *probeQueue
	// dropsSchemeReports is set, if the user chose the theme, until the first probe is answered: some terminals
	// report their color scheme when mode 2031 is set, although it has not changed.
	dropsSchemeReports bool
	// hasPartialResponse is set while the terminal has answered only part of a probe.
	hasPartialResponse bool
}

// dropsMessage reports whether msg must be withheld from the loop. Call it once for every message, in order.
func (f *reportFilter) dropsMessage(msg tea.Msg) bool {
	switch msg.(type) {
	case uv.PrimaryDeviceAttributesEvent:
		f.dropsSchemeReports = false
		f.hasPartialResponse = false
		return !f.probes.completeOldest()
	case input.ColorSchemeMsg:
		return f.dropsSchemeReports
	case tea.ForegroundColorMsg, tea.BackgroundColorMsg, tea.CursorColorMsg, input.PaletteColorMsg,
		uv.CursorPositionEvent, uv.ModeReportEvent:
		f.hasPartialResponse = true
	}
	return false
}

// getResponseDeadline returns when a partly answered probe times out, or the zero time if there is none.
func (f *reportFilter) getResponseDeadline() time.Time {
	if !f.hasPartialResponse {
		return time.Time{}
	}
	return f.probes.getDeadline()
}
