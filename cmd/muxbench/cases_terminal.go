//go:build linux

package main

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"time"
)

// newEchoCase times a key press until the pane's echo is on the user's screen.
func newEchoCase(name string, neighbor *input) benchCase {
	config := newSessionConfig(markReady, formatPaneCommand("echo"))
	var inputs []*input
	metrics := newLatencyMetrics(target{addedLead: 2}, target{addedLead: 2})
	if neighbor != nil {
		metrics = newLatencyMetrics(target{lead: 3}, target{lead: 3})
		inputs = append(inputs, neighbor)
		config.panes = append(config.panes, formatPaneCommand("spin", neighbor.path))
	}
	return benchCase{name: name, metrics: metrics, inputs: inputs, run: func(s subject) ([]float64, error) {
		return runInSession(s, config, timeEchoes)
	}}
}

func timeEchoes(t *terminal) ([]float64, error) {
	return measureLatency(150, func(i int) (time.Duration, error) {
		elapsed, err := t.timeKeyPress(byte('a'+i%26), markEcho+rune(i%26))
		sleepWithJitter()
		return elapsed, err
	})
}

// sleepWithJitter lets the multiplexer become idle, and randomizes the phase of the next action relative to its frames.
func sleepWithJitter() { time.Sleep(5*time.Millisecond + rand.N(10*time.Millisecond)) }

// newStartCase times the launch until the pane's first output is on the user's screen. It has no subscribers, because
// the socket does not exist before the launch.
func newStartCase() benchCase {
	run := func(s subject) ([]float64, error) {
		var times []time.Duration
		err := repeatTrials(15, time.Second, func(int) error {
			t, err := launch(s, newSessionConfig(0, formatPaneCommand("echo")))
			if err != nil {
				return err
			}
			at, err := t.waitForMarks(markReady)
			times = append(times, at.Sub(t.started))
			defer time.Sleep(20 * time.Millisecond) // the kernel is still tearing it down
			return errors.Join(err, t.close())
		})
		if err != nil {
			return nil, err
		}
		return []float64{toMilliseconds(computeQuantile(times, 0.5))}, nil
	}
	return benchCase{name: "start", metrics: []metric{{unit: "ms", target: target{addedLead: 2}}}, run: run}
}

// newEightPaneConfig returns a session whose eight panes fill their history, and the marks that they print last.
func newEightPaneConfig(in *input) (config sessionConfig, glyphs []rune) {
	config = newSessionConfig(0)
	for i := range 8 {
		config.panes = append(config.panes, formatPaneCommand("fill", in.path, strconv.Itoa(i)))
		glyphs = append(glyphs, markFilled+rune(i))
	}
	return config, glyphs
}

// newEightPanesCase fills the history of eight panes, then measures memory and CPU while they are idle.
func newEightPanesCase(in *input) benchCase {
	config, glyphs := newEightPaneConfig(in)
	metrics := []metric{{unit: "MB", target: target{lead: 2}}, {unit: "idle-cpu-ms/s"}}
	run := func(s subject) ([]float64, error) {
		return runInSession(s, config, func(t *terminal) ([]float64, error) {
			if _, err := t.waitForMarks(glyphs...); err != nil {
				return nil, err
			}
			window := applyShrink(3 * time.Second)
			time.Sleep(applyShrink(time.Second))
			used := t.startMeter()
			time.Sleep(window)
			return []float64{t.readMemoryMB(), toMilliseconds(used().cpu) / window.Seconds()}, nil
		})
	}
	return benchCase{name: "eight-full-panes", metrics: metrics, inputs: []*input{in}, singleRound: true, run: run}
}

// newIdleCase counts the multiplexer's context switches, long after its pane's last output.
func newIdleCase(in *input) benchCase {
	quiet, window := applyShrink(5*time.Second), applyShrink(5*time.Second)
	run := func(s subject) ([]float64, error) {
		config := newSessionConfig(0, formatPaneCommand("fill", in.path, "0"))
		return runInSession(s, config, func(t *terminal) ([]float64, error) {
			at, err := t.waitForMarks(markFilled)
			if err != nil {
				return nil, err
			}
			time.Sleep(time.Until(at.Add(quiet)))
			before := t.countContextSwitches()
			time.Sleep(window)
			after := t.countContextSwitches()
			if len(after) == 0 && s.name != bare.name {
				return nil, errors.New("cannot count context switches: the subject has no processes")
			}
			var total int64
			for thread, n := range after {
				total += n - before[thread]
			}
			return []float64{float64(total) / window.Seconds()}, nil
		})
	}
	return benchCase{
		name: "rest", metrics: []metric{{unit: "switches/s"}}, inputs: []*input{in}, singleRound: true,
		concurrent: true, run: run,
	}
}
