//go:build linux

package main

import (
	"bytes"
	"fmt"
	"time"
)

// newAttachCase times joining a session of eight full panes, from the client's launch until all are painted.
func newAttachCase(in *input) benchCase {
	config, glyphs := newEightPaneConfig(in)
	run := func(s subject) ([]float64, error) {
		if s.reattachArgv == nil {
			return nil, errNotApplicable
		}
		return runInSession(s, config, func(t *terminal) ([]float64, error) {
			if _, err := t.waitForMarks(glyphs...); err != nil {
				return nil, err
			}
			return measureLatency(20, func(int) (time.Duration, error) {
				t.waitUntilIdle(frameGap, waitTimeout)
				if err := t.detach(); err != nil {
					return 0, err
				}
				sleepWithJitter()
				if err := t.open(s.reattachArgv(t.dir)); err != nil {
					return 0, err
				}
				at, err := t.waitForMarks(glyphs...)
				return at.Sub(t.started), err
			})
		})
	}
	return benchCase{
		name: "attach", metrics: newLatencyMetrics(target{lead: 2}, target{}), inputs: []*input{in}, run: run,
	}
}

// newFiftySessionsCase times the command that lists the panes of all sessions. tmux keeps them in one server.
func newFiftySessionsCase() benchCase {
	const sessions = 50
	program := formatPaneCommand("echo")
	metrics := []metric{{unit: "us", target: target{upperBound: 50_000}}, {unit: "cpu-us"}}
	run := func(s subject) ([]float64, error) {
		if s.name != magmux.name && s.name != tmux.name {
			return nil, errNotApplicable
		}
		return runInSession(s, newSessionConfig(markReady, program), func(t *terminal) ([]float64, error) {
			list := []string{*magmuxBin, "panes"}
			if !s.isMagmux {
				list = buildTmuxClientArgv(t.dir, "list-panes", "-a", "-F", "#S "+tmuxPaneState)
			}
			for i := range sessions - 1 {
				name := fmt.Sprint("extra", i)
				argv := []string{*magmuxBin, "start", "--id", name, "-e", program}
				if !s.isMagmux {
					argv = buildTmuxClientArgv(t.dir, "new-session", "-d", "-s", name, program)
				}
				if _, err := t.runCommand(t.newCommand(argv...)); err != nil {
					return nil, err
				}
			}
			time.Sleep(time.Second) // let the last programs start
			medians, err := timePasses(t, 1, func(_, _ int) (time.Duration, error) {
				start := time.Now()
				out, err := t.runCommand(t.newCommand(list...))
				elapsed := time.Since(start)
				if n := bytes.Count(out, []byte("extra")); err == nil && n != sessions-1 {
					err = fmt.Errorf("WRONG: it lists %d of the %d other sessions: %.300s", n, sessions-1, out)
				}
				return elapsed, err
			})
			return []float64{medians[0].us, medians[0].cpuUS}, err
		})
	}
	return benchCase{name: "fifty-sessions", metrics: metrics, singleRound: true, run: run}
}
