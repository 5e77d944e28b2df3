//go:build agents && linux

package main

import (
	"os"
	"path/filepath"
	"testing"

	"magmux/cmd/magmux/agenttest/agents"
	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/expect"
)

// startClaude runs Claude Code through the offline launcher, and a scripted pilot that drives it.
func startClaude(t *testing.T, flags string) (*fixture, *process) {
	dir, err := agents.GetInstallDirectory()
	expect.NoError(t, err)
	claude, err := agents.FindByName("claude")
	expect.NoError(t, err)
	expect.NoError(t, agents.Install(dir, []agents.Agent{claude}, t.Output()))
	expect.NoError(t, buildProgram("../..", "./cmd/magmux/agenttest/offline"))
	expect.NoError(t, buildProgram(".", "./scripted"))

	r := startFixture(t, `exec "$OFFLINE" run -scratch "$PWD" -delay 0s claude --permission-mode manual `+flags,
		"OFFLINE="+filepath.Join(scratchDir, "offline"), "AGENTS_DIR="+dir)
	t.Cleanup(func() {
		if t.Failed() {
			screen, _ := r.client.Capture(newTestContext(t), sockapi.CaptureArgs{PaneArgs: client.ID(0)})
			t.Log(screen.Text)
		}
	})
	r.waitForAgentStatus("starting", "ready")
	return r, startProcess(t, []string{"MAGMUX_SOCK=" + r.client.Sock()},
		filepath.Join(scratchDir, "scripted"), os.Args[0], "--goal", "write three squares", "--steps", "3")
}

func (r *fixture) expectSquaresWritten() {
	r.t.Helper()
	expect.Equal(r.t, "squares.txt", r.readFile("project/squares.txt"), "1\n4\n9\n")
	expect.Equal(
		r.t, "counts", r.expectRunFinished(false, "1, 4 and 9").LedgerCounts, sockapi.LedgerCounts{Sent: 3, Done: 3},
	)
}

func TestClaudeCodeCompletesThreeSteps(t *testing.T) {
	r, p := startClaude(t, "--allowedTools Bash")
	p.expectExit(0)
	r.expectSquaresWritten()
}

func TestClaudeCodeWaitsForApprovalAtEachStep(t *testing.T) {
	r, p := startClaude(t, "")
	for _, soFar := range []string{"", "1\n", "1\n4\n"} {
		p.output = ""
		p.waitForOutput("▶ step")
		p.waitForOutput("waiting for you")
		expect.Equal(t, "squares.txt", r.readFile("project/squares.txt"), soFar)
		r.approveDialog()
	}
	p.expectExit(0)
	r.expectSquaresWritten()
}
