package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"magmux/sockapi/expect"
	"magmux/sockapi/procinfo"
)

// Commands for panes.
const (
	// idleCommand does nothing, and never reads.
	idleCommand = "exec sleep 600"
	// shellCommand is interactive, with the prompt "ready>".
	shellCommand = "PS1='ready> ' exec sh -i"
	// ignoreSignalsCommand ignores SIGHUP, SIGTERM and SIGINT, and then prints "ignoring-signals".
	ignoreSignalsCommand = "trap '' HUP TERM INT; echo ignoring-signals; exec sleep 600"
)

// paneFlags returns the flags that run each command in a pane.
func paneFlags(commands ...string) (args []string) {
	for _, command := range commands {
		args = append(args, "-e", command)
	}
	return args
}

// launchOptions configure a run of magmux. In env, "~/" expands to the session's home.
type launchOptions struct {
	// env is added to a minimal environment. A name with no "=" is removed from it.
	env []string
	// files are written to the home first, as executables.
	files map[string]string
	// tty, if set, gives the session a terminal.
	tty *terminalOptions
	// script, if set, is run by sh in place of magmux, with magmux's command line in "$@".
	script string
	// uid, if not 0, is the user to run as.
	uid uint32
}

// A session is one run of magmux. start sets its embedded client.
type session struct {
	*client
	t *testing.T
	// home is also its working directory and its socket directory.
	home, sock string
	term       *terminal

	cmd            *exec.Cmd
	exited         chan struct{}
	stdout, stderr bytes.Buffer
}

// startHeadless starts a session with no terminal, and connects to it.
func startHeadless(t *testing.T, args ...string) *session {
	t.Helper()
	return launchOptions{}.start(t, args...)
}

// startOnTerminal starts a session in an 80x24 terminal, and connects to it.
func startOnTerminal(t *testing.T, args ...string) *session {
	t.Helper()
	return launchOptions{tty: &terminalOptions{}}.start(t, args...)
}

// start launches the session and connects its client.
func (o launchOptions) start(t *testing.T, args ...string) *session {
	t.Helper()
	s := o.launch(t, args...)
	s.client = s.connect()
	return s
}

// run launches the session and waits for it to exit.
func (o launchOptions) run(t *testing.T, args ...string) processResult {
	t.Helper()
	return o.launch(t, args...).waitForExit()
}

// launch starts magmux. The test's cleanup terminates it, and fails on a data race or a panic.
func (o launchOptions) launch(t *testing.T, args ...string) *session {
	t.Helper()
	trackSources()
	s := &session{t: t, home: newHome(t), exited: make(chan struct{})}
	for name, content := range o.files {
		expect.NoError(t, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
		// A fork during the write would hold the file open, and executing it would fail with ETXTBSY.
		syscall.ForkLock.RLock()
		err := os.WriteFile(s.path(name), []byte(content), 0o700)
		syscall.ForkLock.RUnlock()
		expect.NoError(t, err)
	}
	argv := append([]string{binaryPath}, args...)
	if o.script != "" {
		argv = append([]string{"/bin/sh", "-c", o.script, "sh"}, argv...)
	}
	s.cmd = exec.Command(argv[0], argv[1:]...)
	s.cmd.Dir = s.home
	s.cmd.Env = s.buildEnvironment(o.env)
	s.cmd.Stdout, s.cmd.Stderr = &s.stdout, &s.stderr
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: o.tty != nil}
	if o.tty != nil {
		s.term = o.tty.open(t)
		s.cmd.Stdin, s.cmd.Stdout = s.term.slave, s.term.slave
	}
	if o.uid != 0 {
		expect.NoError(t, os.Chown(s.home, int(o.uid), -1))
		s.cmd.SysProcAttr.Credential = &syscall.Credential{Uid: o.uid, Gid: o.uid}
	}
	expect.NoError(t, s.cmd.Start())
	go func() {
		_ = s.cmd.Wait() // waitForExit reports the status
		close(s.exited)
	}()
	t.Cleanup(s.cleanUp)

	name := strconv.Itoa(s.pid())
	if i := slices.Index(args, "--id"); i >= 0 && i+1 < len(args) {
		name = args[i+1]
	}
	s.sock = getSocketPath(s.home, name)
	return s
}

func newHome(t *testing.T) string {
	t.Helper()
	home, err := os.MkdirTemp(scratchDir, "")
	expect.NoError(t, err)
	return home
}

func getSocketPath(dir string, name any) string {
	return filepath.Join(dir, fmt.Sprint("magmux-", name, ".sock"))
}

func (s *session) buildEnvironment(changes []string) []string {
	env := []string{
		"HOME=" + s.home, "MAGMUX_SOCK_DIR=" + s.home, "TMPDIR=" + s.home, "PATH=" + os.Getenv("PATH"),
		"SHELL=/bin/sh", "TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8",
		"GORACE=atexit_sleep_ms=0 log_path=" + s.path("race"),
	}
	for _, change := range changes {
		change = strings.ReplaceAll(change, "~/", s.home+"/")
		name, _, hasValue := strings.Cut(change, "=")
		env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
		if hasValue {
			env = append(env, change)
		}
	}
	return env
}

func (s *session) cleanUp() {
	s.sendSignal(syscall.SIGTERM)
	select {
	case <-s.exited:
	case <-time.After(testTimeout):
		s.t.Error("magmux did not exit on SIGTERM")
		s.sendSignal(syscall.SIGKILL)
		<-s.exited
	}
	workspace{s.t, s.home}.checkNoRaces()
	if stderr := s.stderr.String(); strings.Contains(stderr, "goroutine ") || s.t.Failed() && stderr != "" {
		s.t.Errorf("magmux's stderr:\n%s", stderr)
	}
}

func (s *session) pid() int { return s.cmd.Process.Pid }

// sendSignal does nothing once the session has ended.
func (s *session) sendSignal(signal syscall.Signal) { _ = s.cmd.Process.Signal(signal) }

func (s *session) hasExited() bool {
	select {
	case <-s.exited:
		return true
	default:
		return false
	}
}

// A processResult is a process's exit status and output. The status is -1 if a signal killed it.
type processResult struct {
	status         int
	stdout, stderr string
}

// waitForExit returns once magmux has exited, and its terminal has read all of its output.
func (s *session) waitForExit() processResult {
	s.t.Helper()
	select {
	case <-s.exited:
	case <-time.After(testTimeout):
		s.t.Fatal("magmux is still running")
	}
	if s.term != nil {
		s.term.drainOutput()
	}
	return processResult{s.cmd.ProcessState.ExitCode(), s.stdout.String(), s.stderr.String()}
}

// terminate ends the session with SIGTERM.
func (s *session) terminate() processResult {
	s.t.Helper()
	s.sendSignal(syscall.SIGTERM)
	return s.waitForExit()
}

// path returns the path of a file in the session's home.
func (s *session) path(name string) string { return filepath.Join(s.home, name) }

func (s *session) waitForFile(name string) string {
	s.t.Helper()
	return workspace{s.t, s.home}.waitForFile(name)
}

func (s *session) waitForPID(name string) int {
	s.t.Helper()
	return workspace{s.t, s.home}.waitForPID(name)
}

func fileExists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// isAlive counts a zombie as dead, because a container's init may never reap an orphan.
func isAlive(pid int) bool {
	return syscall.Kill(pid, 0) == nil && procinfo.ReadStatus(pid).State != procinfo.Zombie
}

func waitForProcessExit(t *testing.T, pids ...int) {
	t.Helper()
	waitUntil(t, "processes to end", func() (any, bool) { return pids, !slices.ContainsFunc(pids, isAlive) })
}

// resourceUsage counts the resources that a process holds.
type resourceUsage struct{ descriptors, children, residentMiB int }

// getResourceUsage skips the test on a system without /proc.
func (s *session) getResourceUsage() resourceUsage {
	s.t.Helper()
	return readResourceUsage(s.t, s.pid())
}

func readResourceUsage(t *testing.T, pid int) (u resourceUsage) {
	t.Helper()
	dir := fmt.Sprint("/proc/", pid)
	descriptors, err := os.ReadDir(dir + "/fd")
	if err != nil {
		t.Skip("cannot read /proc:", err)
	}
	lists, _ := filepath.Glob(dir + "/task/*/children")
	for _, path := range lists {
		list, _ := os.ReadFile(path)
		u.children += len(bytes.Fields(list))
	}
	statm, err := os.ReadFile(dir + "/statm")
	expect.NoError(t, err)
	pages, _ := strconv.Atoi(strings.Fields(string(statm))[1])
	u.descriptors = len(descriptors)
	u.residentMiB = pages * os.Getpagesize() >> 20
	return u
}

// waitForNoLeak waits until the session has no more descriptors or children, zombies included, than before.
func (s *session) waitForNoLeak(before resourceUsage) {
	s.t.Helper()
	before.descriptors += 4 // some are opened once, on first use
	waitUntil(s.t, fmt.Sprintf("usage to fall to %+v", before), func() (any, bool) {
		current := s.getResourceUsage()
		return current, current.descriptors <= before.descriptors && current.children <= before.children
	})
}
