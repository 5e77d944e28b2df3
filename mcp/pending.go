package mcp

import (
	"encoding/json/jsontext"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// An inputLine collects the responses to one line of input: a message, or a batch of them.
type inputLine struct {
	isBatch bool
	// remaining counts the messages of the line that pendingRequests has not completed.
	remaining int
	responses []jsontext.Value
}

// pendingRequests has the requests that the server has not answered. The zero value is empty.
type pendingRequests struct {
	mu       sync.Mutex
	lines    map[jsonrpc.ID]*inputLine
	canceled map[jsonrpc.ID]bool
}

// add records a request of line. It reports false if a pending request has the same id.
func (p *pendingRequests) add(id jsonrpc.ID, line *inputLine) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lines == nil {
		p.lines, p.canceled = map[jsonrpc.ID]*inputLine{}, map[jsonrpc.ID]bool{}
	}
	if p.lines[id] != nil {
		return false
	}
	p.lines[id] = line
	return true
}

// cancel has the response to a pending request discarded.
func (p *pendingRequests) cancel(id jsonrpc.ID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lines[id] != nil {
		p.canceled[id] = true
	}
}

// remove returns the line of a request, or nil if it was not pending.
func (p *pendingRequests) remove(id jsonrpc.ID) (line *inputLine, canceled bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	line, canceled = p.lines[id], p.canceled[id]
	delete(p.lines, id)
	delete(p.canceled, id)
	return line, canceled
}

// complete records the response to one message of line, or nil for none. After the line's
// last message it reports done, with the output for the whole line if there is any.
func (p *pendingRequests) complete(line *inputLine, response jsontext.Value) (output jsontext.Value, done bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if response != nil {
		line.responses = append(line.responses, response)
	}
	line.remaining--
	switch {
	case line.remaining > 0 || len(line.responses) == 0:
		return nil, line.remaining == 0
	case line.isBatch:
		return encodeJSON(line.responses), true
	}
	return line.responses[0], true
}
