//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/creack/pty"
)

const (
	// needle occurs only on the oldest row of a shape's history, followed by markFound.
	needle = "needle42"
	// rowWord starts all other rows.
	rowWord = "step"
)

// A sessionShape is a session whose panes have filled their screens and history, and then echo keys.
type sessionShape struct {
	name        string
	panes, rows int
	// tiled is set if there are several panes and all are visible.
	tiled  bool
	in     *input
	config sessionConfig
}

// tmuxKeyConfig binds the keys that the steps press, and disables tmux's paste detection and key repeat.
const tmuxKeyConfig = "set -gw mode-keys vi\nset -g assume-paste-time 0\nset -g prefix C-g\nset -g repeat-time 0\n" +
	"bind t select-layout main-vertical\nbind g select-layout tiled\n"

func newShape(w window, panes, rows int) *sessionShape {
	s := &sessionShape{name: fmt.Sprintf("%v-%dp-%dr", w, panes, rows), panes: panes}
	// A pane in a grid needs 20x3, and its frame.
	columnCount, width, layout := int(math.Ceil(math.Sqrt(float64(panes)))), w.cols, ""
	s.tiled = panes > 1 && w.cols/columnCount >= 22 && w.rows/columnCount >= 5
	if s.tiled {
		width, layout = w.cols/columnCount, "grid"
	} else if panes > 1 {
		layout = "monocle"
	}
	s.rows = max(applyShrink(rows), min(rows, 1000))
	s.in = newInput(s.name, func() ([]byte, error) { return generateLogRows(s.rows, min(width-4, 120)), nil })
	s.config = newSessionConfig(0, slices.Repeat([]string{formatPaneCommand("echo", s.in.path)}, panes)...)
	// The limit allows for rows that wrap in a narrower layout, so that the needle is not evicted.
	s.config.window, s.config.layout, s.config.history, s.config.tmuxConfig = w, layout, 2*s.rows+w.rows, tmuxKeyConfig
	return s
}

// generateLogRows returns log rows whose lengths are between half of width and width.
func generateLogRows(rows, width int) []byte {
	const maxWordLength = 10
	out, r := bytes.NewBufferString(needle+" "+string(markFound)+"\n"), rand.New(rand.NewPCG(*seed, 0))
	for range rows {
		fmt.Fprintf(out, "\x1b[%dm%s\x1b[m", 31+r.IntN(6), rowWord)
		for left := width/2 + r.IntN(width/2) - len(rowWord); left >= maxWordLength; {
			n, _ := out.WriteString(" " + generateWord(r))
			left -= n
		}
		out.WriteByte('\n')
	}
	return out.Bytes()
}

// newCase makes a case that runs in a session of the shape.
func (sh *sessionShape) newCase(name string, metrics []metric, body func(*terminal) ([]float64, error)) benchCase {
	run := func(s subject) ([]float64, error) {
		if s.connect == nil {
			return nil, errNotApplicable
		}
		return runInSession(s, sh.config, func(t *terminal) ([]float64, error) {
			if err := sh.waitUntilFilled(t); err != nil {
				return nil, err
			}
			return body(t)
		})
	}
	return benchCase{name: name, metrics: metrics, inputs: []*input{sh.in}, singleRound: true, run: run}
}

// waitUntilFilled captures each pane, because not all are visible.
func (sh *sessionShape) waitUntilFilled(t *terminal) error {
	if _, err := t.waitForMarks(markReady); err != nil {
		return err
	}
	d, err := t.subject.connect(t)
	if err != nil {
		return err
	}
	for pane, end := paneID(0), time.Now().Add(waitTimeout); int(pane) < sh.panes; {
		if r := d.capture(pane, 0); r.err == nil && bytes.ContainsRune(r.raw, markReady) {
			pane++
		} else {
			time.Sleep(frameGap)
			if time.Now().After(end) {
				return errors.Join(fmt.Errorf("pane %d did not fill", pane), r.err)
			}
		}
	}
	t.waitUntilIdle(startupIdleTime, 3*startupIdleTime)
	// Close the driver, because tmux's control client would count towards its memory.
	last := t.clients[len(t.clients)-1]
	t.clients = t.clients[:len(t.clients)-1]
	return last.Close()
}

// newResizeCase shrinks and regrows the window in steps, then waits for a key's echo. It also reports the memory of the
// full panes.
func newResizeCase(sh *sessionShape) benchCase {
	const resizes, gap = 100, 2 * time.Millisecond
	metrics := append([]metric{{unit: "MB-before", target: target{lead: 2}}, {unit: "lag-ms"}}, repaintMetrics[1:]...)
	return sh.newCase("resizes-"+sh.name, metrics, func(t *terminal) ([]float64, error) {
		memory := t.readMemoryMB()
		var resizeTime time.Duration
		values, err := measureRepaint(t, func() error {
			start := time.Now()
			for i := range resizes + 1 {
				in, w := min(i, resizes-i), sh.config.window
				if err := pty.Setsize(t.master, window{w.cols - in, w.rows - in/5}.winsize()); err != nil {
					return err
				}
				time.Sleep(gap)
			}
			resizeTime = time.Since(start)
			return t.typeText("a")
		}, markEcho)
		values[0] -= toMilliseconds(resizeTime)
		return append([]float64{memory}, values...), err
	})
}
