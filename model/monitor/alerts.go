package monitor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/session"
	"magmux/model/style"
	"magmux/panes"
	"magmux/panes/agent"
	"magmux/panes/term"
	"magmux/sockapi"
	"magmux/sockapi/sanitize"
)

const (
	// redrawPeriod is how long after a start or a resize output counts as a redraw, and not as activity.
	redrawPeriod         = 1500 * time.Millisecond
	maxNotificationRunes = 200
)

// alerts is what has happened in a pane since it last had the user's focus.
type alerts struct {
	hasBell, hasActivity, isSilent bool
	notification                   string
	// progress was reported at progressAt, which is zero until the end of that batch of output.
	progress     sockapi.Progress
	progressAt   time.Time
	redrawEndsAt time.Time

	// silentSince is the start of the current period without output.
	silentSince       time.Time
	isSilenceTimerSet bool
}

// progressStates maps the state parameter of OSC 9;4.
var progressStates = map[string]sockapi.Progress{
	"1": sockapi.ProgressRunning, "2": sockapi.ProgressError, "3": sockapi.ProgressRunning,
}

func (a *alerts) ignoreRedraw(now time.Time) { a.redrawEndsAt = now.Add(redrawPeriod) }

// recordTerminalEvent keeps a notification (OSC 9, or OSC 777 with a title) or a progress report.
func (a *alerts) recordTerminalEvent(e term.Event) {
	switch e.Kind {
	case term.NotificationEvent:
		text := strings.TrimPrefix(e.Text, "9;")
		if titled, ok := strings.CutPrefix(e.Text, "777;notify;"); ok {
			title, body, _ := strings.Cut(titled, ";")
			text = style.JoinNonEmpty(": ", title, body)
		}
		a.notification = fmt.Sprintf("%.*s", maxNotificationRunes, text)
	case term.ProgressEvent:
		a.progress, a.progressAt = progressStates[e.Text], time.Time{}
	}
}

// getProgress is empty once the pane's shell is in the foreground again, as a killed program never clears its report.
func (p pane) getProgress() sockapi.Progress {
	if !p.Running() || p.GetProgramName() == "" && p.polling.polledAt.After(p.alerts.progressAt) {
		return ""
	}
	return p.alerts.progress
}

func (p pane) describeAlerts() sockapi.PaneActivity {
	a := &p.alerts
	return sockapi.PaneActivity{
		PrintedAt: p.PrintedAt.Truncate(time.Millisecond), Notification: a.notification, Progress: p.getProgress(),
		Bell: a.hasBell, Activity: a.hasActivity, Silent: a.isSilent, Unseen: p.tracking.isUnseen,
	}
}

// GetAlertMark returns the symbol of the most urgent alert of the pane id, if it has one.
func (m *Monitor) GetAlertMark(id sockapi.PaneID) panes.Notice {
	switch state := m.states[id]; {
	case state == nil:
	case state.alerts.hasBell:
		return panes.Notice{Text: "!", Tone: panes.Failure}
	case state.alerts.isSilent:
		return panes.Notice{Text: "~", Tone: panes.Warning}
	case state.alerts.hasActivity:
		return panes.Notice{Text: "•", Tone: panes.Info}
	}
	return panes.Notice{}
}

// HasUnseenTurn reports whether a turn in the pane id has ended or blocked since it last had the user's focus.
func (m *Monitor) HasUnseenTurn(id sockapi.PaneID) bool {
	state := m.states[id]
	return state != nil && state.tracking.isUnseen
}

func (m *Monitor) isInView(id sockapi.PaneID) bool {
	return m.terminals.HasUserFocus(id) && m.terminals.IsAttached()
}

// clearAlerts follows any change that may have given the pane id the user's focus.
func (m *Monitor) clearAlerts(id sockapi.PaneID) {
	state := m.states[id]
	if state == nil || !m.terminals.HasUserFocus(id) {
		return
	}
	state.tracking.isUnseen = false
	if a := &state.alerts; m.terminals.IsAttached() {
		a.hasBell, a.hasActivity, a.isSilent, a.notification = false, false, false, ""
	}
	m.session.Redraw()
}

// setAlert sets flag, which is one of the alerts of p, unless the user is looking at p.
func (m *Monitor) setAlert(p pane, flag *bool) {
	if !*flag && !m.isInView(p.ID) {
		*flag = true
		m.session.Redraw()
	}
}

func (m *Monitor) ringBell(p pane) {
	m.session.Emit(effect.RingBell{})
	m.setAlert(p, &p.alerts.hasBell)
}

// recordActivity follows each batch of output, so it only compares unless an alert changes.
func (m *Monitor) recordActivity(p pane) {
	a, now := &p.alerts, m.session.Now()
	if a.progress != "" {
		if a.progressAt.IsZero() {
			a.progressAt = now
		}
		a.progress = p.getProgress()
	}
	if now.After(a.redrawEndsAt) {
		m.setAlert(p, &a.hasActivity)
	}
	if p.SilenceTimeout > 0 {
		if a.isSilent {
			a.isSilent = false
			m.session.Redraw()
		}
		m.beginSilence(p)
	}
}

func needsUserInput(status agent.Status) bool {
	return status == agent.Blocked || status == agent.Finished || status == agent.Errored
}

// notifyUser follows a change of the agent's status. Agents send no
// notifications of their own to a terminal that they do not recognize.
func (m *Monitor) notifyUser(p pane) {
	status := p.Agent.Status()
	p.tracking.isUnseen = needsUserInput(status) && !m.terminals.HasUserFocus(p.ID)
	if p.tracking.isUnseen && m.terminals.IsAttached() {
		name := sanitize.SanitizeLine(cmp.Or(p.Label, p.Agent.Name(), "agent"))
		m.session.Emit(effect.Notify{Sequence: fmt.Sprintf("9;magmux: pane %d (%s) is %v", p.ID, name, status)})
	}
	m.session.Redraw()
}

// focusWaitingAgent focuses the next blocked agent, or else one with an unseen turn, or else any idle one.
func (m *Monitor) focusWaitingAgent(*command.Context) error {
	s, w := m.session, m.session.Window()
	ids := slices.Concat(w.Slots(), w.Floating())
	index := slices.Index(ids, w.Focus())
	others := s.ResolveIDs(slices.Concat(ids[index+1:], ids[:max(0, index)]))
	for _, isWaiting := range []func(*session.Pane) bool{
		func(p *session.Pane) bool { return p.Agent.Status() == agent.Blocked },
		func(p *session.Pane) bool { return m.HasUnseenTurn(p.ID) },
		func(p *session.Pane) bool { return needsUserInput(p.Agent.Status()) },
	} {
		if i := slices.IndexFunc(others, func(p *session.Pane) bool { return p.Running() && isWaiting(p) }); i >= 0 {
			s.SetFocus(others[i].ID)
			return nil
		}
	}
	return errors.New("no other agent is waiting for you")
}
