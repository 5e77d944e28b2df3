package e2e

import (
	"bufio"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"strconv"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// jsonObject is a JSON object. Requests use it in place of the sockapi types, so that the tests pin the field names.
type jsonObject = map[string]any

// A client is one connection. It reads only on demand, so an unused client simulates one that has stopped reading.
type client struct {
	t     *testing.T
	conn  *net.UnixConn
	lines *bufio.Reader
	// initialSnapshot is the first message of the connection.
	initialSnapshot message
	// unread holds the messages that were skipped while waiting for another.
	unread []message
	lastID int
}

// A message is one line from magmux.
type message struct {
	Type   string
	ID     jsontext.Value
	OK     bool
	Code   string
	Error  string
	Result jsontext.Value
	Panes  []sockapi.PaneState
	Pane   int

	line []byte
}

func decodeJSON[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value, sockapi.DecodeOptions); err != nil {
		t.Fatalf("%v in %.500q", err, data)
	}
	return value
}

func (s *session) tryDial() (*client, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: s.sock})
	if err != nil {
		return nil, err
	}
	c := &client{t: s.t, conn: conn, lines: bufio.NewReader(conn)}
	s.t.Cleanup(c.disconnect)
	return c, nil
}

// dial connects as soon as the socket exists, and reads nothing.
func (s *session) dial() (c *client) {
	s.t.Helper()
	waitUntil(s.t, "the socket", func() (any, bool) {
		var err error
		c, err = s.tryDial()
		if err != nil && s.hasExited() {
			s.t.Fatalf("magmux has exited (%v): %v", s.cmd.ProcessState, err)
		}
		return err, err == nil
	})
	return c
}

// connect returns a new client that has read its initial snapshot.
func (s *session) connect() *client {
	s.t.Helper()
	c := s.dial()
	c.initialSnapshot = c.nextMessage()
	return c
}

func (c *client) disconnect() { _ = c.conn.Close() }

// write sends data unchanged.
func (c *client) write(data string) {
	c.t.Helper()
	expect.NoError(c.t, c.conn.SetWriteDeadline(time.Now().Add(testTimeout)))
	_, err := c.conn.Write([]byte(data))
	expect.NoError(c.t, err)
}

// readMessage returns the next line from the socket, or false at EOF.
func (c *client) readMessage() (message, bool) {
	c.t.Helper()
	expect.NoError(c.t, c.conn.SetReadDeadline(time.Now().Add(testTimeout)))
	line, err := c.lines.ReadBytes('\n')
	if errors.Is(err, io.EOF) && len(line) == 0 {
		return message{}, false
	}
	expect.NoError(c.t, err)
	m := decodeJSON[message](c.t, line)
	m.line = line
	return m, true
}

// waitForMessage returns the first message that matches. The others stay in c.unread.
func (c *client) waitForMessage(match func(message) bool) message {
	c.t.Helper()
	if i := slices.IndexFunc(c.unread, match); i >= 0 {
		m := c.unread[i]
		c.unread = slices.Delete(c.unread, i, i+1)
		return m
	}
	for deadline := time.Now().Add(testTimeout); time.Now().Before(deadline); {
		m, ok := c.readMessage()
		if !ok {
			break
		}
		if match(m) {
			return m
		}
		c.unread = append(c.unread, m)
	}
	c.t.Fatalf("the expected message did not arrive; received %.500s", fmt.Sprint(getMessageTypes(c.unread)))
	return message{}
}

func (c *client) nextMessage() message {
	c.t.Helper()
	return c.waitForMessage(func(message) bool { return true })
}

// waitForEvent returns the next message whose type is name.
func (c *client) waitForEvent(name string) message {
	c.t.Helper()
	return c.waitForMessage(func(m message) bool { return m.Type == name })
}

// waitForExitEvent returns the exit event of pane.
func (c *client) waitForExitEvent(pane int) sockapi.Exit {
	c.t.Helper()
	event := c.waitForMessage(func(m message) bool { return m.Type == "exit" && m.Pane == pane })
	return decodeJSON[sockapi.Exit](c.t, event.line)
}

// readRemaining returns every message up to EOF.
func (c *client) readRemaining() (all []message) {
	c.t.Helper()
	all, c.unread = c.unread, nil
	for m, ok := c.readMessage(); ok; m, ok = c.readMessage() {
		all = append(all, m)
	}
	return all
}

// readResults reads to EOF and returns the results event. The stream must end with results and shutdown.
func (c *client) readResults() message {
	c.t.Helper()
	all := c.readRemaining()
	index := slices.Index(getMessageTypes(all), "results")
	if index < 0 || !slices.Equal(getMessageTypes(all[index:]), []string{"results", "shutdown"}) {
		c.t.Fatalf("the stream ends with %v", getMessageTypes(all[max(0, len(all)-10):]))
	}
	return all[index]
}

