package panel

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/theme"
	"magmux/sockapi"
)

// A fixture is a panel with a simulated clock.
type fixture struct {
	Panel
	now time.Time
}

func newFixture() *fixture { return &fixture{now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)} }

func (s *fixture) advanceClock(seconds float64) {
	s.now = s.now.Add(time.Duration(seconds * float64(time.Second)))
}

func (s *fixture) addInstruction(pane sockapi.PaneID, label, text string) sockapi.EntryID {
	return s.RecordRequest(s.now, Request{Pane: pane, Verb: "send", Label: label, Text: text, OpensTurn: true})
}

func (s *fixture) sendInstruction(pane sockapi.PaneID, label, text, tool string) {
	s.RecordReply(s.addInstruction(pane, label, text), "", fmt.Sprintf("%d bytes + enter", len(text)))
	s.SetRouteState(s.now, pane, sockapi.RouteWorking, tool)
}

func (s *fixture) observeTurn(pane sockapi.PaneID, outcome sockapi.Outcome, response string) {
	s.RecordObservation(s.now, Observation{Pane: pane, Outcome: outcome, Response: response})
}

func (s *fixture) runTurn(pane sockapi.PaneID, label, text, tool string, seconds float64, response string) {
	s.sendInstruction(pane, label, text, tool)
	s.advanceClock(seconds)
	s.observeTurn(pane, sockapi.TurnFinished, response)
	s.SetRouteState(s.now, pane, sockapi.RouteAwaiting, "")
}

func (s *fixture) pressKeys(keys ...string) {
	for _, key := range keys {
		s.HandleKey(key)
	}
}

func (s *fixture) renderScreen() string {
	rows := strings.Split(ansi.Strip(s.View(theme.Dark(), s.now, 0)), "\n")
	for i, row := range rows {
		rows[i] = strings.TrimRight(row, " ")
	}
	return strings.Join(rows, "\n")
}

func newOnePaneScene() *fixture {
	s := newFixture()
	s.StartRun(s.now, Run{
		Goal: "get the test suite green, then clear every warning", Steps: 5, Model: "claude-sonnet-5",
	})
	s.runTurn(0, "step 1/5", "run the tests and tell me what fails", "Bash", 32,
		"Two fail:\n\n  TestParse/empty\n  TestParse/unicode")
	s.runTurn(0, "step 2/5", "fix both, without changing the tests", "Edit", 74,
		"Fixed: the scanner read past the end of its input.")
	s.runTurn(0, "verify", "now run go vet ./... and list every warning", "Bash", 21,
		"go vet reported 4 findings across 3 files. All four are shadowed variables inside error branches: "+
			"the inner err is assigned but never checked.")
	s.sendInstruction(0, "step 3/5", "clear all four", "Read")
	s.advanceClock(28)
	return s
}

func newFailuresScene() *fixture {
	s := newOnePaneScene()
	s.observeTurn(0, sockapi.TurnErrored, "API error 529: overloaded")
	s.sendInstruction(0, "retry", "try again", "Bash")
	s.advanceClock(9)
	s.observeTurn(0, sockapi.TurnBlocked, "Allow Bash(rm -r build)?")
	s.SetRouteState(s.now, 0, sockapi.RouteBlocked, "")
	s.RecordReply(s.addInstruction(0, "nudge", "yes"), "blocked", "pane 0 is waiting for a permission")
	s.RecordRequest(s.now, Request{Verb: "send", Keys: []string{"down", "enter"}})
	return s
}

func newFinishedScene() *fixture {
	s := newOnePaneScene()
	s.observeTurn(0, sockapi.TurnFinished, "All four are cleared.")
	s.SetRouteState(s.now, 0, sockapi.RouteAwaiting, "")
	s.FinishRun(s.now, "test suite green and every go vet warning cleared", false)
	return s
}

func newClosingScene() *fixture {
	s := newFinishedScene()
	s.SetCountdown(s.now.Add(20 * time.Second))
	s.advanceClock(2.5)
	return s
}

func newRoutedScene() *fixture {
	s := newFixture()
	s.StartRun(s.now, Run{Pane: sockapi.NoPane, Client: "claude-code/2.1", Steps: 12})
	for pane, label := range []string{"api", "web", "infra", "scratch"} {
		request := Request{Pane: sockapi.PaneID(pane), PaneLabel: label, Verb: "open_pane", Text: "claude"}
		id := s.RecordRequest(s.now, request)
		s.RecordReply(id, "", fmt.Sprint("pane ", pane))
	}
	for i, seconds := range []float64{8, 14, 2, 30, 21, 3, 26, 5, 61} {
		tool := []string{"Bash", "Read", "Grep"}[i%3]
		s.runTurn(sockapi.PaneID(i%3), "send_and_wait", "build it", tool, seconds, "It builds.")
	}
	const prompt = "scratch: make the tests green, then report back with the names of all that you changed"
	s.runTurn(3, "send_and_wait", prompt, "Edit", 18.8, "42 passed, 0 failed")
	s.SetRouteState(s.now, 3, sockapi.RouteGone, "")
	captureID := s.RecordRequest(s.now, Request{Pane: 3, Verb: "capture", Text: "read the screen"})
	s.RecordReply(captureID, sockapi.PaneDead, "pane 3 is closed")
	s.sendInstruction(0, "send_and_wait", "now run go vet ./... and list every warning", "Bash")
	s.advanceClock(182)
	return s
}

func newManyPanesScene() *fixture {
	s := newFixture()
	for pane := range sockapi.PaneID(14) {
		s.runTurn(pane, "", "hello", "", 1, "hi")
	}
	return s
}

// newLongScene returns a panel with the given number of exchanges, distributed over the given number of panes.
func newLongScene(exchanges, panes int) *fixture {
	s := newFixture()
	for i := range exchanges {
		response := strings.Repeat("a long answer ", 60)
		s.runTurn(sockapi.PaneID(i%panes), "step", fmt.Sprintf("question %05d", i), "Bash", 1, response)
	}
	return s
}
