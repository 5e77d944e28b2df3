//go:build linux

package main

import (
	"math"
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestLead(t *testing.T) {
	cost, speed := metric{}, metric{higherIsBetter: true}
	for _, c := range []struct {
		name        string
		metric      metric
		magmuxValue float64
		competitors []float64
		expected    float64
	}{
		{"a cost is compared with the lowest", cost, 2, []float64{8, 4}, 2},
		{"a speed is compared with the highest", speed, 2, []float64{8, 4}, 0.25},
		{"two zeros tie", cost, 0, []float64{0, 4}, 1},
		{"only magmux is zero", cost, 0, []float64{4}, math.Inf(1)},
		{"only a competitor is zero", cost, 1, []float64{0, 4}, 0},
	} {
		if actual := c.metric.computeLead(c.magmuxValue, c.competitors); actual != c.expected {
			t.Errorf("%s: actual %v, expected %v", c.name, actual, c.expected)
		}
	}
}

func TestCompare(t *testing.T) {
	long := make([]string, historyRows+5)
	for i := range long {
		long[i] = strconv.Itoa(i)
	}
	rows := strings.Fields
	for _, c := range []struct {
		name                 string
		actual, expected     []string
		hasExtraHistory, bad bool
	}{
		{name: "short history, whole", actual: rows("a b"), expected: rows("a b")},
		{name: "long history, its newest rows", actual: long[5:], expected: long},
		{name: "a row short", actual: long[6:], expected: long, bad: true},
		{name: "a row over the limit", actual: long[4:], expected: long, bad: true},
		{name: "the newest row lost", actual: rows("a"), expected: rows("a b"), bad: true},
		{name: "extra rows omitted", actual: rows("a c"), expected: rows("a b c"), hasExtraHistory: true},
		{
			name: "extra rows, out of order", actual: rows("c a"), expected: rows("a b c"), hasExtraHistory: true,
			bad: true,
		},
		{name: "extra rows, over the limit", actual: long, expected: long, hasExtraHistory: true, bad: true},
	} {
		expected := expectation{history: c.expected, hasExtraHistory: c.hasExtraHistory}
		if err := expected.compare(paneText{history: c.actual}); (err != nil) != c.bad {
			t.Errorf("%s: %v", c.name, err)
		}
	}
	if (expectation{screen: rows("a")}).compare(paneText{screen: rows("b")}) == nil {
		t.Error("a wrong screen passed")
	}
}

func TestTmuxCaptureIsRenderedAsDisplayed(t *testing.T) {
	actual := splitTmuxCapture(
		renderCapture("old\n\x1b[31m漢\tb  \n\x0elqk\x0fq"+strings.Repeat("\n", defaultWindow.rows-1), defaultWindow),
		defaultWindow,
	)
	if !slices.Equal(actual.history, []string{"old"}) || !slices.Equal(actual.screen, []string{"漢      b", "┌─┐q"}) {
		t.Errorf("actual %q", actual)
	}
}

func TestOnlyLowerRegionsOfThePrimaryScreenCount(t *testing.T) {
	for data, expected := range map[string]bool{
		"\x1b[r\x1b[1;40r\x1b[;40r":        false,
		"\x1b[2;40r":                       true,
		"\x1b[?1049h\x1b[2;40r":            false,
		"\x1b[?1049h\x1b[?1049l\x1b[2;40r": true,
	} {
		if actual := hasLowerRegion([]byte(data)); actual != expected {
			t.Errorf("%q: actual %v", data, actual)
		}
	}
}

func TestStreamFindsDelimitersSplitAcrossReads(t *testing.T) {
	reader, writer := net.Pipe()
	go func() {
		for _, chunk := range []string{"one<", ">two<>th", "ree", "<", ">"} {
			if _, err := writer.Write([]byte(chunk)); err != nil {
				t.Error(err)
			}
		}
	}()
	s := stream{source: reader}
	for _, expected := range []string{"one", "two", "three"} {
		if actual, err := s.readUntil([]byte("<>")); err != nil || string(actual) != expected {
			t.Fatalf("actual %q, %v; expected %q", actual, err, expected)
		}
	}
}

func TestMarksInCustomFileAreReplaced(t *testing.T) {
	actual := string(replaceMarks([]byte("a\xff" + string(markDone) + string(markRepeated))))
	if actual != "a\xff§§" {
		t.Errorf("actual %q", actual)
	}
}

func TestOutputEndsWithTheReadThatCompletesIt(t *testing.T) {
	first, second := "%output %0 a\\134\n%output %1 other\n%output %0 ", "b\\015\\012\n"
	r := recording{
		raw:   []byte(first + second + "%window-renamed @0 x\n"),
		reads: []timedRead{{len(first), 1}, {len(first + second), 2}, {1000, 3}},
	}
	decode := func(line []byte) ([]byte, error) { return decodeTmuxOutput(0, line) }
	if at, err := r.verifyOutput([]byte("a\\b\r\n"), decode); at != 2 || err != nil {
		t.Errorf("actual %v, %v", at, err)
	}
	for _, expected := range []string{"a\\b\r", "a\\b\r\nc", "a\\c\r\n"} {
		if _, err := r.verifyOutput([]byte(expected), decode); err == nil {
			t.Errorf("verification passed for %q", expected)
		}
	}
}

func TestWaitPatternsAreDistinct(t *testing.T) {
	if n := len(slices.Compact(slices.Sorted(slices.Values(listWaitPatterns())))); n != 100 {
		t.Errorf("%d distinct patterns, expected 100", n)
	}
}

func TestVerdicts(t *testing.T) {
	rate := metric{higherIsBetter: true, target: target{lead: 3, bareFraction: 0.9}}
	type values = map[string]float64
	for _, c := range []struct {
		metric   metric
		values   values
		expected string
	}{
		{rate, values{"magmux": 30, "tmux": 10, "bare": 100}, "3.00|-|3 or 90% of bare|met"},
		{
			rate, values{"magmux": 30, "attached": 27, "tmux": 10, "zellij": 20, "bare": 100},
			"1.50|0.90|3 or 90% of bare|SHORT",
		},
		{rate, values{"magmux": 30, "zellij": 20, "bare": 33}, "1.50|-|3 or 90% of bare|met"},
		{metric{target: target{lead: 2}}, values{"attached": 8, "tmux": 4}, "0.50|-|2|SHORT, BEHIND tmux"},
		{metric{target: target{upperBound: 16}}, values{"magmux": 8, "tmux": 4}, "0.50|-|<16|met, BEHIND tmux"},
		{metric{target: target{upperBound: 16}}, values{"magmux": 20}, "-|-|<16|SHORT"},
		{metric{target: target{lead: 2}}, values{"magmux": 8}, "-|-|2|"},
		{metric{target: target{lead: 2}}, values{"tmux": 8}, "-|-|2|"},
		{metric{}, values{"attached": 0, "screen": 0}, "1.00|-|-|"},
	} {
		if actual := strings.Join(row{"", c.metric, c.values}.formatCells(nil)[1:], "|"); actual != c.expected {
			t.Errorf("%v: actual %s, expected %s", c.values, actual, c.expected)
		}
	}
}

func TestAddedDelayIsRelativeToBarePTY(t *testing.T) {
	r := result{
		name: "start", metrics: []metric{{unit: "ms", target: target{addedLead: 2}}},
		samples: map[string][][]float64{"bare": {{5}}, "tmux": {{15, 99, 1}}, "magmux": {{10}}},
	}
	actual := strings.Join(r.buildRows()[1].formatCells([]subject{tmux, magmux}), " ")
	if actual != "start:added-ms 10 5 2.00 - 2 met" {
		t.Errorf("actual %s", actual)
	}
}

func TestCasesAreSelectedBySetAndName(t *testing.T) {
	names := func(set, only string) (names []string) {
		list, _ := selectCases(set, only)
		for _, c := range list {
			names = append(names, c.name)
		}
		return names
	}
	const both = "^(start|vim-80x24)$"
	for set, expected := range map[string]string{
		"": "start vim-80x24", "standard": "start", "wide": "vim-80x24", "other": "",
	} {
		if actual := strings.Join(names(set, both), " "); actual != expected {
			t.Errorf("-set %q: actual %q", set, actual)
		}
	}
	if all := slices.Sorted(slices.Values(names("all", ""))); len(slices.Compact(slices.Clone(all))) != len(all) {
		t.Errorf("duplicate case names: %q", all)
	}
}
