package panes

import (
	"encoding/json/v2"
	"fmt"
	"strings"
	"testing"
	"time"

	"magmux/panes/program"
	"magmux/panes/term"
	"magmux/sockapi"
)

var (
	parser    term.Parser
	startTime = time.Date(2026, 1, 2, 12, 0, 0, 5, time.UTC)
)

// newPaneWithOutput returns a running pane of 10x3 that keeps 10 rows of history.
func newPaneWithOutput(output string) *Pane {
	p := &Pane{Spec: program.Spec{Command: "make"}}
	p.Term = term.New(&parser, term.Options{Cols: 10, Rows: 3, Scrollback: 10})
	p.Start(7, startTime)
	p.Term.Write([]byte(output))
	return p
}

func formatNumberedLines(from, to int) (lines string) {
	for n := from; n <= to; n++ {
		lines += fmt.Sprintf("%d\r\n", n)
	}
	return lines
}

func TestCaptureSelectsRowsByOffsetAndHistory(t *testing.T) {
	p := newPaneWithOutput(formatNumberedLines(1, 8))
	for args, expected := range map[sockapi.CaptureArgs]string{
		{}:                       "7 8: offset 0",
		{Lines: 1}:               "8: offset 0, truncated",
		{Lines: 2}:               "7 8: offset 0",
		{Offset: 3}:              "4 5 6: offset 3",
		{Offset: 6}:              "1 2 3: offset 6, at the top",
		{Offset: 99}:             "1 2 3: offset 6, at the top",
		{History: 2}:             "5 6 7 8: offset 0",
		{Offset: 3, History: 99}: "1 2 3 4 5 6: offset 3, at the top",
	} {
		r := p.Capture(&args)
		actual := fmt.Sprintf("%s: offset %d", strings.ReplaceAll(r.Text, "\n", " "), r.Offset)
		if r.AtTop {
			actual += ", at the top"
		}
		if r.Truncated {
			actual += ", truncated"
		}
		if actual != expected || r.Scrollback != 6 {
			t.Errorf("%+v: actual %q of %d rows, expected %q of 6", args, actual, r.Scrollback, expected)
		}
	}
}

func TestCaptureClampsOffsetWithoutHistory(t *testing.T) {
	for output, expected := range map[string]string{"\x1b[3J": "7\n8", "\x1b[?1049h\x1b[Hvim": "vim"} {
		r := newPaneWithOutput(formatNumberedLines(1, 8) + output).Capture(&sockapi.CaptureArgs{Offset: 3})
		if r.Text != expected || r.Offset != 0 || r.Scrollback != 0 || !r.AtTop {
			t.Errorf("after %q: %+v", output, r)
		}
	}
}

func TestCaptureKeepsStylesAndJoinsWrappedRows(t *testing.T) {
	p := newPaneWithOutput("\x1b[31mred\x1b[m and a wrap")
	for args, expected := range map[sockapi.CaptureArgs]string{
		{}:           "red and a\nwrap",
		{Join: true}: "red and a wrap",
		{ANSI: true}: "\x1b[31mred\x1b[0m and a\nwrap",
	} {
		if actual := p.Capture(&args).Text; actual != expected {
			t.Errorf("%+v: actual %q, expected %q", args, actual, expected)
		}
	}
}

func TestLastLineIsUnwrappedAndNotBlank(t *testing.T) {
	for output, expected := range map[string]string{
		"":                          "",
		"one\r\ntwo\r\n":            "two",
		"a line that wraps\r\n":     "a line that wraps",
		"pushed\r\n\r\n\r\n\r\n":    "pushed",
		"10%\r\x1b[K100%\r\n  \r\n": "100%",
	} {
		if actual := newPaneWithOutput(output).LastLine(); actual != expected {
			t.Errorf("%q: actual %q, expected %q", output, actual, expected)
		}
	}
}

func TestCheckLabelRejectsAmbiguousAndInvalidLabels(t *testing.T) {
	for label, ok := range map[string]bool{
		"": true, "tests": true, "2nd": true, "1 2": true, "12": false, "*": false,
		strings.Repeat("x", MaxLabel+1): false, "ä": true, "\xe4": false,
	} {
		if err := CheckLabel(label); (err == nil) != ok {
			t.Errorf("%q: %v", label, err)
		}
	}
}

func TestStateOmitsUnsetFields(t *testing.T) {
	const started, ended = `"startedAt":"2026-01-02T12:00:00Z",`, `"completedAt":"2026-01-02T12:01:00Z",`
	const screen = `"focused":false,"rows":3,"cols":10,"altMode":false,"cmd":"make"`
	p := newPaneWithOutput("")
	for _, step := range []struct {
		change   func()
		expected string
	}{
		{func() {}, `{"pane":0,"state":"running","exitCode":0,"dead":false,` + started + screen + `,"pid":7}`},
		{
			func() { p.Exit(2, startTime.Add(time.Minute)) },
			`{"pane":0,"state":"failed","exitCode":2,"dead":true,` + started + ended + screen + `}`,
		},
		{
			func() { p.Close(p.EndedAt) },
			`{"pane":0,"state":"closed","exitCode":2,"dead":true,"closed":true,` + started + ended + `"cmd":"make"}`,
		},
	} {
		step.change()
		if actual, _ := json.Marshal(p.Public().State(false)); string(actual) != step.expected {
			t.Errorf("\n  actual %s\nwant %s", actual, step.expected)
		}
	}
}

func TestWholeTextReadsPrimaryScreenBehindAlternateScreen(t *testing.T) {
	p := newPaneWithOutput("\x1b[31ma line that 語 wraps  \r\n\r\n" + formatNumberedLines(1, 3) + "\x1b[?1049hvim")
	if actual, expected := string(p.WholeText()), "a line that 語 wraps\n\n1\n2\n3\n"; actual != expected {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}
