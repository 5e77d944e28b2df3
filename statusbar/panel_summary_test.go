package statusbar

import (
	"testing"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/theme"
)

var barWithSummary = Bar{
	Total: 3, Done: 2, Running: 1, Focus: "p0 claude", Hints: []Hint{{"^g p", "panel"}, {"^g q", "quit"}},
	PanelSummary: PanelSummary{
		Sent: 4, Done: 3, Route: "p0 working · Bash 14s", Signal: `▶ send "run the tests…"`, Working: true,
	},
}

func TestSummaryDropsSignalFirstAndCountersLast(t *testing.T) {
	for width, expected := range map[int]string{
		110: `* magmux │ 2/3 done │ 1 running │ ▶4 ◀3 │ p0 working · Bash 14s │ ▶ send "run the tests…" ^g p panel`,
		80:  "* magmux │ 2/3 done │ 1 running │ ▶4 ◀3 │ p0 working · Bash 14s ^g p panel",
		60:  "* magmux │ 2/3 done │ 1 running │ ▶4 ◀3 ^g p panel",
		32:  "2/3 done │ 1 running │ ▶4 ◀3",
		10:  "▶4 ◀3",
	} {
		expectLine(t, barWithSummary, width, expected)
	}
}

func TestLineWithSummaryHasExactWidth(t *testing.T) {
	for width := range 140 {
		if line := barWithSummary.View(theme.Dark(), width); ansi.StringWidth(line) != width {
			t.Fatalf("at %d columns: %q", width, ansi.Strip(line))
		}
	}
}
