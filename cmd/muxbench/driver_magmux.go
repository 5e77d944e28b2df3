//go:build linux

package main

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"magmux/sockapi"
)

func getMagmuxSocket(t *terminal) string {
	return sockapi.SocketPath(t.dir, sessionName)
}

// newMagmuxCommand returns a magmux command that targets the session.
func newMagmuxCommand(t *terminal, args ...string) *exec.Cmd {
	cmd := t.newCommand(append([]string{*magmuxBin}, args...)...)
	cmd.Env = append(cmd.Env, "MAGMUX_SOCK="+getMagmuxSocket(t))
	return cmd
}

// dialMagmux retries, because a session that was just launched may not have bound its socket yet.
func dialMagmux(t *terminal) (net.Conn, error) {
	for end := time.Now().Add(5 * time.Second); ; time.Sleep(2 * time.Millisecond) {
		if conn, err := net.Dial("unix", getMagmuxSocket(t)); err == nil || time.Now().After(end) {
			return conn, err
		}
	}
}

// A subscriber reads and discards events.
type subscriber struct {
	conn  net.Conn
	ended chan error
}

func startSubscribers(t *terminal, n int) error {
	for range n {
		conn, err := dialMagmux(t)
		if err != nil {
			return err
		}
		s := subscriber{conn, make(chan error, 1)}
		go func() {
			_, err := io.Copy(io.Discard, conn)
			s.ended <- err
		}()
		t.clients = append(t.clients, s)
	}
	return nil
}

// Close fails if magmux disconnected first, because the case then ran with less load than requested.
func (s subscriber) Close() error {
	err := s.conn.Close()
	if !errors.Is(<-s.ended, net.ErrClosed) {
		return errors.New("a subscriber was disconnected")
	}
	return err
}

// magmuxDriver exchanges JSON lines on magmux's socket.
type magmuxDriver struct {
	session *terminal
	conn    net.Conn
	in      stream
}

func connectMagmux(t *terminal) (driver, error) { return newMagmuxDriver(t) }

func newMagmuxDriver(t *terminal) (*magmuxDriver, error) {
	conn, err := dialMagmux(t)
	if err != nil {
		return nil, err
	}
	t.clients = append(t.clients, conn)
	return &magmuxDriver{t, conn, stream{source: conn}}, nil
}

// writeLine sends one line.
func (d *magmuxDriver) writeLine(format string, args ...any) error {
	_, err := fmt.Fprintf(d.conn, format+"\n", args...)
	return err
}

// readMessage returns the next message of type kind, skipping the others.
func (d *magmuxDriver) readMessage(kind string) ([]byte, error) {
	if err := d.in.resetDeadline(); err != nil {
		return nil, err
	}
	for start := []byte(`{"type":"` + kind + `"`); ; {
		if line, err := d.in.readUntil([]byte("\n")); err != nil || bytes.HasPrefix(line, start) {
			return line, err
		}
	}
}

// request sends one line and returns its reply.
func (d *magmuxDriver) request(format string, args ...any) ([]byte, error) {
	if err := d.writeLine(format, args...); err != nil {
		return nil, err
	}
	line, err := d.readMessage("reply")
	if err == nil && !bytes.Contains(line[:min(len(line), 64)], []byte(`"ok":true`)) {
		return nil, fmt.Errorf("request rejected: %.300s", line)
	}
	return line, err
}

func decodeResult[T any](line []byte) (T, error) {
	var r struct{ Result T }
	err := json.Unmarshal(line, &r, sockapi.DecodeOptions)
	return r.Result, err
}

func (d *magmuxDriver) list() reply[[]paneID] {
	raw, err := d.request(`{"type":"list","id":1}`)
	return reply[[]paneID]{raw, err, func(raw []byte) (running []paneID, err error) {
		r, err := decodeResult[struct {
			Panes []struct {
				Pane  paneID
				State string
				Dead  bool
			}
		}](raw)
		for _, p := range r.Panes {
			if p.State != "panel" && p.State != "closed" && !p.Dead {
				running = append(running, p.Pane)
			}
		}
		return running, err
	}}
}

