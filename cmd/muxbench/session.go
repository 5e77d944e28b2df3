//go:build linux

package main

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	historyRows = 10000
	// startupIdleTime is how long a multiplexer must send nothing for its start-up to count as complete.
	startupIdleTime = 100 * time.Millisecond
)

// A window is the size of the user's terminal.
type window struct{ cols, rows int }

var smallWindow, defaultWindow, largeWindow = window{80, 24}, window{200, 50}, window{400, 120}

func (w window) String() string { return fmt.Sprintf("%dx%d", w.cols, w.rows) }

// A sessionConfig describes the session that a case needs.
type sessionConfig struct {
	panes          []string // shell commands
	history        int      // rows kept per pane
	ready          rune     // if set, wait for this mark, and then for start-up to complete
	sideBySide     bool     // lay tmux's panes out as magmux lays out two
	tmuxConfig     string
	window         window
	layout         string // magmux's layout, if not the split tree
	bytesPerSecond int    // the terminal's read rate, if limited
}

func newSessionConfig(ready rune, panes ...string) sessionConfig {
	return sessionConfig{panes: panes, history: historyRows, ready: ready, window: defaultWindow}
}

func formatPaneCommand(args ...string) string {
	return "exec " + executablePath + " pane " + strings.Join(args, " ")
}

// runInSession runs body in a fresh session of the subject.
func runInSession[T any](s subject, config sessionConfig, body func(*terminal) (T, error)) (zero T, err error) {
	t, err := launch(s, config)
	if err != nil {
		return zero, err
	}
	defer func() { err = errors.Join(err, t.close()) }()
	if s.isMagmux {
		if err := startSubscribers(t, *subscribers); err != nil {
			return zero, err
		}
	}
	if config.ready != 0 {
		if _, err := t.waitForMarks(config.ready); err != nil {
			return zero, err
		}
		t.waitUntilIdle(startupIdleTime, 3*startupIdleTime)
	}
	return body(t)
}

// runWithDriver runs body with a connection to a fresh session of the subject.
func runWithDriver(s subject, config sessionConfig, body func(driver) ([]float64, error)) ([]float64, error) {
	if s.connect == nil {
		return nil, errNotApplicable
	}
	return runInSession(s, config, func(t *terminal) ([]float64, error) {
		d, err := s.connect(t)
		if err != nil {
			return nil, err
		}
		return body(d)
	})
}

// runWithMagmuxDriver is runWithDriver for features that no peer has.
func runWithMagmuxDriver[T any](
	s subject, config sessionConfig, body func(*terminal, *magmuxDriver) (T, error),
) (zero T, err error) {
	if !s.isMagmux {
		return zero, errNotApplicable
	}
	return runInSession(s, config, func(t *terminal) (T, error) {
		d, err := newMagmuxDriver(t)
		if err != nil {
			return zero, err
		}
		return body(t, d)
	})
}
