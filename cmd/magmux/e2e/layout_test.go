package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

func TestSinglePaneFillsTerminal(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, "-e", "stty size; "+idleCommand)
	expect.Equal(t, "the screen", s.term.waitForText("24 80"), "24 80")
}

func TestDefaultLayoutOfThreePanes(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags("echo first; "+idleCommand, "echo two", "echo three; exit 3")...)
	rows := strings.Split(s.term.waitForText("first", "two", "three", "1/3 done", "1 failed", "1 running"), "\n")
	first := s.getPane(0)
	expect.Equal(t, "the top row", rows[0], fmt.Sprintf("%-*s│two", first.Cols, "first"))
	expected := "─ #3 p2 · echo three; exit 3 ✗ failed 3 ┴" + strings.Repeat("─", 79-first.Cols)
	expect.Equal(t, "the border", rows[first.Rows], expected)
	expect.Equal(t, "the row below it", rows[first.Rows+1], "three")
	expectContains(t, rows[23], "magmux")
}

func TestMinimumPaneSizeIsThreeRowsAndTwentyColumns(t *testing.T) {
	t.Parallel()
	type window struct {
		cols, rows, panes int
		fits              bool
	}
	runCases(t, map[string]window{
		"12 in 80x24": {80, 24, 12, true}, "13 in 80x24": {80, 24, 13, false},
		"24 in 80x50": {80, 50, 24, true}, "25 in 80x50": {80, 50, 25, false},
		"2 in 41 columns": {41, 24, 2, true}, "2 in 40 columns": {40, 24, 2, false},
		"a lone pane in 2x2": {2, 2, 1, true},
	}, func(t *testing.T, w window) {
		o := launchOptions{env: []string{fmt.Sprint("COLUMNS=", w.cols), fmt.Sprint("LINES=", w.rows)}}
		args := slices.Repeat(paneFlags(idleCommand), w.panes)
		if !w.fits {
			stderr := fmt.Sprintf("magmux: cannot lay out %d panes in %dx%d: "+
				"every pane needs at least 3 rows and 20 columns "+
				"(use fewer -e commands, a larger terminal, or set COLUMNS/LINES)\n", w.panes, w.cols, w.rows-1)
			expect.Equal(t, "outcome", o.run(t, args...), processResult{status: 1, stderr: stderr})
			return
		}
		for _, p := range o.start(t, args...).listPanes()[:w.panes] {
			if p.Cols < min(20, w.cols) || p.Rows < min(3, w.rows) {
				t.Errorf("pane %d is %dx%d", p.Pane, p.Cols, p.Rows)
			}
		}
	})
}

func TestDefaultShellsAreExemptFromMinimumSize(t *testing.T) {
	t.Parallel()
	s := launchOptions{tty: &terminalOptions{cols: 30, rows: 6}}.start(t)
	expect.Equal(t, "panes, with the panel", len(s.listPanes()), 4)
}

func TestStatusBarFollowsPaneCountUntilToggled(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, paneFlags(idleCommand)...)
	second := s.openPane(jsonObject{"cmd": idleCommand})
	s.term.waitForText("2 running")
	s.call("close_pane", jsonObject{"pane": second})
	s.term.waitForTextAbsent("running")
	s.term.pressKeys(prefixKey + "s")
	s.term.waitForText("1 running")
	s.waitForSize(0, 80, 23)
	s.term.pressKeys(prefixKey + "s")
	s.waitForSize(0, 80, 24)
	s.openPane(jsonObject{"cmd": idleCommand, "split": "horizontal"})
	expect.Equal(t, "rows", s.getPane(0).Rows, 24)
}

func TestNoStatusStartsWithTheBarHidden(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, "--no-status", "-e", idleCommand, "-e", idleCommand)
	expectNotContains(t, s.term.waitForText("│"), "running")
	s.term.pressKeys(prefixKey + "s")
	s.term.waitForText("2 running")
}

func TestResizeReachesEveryChild(t *testing.T) {
	t.Parallel()
	const watcher = `trap 'echo "size $(stty size)."' WINCH; echo ready; sleep 600 & while :; do wait; done`
	s := startOnTerminal(t, paneFlags(watcher, watcher)...)
	s.waitForText(0, "ready")
	s.waitForText(1, "ready")
	s.term.resize(121, 31)
	s.waitForText(0, "size 30 60.")
	s.waitForText(1, "size 30 60.")
	s.term.waitForText(fmt.Sprintf("%-60s│size 30 60.", "size 30 60."))
}

func TestResizeRewrapsAndLosesNothing(t *testing.T) {
	t.Parallel()
	s := launchOptions{tty: &terminalOptions{cols: 120, rows: 40}}.start(t, paneFlags(fakeProgramCommand)...)
	p := s.openFakeProgram(0)
	path := strings.Repeat("/directory", 11)
	text := formatNumberedLines(1, 30, "\n") + "\n" + path + "\n$"
	p.writeAndSync(strings.ReplaceAll(text, "\n", "\r\n"))

	s.term.resize(45, 12)
	s.term.waitForText(path[:45] + "\n" + path[45:90] + "\n" + path[90:] + "\n$")
	small := s.capture(jsonObject{"history": 1000, "join": true})
	expect.Equal(t, "the text", small.Text, text)
	expect.Equal(t, "the cursor's row", small.Cursor.Y, 11)

	// The program has not handled the resize yet, and sets margins beyond the screen.
	p.writeAndSync("\x1b7\x1b[3;38r\x1b[3H\x1b[L\x1b[M\x1b[r\x1b[12H$")
	s.term.resize(120, 40)
	s.term.waitForText(path + "\n$")
	expect.Equal(t, "the text", s.capture(jsonObject{"history": 1000}).Text, text)
}

func TestWindowBelowMinimumSizeKeepsEveryPane(t *testing.T) {
	t.Parallel()
	args := paneFlags("echo one; "+idleCommand, "echo two; "+idleCommand, "echo three; "+idleCommand)
	s := startOnTerminal(t, args...)
	s.term.waitForText("one", "two", "three")
	for _, size := range [][2]int{{20, 5}, {5, 3}, {2, 2}, {1, 1}, {80, 24}} {
		s.term.resize(size[0], size[1])
		waitUntil(t, "the new size", func() (any, bool) {
			c := s.call("capabilities", nil)
			return c, c["cols"] == float64(size[0])
		})
		s.term.pressKeys(encodeClick(0, 0) + prefixKey + "\t")
	}
	s.term.waitForText("3 running")
	for pane, word := range []string{"one", "two", "three"} {
		expectContains(t, s.capture(jsonObject{"pane": pane, "history": 100, "join": true}).Text, word)
	}
}

func TestExitedCommandPaneKeepsScreenAndStatus(t *testing.T) {
	t.Parallel()
	s := startOnTerminal(t, "-e", "echo last output; exit 7")
	s.term.waitForText("last output", "FAILED 7")
	s.term.pressKeys("discarded input\r" + prefixKey + "q")
	expect.Equal(t, "its status", s.readResults().Panes[0].ExitCode, 7)
	expect.Equal(t, "outcome", s.waitForExit(), processResult{})
}
