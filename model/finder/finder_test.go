package finder

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"magmux/model/saved"
	"magmux/sockapi"
)

var testContext = Context{Sock: "/run/web", Home: "/home/ann", Now: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}

func listExamplePanes() []*Pane {
	ago := func(seconds time.Duration) time.Time { return testContext.Now.Add(-seconds * time.Second) }
	claude := func(status, question string) sockapi.AgentState {
		return sockapi.AgentState{Controller: "claude", Agent: status, Blocked: question}
	}
	return testContext.ListPanes([]sockapi.Session{
		{Name: "api", Sock: "/run/api", Panes: []sockapi.PaneState{
			{
				Pane: 0, Command: "node", Title: "Fix Login", Focused: new(true), AgentState: claude("working", ""),
				PrintedAt: ago(0),
			},
			{Pane: 1, Label: "Fixer", Slot: 2, AgentState: claude("blocked", "approve Bash: rm"), PrintedAt: ago(9)},
			{Pane: 2, Closed: true}, {Pane: 3, Control: true},
			{
				Pane: 12, UID: "ab-12", Slot: 1, Cmd: "make test", State: sockapi.Failed, Dead: true, ExitCode: 2,
				PrintedAt: ago(4000), Bell: true,
			},
		}},
		{Name: "web", Sock: "/run/web", Panes: []sockapi.PaneState{
			{
				Pane: 0, Command: "vite", Cwd: "/home/ann/web", Title: "http://localhost", PrintedAt: ago(1),
				Activity: true,
			},
			{Pane: 1, Private: true, Focused: new(true)},
			{
				Pane: 2, Cwd: "/home/anna", AgentState: claude("finished", ""), PrintedAt: ago(70), Silent: true,
				Notification: "Your turn",
			},
			{Pane: 3, Command: "cargo", PrintedAt: ago(100), Progress: sockapi.ProgressRunning},
		}},
	})
}

func findMatchingTargets(filter string) (targets []string) {
	for _, p := range listExamplePanes() {
		if ParseFilter(filter).Match(p) {
			targets = append(targets, p.Target)
		}
	}
	return targets
}

func TestFilters(t *testing.T) {
	const all = "api:0 web:0 api:1 web:2 web:3 api:12 web:1"
	for filter, expected := range map[string]string{
		"": all, " - ": all, "cmd: -is: -s:": all,
		"cmd:claude": "api:0 api:1 web:2", "C:NODE": "api:0", "cmd:claude -is:busy": "api:1 web:2",
		"cmd:test":     "api:12",
		"s:api -n:fix": "api:0 api:12", "session:we name:x": "", "t:login": "api:0", "title:fixer": "",
		"cwd:~": "web:0", "dir:/home/ann": "web:0 web:2",
		"id:1": "api:1 web:1", "id:p12": "api:12", "id:AB-12": "api:12",
		"fix": "api:0 api:1", "approve": "api:1", "your": "web:2", "web:2": "web:2", "http://local": "web:0",
		"failed":     "api:12",
		"is:blocked": "api:1", "is:busy": "api:0 web:3", "is:idle": "web:2", "is:active": "web:0", "is:error": "api:12",
		"is:bell": "api:12", "is:activity": "web:0", "is:silent": "web:2", "is:attention": "web:0 api:1 web:2 api:12",
		"is:private": "web:1", "-is:here": "api:0 api:1 api:12", "is:focused": "api:0 web:1", "is:blokced": "",
	} {
		if actual := strings.Join(findMatchingTargets(filter), " "); actual != expected {
			t.Errorf("%q finds %q, expected %q", filter, actual, expected)
		}
	}
}

func TestOnlyUnknownStateCausesWarning(t *testing.T) {
	for state := range strings.FieldsSeq(StateKeywords + " blokced") {
		if hasWarning := ParseFilter("is:"+state).Warning != ""; hasWarning != (state == "blokced") {
			t.Errorf("is:%s has a warning: %v", state, hasWarning)
		}
	}
}

func TestTermAndNegationPartitionPanes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term := rapid.SampledFrom([]string{"", "c:", "s:", "n:", "t:", "cwd:", "id:", "is:", "x:"}).Draw(t, "key") +
			rapid.OneOf(
				rapid.StringMatching(`[a-eA-E0-2/~é]{1,2}`), rapid.SampledFrom(strings.Fields(StateKeywords)),
			).Draw(t, "value")
		both, all := slices.Concat(findMatchingTargets(term), findMatchingTargets("-"+term)), findMatchingTargets("")
		if !slices.Equal(slices.Sorted(slices.Values(both)), slices.Sorted(slices.Values(all))) {
			t.Fatalf("%q and its negation find %q", term, both)
		}
	})
}

func TestPaneColumns(t *testing.T) {
	var actual []string
	for _, p := range listExamplePanes() {
		columns := []string{p.Program(), p.StatusText() + p.AlertMarker(), p.Age, p.DisplayDirectory, p.Summary()}
		actual = append(actual, strings.Join(columns, "|"))
	}
	expected := []string{
		"claude|working|now||Fix Login", "vite|active•|1s|~/web|http://localhost",
		"claude|blocked|9s||approve Bash: rm",
		"claude|finished~|1m|/home/anna|Your turn", "cargo|working|1m||", "make test|failed 2!|1h||", "|private|||",
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("actual %q\nwant %q", actual, expected)
	}
}

func TestSavedSessionsFollowRunningSessions(t *testing.T) {
	var actual []string
	running := []sockapi.Session{
		{Name: "web", Hung: true}, {Name: "db", Panes: []sockapi.PaneState{{Pane: 4}, {Pane: 5, Closed: true}}},
	}
	files := []saved.Entry{
		{Name: "api", Panes: []saved.Pane{{ID: 0, Label: "server"}, {ID: 2}}},
		{Name: "old", Err: errors.New("damaged")}, {Name: "web"},
	}
	for _, s := range MergeSessions(running, files) {
		actual = append(actual, s.Name+"|"+string(s.Kind)+"|"+s.DescribePanes())
	}
	expected := []string{"db||4", "web||(not answering)", "api|saved|server 2", "old|saved|(damaged)"}
	if !slices.Equal(actual, expected) {
		t.Errorf("actual %q\nwant %q", actual, expected)
	}
}
