package mcp

import (
	"bufio"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"slices"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
	"magmux/sockapi/sockettest"
)

// A testClient is a client of a server whose session accepts connections and never replies.
type testClient struct {
	t      *testing.T
	input  *io.PipeWriter
	output *bufio.Reader
}

func startTestServer(t *testing.T, protocolVersion string) *testClient {
	directory := sockettest.CreateDirectory(t)
	listener, err := net.Listen("unix", sockapi.SocketPath(directory, "1"))
	expect.NoError(t, err)
	t.Setenv("MAGMUX_SOCK", listener.Addr().String())
	t.Setenv("MAGMUX_PANE_UID", "")
	inputReader, inputWriter := io.Pipe()
	outputReader, outputWriter, err := os.Pipe()
	expect.NoError(t, err)
	go func() {
		_ = Serve(t.Context(), inputReader, outputWriter, "test", slog.New(slog.DiscardHandler))
		_ = outputWriter.Close()
	}()
	t.Cleanup(func() {
		_, _, _ = inputWriter.Close(), outputReader.Close(), listener.Close()
	})
	c := &testClient{t, inputWriter, bufio.NewReader(outputReader)}
	c.writeLine(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,`+
		`"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`, protocolVersion)
	c.expectLine("0")
	return c
}

func (c *testClient) writeLine(format string, args ...any) {
	_, err := fmt.Fprintf(c.input, format+"\n", args...)
	expect.NoError(c.t, err)
}

// expectLine compares the next line with a summary: the id of a response and any error code, or a sorted list of those.
func (c *testClient) expectLine(expected string) {
	c.t.Helper()
	line, err := c.output.ReadBytes('\n')
	expect.NoError(c.t, err)
	expect.Equal(c.t, string(line), c.summarizeResponse(line), expected)
}

func (c *testClient) summarizeResponse(value jsontext.Value) string {
	var batch []jsontext.Value
	if json.Unmarshal(value, &batch) == nil {
		var summaries []string
		for _, response := range batch {
			summaries = append(summaries, c.summarizeResponse(response))
		}
		slices.Sort(summaries)
		return fmt.Sprint(summaries)
	}
	var response struct {
		ID     jsontext.Value
		Error  struct{ Code int }
		Result struct{ StructuredContent struct{ Error string } }
	}
	expect.NoError(c.t, json.Unmarshal(value, &response, sockapi.DecodeOptions))
	if response.Error.Code != 0 {
		return fmt.Sprint(response.ID, ":", response.Error.Code)
	}
	return response.ID.String() + response.Result.StructuredContent.Error
}

func (c *testClient) expectEndOfOutput() {
	c.t.Helper()
	expect.NoError(c.t, c.input.Close())
	rest, err := io.ReadAll(c.output)
	expect.NoError(c.t, err)
	expect.Equal(c.t, "the rest of the output", string(rest), "")
}

const (
	ping         = `{"jsonrpc":"2.0","id":%d,"method":"ping"}`
	initialized  = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	cancellation = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`
	waitForExit  = `{"jsonrpc":"2.0","id":%d,"method":"tools/call",` +
		`"params":{"name":"wait_for","arguments":{"until":"exit"}}}`
)

func TestBatchGetsOneListOfResponses(t *testing.T) {
	c := startTestServer(t, batchProtocolVersion)
	c.writeLine("[" + initialized + "]")
	c.writeLine("["+ping+","+ping+",42,"+ping+"]", 1, 2, 2)
	c.expectLine("[1 2 2:-32600 null:-32600]")
	c.writeLine("[]")
	c.expectLine("null:-32600")
	c.writeLine("["+waitForExit+","+ping+","+cancellation+"]", 3, 4, 3)
	c.expectLine("[4]")
	c.expectEndOfOutput()
}

func TestBatchIsRefusedInLaterProtocolVersions(t *testing.T) {
	c := startTestServer(t, "2025-06-18")
	c.writeLine("["+ping+"]", 1)
	c.expectLine("null:-32600")
	c.expectEndOfOutput()
}

func TestCanceledRequestGetsNoResponse(t *testing.T) {
	c := startTestServer(t, "2025-11-25")
	c.writeLine(waitForExit, 1)
	c.writeLine(cancellation, 1)
	c.writeLine(cancellation, 2) // too early, so it is ignored
	c.writeLine(ping, 2)
	c.expectLine("2")
	c.expectEndOfOutput()
}

func TestToolRefusesAnArgumentThatIsNotUTF8(t *testing.T) {
	c := startTestServer(t, "2025-11-25")
	for _, text := range []string{"\xfc", `\udcfc`} {
		c.writeLine(`{"jsonrpc":"2.0","id":1,"method":"tools/call",`+
			`"params":{"name":"open_pane","arguments":{"cmd":"%s"}}}`, text)
		c.expectLine("1cmd: the string is not valid UTF-8")
	}
}
