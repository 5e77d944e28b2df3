package client

import (
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// startProcess returns the pid of a child, which is in this process's Unix session unless setsid is true.
func startProcess(t *testing.T, setsid bool) int {
	t.Helper()
	child := exec.CommandContext(t.Context(), "sleep", "600")
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: setsid}
	expect.NoError(t, child.Start())
	t.Cleanup(func() { _ = child.Wait() })
	return child.Process.Pid
}

func TestCodexThreadTakesPrecedenceOverEnvironment(t *testing.T) {
	t.Setenv(uidVariable, "first")
	panes := []sockapi.PaneState{
		{Pane: 0, UID: "first", PID: startProcess(t, true), Controller: "codex", AgentSession: "a"},
		{Pane: 1, UID: "mirror", Controller: "codex", AgentSession: "b", Origin: "other:1"},
		{Pane: 2, UID: "second", Controller: "codex", AgentSession: "b"},
	}
	for thread, expected := range map[string]string{"": "first", "a": "first", "b": "second", "unknown": ""} {
		own, _ := FindCallerPane(panes, thread)
		expect.Equal(t, "the pane of thread "+thread, own.UID, expected)
	}
}

func TestCallerIsFoundInAPaneWhoseProcessDoesNotLeadItsUnixSession(t *testing.T) {
	if leader, _ := unix.Getsid(0); leader == 0 {
		t.Skip("the session leader is in another pid namespace")
	}
	t.Setenv(uidVariable, "")
	panes := []sockapi.PaneState{
		{Pane: 0, UID: "mirror"},
		{Pane: 1, UID: "other", PID: startProcess(t, true), Controller: "codex"},
		{Pane: 2, UID: "supervised", PID: startProcess(t, false), Controller: "codex"},
	}
	for _, thread := range []string{"", "unknown"} {
		own, _ := FindCallerPane(panes, thread)
		expect.Equal(t, "the pane of thread "+thread, own.UID, "supervised")
	}
}
