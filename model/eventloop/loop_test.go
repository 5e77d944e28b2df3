package eventloop_test

import (
	"bufio"
	"encoding/json/v2"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"
	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"magmux/model"
	"magmux/model/effect"
	"magmux/model/eventloop"
	"magmux/model/paint"
	"magmux/model/session"
	"magmux/model/tty"
	"magmux/panes/theme"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

const (
	testTimeout = 30 * time.Second
	idleCommand = "exec sleep 600"
)

// A sessionFixture runs a session in the test process, with one pane and one client.
type sessionFixture struct {
	t     *testing.T
	sock  string
	conn  net.Conn
	lines *bufio.Scanner
	done  chan error
}

func startSession(t *testing.T, command string, options eventloop.Options) *sessionFixture {
	t.Helper()
	dir, err := os.MkdirTemp("", "mx") // t.TempDir is too long for a socket
	expect.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	options.Sock = filepath.Join(dir, "sock")
	options.Model, err = model.New(session.Config{
		Commands: []session.Command{{Line: command}}, Cols: 80, Rows: 24, Headless: options.Terminal == nil,
		Theme: theme.Dark(), Env: []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}, Dir: dir,
	})
	expect.NoError(t, err)
	f := &sessionFixture{t: t, sock: options.Sock, done: make(chan error, 1)}
	go func() {
		_, err := eventloop.Run(options)
		f.done <- err
	}()
	f.waitUntil(func() (err error) {
		f.conn, err = net.Dial("unix", options.Sock)
		return err
	})
	t.Cleanup(func() { _ = f.conn.Close() })
	f.lines = bufio.NewScanner(f.conn)
	return f
}

func (f *sessionFixture) waitUntil(check func() error) {
	f.t.Helper()
	for deadline := time.Now().Add(testTimeout); check() != nil; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			expect.NoError(f.t, check())
		}
	}
}

// sendRequest sends request, and returns the next line that contains substring.
func (f *sessionFixture) sendRequest(request, substring string) string {
	f.t.Helper()
	expect.NoError(f.t, f.conn.SetDeadline(time.Now().Add(testTimeout)))
	_, err := fmt.Fprintln(f.conn, request)
	expect.NoError(f.t, err)
	for f.lines.Scan() {
		if strings.Contains(f.lines.Text(), substring) {
			return f.lines.Text()
		}
	}
	f.t.Fatalf("no %s after %s: %v", substring, request, f.lines.Err())
	return ""
}

func TestNoGoroutineLeaks(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	const ok = `"ok":true`
	f := startSession(t, idleCommand, eventloop.Options{})
	f.sendRequest(`{"type":"list","id":1}`, ok)
	idleGoroutines := goleak.IgnoreCurrent()
	for i := range 30 {
		extraConn, err := net.Dial("unix", f.sock)
		expect.NoError(t, err)
		f.sendRequest(`{"type":"open_pane","id":1,"argv":["cat"],"label":"new"}`, ok)
		f.sendRequest(`{"type":"send","id":1,"pane":"new","text":"hi"}`, ok)
		f.sendRequest(fmt.Sprintf(`{"type":"close_pane","id":1,"pane":"new","force":%t}`, i%2 == 0), ok)
		expect.NoError(t, extraConn.Close())
	}
	f.waitUntil(func() error { return goleak.Find(idleGoroutines) })
	f.sendRequest(`{"type":"shutdown"}`, `"results"`)
	expect.NoError(t, <-f.done)
}

func TestClientConnectingDuringTeardownGetsResults(t *testing.T) {
	const gracePeriod = time.Second
	// Finalize pauses the teardown after the grace period, so that the late client does not race with it.
	isPaused, resume := make(chan struct{}), make(chan struct{})
	options := eventloop.Options{Finalize: func(*effect.Finish) {
		close(isPaused)
		<-resume
	}}
	resumeTeardown := sync.OnceFunc(func() { close(resume) })
	defer resumeTeardown()
	f := startSession(t, "trap '' HUP TERM; echo ready; exec sleep 600", options)
	f.sendRequest(`{"type":"wait","id":1,"pane":0,"until":"text","pattern":"ready"}`, `"ok":true`)
	startTime := time.Now()
	f.sendRequest(`{"type":"shutdown"}`, `"results"`)
	<-isPaused
	if elapsed := time.Since(startTime); elapsed < gracePeriod {
		t.Errorf("the process was killed after %v, expected at least %v", elapsed, gracePeriod)
	}

	lateConn, err := net.Dial("unix", f.sock)
	expect.NoError(t, err)
	defer func() { _ = lateConn.Close() }()
	expect.NoError(t, lateConn.SetDeadline(time.Now().Add(testTimeout)))
	lines := bufio.NewScanner(lateConn)
	var eventTypes []string
	for lines.Scan() {
		var event struct{ Type string }
		expect.NoError(t, json.Unmarshal(lines.Bytes(), &event, sockapi.DecodeOptions))
		eventTypes = append(eventTypes, event.Type)
	}
	expect.NoError(t, lines.Err())
	expect.Equal(t, "events before EOF", eventTypes, []string{"snapshot", "results", "shutdown"})
	resumeTeardown()
	expect.NoError(t, <-f.done)
}

func TestPanicShutsDownCleanly(t *testing.T) {
	master, slave, err := pty.Open()
	expect.NoError(t, err)
	defer func() { _ = master.Close() }()
	terminalOutput := make(chan []byte)
	go func() {
		output, _ := io.ReadAll(master) // a closed slave is an error on Linux
		terminalOutput <- output
	}()
	fd := slave.Fd()
	describeSettings := func() string {
		state, err := term.GetState(fd)
		expect.NoError(t, err)
		flags, err := unix.FcntlInt(fd, unix.F_GETFL, 0)
		expect.NoError(t, err)
		return fmt.Sprint(*state, flags&unix.O_NONBLOCK)
	}
	originalSettings := describeSettings()

	var pid int
	terminal := tty.NewTerminal(int(fd), int(fd), nil)
	f := startSession(t, idleCommand, eventloop.Options{Terminal: terminal, Trace: func(msg tea.Msg) {
		switch msg := msg.(type) {
		case effect.Started:
			pid = msg.PID
		case sockapi.Request:
			panic("injected panic")
		}
	}})
	f.sendRequest(`{"type":"list"}`, `"results"`)
	if err := <-f.done; err == nil || !strings.Contains(err.Error(), "injected panic") {
		t.Errorf("Run returned %v, expected the injected panic", err)
	}

	expect.Equal(t, "terminal settings", describeSettings(), originalSettings)
	expect.NoError(t, slave.Close())
	output := string(<-terminalOutput)
	if !strings.HasPrefix(output, paint.GetSetupSequence()) || !strings.HasSuffix(output, paint.GetRestoreSequence()) {
		t.Errorf("terminal output %q lacks the setup or restore sequence", output)
	}
	if _, err := os.Lstat(f.sock); err == nil {
		t.Error("the socket was not removed")
	}
	if syscall.Kill(pid, 0) == nil {
		t.Error("the pane's process is still running")
	}
}
