package agent

import (
	"testing"
	"time"

	"magmux/panes/term"
	"magmux/sockapi/expect"
)

func TestOutrankedHookOnlySuppliesMissingResponse(t *testing.T) {
	for name, c := range map[string]struct {
		lead             time.Duration
		report, expected string
	}{
		"the report has none":      {time.Millisecond, "state=done", "forty-two"},
		"the report has its own":   {time.Millisecond, "state=done:msg=aGk", "hi"},
		"the hook is a subagent's": {time.Minute, "state=done", ""},
	} {
		var tracker Tracker
		now := time.Unix(1, 0)
		tracker.SetScreen(term.New(new(term.Parser), term.Options{Cols: 40, Rows: 8}))
		tracker.HandleStatusReport(now, "state=working")
		tracker.HandleHook(now, HookCall{Event: "Stop", Response: "forty-two"})
		expect.Equal(t, name+", after the hook", tracker.Status(), Working)
		tracker.HandleStatusReport(now.Add(c.lead), c.report)
		expect.Equal(t, name, tracker.CurrentTurn().Response, c.expected)
	}
}
