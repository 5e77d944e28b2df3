package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

func TestMCPToolDefinitionsAreSmallAndAnnotated(t *testing.T) {
	t.Parallel()
	m := startMCP(t, newHome(t))
	listing := m.waitForReply(m.sendRequest("tools/list", jsonObject{})).Result
	if bytesPerToken := 3; len(listing) > 2500*bytesPerToken {
		t.Errorf("the definitions take %d bytes", len(listing))
	}
	var readOnly, destructive []string
	for _, tool := range decodeJSON[struct {
		Tools []struct {
			Name        string
			Meta        jsonObject `json:"_meta"`
			Annotations struct{ ReadOnlyHint, DestructiveHint bool }
		}
	}](t, listing).Tools {
		expect.Equal(t, tool.Name, tool.Meta, jsonObject{"anthropic/alwaysLoad": true})
		if tool.Annotations.ReadOnlyHint {
			readOnly = append(readOnly, tool.Name)
		}
		if tool.Annotations.DestructiveHint {
			destructive = append(destructive, tool.Name)
		}
	}
	expected := []string{"list_panes", "list_sessions", "read_pane", "request_session", "wait_for"}
	expect.Equal(t, "read-only", readOnly, expected)
	expected = []string{"close_pane", "open_pane", "run_command", "send_and_wait", "send_keys"}
	expect.Equal(t, "destructive", destructive, expected)
}

func TestMCPSurvivesInvalidInput(t *testing.T) {
	t.Parallel()
	home := newHome(t)
	log := filepath.Join(home, "log")
	m := startMCP(t, home, "MAGMUX_MCP_LOG="+log)
	for line, code := range map[string]int{
		`{"jsonrpc":"2.0","id":`: -32700, "\xff\x00": -32700, "{} {}": -32700,
		"42": -32600, "[]": -32600, "{}": -32600, strings.Repeat("x", 17<<20): -32600,
	} {
		m.writeLine(line + "\n")
		expect.Equal(t, "code", m.waitForReply(0).Error.Code, code)
	}
	actual := m.expectToolError("bad_request", "open_pane", jsonObject{"command": "top"}).Error
	expectContains(t, actual, `"command"`, "cmd")
	expectContains(t, m.expectToolError("bad_request", "send_and_wait", jsonObject{"pane": 0}).Error, "text")
	expectContains(t, m.expectToolError("bad_request", "read_pane", jsonObject{"pane": 1.5}).Error, "pane id or label")
	m.expectToolError("bad_request", "read_pane", jsonObject{"rest": "9@0"})
	logged, err := os.ReadFile(log)
	expect.NoError(t, err)
	expectContains(t, string(logged), "not JSON", "open_pane")
}

func TestMCPAnswersPendingRequestAfterEOF(t *testing.T) {
	t.Parallel()
	m := startMCP(t, newHome(t))
	id := m.startTool("list_sessions", nil)
	expect.NoError(t, m.in.Close())
	expectContains(t, m.waitForTool(id, "").Next, "request_session")
}

func TestMCPExplainsHowToStartSession(t *testing.T) {
	t.Parallel()
	type testCase struct{ env, advice string }
	runCases(t, map[string]testCase{
		"in a terminal": {"TMUX=", "Ask the user"}, "in tmux": {"TMUX=socket,1,0", "your own tmux tools"},
	}, func(t *testing.T, p testCase) {
		home := newHome(t)
		m := startMCP(t, home, p.env)
		expectContains(t, m.expectToolError("no_session", "list_panes", nil).Next, "request_session")
		request := m.callTool("request_session", jsonObject{"id": "work", "cmd": "echo 'a b'"})
		expect.Equal(t, "command", request.Command, binaryPath+` --id work -c -e 'echo '\''a b'\''' --sock-dir `+home)
		expectContains(t, request.Next, p.advice, "attach_session")
		expect.Equal(t, "sessions", len(m.callTool("list_sessions", nil).Sessions), 0)
	})
}

// startSessionIn starts a session named id whose socket is in dir.
func startSessionIn(t *testing.T, dir, id string) *session {
	t.Helper()
	s := launchOptions{env: []string{"MAGMUX_SOCK_DIR=" + dir}}.launch(t, "--id", id, "-e", idleCommand)
	s.sock = getSocketPath(dir, id)
	s.client = s.connect()
	return s
}

func TestMCPDiscoversSelectsAndReconnectsToSessions(t *testing.T) {
	t.Parallel()
	dir := newHome(t)
	early := startMCP(t, dir)
	early.expectToolError("no_session", "list_panes", nil)
	one := startSessionIn(t, dir, "one")
	expect.Equal(t, "the only session", early.callTool("list_panes", nil).ID, "one")

	two := startSessionIn(t, dir, "two")
	expect.Equal(t, "the host", startMCP(t, dir, "MAGMUX_SOCK="+two.sock).callTool("list_panes", nil).ID, "two")
	m := startMCP(t, dir)
	m.expectToolError("several_sessions", "list_panes", nil)
	expect.Equal(t, "sessions", len(m.callTool("list_sessions", nil).Sessions), 2)
	expect.Equal(t, "by pid", m.callTool("attach_session", jsonObject{"pid": one.pid()}).ID, "one")
	expect.Equal(t, "by socket", m.callTool("attach_session", jsonObject{"sock": one.sock}).ID, "one")
	expect.Equal(t, "by id", m.callTool("attach_session", jsonObject{"id": "two"}).ID, "two")
	m.expectToolError("no_session", "attach_session", jsonObject{"id": "three"})
	expect.Equal(t, "after a failure", m.callTool("list_panes", nil).ID, "two")

	two.terminate()
	waitUntil(t, "the server to report no_session", func() (any, bool) {
		reply := string(m.waitForReply(m.startTool("list_panes", nil)).Result)
		return reply, strings.Contains(reply, "no_session")
	})
	startSessionIn(t, dir, "two")
	expect.Equal(t, "after a restart", m.callTool("list_panes", nil).ID, "two")
}

func TestMCPNeverDrivesItsOwnPane(t *testing.T) {
	t.Parallel()
	const bare = `env -i MAGMUX_SOCK_DIR="$HOME"`
	runCases(t, map[string]string{
		"inherited": "env",
		"bare":      bare,
		"detached":  "setsid -w " + bare,
	}, func(t *testing.T, wrapper string) {
		requireProgram(t, strings.Fields(wrapper)[0])
		s := startHeadless(t, "-e", formatMCPPipeCommand(wrapper), "--label", "me", "-e", "exec cat")
		startSessionIn(t, s.home, "another")
		m := s.connectPaneMCP()
		for _, pane := range []any{0, "0", "me"} {
			for _, tool := range []string{"send_keys", "send_and_wait", "run_command"} {
				m.expectToolError("own_pane", tool, jsonObject{"pane": pane, "text": "hello"})
			}
			m.expectToolError("own_pane", "close_pane", jsonObject{"pane": pane})
			m.expectToolError("own_pane", "wait_for", jsonObject{"panes": []any{1, pane}})
		}
		actual := []bool{
			m.callTool("read_pane", jsonObject{"pane": "me"}).Self,
			m.callTool("list_panes", nil).Panes[1].Self,
		}
		expect.Equal(t, "self", actual, []bool{true, false})
		m.callTool("close_pane", jsonObject{"pane": 1})
		m.expectToolError("bad_request", "wait_for", nil)
	})
}
