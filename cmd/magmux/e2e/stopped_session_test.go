package e2e

import (
	"syscall"
	"testing"

	"magmux/sockapi/expect"
)

func TestCommandLineReportsAStoppedSession(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	w.expectOutput(`magmux start -s work -e 'echo $PPID >pid; exec cat'
		magmux start -s healthy -e cat`, "work\nhealthy\n")
	pid := w.waitForPID("pid")
	longWait := w.launch(`magmux wait healthy:0 --text late`)
	expect.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	defer func() { _ = syscall.Kill(pid, syscall.SIGCONT) }()

	var commands []*session
	for _, command := range []string{
		"capture work:0", "send -s work 0 lost", "wait -s work --exit", "events -s work", "kill work",
	} {
		commands = append(commands, w.launch("magmux "+command))
	}
	for _, command := range commands {
		result := command.waitForExit()
		expectContains(t, result.stderr, "session work", "not responding")
		expect.Equal(t, "status", result.status, 121)
	}

	// Neither the send nor the kill was left queued in the socket.
	expect.NoError(t, syscall.Kill(pid, syscall.SIGCONT))
	w.expectOutput(`magmux send work:0 typed; magmux wait work:0 --text 'typed|lost'`, "typed\n")
	w.expectOutput(`magmux send healthy:0 late`, "")
	expect.Equal(t, "the wait on the healthy session", longWait.waitForExit(), processResult{stdout: "late\n"})
}

func TestMCPReportsAStoppedSession(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-e", "cat")
	m := startMCP(t, s.home)
	m.callTool("list_panes", nil)
	s.sendSignal(syscall.SIGSTOP)
	defer s.sendSignal(syscall.SIGCONT)
	read := m.startTool("read_pane", jsonObject{"pane": 0})
	wait := m.startTool("wait_for", jsonObject{"pane": 0, "until": "exit"})
	m.waitForTool(read, "not_responding")
	m.waitForTool(wait, "not_responding")
	s.sendSignal(syscall.SIGCONT)
	m.callTool("read_pane", jsonObject{"pane": 0})
}
