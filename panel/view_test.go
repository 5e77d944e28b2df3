package panel

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"
	"pgregory.net/rapid"

	"magmux/panes/theme"
	"magmux/sockapi"
)

// Run with -update to rewrite testdata.
func TestSnapshots(t *testing.T) {
	for name, scene := range map[string]struct {
		build func() *fixture
		keys  []string
	}{
		"empty": {build: newFixture}, "one-pane": {build: newOnePaneScene}, "failures": {build: newFailuresScene},
		"finished": {build: newFinishedScene}, "closing": {build: newClosingScene},
		"routed": {build: newRoutedScene}, "many-panes": {build: newManyPanesScene},
		"scrolled": {newFailuresScene, []string{"home"}}, "filtered": {newRoutedScene, []string{"3"}},
	} {
		t.Run(name, func(t *testing.T) {
			var output strings.Builder
			for _, size := range [][2]int{{78, 24}, {40, 20}, {24, 12}, {78, 8}} {
				s := scene.build()
				s.Hint = "Ctrl-G p hides this panel."
				s.Resize(size[0], size[1])
				s.pressKeys(scene.keys...)
				fmt.Fprintf(&output, "┌%s┐ %dx%d\n", strings.Repeat("─", size[0]), size[0], size[1])
				for row := range strings.SplitSeq(s.renderScreen(), "\n") {
					fmt.Fprintf(&output, "│%s│\n", padRight(row, size[0]))
				}
				fmt.Fprintf(&output, "└%s┘\n", strings.Repeat("─", size[0]))
			}
			golden.RequireEqual(t, output.String())
		})
	}
}

var anyText = rapid.OneOf(rapid.String(), rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		"word ", "語", "👩‍💻", "1️⃣", "e\u0301", "\u0301", "\u0600",
		"\n", "\r", "\t", "\x1b[2J", "\x9b", "\u009b", "\u202e", "\xff", " ",
	}
	text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces"), "")
	return strings.Repeat(text, rapid.SampledFrom([]int{1, 10, 700}).Draw(t, "times"))
}))

func TestAnyHistoryFitsAnySize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newFixture()
		s.Resize(1, 1)
		text := func(t *rapid.T) string { return anyText.Draw(t, "text") }
		pane := func(t *rapid.T) sockapi.PaneID { return sockapi.PaneID(rapid.IntRange(-1, 11).Draw(t, "pane")) }
		t.Repeat(map[string]func(*rapid.T){
			"start": func(t *rapid.T) {
				s.StartRun(s.now, Run{pane(t), text(t), text(t), text(t), text(t), rapid.Int().Draw(t, "steps")})
			},
			"finish": func(t *rapid.T) {
				s.FinishRun(s.now, text(t), true)
				s.SetCountdown(s.now)
			},
			"request": func(t *rapid.T) {
				keys, opensTurn := rapid.SliceOfN(anyText, 0, 2).Draw(t, "keys"), rapid.Bool().Draw(t, "turn")
				s.RecordRequest(s.now, Request{pane(t), text(t), "send", text(t), text(t), keys, opensTurn})
			},
			"reply": func(t *rapid.T) {
				id := sockapi.EntryID(rapid.IntRange(0, 12).Draw(t, "id"))
				s.RecordReply(id, rapid.SampledFrom([]sockapi.Code{"", sockapi.Busy}).Draw(t, "code"), text(t))
			},
			"observe": func(t *rapid.T) {
				outcomes := []sockapi.Outcome{sockapi.TurnFinished, sockapi.TurnBlocked, sockapi.TurnErrored}
				s.RecordObservation(s.now, Observation{
					Pane: pane(t), Outcome: rapid.SampledFrom(outcomes).Draw(t, "outcome"),
					Response: text(t), Tool: text(t),
				})
			},
			"route": func(t *rapid.T) {
				states := []sockapi.RouteState{sockapi.RouteWorking, sockapi.RouteGone}
				s.SetRouteState(s.now, pane(t), rapid.SampledFrom(states).Draw(t, "state"), text(t))
			},
			"wait": func(t *rapid.T) { s.advanceClock(rapid.Float64Range(-10, 1e6).Draw(t, "seconds")) },
			"resize": func(t *rapid.T) {
				s.Resize(rapid.IntRange(1, 130).Draw(t, "width"), rapid.IntRange(1, 50).Draw(t, "height"))
			},
			"scroll": func(t *rapid.T) { s.Scroll(rapid.IntRange(-50, 50).Draw(t, "rows")) },
			"key": func(t *rapid.T) {
				s.HandleKey(rapid.SampledFrom(strings.Fields("pgup pgdown home end 0 1 [ ] q")).Draw(t, "key"))
			},
			"": func(t *rapid.T) { checkFits(t, s) },
		})
	})
}

