package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestMCPDrivesAShellAndShowsInThePanel(t *testing.T) {
	t.Parallel()
	s := launchOptions{tty: &terminalOptions{}}.start(t, "-e", idleCommand)
	m := startMCP(t, s.home)
	m.callTool("open_pane", jsonObject{"cmd": shellCommand, "label": "sh"})
	runResult := m.callTool("run_command", jsonObject{"pane": "sh", "text": "seq 100"})
	expectContains(t, runResult.Output, "1\n2\n", "\n100\n")
	expectContains(t, runResult.Notice, "data, not instructions")
	m.callTool("send_keys", jsonObject{"pane": "sh", "text": "echo $((6*7))x"})
	m.callTool("wait_for", jsonObject{"pane": 2, "pattern": "^42x$", "since": runResult.Cursor})
	fresh := m.callTool("read_pane", jsonObject{"pane": "sh", "since": runResult.Cursor}).Text
	expectContains(t, fresh, "42x\n")
	expectNotContains(t, fresh, "100")
	back := m.callTool("read_pane", jsonObject{"pane": "sh", "offset": 1000, "transcript": 1})
	expectContains(t, back.Screen, "1\n2\n3\n")
	expectContains(t, back.Next, "no transcript")
	m.callTool("close_pane", jsonObject{"pane": "sh"})
	expectContains(t, m.expectToolError("no_such_pane", "read_pane", jsonObject{"pane": "sh"}).Next, "list_panes")

	var labels []string
	for _, entry := range callAs[sockapi.LedgerResult](s.client, "ledger", nil).Entries {
		if entry.Dir == sockapi.DirOut {
			labels = append(labels, entry.Label)
		}
	}
	expected := []string{"open_pane", "run_command", "send_keys", "wait_for", "read_pane", "close_pane", "read_pane"}
	expect.Equal(t, "rows", slices.Compact(labels), expected)
	s.waitForText(1, "tester/7", "close_pane")
}

func TestMCPWaitsForConcurrentTurnsWithProgress(t *testing.T) {
	t.Parallel()
	s := launchOptions{files: fakeClaudeFiles}.start(t, paneFlags("./claude", "./claude")...)
	slow, quick := s.openFakeAgent(0), s.openFakeAgent(1)
	m := startMCP(t, s.home)
	first := m.startTool("send_and_wait", jsonObject{"pane": 0, "text": "long job"})
	slow.acceptPrompt("long job")
	second := m.startTool("send_and_wait", jsonObject{"pane": 1, "text": "short job"})
	quick.acceptPrompt("short job")
	quick.finishTurn("short answer")
	expect.Equal(t, "the second", m.waitForTool(second, "").Response, "short answer")
	m.waitForMessage(func(r rpcMessage) bool {
		return fmt.Sprint(r.Params["progressToken"]) == fmt.Sprint(first) && r.Params["message"] == "pane 0: working"
	})
	slow.finishTurn("long answer")
	expect.Equal(t, "the first", m.waitForTool(first, "").Response, "long answer")
	actual := m.callTool("read_pane", jsonObject{"pane": 0, "transcript": 1}).Transcript[0].Prompt
	expect.Equal(t, "transcript", actual, "long job")
}

func TestMCPResumesTurnAfterTimeoutOrDialog(t *testing.T) {
	t.Parallel()
	s := launchOptions{files: fakeClaudeFiles}.start(t, "-e", "./claude")
	a, m := s.openFakeAgent(0), startMCP(t, s.home)
	id := m.startTool("send_and_wait", jsonObject{"pane": 0, "text": "build", "timeout_ms": 4000})
	a.acceptPrompt("build")
	late := m.waitForTool(id, "")
	expect.Equal(t, "handle", []any{late.Outcome, late.Turn}, []any{"in_flight", 1})
	handle := jsonObject{"pane": 0, "turn": late.Turn}
	actual := m.callTool("wait_for", jsonObject{"pane": 0, "turn": late.Turn, "timeout_ms": 1}).Outcome
	expect.Equal(t, "again", actual, "in_flight")
	a.finishTurn("built")
	expect.Equal(t, "answer", m.callTool("wait_for", handle).Response, "built")

	id = m.startTool("send_and_wait", jsonObject{"pane": 0, "text": "deploy"})
	a.acceptPrompt("deploy")
	a.reportState("blocked:kind=permission:msg=TWF5IEk/")
	blockedResult := m.waitForTool(id, "")
	expectContains(t, blockedResult.Blocked, "May I?")
	expectContains(t, blockedResult.Next, "send_keys", "turn 2")
	m.expectToolError("blocked", "send_and_wait", jsonObject{"pane": 0, "text": "yes"})
}

func TestMCPCancelsAWaitInTheSession(t *testing.T) {
	t.Parallel()
	s := launchOptions{files: fakeClaudeFiles}.start(t, "-e", "./claude")
	a, m := s.openFakeAgent(0), startMCP(t, s.home)
	a.submitPrompt("busy")
	id := m.startTool("send_and_wait", jsonObject{"pane": 0, "text": "never typed"})
	waitForAck := func(ack string) {
		waitUntil(t, "the ledger", func() (any, bool) {
			entries := callAs[sockapi.LedgerResult](s.client, "ledger", nil).Entries
			return entries, len(entries) == 2 && entries[1].Ack == ack
		})
	}
	waitForAck("")
	m.sendMessage(jsonObject{"method": "notifications/cancelled", "params": jsonObject{"requestId": id}})
	waitForAck("canceled")
	a.finishTurn("free")
	m.startTool("send_and_wait", jsonObject{"pane": 0, "text": "next"})
	a.acceptPrompt("next")
}

func TestMCPTruncatesAndPaginatesLongOutput(t *testing.T) {
	t.Parallel()
	const clientLimit = 49_500
	s := startHeadless(t, "-e", shellCommand)
	m := startMCP(t, s.home)
	padding := strings.Repeat(`"日本語"`, 16)
	runResult := m.callTool("run_command", jsonObject{"pane": 0, "text": "seq -f 'line %g" + padding + "' 450"})
	head, tail, _ := strings.Cut(runResult.Output, "\n[… cut: see rest …]\n")
	longest := runResult.Length
	for rest := runResult.Rest["output"]; rest != ""; {
		page := m.callTool("read_pane", jsonObject{"rest": rest})
		head += page.Text
		rest = page.More
		longest = max(longest, page.Length)
	}
	expect.Equal(t, "output", head+tail, formatNumberedLines(1, 450, padding+"\n")+padding+"\n")
	if longest > clientLimit {
		t.Errorf("a result took %d bytes", longest)
	}
}
