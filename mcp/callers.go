package mcp

import (
	"context"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

// Codex's daemon starts one server for all its panes, so there the server's ancestors and environment say
// nothing about a call. Each call names its thread, which is the agentSession of the caller's pane.

const (
	// maxCallers bounds the threads whose connections are kept.
	maxCallers = 64
	// threadTimeout is how long a call waits for a pane in its first turn to report its thread.
	threadTimeout, threadPollInterval = 2 * time.Second, 50 * time.Millisecond
)

// A callerCache has the session selector of each Codex thread that has made a call.
type callerCache struct {
	mu sync.Mutex
	// recent is ordered from least to most recently used.
	recent []*sessionSelector
}

// getSelector returns the state of the request's caller. Requests that name no thread share one.
func (c *callerCache) getSelector(request *sdk.CallToolRequest) *sessionSelector {
	thread, _ := request.Params.Meta["threadId"].(string)
	c.mu.Lock()
	defer c.mu.Unlock()
	found := &sessionSelector{thread: thread}
	if index := slices.IndexFunc(c.recent, func(s *sessionSelector) bool { return s.thread == thread }); index >= 0 {
		found = c.recent[index]
		c.recent = slices.Delete(c.recent, index, index+1)
	} else if len(c.recent) == maxCallers {
		c.recent[0].close()
		c.recent = c.recent[1:]
	}
	c.recent = append(c.recent, found)
	return found
}

func (c *callerCache) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.recent {
		s.close()
	}
}

// findThreadSocket returns the socket of the session with the thread's pane, or "" if there is none.
func findThreadSocket(ctx context.Context, thread string) string {
	for deadline := time.Now().Add(threadTimeout); ; {
		all, _ := client.Sessions(ctx, "") // connecting to the default session reports the error
		isPending := false
		for _, session := range all {
			if _, found := client.FindThreadPane(session.Panes, thread); found {
				return session.Sock
			}
			isPending = isPending || slices.ContainsFunc(session.Panes, isCodexWithoutThread)
		}
		if !isPending || time.Now().After(deadline) {
			return ""
		}
		select {
		case <-ctx.Done():
			return ""
		case <-time.After(threadPollInterval):
		}
	}
}

func isCodexWithoutThread(p sockapi.PaneState) bool {
	return p.Controller == "codex" && p.Agent == "working" && p.AgentSession == ""
}