func checkFits(t *rapid.T, s *fixture) {
	rows := strings.Split(s.View(theme.Light(), s.now, 1), "\n")
	if len(rows) > s.height {
		t.Fatalf("%d rows in a height of %d", len(rows), s.height)
	}
	for _, row := range rows {
		if ansi.StringWidth(row) > s.width {
			t.Fatalf("wider than %d: %q", s.width, row)
		}
	}
	d := s.Summary(s.now)
	for _, row := range append(rows, d.Route, d.Signal) {
		plain := colorCode.ReplaceAllString(row, "")
		if strings.ContainsFunc(plain, unicode.IsControl) || !utf8.ValidString(plain) {
			t.Fatalf("not safe to draw: %q", row)
		}
	}
	ledger := s.Ledger(0)
	open := slices.DeleteFunc(ledger.Entries, func(e sockapi.LedgerEntry) bool { return !s.findEntry(e.ID).isOpen() })
	if len(open) != ledger.InFlight || ledger.Done+ledger.Failed+ledger.InFlight > ledger.Sent {
		t.Fatalf("%d steps are open, and the counters are %+v", len(open), ledger.LedgerCounts)
	}
}

var colorCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

func TestIdleViewIsIndependentOfTime(t *testing.T) {
	s := newFinishedScene()
	s.Resize(80, 24)
	screen, summary := s.renderScreen(), s.Summary(s.now)
	s.advanceClock(3600)
	if s.renderScreen() != screen || s.Summary(s.now) != summary {
		t.Fatalf("the idle panel changed after an hour:\n%s", s.renderScreen())
	}
}

// Allocations are a proxy for time: both are proportional to the number of rows that are wrapped and styled.
func TestRenderCostIsIndependentOfLedgerLength(t *testing.T) {
	for _, panes := range []int{1, 3} {
		small, large := newLongScene(40, panes), newLongScene(10_000, panes)
		for _, key := range []string{"end", "pgup", "home"} {
			measureAllocations := func(s *fixture) float64 {
				return testing.AllocsPerRun(2, func() {
					s.Resize(80+(s.width+1)%2, 24)
					s.HandleKey(key)
					s.renderScreen()
				})
			}
			smallCount, largeCount := measureAllocations(small), measureAllocations(large)
			if largeCount > smallCount*1.25 {
				t.Errorf("%d panes, after %s: %v allocations, but %v for a short ledger",
					panes, key, largeCount, smallCount)
			}
		}
	}
}

func BenchmarkView(b *testing.B) {
	huge := newFixture()
	huge.addInstruction(0, "", strings.Repeat("sixteen bytes.. ", 1<<20))
	for _, scene := range []struct {
		name string
		*fixture
	}{
		{"10", newLongScene(10, 1)}, {"10000", newLongScene(10_000, 1)},
		{"10000-routed", newLongScene(10_000, 4)}, {"16MB", huge},
	} {
		for _, scrollPosition := range []string{"end", "middle"} {
			b.Run(scene.name+"/"+scrollPosition, func(b *testing.B) {
				if scrollPosition == "middle" {
					entries := scene.entries
					scene.top = position{entry: entries[len(entries)/3].id, offset: len(entries[0].text()) / 2}
				}
				for b.Loop() {
					scene.Resize(100+(scene.width+1)%2, 50)
					scene.View(theme.Dark(), scene.now, 0)
				}
			})
		}
	}
}

func BenchmarkRecordRequest16MB(b *testing.B) {
	s, text := newFixture(), strings.Repeat("sixteen bytes.. ", 1<<20)
	for b.Loop() {
		s.addInstruction(0, "", text)
	}
}
