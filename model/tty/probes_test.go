package tty

import (
	"image/color"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"magmux/panes/input"
	"magmux/sockapi/expect"
)

func TestFilterPassesOnlyDeviceAttributesThatEndColorProbe(t *testing.T) {
	filter := reportFilter{probes: new(probeQueue)}
	filter.probes.add(painterProbe)
	filter.probes.add(colorProbe)
	var dropped []bool
	for range 3 {
		dropped = append(dropped, filter.dropsMessage(uv.PrimaryDeviceAttributesEvent{}))
	}
	expect.Equal(t, "dropped: painter probe, color probe, unsolicited", dropped, []bool{true, false, true})
}

func TestInitialSchemeReportDoesNotOverrideChosenTheme(t *testing.T) {
	filter := reportFilter{probes: new(probeQueue), dropsSchemeReports: true}
	expect.Equal(t, "dropped before the first response", filter.dropsMessage(input.ColorSchemeMsg{}), true)
	filter.dropsMessage(uv.PrimaryDeviceAttributesEvent{})
	expect.Equal(t, "dropped after the first response", filter.dropsMessage(input.ColorSchemeMsg{}), false)
}

func TestEscapeInsidePartlyAnsweredProbeWaitsForRest(t *testing.T) {
	filter := reportFilter{probes: new(probeQueue)}
	filter.probes.add(colorProbe)
	expect.Equal(t, "deadline before any response", filter.getResponseDeadline(), time.Time{})
	filter.dropsMessage(tea.ForegroundColorMsg{Color: color.White})

	f := newInputFixture(t)
	f.responseDeadline = filter.getResponseDeadline()
	expect.Equal(t, "deadline after a response is zero", f.responseDeadline.IsZero(), false)
	f.feedInput("\x1b")
	expect.Equal(t, "the read times out before the probe", f.readDeadline.Before(f.responseDeadline), false)
}

// A response that arrived after the terminal was restored would appear at the shell's prompt.
func TestRestoreWaitsForProbeResponseUntilTimeout(t *testing.T) {
	for _, c := range []struct{ responseDelay, expectedWait time.Duration }{
		{150 * time.Millisecond, 150 * time.Millisecond},
		{time.Hour, time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			terminal := new(Terminal)
			startTime := time.Now()
			terminal.probes.add(painterProbe)
			defer time.AfterFunc(c.responseDelay, func() { terminal.probes.completeOldest() }).Stop()
			terminal.Restore()
			expect.Equal(t, "duration of Restore", time.Since(startTime), c.expectedWait)
		})
	}
}
