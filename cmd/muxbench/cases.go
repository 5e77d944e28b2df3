//go:build linux

package main

import (
	"fmt"
	"slices"
	"time"
)

// A benchCase yields one value per metric, which is NaN if the subject lacks the feature.
type benchCase struct {
	name    string
	metrics []metric
	inputs  []*input // written before the case runs
	run     func(subject) ([]float64, error)
	// singleRound is for a case that is expensive to set up and repeats its own trials.
	singleRound bool
	// concurrent runs all subjects at once. It is for a case that counts events and measures no time.
	concurrent bool
	inWideSet  bool
}

type metric struct {
	unit           string
	higherIsBetter bool
	target         target
}

// A target is magmux's goal for a metric, in addition to never being worse than tmux.
type target struct {
	// lead is the required ratio over the best peer. Reaching bareFraction of the bare PTY's value also meets it.
	lead, bareFraction float64
	// addedLead is the required lead in overhead above the bare PTY's value, which is reported in a separate row.
	addedLead float64
	// upperBound is in the metric's unit.
	upperBound float64
}

// applyShrink divides a size or a duration by -shrink.
func applyShrink[T ~int | ~int64](full T) T { return max(1, full/T(*shrink)) }

func getFloodSize() int { return applyShrink(*megabytes * 1e6) }

// listStandardCases returns cases that use a 200x50 window, except for the 12-pane case, which needs a larger one.
func listStandardCases() []benchCase {
	size := getFloodSize()
	plain := enableCheck(newGeneratedInput("plain", writePlainLine, size))
	history := newGeneratedInput("history", writeColorLine, historyRows*170) // slightly more than historyRows lines
	list := []benchCase{
		newFloodCase(plain, defaultWindow),
		newFloodCase(enableCheck(newGeneratedInput("color", writeColorLine, size)), defaultWindow),
		newFloodCase(enableCheck(newGeneratedInput("unicode", writeUnicodeLine, size)), defaultWindow),
		newFloodCase(enableCheck(newGeneratedInput("fullscreen", writeFullscreenFrame, size)), defaultWindow),
		newFloodCase(enableCheck(newGeneratedInput("agent", writeAgentFrame, size)), defaultWindow),
	}
	if *customFile != "" {
		list = append(list, newFloodCase(enableCheck(newRepeatedInput("file", size, readCustomFile)), defaultWindow))
	}
	return append(list,
		newEchoCase("echo-quiet", nil),
		newEchoCase("echo-beside-flood", plain),
		newStartCase(),
		newEightPanesCase(history),
		newIdleCase(history),
		newCaptureCase(history),
		newListCase(),
		newSendCase(),
		newOpenCloseCase(),
		newCaptureHistoryCase(history),
		newCaptureBesideFloodCase(plain),
		newCaptureProcessCase(history),
		newSubscribeCase(plain),
		newWaitCase(),
		newFloodWaitsCase(plain),
		newCostlyPatternCase(plain),
		newAgentTurnsCase(newExecutableAlias("claude")),
		newLayoutCase(),
		newSearchCase(),
		newAttachCase(history),
		newFiftySessionsCase(),
	)
}

// listWideCases returns cases that cover the extremes of each parameter, with inputs that magmux was not tuned for.
func listWideCases() (list []benchCase) {
	size := getFloodSize() / 2
	// The log is not checked: it contains flag emoji, which are one cell wide in tmux.
	commits := newRepeatedInput("git-log", size, readGitLog)
	floods := []*input{
		commits, enableCheck(newRepeatedInput("build", size, readBuildOutput)),
		newGeneratedInput("emoji", writeEmojiLine, size), newRepeatedInput("recordings", size, readRecordedOutput),
	}
	source := newInput("source.go", readSourceText)
	for _, window := range []window{smallWindow, largeWindow} {
		animation := newGeneratedInput("animation-"+window.String(), newAnimationWorkload(window), size)
		for _, in := range append(floods, animation) {
			list = append(list, newFloodCase(in, window))
		}
		frames := newInput("frames-"+window.String(), newAnimationContent(window))
		list = append(list, newAnimationCase(frames, window, 16*time.Millisecond), newVimCase(source, window))
	}
	list = append(list, newPlaybackCase(newInput("turns", readRecordedTurns), window{100, 30}, 4*time.Millisecond))
	for _, megabytes := range []int{5, 50} { // the smaller size shows whether the cost per byte grows
		line := newGeneratedInput(fmt.Sprintf("line-%dMB", megabytes), writeMinifiedCode, applyShrink(megabytes*1e6))
		list = append(list, newFloodCase(line, defaultWindow))
	}
	list = append(list, newSlowFloodCase(commits), newSlowEchoCase(commits))
	for _, s := range []*sessionShape{
		newShape(smallWindow, 1, 1000), newShape(largeWindow, 1, 1000),
		newShape(smallWindow, 1, 500_000), newShape(largeWindow, 1, 500_000),
		newShape(largeWindow, 12, 1000), newShape(smallWindow, 64, 1000), newShape(largeWindow, 64, 1000),
	} {
		list = slices.Concat(list, []benchCase{newResizeCase(s), newKeysCase(s)}, newRequestCases(s))
	}
	for i := range list {
		list[i].inWideSet = true
	}
	return list
}

// newLatencyMetrics describes the values that measureLatency and computePercentiles return.
func newLatencyMetrics(p50, p99 target) []metric {
	return []metric{{unit: "p50-us", target: p50}, {unit: "p99-us", target: p99}}
}

// repeatTrials runs up to n trials. It stops early when budget is spent, but runs enough for a median.
func repeatTrials(n int, budget time.Duration, trial func(i int) error) error {
	const minTrials = 3
	for i, end := 0, time.Now().Add(applyShrink(budget)); i < n && (i < minTrials || time.Now().Before(end)); i++ {
		if err := trial(i); err != nil {
			return err
		}
	}
	return nil
}

// measureLatency runs up to n trials. Each trial times itself, to exclude its checks.
func measureLatency(n int, trial func(i int) (time.Duration, error)) ([]float64, error) {
	var times []time.Duration
	err := repeatTrials(n, 2*time.Second, func(i int) error {
		elapsed, err := trial(i)
		times = append(times, elapsed)
		return err
	})
	return computePercentiles(times), err
}

func computePercentiles(times []time.Duration) []float64 {
	return []float64{toMicroseconds(computeQuantile(times, 0.5)), toMicroseconds(computeQuantile(times, 0.99))}
}

func toMicroseconds(d time.Duration) float64 { return d.Seconds() * 1e6 }
func toMilliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }
