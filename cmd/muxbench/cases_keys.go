//go:build linux

package main

import (
	"fmt"
	"time"
)

const prefixKey, pageUpKey, cancelKey = "\x07", "\x1b[5~", "\x03"

// A keyStep is a key sequence that changes the screen. It is timed until the last byte of the change.
type keyStep struct {
	// name is empty for a setup step, which has no metrics.
	name string
	// keys are used in rotation, one per pass through the steps.
	keys []string
	// tmuxKeys is set if tmux uses other keys, and magmuxOnly if tmux lacks the feature.
	tmuxKeys   []string
	magmuxOnly bool
	// expectedMarks are the marks that the change must paint.
	expectedMarks []rune
	target        target
}

var (
	enterScroll  = keyStep{name: "scroll-mode", keys: []string{prefixKey + "["}}
	openSearch   = keyStep{keys: []string{"?"}} // tmux loses keys that come before its prompt is up
	searchOldest = keyStep{name: "search", keys: []string{needle + "\r"}, expectedMarks: []rune{markFound}}
	leaveScroll  = keyStep{name: "leave-scroll", keys: []string{"q"}}
)

func listLayoutSteps(t target) []keyStep {
	return []keyStep{
		{name: "tall", keys: []string{prefixKey + "t"}, target: t},
		{name: "grid", keys: []string{prefixKey + "g"}, target: t},
	}
}

// listKeySteps returns steps that restore the initial state, except for the focus.
func listKeySteps(sh *sessionShape) []keyStep {
	steps := []keyStep{
		// seven, so that no pane receives the same key twice in a row
		{name: "echo", keys: []string{"a", "b", "c", "d", "e", "f", "g"}},
		enterScroll, {name: "page-up", keys: []string{pageUpKey}}, openSearch, searchOldest, leaveScroll,
		{name: "prompt", keys: []string{prefixKey + ":"}}, {keys: []string{cancelKey}},
		{name: "help", keys: []string{prefixKey + "?"}}, {keys: []string{"q"}},
	}
	switch {
	case sh.tiled:
		steps = append(steps,
			keyStep{name: "next-pane", keys: []string{prefixKey + "n"}, tmuxKeys: []string{prefixKey + "o"}},
			keyStep{name: "zoom", keys: []string{prefixKey + "z"}},
			keyStep{name: "unzoom", keys: []string{prefixKey + "z"}})
	case sh.panes > 1:
		steps = append(steps, keyStep{name: "next-pane", keys: []string{prefixKey + "n"}})
	default:
		steps = append(
			steps, keyStep{name: "panel", keys: []string{prefixKey + "p"}, magmuxOnly: true},
			keyStep{keys: []string{prefixKey + "p"}, magmuxOnly: true},
		)
	}
	if sh.fitsTall() {
		steps = append(steps, listLayoutSteps(target{})...)
	}
	return steps
}

// fitsTall reports whether the session is tiled, and the window is high enough to stack all panes but one.
func (sh *sessionShape) fitsTall() bool { return sh.tiled && 5*sh.panes < sh.config.window.rows }

func listStepMetrics(steps []keyStep) (metrics []metric) {
	for _, s := range steps {
		if s.name != "" {
			metrics = append(metrics,
				metric{unit: s.name + "-us", target: s.target}, metric{unit: s.name + "-cpu-us"},
				metric{unit: s.name + "-sent-B", target: sentBytesTarget})
		}
	}
	return metrics
}

// timeSteps returns the values of listStepMetrics.
func timeSteps(t *terminal, steps []keyStep) (values []float64, err error) {
	medians, err := timePasses(t, len(steps), func(pass, i int) (time.Duration, error) {
		s := steps[i]
		if s.magmuxOnly && !t.subject.isMagmux {
			return 0, errNotApplicable
		} else if t.subject.name == tmux.name && s.tmuxKeys != nil {
			s.keys = s.tmuxKeys
		}
		text := s.keys[pass%len(s.keys)]
		elapsed, err := t.timeRepaint(func() error { return t.typeText(text) }, s.expectedMarks...)
		if err != nil {
			return 0, fmt.Errorf("after %q: %w", text, err)
		}
		return elapsed, nil
	})
	for i, m := range medians {
		if steps[i].name != "" {
			values = append(values, m.us, m.cpuUS, m.bytes)
		}
	}
	return values, err
}

func (sh *sessionShape) newStepCase(name string, steps ...keyStep) benchCase {
	return sh.newCase(name, listStepMetrics(steps), func(t *terminal) ([]float64, error) { return timeSteps(t, steps) })
}

// newKeysCase times the features that the user reaches from the keyboard.
func newKeysCase(sh *sessionShape) benchCase {
	return sh.newStepCase("keys-"+sh.name, listKeySteps(sh)...)
}

// newLayoutCase times switching between two layouts of 12 full panes, which should fit in a frame at 60 Hz.
func newLayoutCase() benchCase {
	return newShape(largeWindow, 12, historyRows).newStepCase(
		"layout-12-panes", listLayoutSteps(target{upperBound: 16_000})...,
	)
}

// newSearchCase times finding the oldest of 50,000 rows.
func newSearchCase() benchCase {
	timed := searchOldest
	timed.target.upperBound = 20_000
	return newShape(defaultWindow, 1, 50_000).newStepCase(
		"search-50000-rows", keyStep{keys: enterScroll.keys}, openSearch, timed, keyStep{keys: leaveScroll.keys},
	)
}

// newVimCase times scrolling through highlighted source, by a line and by a page.
func newVimCase(source *input, w window) benchCase {
	steps := []keyStep{{name: "line", keys: []string{"\x05"}}, {name: "page", keys: []string{"\x06"}}}
	config := newSessionConfig(markReady, "exec env "+paneMarkerEnv+" vim --clean -n "+source.path)
	config.window = w
	run := func(s subject) ([]float64, error) {
		return runInSession(s, config, func(t *terminal) ([]float64, error) { return timeSteps(t, steps) })
	}
	return benchCase{
		name: addWindowSuffix("vim", w), metrics: listStepMetrics(steps), inputs: []*input{source}, singleRound: true,
		run: run,
	}
}
