package statusbar

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"magmux/panes/theme"
)

var busyBar = Bar{
	Total: 4, Done: 1, Failed: 1, Running: 2, Focus: "p0 vim", Text: "deploying",
	Hints: []Hint{{"^g q", "quit"}, {"^g s", "status"}},
}

// expectLine compares the text of b's line, with styles removed and runs of spaces collapsed.
func expectLine(t *testing.T, b Bar, width int, expected string) {
	t.Helper()
	actual := strings.Join(strings.Fields(ansi.Strip(b.View(theme.Dark(), width))), " ")
	if actual != expected {
		t.Errorf("at %d columns: actual %q, expected %q", width, actual, expected)
	}
}

func TestTheLineIsExactlyAsWideAsTheWindow(t *testing.T) {
	long := busyBar
	long.Text = strings.Repeat("語👩‍💻", 100)
	for _, bar := range []Bar{{}, busyBar, long} {
		for width := range 130 {
			if line := bar.View(theme.Light(), width); ansi.StringWidth(line) != width || strings.Contains(line, "\n") {
				t.Fatalf("at %d columns: %q", width, ansi.Strip(line))
			}
		}
	}
}

func TestCountersAreDroppedLast(t *testing.T) {
	for width, expected := range map[int]string{
		100: "* magmux │ 1/4 done │ 1 failed │ 2 running │ p0 vim │ deploying ^g q quit ^g s status",
		80:  "* magmux │ 1/4 done │ 1 failed │ 2 running │ p0 vim │ deploying ^g q quit",
		60:  "* magmux │ 1/4 done │ 1 failed │ 2 running │ deploying",
		50:  "1/4 done │ 1 failed │ 2 running │ deploying",
		40:  "1/4 done │ 1 failed │ 2 running",
		25:  "1/4 done │ 1 failed",
		4:   "1/4",
	} {
		expectLine(t, busyBar, width, expected)
	}
}

func TestWhilePromptingTheKeysOutrankAllButTheCounters(t *testing.T) {
	prompting := busyBar
	prompting.Prompting = true
	expectLine(t, prompting, 60, "1/4 done │ 1 failed │ 2 running ^g q quit ^g s status")
}

func TestLongStatusIsTruncatedNotDropped(t *testing.T) {
	bar := Bar{Total: 1, Done: 1, Text: strings.Repeat("x", 200)}
	expectLine(t, bar, 60, "* magmux │ 1/1 done │ "+strings.Repeat("x", 35)+"…")
}

func TestKeycapStatusIsTruncatedNotDropped(t *testing.T) {
	const keycap = "1\ufe0f\u20e3"
	bar := Bar{Total: 1, Done: 1, Text: strings.Repeat(keycap, 50)}
	expectLine(t, bar, 60, "* magmux │ 1/1 done │ "+strings.Repeat(keycap, 17)+"…")
}
