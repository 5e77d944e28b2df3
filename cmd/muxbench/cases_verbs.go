//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// newVerbCase returns a case that is timed over a persistent connection.
func newVerbCase(name string, inputs []*input, config sessionConfig, body func(driver) ([]float64, error)) benchCase {
	run := func(s subject) ([]float64, error) {
		return runWithDriver(s, config, body)
	}
	return benchCase{name: name, metrics: newLatencyMetrics(target{lead: 2}, target{}), inputs: inputs, run: run}
}

// timeCapture times a capture of the first pane, then decodes and checks it.
func timeCapture(d driver, history int, check func(paneText) error) (time.Duration, error) {
	start := time.Now()
	r := d.capture(0, history)
	elapsed := time.Since(start)
	actual, err := r.decodeValue()
	if err != nil {
		return 0, err
	}
	return elapsed, check(actual)
}

func checkFilledScreen(c paneText) error {
	if len(c.screen) <= 40 || !c.containsGlyph(markFilled) {
		return errors.New("the capture is not the pane's screen")
	}
	return nil
}

// newCaptureCase times reading a full screen as text.
func newCaptureCase(in *input) benchCase {
	config := newSessionConfig(markFilled, formatPaneCommand("fill", in.path, "0"))
	return newVerbCase("capture", []*input{in}, config, func(d driver) ([]float64, error) {
		return measureLatency(500, func(int) (time.Duration, error) { return timeCapture(d, 0, checkFilledScreen) })
	})
}

// newCaptureProcessCase times the command that prints a full screen, from its launch to its exit.
func newCaptureProcessCase(in *input) benchCase {
	config := newSessionConfig(markFilled, formatPaneCommand("fill", in.path, "0"))
	return newVerbCase("capture-process", []*input{in}, config, func(d driver) ([]float64, error) {
		expected, err := d.capture(0, 0).decodeValue()
		if err != nil {
			return nil, err
		}
		return measureLatency(300, func(int) (time.Duration, error) {
			cmd := d.newCaptureCommand(0)
			start := time.Now()
			out, err := cmd.CombinedOutput()
			elapsed := time.Since(start)
			if err != nil {
				return 0, fmt.Errorf("%w: %.300s", err, out)
			}
			actual := strings.Split(strings.TrimRight(string(out), "\n"), "\n")
			return elapsed, errors.Join(
				compareRows("screen", trimRows(actual), expected.screen), checkFilledScreen(expected),
			)
		})
	})
}

// newCaptureHistoryCase times reading historyRows rows of history and the screen.
func newCaptureHistoryCase(in *input) benchCase {
	config := newSessionConfig(markFilled, formatPaneCommand("fill", in.path, "0"))
	config.history = 2 * historyRows // at its limit, tmux drops a tenth of its history and would have less to send
	return newVerbCase("capture-history", []*input{in}, config, func(d driver) ([]float64, error) {
		data, err := os.ReadFile(in.path)
		if err != nil {
			return nil, err
		}
		// No line of this input wraps, so its lines are the rows.
		rows := trimRows(strings.Split(ansi.Strip(string(data)), "\n"))
		expected := getLastRows(rows[:len(rows)-defaultWindow.rows], historyRows)
		return measureLatency(200, func(int) (time.Duration, error) {
			return timeCapture(d, historyRows, func(c paneText) error {
				return errors.Join(compareRows("history", c.history, expected), checkFilledScreen(c))
			})
		})
	})
}

// newCaptureBesideFloodCase times reading a full, quiet screen while the other pane floods.
func newCaptureBesideFloodCase(in *input) benchCase {
	quiet := newGeneratedInput("screenful", writeColorLine, 2*defaultWindow.rows*170)
	config := newSessionConfig(
		markFilled, formatPaneCommand("fill", quiet.path, "0"), formatPaneCommand("spin", in.path),
	)
	config.sideBySide = true
	return newVerbCase("capture-beside-flood", []*input{quiet, in}, config, func(d driver) ([]float64, error) {
		values, err := measureLatency(500, func(int) (time.Duration, error) {
			time.Sleep(rand.N(4 * time.Millisecond)) // arrive at a random point of a batch
			return timeCapture(d, 0, checkFilledScreen)
		})
		if err != nil {
			return nil, err
		}
		return values, checkFlooding(d, 1)
	})
}

func checkFlooding(d driver, pane paneID) error {
	first, err := d.capture(pane, 0).decodeValue()
	if err != nil {
		return err
	}
	for end := time.Now().Add(time.Second); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		if now, err := d.capture(pane, 0).decodeValue(); err != nil || !slices.Equal(now.screen, first.screen) {
			return err
		}
	}
	return errors.New("the flood has stopped")
}

// newListCase times a listing of four panes.
func newListCase() benchCase {
	config := newSessionConfig(markReady, slices.Repeat([]string{formatPaneCommand("echo")}, 4)...)
	return newVerbCase("list", nil, config, func(d driver) ([]float64, error) {
		return measureLatency(500, func(int) (time.Duration, error) {
			start := time.Now()
			r := d.list()
			elapsed := time.Since(start)
			return elapsed, checkPaneList(r, 0, 1, 2, 3)
		})
	})
}

func checkPaneList(r reply[[]paneID], expected ...paneID) error {
	actual, err := r.decodeValue()
	if err != nil {
		return err
	}
	slices.Sort(actual)
	if !slices.Equal(actual, expected) {
		return fmt.Errorf("the running panes are %v, expected %v", actual, expected)
	}
	return nil
}

// newSendCase times a letter from its request until a capture shows the pane's echo.
func newSendCase() benchCase {
	config := newSessionConfig(markReady, formatPaneCommand("echo"))
	return newVerbCase("send", nil, config, func(d driver) ([]float64, error) {
		return measureLatency(500, func(i int) (time.Duration, error) {
			time.Sleep(rand.N(4 * time.Millisecond)) // avoid always colliding with the previous echo's repaint
			answer := markEcho + rune(i%26)
			start := time.Now()
			if err := d.send(0, byte('a'+i%26)); err != nil {
				return 0, err
			}
			for time.Since(start) < waitTimeout {
				if r := d.capture(0, 0); r.err != nil || bytes.ContainsRune(r.raw, answer) {
					elapsed := time.Since(start)
					actual, err := r.decodeValue()
					if err != nil {
						return 0, err
					}
					return elapsed, compareRows("screen", actual.screen, []string{string(answer)})
				}
			}
			return 0, fmt.Errorf("no capture showed the echo within %v", waitTimeout)
		})
	})
}

// newOpenCloseCase times opening a pane with no shell, and closing it.
func newOpenCloseCase() benchCase {
	argv := []string{"cat", "-u"} // two arguments, because tmux passes a single one to a shell
	config := newSessionConfig(markReady, formatPaneCommand("echo"))
	return newVerbCase("open-close", nil, config, func(d driver) ([]float64, error) {
		// One untimed trial verifies that a pane runs between the two requests.
		pane, err := d.open(argv).decodeValue()
		if err != nil {
			return nil, err
		}
		if err := errors.Join(checkPaneList(d.list(), 0, pane), d.close(pane)); err != nil {
			return nil, err
		}
		return measureLatency(200, func(int) (time.Duration, error) {
			start := time.Now()
			pane, err := d.open(argv).decodeValue()
			if err != nil {
				return 0, err
			}
			err = d.close(pane)
			elapsed := time.Since(start)
			return elapsed, errors.Join(err, checkPaneList(d.list(), 0))
		})
	})
}