func (d *magmuxDriver) capture(pane paneID, history int) reply[paneText] {
	var extra string
	if history > 0 {
		extra = fmt.Sprintf(`,"history":%d`, history)
	}
	raw, err := d.request(`{"type":"capture","id":1,"pane":%d%s}`, pane, extra)
	return reply[paneText]{raw, err, func(raw []byte) (paneText, error) {
		r, err := decodeResult[struct {
			Text       string
			Scrollback int
		}](raw)
		if err != nil {
			return paneText{}, err
		}
		rows, n := strings.Split(r.Text, "\n"), min(history, r.Scrollback)
		if n < 0 || n > len(rows) {
			return paneText{}, fmt.Errorf("the capture has %d rows, but reports %d rows of history",
				len(rows), r.Scrollback)
		}
		return paneText{rows[:n], rows[n:]}, nil
	}}
}

func (d *magmuxDriver) send(pane paneID, letter byte) error {
	_, err := d.request(`{"type":"send","id":1,"pane":%d,"text":"%c","enter":false}`, pane, letter)
	return err
}

func (d *magmuxDriver) open(argv []string) reply[paneID] {
	words, err := json.Marshal(argv)
	if err != nil {
		return reply[paneID]{err: err}
	}
	raw, err := d.request(`{"type":"open_pane","id":1,"argv":%s}`, words)
	return reply[paneID]{raw, err, func(raw []byte) (paneID, error) {
		r, err := decodeResult[struct{ Pane paneID }](raw)
		return r.Pane, err
	}}
}

func (d *magmuxDriver) close(pane paneID) error {
	_, err := d.request(`{"type":"close_pane","id":1,"pane":%d}`, pane)
	return err
}

func (d *magmuxDriver) subscribeOutput(pane paneID) (outputStream, error) {
	_, err := d.request(`{"type":"subscribe","id":1,"pane":%d}`, pane)
	return outputStream{&d.in, decodeMagmuxOutput}, err
}

func decodeMagmuxOutput(line []byte) ([]byte, error) {
	var event struct {
		Type string
		Data []byte
	}
	err := json.Unmarshal(line, &event, sockapi.DecodeOptions)
	if event.Type == "output_dropped" {
		return nil, fmt.Errorf("output was lost: %s", bytes.TrimSpace(line))
	}
	return event.Data, err
}

func (d *magmuxDriver) newCaptureCommand(pane paneID) *exec.Cmd {
	return newMagmuxCommand(d.session, "capture", strconv.Itoa(int(pane)))
}

// openWaits starts a wait for each pattern, and returns once magmux has registered them all.
func (d *magmuxDriver) openWaits(pane paneID, patterns ...string) error {
	for i, pattern := range patterns {
		// Go and JSON quote printable ASCII alike.
		err := d.writeLine(`{"type":"wait","id":"w%d","pane":%d,"until":"text","pattern":%q}`, i, pane, pattern)
		if err != nil {
			return err
		}
	}
	line, err := d.request(`{"type":"list","id":1}`) // requests start in order
	if err == nil && !bytes.HasPrefix(line, []byte(`{"type":"reply","id":1,`)) {
		return fmt.Errorf("WRONG: a wait was answered at once: %.300s", line)
	}
	return err
}

// cancelWaits cancels the n waits of openWaits, and fails unless each was still pending.
func (d *magmuxDriver) cancelWaits(n int) error {
	for i := range n {
		if err := d.writeLine(`{"type":"cancel","request":"w%d"}`, i); err != nil {
			return err
		}
		line, err := d.readMessage("reply")
		if err != nil {
			return err
		}
		var r struct{ Code string }
		if err := json.Unmarshal(line, &r, sockapi.DecodeOptions); err != nil || r.Code != "canceled" {
			return fmt.Errorf("WRONG: a wait that cannot match was answered: %.300s", line)
		}
	}
	return nil
}
