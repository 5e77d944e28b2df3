//go:build linux

package main

import (
	"os"
	"strings"
	"time"
)

// sentBytesTarget applies to the bytes sent to the terminal for the same workload.
var sentBytesTarget = target{lead: 1}

// addWindowSuffix appends w to name, unless w is defaultWindow or name already ends with it.
func addWindowSuffix(name string, w window) string {
	if suffix := "-" + w.String(); w != defaultWindow && !strings.HasSuffix(name, suffix) {
		return name + suffix
	}
	return name
}

// newFloodCase times a file from the first byte written until its end is on the user's screen.
func newFloodCase(in *input, w window) benchCase {
	metrics := []metric{
		{unit: "MB/s", higherIsBetter: true, target: target{lead: 3, bareFraction: 0.9}},
		{unit: "cpu-ms/MB", target: target{lead: 4}},
		{unit: "sent-KB/MB", target: sentBytesTarget},
	}
	config := newSessionConfig(markReady, formatPaneCommand("flood", in.path))
	config.window = w
	run := func(s subject) ([]float64, error) {
		return runInSession(s, config, func(t *terminal) ([]float64, error) { return timeFlood(t, in) })
	}
	return benchCase{name: addWindowSuffix("flood-"+in.name, w), metrics: metrics, inputs: []*input{in}, run: run}
}

// timeFlood starts the pane's flood of in, and returns its throughput and costs.
func timeFlood(t *terminal, in *input) ([]float64, error) {
	info, err := os.Stat(in.path)
	if err != nil {
		return nil, err
	}
	mb, meter := float64(info.Size())/1e6, t.startMeter()
	elapsed, err := t.timeKeyPress('g', markDone)
	used := meter()
	values := []float64{mb / elapsed.Seconds(), toMilliseconds(used.cpu) / mb, float64(used.bytes) / 1e3 / mb}
	if err != nil || !t.subject.isMagmux || !*checkFloods || in.references == nil {
		return values, err
	}
	expected, err := in.getReference(t.config.window)
	if err != nil {
		return nil, err
	}
	return values, checkFlood(t, expected)
}

// repaintMetrics describes the values that measureRepaint returns.
var repaintMetrics = []metric{{unit: "ms"}, {unit: "cpu-ms"}, {unit: "sent-KB", target: sentBytesTarget}}

// measureRepaint calls act once, and returns the time until the terminal received the whole result, and the costs.
func measureRepaint(t *terminal, act func() error, glyph rune) ([]float64, error) {
	meter := t.startMeter()
	elapsed, err := t.timeRepaint(act, glyph)
	used := meter()
	return []float64{toMilliseconds(elapsed), toMilliseconds(used.cpu), float64(used.bytes) / 1e3}, err
}

func measureAfterStartKey(t *terminal) ([]float64, error) {
	return measureRepaint(t, func() error { return t.typeText("g") }, markDone)
}

func newPlaybackConfig(in *input, w window, gap time.Duration) sessionConfig {
	config := newSessionConfig(markReady, formatPaneCommand("play", in.path, applyShrink(gap).String()))
	config.window = w
	return config
}

// newPlaybackCase writes a file's chunks gap apart, so that every subject has the same frames to show. It omits the
// elapsed time, which shows only whether a subject kept up.
func newPlaybackCase(in *input, w window, gap time.Duration) benchCase {
	run := func(s subject) ([]float64, error) {
		values, err := runInSession(s, newPlaybackConfig(in, w, gap), measureAfterStartKey)
		if err != nil {
			return nil, err
		}
		return values[1:], nil
	}
	return benchCase{
		name: addWindowSuffix("play-"+in.name, w), metrics: repaintMetrics[1:], inputs: []*input{in}, singleRound: true,
		run: run,
	}
}

// newAnimationCase is newPlaybackCase for frames of half blocks. A subject that falls behind drops frames, so its bytes
// are divided by the number of frames that it displayed.
func newAnimationCase(in *input, w window, gap time.Duration) benchCase {
	metrics := []metric{{unit: "cpu-ms"}, {unit: "sent-KB/frame", target: sentBytesTarget}}
	run := func(s subject) ([]float64, error) {
		return runInSession(s, newPlaybackConfig(in, w, gap), func(t *terminal) ([]float64, error) {
			t.countsCells.Store(true)
			values, err := measureAfterStartKey(t)
			frames := float64(t.halfBlocks.Load()) / float64(w.cols*w.rows)
			return []float64{values[1], values[2] / frames}, err
		})
	}
	return benchCase{
		name: addWindowSuffix("play-"+in.name, w), metrics: metrics, inputs: []*input{in}, singleRound: true, run: run,
	}
}

// withSlowTerminal runs body on a terminal that reads 50 KB/s. It skips the bare PTY, which would take minutes.
func withSlowTerminal(config sessionConfig, body func(*terminal) ([]float64, error)) func(subject) ([]float64, error) {
	config.bytesPerSecond = 50_000
	return func(s subject) ([]float64, error) {
		if s.name == bare.name {
			return nil, errNotApplicable
		}
		return runInSession(s, config, body)
	}
}

// newSlowFloodCase times a flood until a slow terminal has received the last screen.
func newSlowFloodCase(in *input) benchCase {
	run := withSlowTerminal(newSessionConfig(markReady, formatPaneCommand("flood", in.path)), measureAfterStartKey)
	return benchCase{name: "slow-terminal-flood", metrics: repaintMetrics, inputs: []*input{in}, run: run}
}

// newSlowEchoCase times a key's echo on a slow terminal that a flooding pane saturates.
func newSlowEchoCase(in *input) benchCase {
	config := newSessionConfig(markReady, formatPaneCommand("echo"), formatPaneCommand("spin", in.path))
	config.sideBySide = true
	return benchCase{
		name: "slow-terminal-echo", metrics: newLatencyMetrics(target{}, target{}), inputs: []*input{in},
		run: withSlowTerminal(config, timeEchoes),
	}
}
