package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
	"magmux/sockapi/procinfo"
)

// StartOptions describes a headless session. The zero value starts three shells.
type StartOptions struct {
	// Program is the magmux binary; by default, the one on PATH.
	Program string
	// Name is the session's --id. By default the session is named by its pid.
	Name string
	// SockDir is the directory of its socket; by default GetSocketDirectory.
	SockDir string
	// Commands each run in a pane.
	Commands []Command
	// Flags are any more of magmux's flags, such as --results.
	Flags []string
	// WorkDir is where it runs, and Env has NAME=value entries to add to the caller's environment.
	WorkDir string
	Env     []string
	// Warnings, if set, receives the stderr output of a session that started successfully.
	Warnings io.Writer
}

// A Command is a line for the login shell, and an optional label for its pane.
type Command struct{ Line, Label string }

// An ExitError describes the exit of a session that Start ran.
type ExitError struct {
	// Status is what magmux exited with, or -1 if a signal killed it.
	Status int
	Stderr string
}

func (e *ExitError) Error() string {
	cause := strings.TrimPrefix(strings.TrimSpace(e.Stderr), "magmux: ")
	return fmt.Sprintf("the session exited during startup, with status %d: %s",
		e.Status, cmp.Or(cause, "it gave no reason"))
}

// Start runs a headless session, and returns once its panes have started and
// it answers. The session outlives the context and the caller: end it with Stop.
func Start(ctx context.Context, o StartOptions) (*Client, error) {
	dir, err := o.checkSocket()
	if err != nil {
		return nil, err
	}
	// A pipe would break when the caller exits. A file with no name needs no cleaning up.
	stderr, err := os.CreateTemp(dir, ".magmux-start-*")
	if err != nil {
		return nil, fmt.Errorf("cannot create a socket in %s: %w", dir, errors.Unwrap(err))
	}
	_ = os.Remove(stderr.Name())
	readStderr := func() []byte {
		text, _ := io.ReadAll(io.NewSectionReader(stderr, 0, 64<<10)) // the exit status is reported in any case
		return text
	}

	cmd := o.buildCommand(dir)
	cmd.Stderr = stderr
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, stderr.Close())
	}
	child := &childProcess{exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // the status is in ProcessState
		child.exitError = ExitError{Status: cmd.ProcessState.ExitCode(), Stderr: string(readStderr())}
		_ = stderr.Close()
		close(child.exited)
	}()

	pid := cmd.Process.Pid
	var c *Client
	if err := pollUntil(ctx, func() bool {
		path := sockapi.SocketPath(dir, cmp.Or(o.Name, strconv.Itoa(pid)))
		c = dialIfReady(ctx, endpoint.ResolveSocketPath(path), pid)
		return c != nil || isClosed(child.exited)
	}); err != nil {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		return nil, err
	}
	if c == nil {
		return nil, &child.exitError
	}
	c.child = child
	if o.Warnings != nil {
		_, _ = o.Warnings.Write(readStderr())
	}
	return c, nil
}

// A childProcess is a session that this process started.
type childProcess struct {
	// exited is closed once exitError is set.
	exited    chan struct{}
	exitError ExitError
}

// WaitForExit waits for a session that Start returned to exit, and returns its status and stderr. It returns nil for
// any other session, or if ctx is done first.
func (c *Client) WaitForExit(ctx context.Context) *ExitError {
	if c.child == nil {
		return nil
	}
	select {
	case <-c.child.exited:
		return &c.child.exitError
	case <-ctx.Done():
		return nil
	}
}

// checkSocket rejects a name or directory for which magmux would only print a warning and listen elsewhere.
func (o StartOptions) checkSocket() (dir string, err error) {
	const longestPID = "4194304"
	if err := sockapi.CheckID(o.Name); o.Name != "" && err != nil {
		return "", fmt.Errorf("cannot name a session %q: %w", o.Name, err)
	}
	dir, err = filepath.Abs(cmp.Or(o.SockDir, GetSocketDirectory()))
	if err == nil {
		err = endpoint.CheckDir(dir, cmp.Or(o.Name, longestPID))
	}
	if err != nil {
		return "", fmt.Errorf("cannot create a socket in %s: %w", dir, err)
	}
	return dir, nil
}

func (o StartOptions) buildCommand(dir string) *exec.Cmd {
	args := []string{"--headless", "--background", "--sock-dir", dir}
	if o.Name != "" {
		args = append(args, "--id", o.Name)
	}
	for _, command := range o.Commands {
		args = append(args, "-e", command.Line)
		if command.Label != "" {
			args = append(args, "--label", command.Label)
		}
	}
	cmd := exec.Command(cmp.Or(o.Program, "magmux"), append(args, o.Flags...)...)
	cmd.Dir = o.WorkDir
	cmd.Env = append(cmd.Environ(), o.Env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// A nil file is closed in the child. The session must not keep an inherited pipe open, or its reader would never
	// get EOF.
	cmd.ExtraFiles = make([]*os.File, findMaxInheritedDescriptor()-syscall.Stderr)
	return cmd
}

// findMaxInheritedDescriptor returns the highest descriptor that would survive an exec.
func findMaxInheritedDescriptor() int {
	last := syscall.Stderr
	open, _ := os.ReadDir("/dev/fd") // without it, no inherited descriptor is detected
	for _, entry := range open {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
			last = max(last, fd)
		}
	}
	return last
}

// dialIfReady returns a client once the process pid responds on sock, or else nil. An older session may still hold the
// name.
func dialIfReady(ctx context.Context, sock string, pid int) *Client {
	c, err := Dial(ctx, sock)
	if err != nil {
		return nil
	}
	if c.pid == pid {
		if _, err := c.Capabilities(ctx); err == nil {
			return c
		}
	}
	c.Close()
	return nil
}

// Stop ends the session, and returns once magmux has exited, its panes' processes have exited and its files are
// written. The results are in Events. It fails if a log, the results or the saved session could not be written, and
// with ErrNotResponding if magmux has not exited after 15 seconds.
func (c *Client) Stop(ctx context.Context) error {
	capabilities, err := c.Capabilities(ctx)
	if err != nil {
		return err
	}
	// A session that is ending has no socket to probe.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(stopTimeout, func() { cancel(ErrNotResponding) }).Stop()
	if err := c.Shutdown(ctx); err != nil && !errors.Is(err, ErrClosed) {
		return err
	}
	// Through a forwarded socket, or from another pid namespace, the process cannot be watched.
	hasEnded := func() bool { return isClosed(c.done) && (capabilities.PID != c.pid || hasExited(c.pid)) }
	if pollUntil(ctx, hasEnded) != nil {
		return c.describeContextError(ctx, ": it is shutting down, but has not exited")
	}
	return c.events.getShutdownError()
}

// stopTimeout is well above the longest teardown, which is about five seconds.
var stopTimeout = 15 * time.Second

// hasExited counts a zombie, which in a container may never be reaped.
func hasExited(pid int) bool {
	return procinfo.ReadStatus(pid).State == procinfo.Zombie || syscall.Kill(pid, 0) != nil
}

// pollUntil calls done until it returns true. No socket event reports a socket's creation or its process's exit.
func pollUntil(ctx context.Context, done func() bool) error {
	const minDelay, maxDelay = time.Millisecond, 20 * time.Millisecond
	for delay := minDelay; !done(); delay = min(delay+delay/8, maxDelay) {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return newContextError(ctx)
		}
	}
	return nil
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
