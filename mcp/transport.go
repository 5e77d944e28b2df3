package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"magmux/sockapi"
)

const (
	// drainTimeout is how long open calls have once the input has ended, so that requests can be piped in.
	drainTimeout = time.Second
	// batchProtocolVersion is the only version of MCP that has batches.
	batchProtocolVersion = "2025-03-26"
)

// A lineTransport replaces the SDK's transport, which ends at the first invalid line.
type lineTransport struct {
	in  *bufio.Reader
	log *slog.Logger
	// protocolVersion is the one that the client asked for. Only receive uses it.
	protocolVersion string

	messages chan jsonrpc.Message
	closed   chan struct{}
	closing  sync.Once

	pending pendingRequests
	// pendingLines counts the lines whose output has not been written.
	pendingLines sync.WaitGroup

	writeMu sync.Mutex
	out     io.Writer
}

func newLineTransport(in io.Reader, out io.Writer, log *slog.Logger) *lineTransport {
	return &lineTransport{
		in: bufio.NewReader(in), out: out, log: log, messages: make(chan jsonrpc.Message), closed: make(chan struct{}),
	}
}

func (t *lineTransport) Connect(context.Context) (sdk.Connection, error) {
	go t.receive()
	return t, nil
}

func (t *lineTransport) receive() {
	defer close(t.messages)
	defer t.waitForResponses()
	for {
		line, err := t.readLine()
		for _, message := range t.decodeLine(line) {
			select {
			case t.messages <- message:
			case <-t.closed:
				return
			}
		}
		if err != nil {
			return
		}
	}
}

// readLine keeps no more of a line than shows that it is too long.
func (t *lineTransport) readLine() (line []byte, err error) {
	for {
		part, err := t.in.ReadSlice('\n')
		if len(line) <= sockapi.MaxLineBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// decodeLine returns the messages of a line for the server, and itself answers those that are invalid.
func (t *lineTransport) decodeLine(text []byte) (messages []jsonrpc.Message) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil
	}
	values, isBatch, failure := t.splitLine(text)
	if failure != nil {
		_ = t.writeLine(t.encodeFailure(nil, failure)) // the SDK's next write detects a broken pipe
		return nil
	}
	t.pendingLines.Add(1)
	line := &inputLine{isBatch: isBatch, remaining: len(values)}
	for _, value := range values {
		message, failure := t.registerMessage(value, line)
		if failure != nil {
			_ = t.complete(line, t.encodeFailure(value, failure)) // as above
		} else {
			messages = append(messages, message)
		}
	}
	return messages
}

func (t *lineTransport) splitLine(text jsontext.Value) (values []jsontext.Value, isBatch bool, _ *jsonrpc.Error) {
	switch {
	case len(text) > sockapi.MaxLineBytes:
		message := fmt.Sprintf("the line is longer than %d MiB", sockapi.MaxLineBytes>>20)
		return nil, false, newInvalidRequestError(message)
	case !text.IsValid(sockapi.LenientDecodeOptions): // a tool refuses invalid UTF-8, and names the argument
		return nil, false, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON"}
	case text.Kind() != jsontext.KindBeginArray:
		return []jsontext.Value{text}, false, nil
	case t.protocolVersion != batchProtocolVersion:
		return nil, false, newInvalidRequestError("a batch needs protocol version " + batchProtocolVersion)
	case json.Unmarshal(text, &values, sockapi.LenientDecodeOptions) != nil || len(values) == 0:
		return nil, false, newInvalidRequestError("the batch is empty")
	}
	return values, true, nil
}

// registerMessage decodes one message of line, and records whether it needs a response.
func (t *lineTransport) registerMessage(value jsontext.Value, line *inputLine) (jsonrpc.Message, *jsonrpc.Error) {
	message, err := jsonrpc.DecodeMessage(value)
	if err != nil {
		return nil, newInvalidRequestError("this is not a JSON-RPC 2.0 message")
	}
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case !isRequest || !request.IsCall():
		_ = t.complete(line, nil) // the SDK's next write detects a broken pipe
	case !t.pending.add(request.ID, line):
		return nil, newInvalidRequestError("a request with this id is in progress")
	case request.Method == "initialize" && t.protocolVersion == "":
		var params struct{ ProtocolVersion string }
		_ = json.Unmarshal(request.Params, &params, sockapi.LenientDecodeOptions) // the SDK refuses bad parameters
		t.protocolVersion = params.ProtocolVersion
	}
	return message, nil
}

func newInvalidRequestError(message string) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: message}
}

// encodeFailure returns an error response with the id of request, or with null if it has none.
func (t *lineTransport) encodeFailure(request jsontext.Value, failure *jsonrpc.Error) jsontext.Value {
	t.log.Warn("skipped a message", "why", failure.Message)
	var envelope struct{ ID jsontext.Value }
	_ = json.Unmarshal(request, &envelope, sockapi.LenientDecodeOptions)
	return encodeJSON(struct {
		Version string         `json:"jsonrpc"`
		ID      jsontext.Value `json:"id"`
		Error   *jsonrpc.Error `json:"error"`
	}{"2.0", envelope.ID, failure})
}

func (t *lineTransport) waitForResponses() {
	answered := make(chan struct{})
	go func() {
		t.pendingLines.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(drainTimeout):
	}
}

func (t *lineTransport) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-t.messages:
		if ok {
			return message, nil
		}
	case <-t.closed:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	return nil, io.EOF
}

func (t *lineTransport) Write(_ context.Context, message jsonrpc.Message) error {
	encoded, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if response, ok := message.(*jsonrpc.Response); ok {
		switch line, canceled := t.pending.remove(response.ID); {
		case canceled:
			return t.complete(line, nil)
		case line != nil:
			return t.complete(line, encoded)
		}
	}
	return t.writeLine(encoded)
}

// DropResponse is called by the SDK when the client cancels a request, to which MCP has no response sent.
func (t *lineTransport) DropResponse(id jsonrpc.ID) { t.pending.cancel(id) }

// complete records the response to a message of line, and writes the line's output after its last message.
func (t *lineTransport) complete(line *inputLine, response jsontext.Value) error {
	output, done := t.pending.complete(line, response)
	if done {
		defer t.pendingLines.Done()
	}
	if output == nil {
		return nil
	}
	return t.writeLine(output)
}

func (t *lineTransport) writeLine(line []byte) error {
	t.writeMu.Lock()
	defer t.writeMu.Unlock()
	_, err := t.out.Write(append(line, '\n'))
	return err
}

func (t *lineTransport) Close() error {
	t.closing.Do(func() { close(t.closed) })
	return nil
}

func (*lineTransport) SessionID() string { return "" }
