//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

// tmuxDriver uses control mode, which is tmux's fastest interface.
type tmuxDriver struct {
	session *terminal
	*pipedProcess
}

// newTmuxCommand returns a tmux command that targets the session's server.
func newTmuxCommand(t *terminal, args ...string) *exec.Cmd {
	return t.newCommand(buildTmuxClientArgv(t.dir, args...)...)
}

func connectTmux(t *terminal) (driver, error) { return newTmuxDriver(t) }

func newTmuxDriver(t *terminal) (*tmuxDriver, error) {
	control, err := startPipedProcess(t, newTmuxCommand(t, "-C", "attach", "-f", "ignore-size,no-output"))
	if err != nil {
		return nil, err
	}
	d := &tmuxDriver{t, control}
	_, err = d.readBlock() // the reply to attach
	return d, err
}

// readBlock returns the next command's output, skipping notifications. The output lies between "%begin GUARD" and "%end
// GUARD", and only the guard distinguishes the latter from a captured row.
func (d *tmuxDriver) readBlock() ([]byte, error) {
	if err := d.in.resetDeadline(); err != nil {
		return nil, err
	}
	if _, err := d.in.readUntil([]byte("%begin ")); err != nil {
		return nil, err
	}
	guard, err := d.in.readUntil([]byte("\n"))
	if err != nil {
		return nil, err
	}
	body, err := d.in.readUntil([]byte(string(guard) + "\n"))
	if err != nil {
		return nil, err
	}
	body, ok := bytes.CutSuffix(body, []byte("%end "))
	if !ok {
		return nil, fmt.Errorf("request rejected: %.300q", body)
	}
	return body, nil
}

func (d *tmuxDriver) request(format string, args ...any) ([]byte, error) {
	if _, err := fmt.Fprintf(d.out, format+"\n", args...); err != nil {
		return nil, err
	}
	return d.readBlock()
}

// tmuxPaneState is the format for the pane fields that magmux's list returns.
const tmuxPaneState = "#{pane_id} #{pane_dead} #{pane_dead_status} #{pane_active} #{pane_height} #{pane_width} " +
	"#{alternate_on} #{pane_pid} #{pane_start_command} #{pane_current_path} #{pane_title} #{pane_current_command}"

func (d *tmuxDriver) list() reply[[]paneID] {
	raw, err := d.request("list-panes -F '%s'", tmuxPaneState)
	return reply[[]paneID]{raw, err, func(raw []byte) (running []paneID, err error) {
		for line := range strings.Lines(string(raw)) {
			var pane paneID
			var dead bool
			if _, err := fmt.Sscanf(line, "%%%d %t", &pane, &dead); err != nil {
				return nil, fmt.Errorf("cannot parse list-panes line %q: %w", line, err)
			}
			if !dead {
				running = append(running, pane)
			}
		}
		return running, nil
	}}
}

func (d *tmuxDriver) capture(pane paneID, history int) reply[paneText] {
	var extra string
	if history > 0 {
		extra = fmt.Sprintf(" -S -%d", history)
	}
	raw, err := d.request("capture-pane -p -t %%%d%s", pane, extra)
	return reply[paneText]{raw, err, func(raw []byte) (paneText, error) {
		return splitTmuxCapture(string(raw), d.session.config.window), nil
	}}
}

// splitTmuxCapture assumes that the pane is as tall as w, because tmux does not mark the end of the history.
func splitTmuxCapture(text string, w window) paneText {
	rows := trimRows(strings.Split(strings.TrimSuffix(text, "\n"), "\n"))
	top := max(0, len(rows)-w.rows)
	for len(rows) > top && rows[len(rows)-1] == "" {
		rows = rows[:len(rows)-1]
	}
	return paneText{rows[:top], rows[top:]}
}

func (d *tmuxDriver) send(pane paneID, letter byte) error {
	_, err := d.request("send-keys -t %%%d -l %c", pane, letter)
	return err
}

func (d *tmuxDriver) open(argv []string) reply[paneID] {
	raw, err := d.request("split-window -d -h -P -F '#{pane_id}' -- %s", strings.Join(argv, " "))
	return reply[paneID]{raw, err, func(raw []byte) (paneID, error) {
		n, err := strconv.Atoi(strings.Trim(string(raw), "%\n"))
		return paneID(n), err
	}}
}

func (d *tmuxDriver) close(pane paneID) error {
	_, err := d.request("kill-pane -t %%%d", pane)
	return err
}

func (d *tmuxDriver) subscribeOutput(pane paneID) (outputStream, error) {
	_, err := d.request("refresh-client -f '!no-output'")
	return outputStream{&d.in, func(line []byte) ([]byte, error) { return decodeTmuxOutput(pane, line) }}, err
}

// decodeTmuxOutput decodes the octal escapes of a %output line.
func decodeTmuxOutput(pane paneID, line []byte) (output []byte, err error) {
	rest, more := bytes.CutPrefix(bytes.TrimSuffix(line, []byte("\n")), fmt.Appendf(nil, "%%output %%%d ", pane))
	for more {
		var text []byte
		text, rest, more = bytes.Cut(rest, []byte(`\`))
		output = append(output, text...)
		if more {
			digits := rest[:min(3, len(rest))]
			b, err := strconv.ParseUint(string(digits), 8, 8)
			if err != nil {
				return nil, fmt.Errorf("%%output: %w", err)
			}
			output, rest = append(output, byte(b)), rest[len(digits):]
		}
	}
	return output, nil
}

func (d *tmuxDriver) newCaptureCommand(pane paneID) *exec.Cmd {
	return newTmuxCommand(d.session, "capture-pane", "-p", "-t", fmt.Sprintf("%%%d", pane))
}
