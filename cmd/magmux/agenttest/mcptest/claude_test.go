//go:build agents && linux

package mcptest

import (
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"magmux/cmd/magmux/agenttest/agents"
	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/expect"
)

func TestClaudeCodeOpensAndDrivesAnother(t *testing.T) {
	claude, err := agents.FindByName("claude")
	expect.NoError(t, err)
	installed, err := agents.GetInstallDirectory()
	expect.NoError(t, err)
	expect.NoError(t, agents.Install(installed, []agents.Agent{claude}, io.Discard))
	dir := createScratchDir(t)
	demo := Demo{
		Dir: dir, Magmux: buildProgram(t, dir, "magmux/cmd/magmux"),
		Offline: buildProgram(t, dir, "magmux/cmd/magmux/agenttest/offline"),
	}
	driver, err := demo.Prepare()
	expect.NoError(t, err)
	ctx, session := startSession(t, demo.Magmux, dir, driver, "AGENTS_DIR="+installed)
	_, err = WaitForDriver(ctx, session)
	expect.NoError(t, err)
	_, err = demo.Check()
	expect.NoError(t, err)

	ledger, err := session.Ledger(ctx, sockapi.LedgerArgs{})
	expect.NoError(t, err)
	var rows []string
	for _, entry := range ledger.Entries {
		if entry.Dir == sockapi.DirIn {
			rows = append(rows, fmt.Sprint(entry.Outcome, ": ", entry.Text))
		} else {
			rows = append(rows, entry.Label+" "+entry.Ack)
		}
	}
	answers := []string{"I wrote squares.txt.", "It holds " + squares + "."}
	expected := []string{
		"open_pane ok", "send_and_wait ok", "finished: " + answers[0], "send_and_wait ok", "finished: " + answers[1],
	}
	if !slices.Equal(rows, expected) {
		t.Errorf("the ledger has %q, expected %q", rows, expected)
	}
	panel, err := session.Capture(ctx, sockapi.CaptureArgs{PaneArgs: client.ID(1)})
	expect.NoError(t, err)
	for _, part := range []string{"claude-code/" + claude.Version, "▶", "open_pane", "send_and_wait", "◀", answers[1]} {
		if !strings.Contains(panel.Text, part) {
			t.Errorf("the panel lacks %q", part)
		}
	}

	offered := findOfferedTools(t, demo.getScratch("driver"), answers[1])
	for tool, expected := range map[string]bool{
		"Bash": false, "Write": false, "Edit": false,
		"mcp__magmux__open_pane": true, "mcp__magmux__send_and_wait": true, "mcp__magmux__read_pane": true,
	} {
		if slices.Contains(offered, tool) != expected {
			t.Errorf("the driver's model should have %s: %t; it has %q", tool, expected, offered)
		}
	}
}

// findOfferedTools returns the tools of each model request that contains text.
func findOfferedTools(t *testing.T, scratch agents.Scratch, text string) (names []string) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(string(scratch), "request-*.json"))
	expect.NoError(t, err)
	for _, path := range paths {
		body, err := os.ReadFile(path)
		expect.NoError(t, err)
		var request struct{ Tools []struct{ Name string } }
		if strings.Contains(string(body), text) && json.Unmarshal(body, &request, sockapi.LenientDecodeOptions) == nil {
			for _, tool := range request.Tools {
				names = append(names, tool.Name)
			}
		}
	}
	return names
}
