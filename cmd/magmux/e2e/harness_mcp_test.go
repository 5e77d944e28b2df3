package e2e

import (
	"bufio"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// An mcpClient sends raw JSON-RPC to magmux mcp, so that tests can check every byte.
type mcpClient struct {
	t      *testing.T
	in     io.WriteCloser
	out    *os.File
	lines  *bufio.Reader
	lastID int
	unread []rpcMessage
}

type rpcMessage struct {
	JSONRPC string
	ID      int
	Method  string
	Params  jsonObject
	Result  jsontext.Value
	Error   struct{ Code int }
}

// startMCP runs a server that looks for sessions in dir. It must exit with 0 when its stdin closes.
func startMCP(t *testing.T, dir string, env ...string) *mcpClient {
	t.Helper()
	trackSources()
	server := exec.Command(binaryPath, "mcp")
	server.Env = append([]string{"MAGMUX_SOCK_DIR=" + dir, "GORACE=atexit_sleep_ms=0"}, env...)
	in, err := server.StdinPipe()
	expect.NoError(t, err)
	out, err := server.StdoutPipe()
	expect.NoError(t, err)
	expect.NoError(t, server.Start())
	t.Cleanup(func() {
		_ = in.Close()
		expect.NoError(t, server.Wait())
	})
	return initializeMCP(t, in, out.(*os.File))
}

// formatMCPPipeCommand returns a pane command that serves MCP on two named pipes, for connectPaneMCP.
func formatMCPPipeCommand(wrapper string) string {
	return fmt.Sprintf("mkfifo in out; echo >piped; %s %s mcp <in >out; %s", wrapper, binaryPath, idleCommand)
}

func (s *session) connectPaneMCP() *mcpClient {
	s.t.Helper()
	s.waitForFile("piped")
	in, err := os.OpenFile(s.path("in"), os.O_WRONLY, 0)
	expect.NoError(s.t, err)
	out, err := os.Open(s.path("out"))
	expect.NoError(s.t, err)
	s.t.Cleanup(func() { _, _ = in.Close(), out.Close() })
	return initializeMCP(s.t, in, out)
}

func initializeMCP(t *testing.T, in io.WriteCloser, out *os.File) *mcpClient {
	t.Helper()
	m := &mcpClient{t: t, in: in, out: out, lines: bufio.NewReader(out)}
	m.waitForReply(m.sendRequest("initialize", jsonObject{
		"protocolVersion": "2025-11-25",
		"capabilities":    jsonObject{},
		"clientInfo":      jsonObject{"name": "tester", "version": "7"},
	}))
	m.sendMessage(jsonObject{"method": "notifications/initialized"})
	return m
}

func (m *mcpClient) writeLine(line string) {
	m.t.Helper()
	_, err := io.WriteString(m.in, line+"\n")
	expect.NoError(m.t, err)
}

func (m *mcpClient) sendMessage(message jsonObject) {
	m.t.Helper()
	message["jsonrpc"] = "2.0"
	line, err := json.Marshal(message, sockapi.EncodeOptions)
	expect.NoError(m.t, err)
	m.writeLine(string(line))
}

func (m *mcpClient) sendRequest(method string, params jsonObject) int {
	m.t.Helper()
	m.lastID++
	m.sendMessage(jsonObject{"id": m.lastID, "method": method, "params": params})
	return m.lastID
}

// waitForMessage returns the first message that matches. The others stay in m.unread.
func (m *mcpClient) waitForMessage(match func(rpcMessage) bool) rpcMessage {
	m.t.Helper()
	_ = m.out.SetReadDeadline(time.Now().Add(testTimeout)) // macOS has no deadlines on named pipes
	for {
		if i := slices.IndexFunc(m.unread, match); i >= 0 {
			found := m.unread[i]
			m.unread = slices.Delete(m.unread, i, i+1)
			return found
		}
		line, err := m.lines.ReadBytes('\n')
		expect.NoError(m.t, err)
		message := decodeJSON[rpcMessage](m.t, line)
		expect.Equal(m.t, "the JSON-RPC version on stdout", message.JSONRPC, "2.0")
		m.unread = append(m.unread, message)
	}
}

func (m *mcpClient) waitForReply(id int) rpcMessage {
	m.t.Helper()
	return m.waitForMessage(func(r rpcMessage) bool { return r.ID == id && r.Method == "" })
}

// startTool calls a tool without waiting. Its id is also its progress token.
func (m *mcpClient) startTool(tool string, args jsonObject) int {
	m.t.Helper()
	meta := jsonObject{"progressToken": m.lastID + 1}
	return m.sendRequest("tools/call", jsonObject{"name": tool, "arguments": args, "_meta": meta})
}

// A toolResult has the fields of any tool's result.
type toolResult struct {
	Code, Error, Next, Notice              string
	ID, Command, Outcome, Response         string
	Blocked, Output, Screen, Text, More    string
	Turn, Cursor, ExitCode, Offset, Length int
	Self                                   bool
	Rest                                   map[string]string
	Panes, Sessions                        []toolResult
	Transcript                             []struct{ Prompt, Response string }
}

// waitForTool returns a call's result, which must be an error with code, or a success if code is "".
func (m *mcpClient) waitForTool(id int, code string) toolResult {
	m.t.Helper()
	reply := decodeJSON[struct {
		IsError           bool
		Content           []struct{ Text string }
		StructuredContent toolResult
	}](m.t, m.waitForReply(id).Result)
	result := reply.StructuredContent
	text := reply.Content[0].Text
	expect.Equal(m.t, "the text", decodeJSON[toolResult](m.t, []byte(text)), result)
	if result.Code != code || reply.IsError != (code != "") || reply.IsError && result.Next == "" {
		m.t.Fatalf("expected the code %q, and a next field with any error, in %.2000s", code, text)
	}
	result.Length = len(text)
	return result
}

func (m *mcpClient) callTool(tool string, args jsonObject) toolResult {
	m.t.Helper()
	return m.waitForTool(m.startTool(tool, args), "")
}

func (m *mcpClient) expectToolError(code, tool string, args jsonObject) toolResult {
	m.t.Helper()
	return m.waitForTool(m.startTool(tool, args), code)
}
