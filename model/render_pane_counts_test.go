package model

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/panes/agent"
	"magmux/sockapi/expect"
)

var paneCountPattern = regexp.MustCompile(`[\d/]+ (panes?|done|failed|blocked|running)`)

// getPaneCounts returns the status bar's counts of panes, separated by commas.
func (d *driver) getPaneCounts() string {
	return strings.Join(paneCountPattern.FindAllString(d.getStatusBar(), -1), ", ")
}

func TestShellCountsAsRunningOnlyWithForegroundJob(t *testing.T) {
	d := newDriver(t, newConfig(100, 30))
	expect.Equal(t, "at the start", d.getPaneCounts(), "3 panes")
	d.update(effect.Inspected{Run: d.getRunID(0), Job: []agent.Program{{PID: 7, Name: "make"}}})
	expect.Equal(t, "with a job", d.getPaneCounts(), "3 panes, 1 running")
	d.update(effect.Inspected{
		Run: d.getRunID(0),
		Job: []agent.Program{{PID: d.getPID(0), Name: "sh", IsInteractiveShell: true}},
	})
	expect.Equal(t, "at the prompt", d.getPaneCounts(), "3 panes")
}

func TestCommandThatIsShellAtPromptIsIdle(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "bash", "make"))
	d.update(effect.Inspected{
		Run: d.getRunID(0),
		Job: []agent.Program{{PID: d.getPID(0), Name: "bash", IsInteractiveShell: true}},
	})
	expect.Equal(t, "counts", d.getPaneCounts(), "0/2 done, 1 running")
}

func TestAgentCountsAsRunningOnlyDuringTurn(t *testing.T) {
	d := newDriver(t, newConfig(100, 30, "agent"))
	d.pressKeys("ctrl+g s") // a single pane has no status bar by default
	for _, step := range []struct {
		state    string
		expected string
	}{
		{"idle", "0/1 done"},
		{"working", "0/1 done, 1 running"},
		{"blocked", "0/1 done, 1 blocked"},
		{"working", "0/1 done, 1 running"},
		{"done", "0/1 done"},
	} {
		d.printOutput(0, formatStatusReport(step.state, ""))
		d.advanceClock(time.Second)
		expect.Equal(t, step.state, d.getPaneCounts(), step.expected)
	}
}
