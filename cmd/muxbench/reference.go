//go:build linux

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// An expectation is a pane's contents after a flood, according to an emulator other than magmux's.
type expectation struct {
	paneText
	// hasExtraHistory is set if the history may contain rows that magmux correctly omits.
	hasExtraHistory bool
	// repeatScreen is the screen after keyRepeat, if the flood uses the alternate screen. The reset at the end of a
	// flood leaves that screen, which would hide its contents.
	repeatScreen []string
}

// computeReference floods tmux with the file, through the same pane program and PTY as a measured run.
func computeReference(path string, w window) (expectation, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return expectation{}, err
	}
	config := newSessionConfig(markReady, formatPaneCommand("flood", path))
	config.window = w
	config.tmuxConfig = "set -gw scroll-on-clear off\n"
	config.history = 2 * historyRows // at its limit, tmux drops a tenth of its history
	expected := expectation{hasExtraHistory: hasLowerRegion(data)}
	if expected.hasExtraHistory {
		config.history = 100 * historyRows
		log.Print("a flood sets a scroll region below the top row, which adds to tmux's history: " +
			"checking magmux's rows and their order, but not their number")
	}
	expected, err = runInSession(tmux, config, func(t *terminal) (_ expectation, err error) {
		expected.paneText, err = pressAndCapture(t, 'g', markDone)
		if err != nil || !usesAltScreen(data) {
			return expected, err
		}
		repeated, err := pressAndCapture(t, keyRepeat, markRepeated)
		expected.repeatScreen = repeated.screen
		return expected, err
	})
	if err != nil {
		return expected, fmt.Errorf("cannot compute the reference with tmux (-check=false skips it): %w", err)
	}
	return expected, nil
}

func pressAndCapture(t *terminal, key byte, glyph rune) (paneText, error) {
	if _, err := t.timeKeyPress(key, glyph); err != nil {
		return paneText{}, err
	}
	// tmux marks line-drawing characters only with -e.
	out, err := newTmuxCommand(t, "capture-pane", "-p", "-e", "-S", "-").Output()
	return splitTmuxCapture(renderCapture(string(out), t.config.window), t.config.window), err
}

// lineDrawing is the DEC special graphics set, from '`' to '~'.
var lineDrawing = []rune("◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

// renderCapture converts a capture with escape sequences to the characters that a terminal displays.
func renderCapture(capture string, w window) string {
	var out []byte
	rowStart, drawing := 0, false
	for _, r := range ansi.Strip(capture) {
		switch {
		case r == ansi.SO || r == ansi.SI:
			drawing = r == ansi.SO
		case r == '\t':
			x := ansi.StringWidth(string(out[rowStart:]))
			out = append(out, strings.Repeat(" ", max(0, min(8-x%8, w.cols-1-x)))...)
		case r == '\n':
			out = append(out, '\n')
			rowStart = len(out)
		case drawing && r >= '`' && r <= '~':
			out = append(out, string(lineDrawing[r-'`'])...)
		default:
			out = append(out, string(r)...)
		}
	}
	return string(out)
}

var (
	altSwitch         = regexp.MustCompile(`\x1b\[\?(?:1049|1047|47)([hl])`)
	regionOrAltSwitch = regexp.MustCompile(`\x1b\[(\d*)(?:;\d*)?r|` + altSwitch.String())
)

func usesAltScreen(data []byte) bool { return altSwitch.Match(data) }

// hasLowerRegion reports whether the primary screen gets a scroll region that starts below its top row.
func hasLowerRegion(data []byte) bool {
	alt := false
	for _, m := range regionOrAltSwitch.FindAllSubmatch(data, -1) {
		if len(m[2]) > 0 {
			alt = bytes.Equal(m[2], []byte("h"))
		} else if top, err := strconv.Atoi(string(m[1])); err == nil && top > 1 && !alt {
			return true
		}
	}
	return false
}
