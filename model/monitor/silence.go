package monitor

import (
	"fmt"
	"strings"
	"time"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/model/saved"
	"magmux/model/settings"
	"magmux/model/style"
	"magmux/panes"
)

const maxSilenceTimeout = saved.MaxSilenceSeconds * time.Second

// beginSilence starts a period without output. A timer that is already running is rescheduled when it fires.
func (m *Monitor) beginSilence(p pane) {
	p.alerts.silentSince = m.session.Now()
	if !p.alerts.isSilenceTimerSet {
		p.alerts.isSilenceTimerSet = true
		m.session.SetTimer(p.SilenceTimeout, Timer{kind: silenceDue, pane: p.ID})
	}
}

// checkSilence alerts the user, once, if p has had no output for its SilenceTimeout.
func (m *Monitor) checkSilence(p pane) {
	s, a := m.session, &p.alerts
	a.isSilenceTimerSet = false
	if p.SilenceTimeout == 0 || !p.Running() {
		return
	}
	if remaining := a.silentSince.Add(p.SilenceTimeout).Sub(s.Now()); remaining > 0 {
		a.isSilenceTimerSet = true
		s.SetTimer(remaining, Timer{kind: silenceDue, pane: p.ID})
		return
	}
	m.setAlert(p, &a.isSilent)
	s.Emit(effect.RingBell{})
	s.ShowNotice(panes.Warning, s.FormatSlotName(p.Pane)+" silent for "+style.FormatDuration(p.SilenceTimeout))
}

// restartSilenceTimer follows a change of p.SilenceTimeout.
func (m *Monitor) restartSilenceTimer(p pane) {
	p.alerts.isSilent, p.alerts.isSilenceTimerSet = false, false
	if p.SilenceTimeout > 0 {
		m.beginSilence(p)
	} else {
		m.session.StopTimer(Timer{kind: silenceDue, pane: p.ID})
	}
}

func (m *Monitor) setSilenceTimeout(c *command.Context) error {
	p := m.attachState(c.Pane)
	if c.Text != "" {
		p.SilenceTimeout, _ = parseSilenceTimeout(c.Text) // Argument.Check has validated it
		m.restartSilenceTimer(p)
		m.session.MarkStructureChanged()
	}
	if p.SilenceTimeout > 0 {
		m.session.ShowNotice(panes.Info, "alert after "+style.FormatDuration(p.SilenceTimeout)+" of silence")
	} else {
		m.session.ShowNotice(panes.Info, "no alert on silence")
	}
	return nil
}

func parseSilenceTimeout(text string) (time.Duration, error) {
	text = strings.ToLower(text)
	if text == "off" {
		return 0, nil
	}
	timeout, err := settings.ParseDuration(text)
	if err != nil || timeout < time.Second || timeout > maxSilenceTimeout {
		return 0, fmt.Errorf("silence must be off, or from 1s to 24h as in 30, 30s or 2m, not %.20q", text)
	}
	return timeout.Round(time.Second), nil
}
