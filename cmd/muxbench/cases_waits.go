//go:build linux

package main

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// newWaitCase times a line from the pane's write to the reply of a pending wait that matches it.
func newWaitCase() benchCase {
	run := func(s subject) ([]float64, error) {
		config := newSessionConfig(markReady, formatPaneCommand("stamp"))
		return runWithMagmuxDriver(s, config, func(t *terminal, d *magmuxDriver) ([]float64, error) {
			return measureLatency(300, func(i int) (time.Duration, error) {
				if err := d.openWaits(0, fmt.Sprintf(`^step %d done at \d+$`, i)); err != nil {
					return 0, err
				}
				requested := readClock()
				if err := t.typeText("g"); err != nil {
					return 0, err
				}
				raw, err := d.readMessage("reply")
				answered := readClock()
				if err != nil {
					return 0, err
				}
				r, err := decodeResult[struct{ Line string }](raw)
				if err != nil {
					return 0, err
				}
				var step int
				var written time.Duration
				_, err = fmt.Sscanf(r.Line, stampedLine, &step, &written)
				if err != nil || step != i || written < requested || written > answered {
					return 0, fmt.Errorf("WRONG answer to the wait for step %d: %.300s", i, raw)
				}
				return answered - written, nil
			})
		})
	}
	return benchCase{name: "wait", metrics: newLatencyMetrics(target{}, target{}), run: run}
}

// listWaitPatterns returns 100 patterns that scripts typically wait for. Each has a literal part, and needs a digit, a
// capital or punctuation, which writePlainLine never prints.
func listWaitPatterns() (patterns []string) {
	forms := []string{
		`NAME listening on :(\d+)`, `^NAME ready in \d+ ?ms`, `https?://NAME\.localhost:\d+`,
		`^--- (PASS|FAIL): Test_NAME`,
		`^ok\s+\S+/NAME\s+[\d.]+s`, `(?i)error: .*NAME`, `^panic: NAME: .+`, `NAME: (\d+) passed, (\d+) failed`,
		`Compiled NAME (successfully|with warnings)`, `NAME exited with (code|status) \d+`, `\[NAME\] \d+%`, `^NAME> $`,
		`Container NAME-\d+\s+Healthy`, `deployment "NAME" successfully rolled out`, `(?i)password for NAME:`,
		`Applied \d+ migrations? to NAME`, `(WARN|ERROR|FATAL) .*\bNAME\b`, `NAME/\w+\.go:\d+:\d+: `,
		`Overwrite NAME\.\w+\? \[y/N\]`, `connection to NAME (refused|reset|timed out) after \d+`,
	}
	for _, name := range []string{"api", "web", "worker", "billing", "search"} {
		for _, form := range forms {
			patterns = append(patterns, strings.ReplaceAll(form, "NAME", name))
		}
	}
	return patterns
}

// newFloodWaitsCase times a flood alternately with 0 and with 100 pending waits.
func newFloodWaitsCase(in *input) benchCase {
	const roundCount = 5
	metrics := []metric{
		{unit: "none-MB/s", higherIsBetter: true}, {unit: "100-MB/s", higherIsBetter: true}, {unit: "lost-%"},
	}
	config := newSessionConfig(markReady, formatPaneCommand("flood", in.path))
	run := func(s subject) ([]float64, error) {
		var rates [2][]float64
		for range roundCount {
			for i, patterns := range [][]string{nil, listWaitPatterns()} {
				values, err := runWithMagmuxDriver(s, config, func(t *terminal, d *magmuxDriver) ([]float64, error) {
					if err := d.openWaits(0, patterns...); err != nil {
						return nil, err
					}
					values, err := timeFlood(t, in)
					return values, errors.Join(err, d.cancelWaits(len(patterns)))
				})
				if err != nil {
					return nil, err
				}
				rates[i] = append(rates[i], values[0])
			}
		}
		withoutWaits, withWaits := computeQuantile(rates[0], 0.5), computeQuantile(rates[1], 0.5)
		return []float64{withoutWaits, withWaits, 100 * (1 - withWaits/withoutWaits)}, nil
	}
	return benchCase{name: "flood-waits", metrics: metrics, inputs: []*input{in}, singleRound: true, run: run}
}

// newCostlyPatternCase is echo-beside-flood with a wait whose pattern keeps dozens of states active on every byte.
func newCostlyPatternCase(in *input) benchCase {
	const pattern = `(?:\w+\s*){1,40}\d{4}`
	config := newSessionConfig(markReady, formatPaneCommand("echo"), formatPaneCommand("spin", in.path))
	run := func(s subject) ([]float64, error) {
		return runWithMagmuxDriver(s, config, func(t *terminal, d *magmuxDriver) ([]float64, error) {
			if err := d.openWaits(1, pattern); err != nil {
				return nil, err
			}
			values, err := timeEchoes(t)
			if err != nil {
				return nil, err
			}
			return values, errors.Join(checkFlooding(d, 1), d.cancelWaits(1))
		})
	}
	return benchCase{
		name: "costly-pattern", metrics: newLatencyMetrics(target{}, target{}), inputs: []*input{in}, run: run,
	}
}