func getMessageTypes(messages []message) (names []string) {
	for _, m := range messages {
		names = append(names, m.Type)
	}
	return names
}

// sendRequest sends a request without waiting, and returns its id for waitForReply.
func (c *client) sendRequest(verb string, args jsonObject) int {
	c.t.Helper()
	c.lastID++
	request := jsonObject{"type": verb, "id": c.lastID}
	maps.Copy(request, args)
	line, err := json.Marshal(request, sockapi.EncodeOptions)
	expect.NoError(c.t, err)
	c.write(string(line) + "\n")
	return c.lastID
}

func (c *client) waitForReply(id int) message {
	c.t.Helper()
	return c.waitForMessage(func(m message) bool { return m.Type == "reply" && string(m.ID) == strconv.Itoa(id) })
}

// tryCall returns a request's reply, whether or not it succeeded.
func (c *client) tryCall(verb string, args jsonObject) message {
	c.t.Helper()
	return c.waitForReply(c.sendRequest(verb, args))
}

// call makes a request that must succeed, and returns its result.
func (c *client) call(verb string, args jsonObject) jsonObject {
	c.t.Helper()
	return callAs[jsonObject](c, verb, args)
}

// callAs is call with a typed result.
func callAs[R any](c *client, verb string, args jsonObject) R {
	c.t.Helper()
	reply := c.tryCall(verb, args)
	if !reply.OK {
		c.t.Fatalf("%s %.200s: %s", verb, fmt.Sprint(args), reply.line)
	}
	return decodeJSON[R](c.t, reply.Result)
}

// expectError makes a request that must fail with code, and returns the error message.
func (c *client) expectError(code, verb string, args jsonObject) string {
	c.t.Helper()
	reply := c.tryCall(verb, args)
	if reply.OK || reply.Code != code || reply.Error == "" || reply.Result != nil {
		c.t.Errorf("%s %.200s: expected the code %s, actual %.500s", verb, fmt.Sprint(args), code, reply.line)
	}
	return reply.Error
}

func (c *client) listPanes() []sockapi.PaneState {
	c.t.Helper()
	return callAs[sockapi.ListResult](c, "list", nil).Panes
}

func (c *client) getPane(id int) sockapi.PaneState {
	c.t.Helper()
	return c.listPanes()[id]
}

func (c *client) waitForPane(id int, description string, condition func(sockapi.PaneState) bool) sockapi.PaneState {
	c.t.Helper()
	var state sockapi.PaneState
	waitUntil(c.t, fmt.Sprintf("pane %d to be %s", id, description), func() (any, bool) {
		state = c.getPane(id)
		return state, condition(state)
	})
	return state
}

func (c *client) waitForDead(id int) sockapi.PaneState {
	c.t.Helper()
	return c.waitForPane(id, "dead", func(p sockapi.PaneState) bool { return p.Dead })
}

func (c *client) waitForFocus(id int) {
	c.t.Helper()
	c.waitForPane(id, "focused", func(p sockapi.PaneState) bool { return p.Focused != nil && *p.Focused })
}

func (c *client) waitForSize(id, cols, rows int) {
	c.t.Helper()
	hasSize := func(p sockapi.PaneState) bool { return p.Cols == cols && p.Rows == rows }
	c.waitForPane(id, fmt.Sprint(cols, "x", rows), hasSize)
}

// openPane returns the id of a new pane.
func (c *client) openPane(args jsonObject) int {
	c.t.Helper()
	return int(callAs[sockapi.OpenPaneResult](c, "open_pane", args).Pane)
}

// sendLine types a line into a pane.
func (c *client) sendLine(pane any, text string) {
	c.t.Helper()
	c.call("send", jsonObject{"pane": pane, "text": text})
}

func (c *client) capture(args jsonObject) sockapi.CaptureResult {
	c.t.Helper()
	return callAs[sockapi.CaptureResult](c, "capture", args)
}

// captureText returns a pane's screen.
func (c *client) captureText(pane any) string {
	c.t.Helper()
	return c.capture(jsonObject{"pane": pane}).Text
}

// waitForText returns a pane's screen once it contains all of parts.
func (c *client) waitForText(pane any, parts ...string) (text string) {
	c.t.Helper()
	waitUntil(c.t, fmt.Sprintf("%q in pane %v", parts, pane), func() (any, bool) {
		text = c.captureText(pane)
		return text, containsAll(text, parts)
	})
	return text
}
