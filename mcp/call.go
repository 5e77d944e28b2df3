package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

const (
	// defaultTimeout comes before the 120 s after which Claude Code stops waiting for a call.
	defaultTimeout = 100 * time.Second
	// responseTimeout bounds a request for a verb that does not wait.
	responseTimeout  = 10 * time.Second
	progressInterval = time.Second
)

// A toolCall is one invocation of a tool.
type toolCall struct {
	*server
	selector *sessionSelector
	request  *sdk.CallToolRequest
	// toolName is the name under which the control panel shows it.
	toolName string
	// advice, if set, is the recommended next step for the model.
	advice string
	// hasPaneText is set once the result may contain a pane's output.
	hasPaneText bool
}

func (s *server) newHandler(t tool) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		c := &toolCall{server: s, selector: s.callers.getSelector(request), request: request, toolName: t.name}
		value, err := t.run(ctx, c, request.Params.Arguments)
		if err != nil {
			f := c.classifyError(err)
			s.log.Info("call failed", "tool", t.name, "code", string(f.Code))
			return c.buildResult(f, true)
		}
		s.log.Debug("call", "tool", t.name)
		return c.buildResult(value, false)
	}
}

// getClientName is how the caller shows in the control panel, as in claude-code/2.1.
func (c *toolCall) getClientName() string {
	info := c.request.ClientInfo()
	if info == nil || info.Name == "" {
		return "mcp"
	}
	return strings.TrimSuffix(info.Name+"/"+info.Version, "/")
}

// connect returns the default session's connection. It fails if one of driven is the caller's own pane.
func (c *toolCall) connect(ctx context.Context, driven ...sockapi.PaneRef) (*connection, error) {
	conn, hasMoved, err := c.selector.getCurrentConnection(ctx, c.getClientName)
	if err != nil {
		return nil, err
	}
	if hasMoved && len(driven) > 0 {
		return nil, sockapi.NoSuchPane.Errorf(
			"your pane has been moved to session %s, where ids and labels name other panes",
			sockapi.SessionName(conn.Sock()))
	}
	return conn, conn.rejectOwnPane(driven)
}

// callVerb calls a verb that does not wait for a pane, with responseTimeout in case the session is hung.
func callVerb[A, R any](ctx context.Context, conn *connection, verb sockapi.Verb[A, R], args A) (R, error) {
	ctx, stop := context.WithTimeout(ctx, responseTimeout)
	defer stop()
	return client.Call(ctx, conn.Client, verb, args)
}

// A waiter points to the arguments of a verb that waits.
type waiter[A any] interface {
	*A
	sockapi.Waiter
}

// callWaitingVerb performs a verb that waits for one of panes, with the default timeout and progress reports.
func callWaitingVerb[A, R any, W waiter[A]](
	ctx context.Context, c *toolCall, verb sockapi.Verb[A, R], args W, panes ...sockapi.PaneRef,
) (result R, err error) {
	conn, err := c.connect(ctx, panes...)
	if err != nil {
		return result, err
	}
	limit := args.GetTimeoutArgs()
	if limit.TimeoutMS == 0 {
		limit.TimeoutMS = int(defaultTimeout.Milliseconds())
	}
	// The session rejects a timeout that is out of range.
	if span := time.Duration(limit.TimeoutMS)*time.Millisecond + responseTimeout; span > responseTimeout {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, span)
		defer stop()
	}
	defer c.reportProgress(ctx, conn, panes)()
	c.hasPaneText = true
	return client.Call(ctx, conn.Client, verb, *args)
}

// reportProgress reports the panes' activity until stop is called. No report is sent after stop returns.
func (c *toolCall) reportProgress(ctx context.Context, conn *connection, panes []sockapi.PaneRef) (stop func()) {
	token := c.request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for count := 1.0; ; count++ {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressInterval):
			}
			if list, err := conn.List(ctx); err == nil {
				report := &sdk.ProgressNotificationParams{
					ProgressToken: token,
					Progress:      count,
					Message:       describeActivity(list.Panes, panes),
				}
				_ = c.request.Session.NotifyProgress(ctx, report) // a lost progress report is harmless
			}
		}
	})
	return func() {
		cancel()
		reporter.Wait()
	}
}

func describeActivity(all []sockapi.PaneState, refs []sockapi.PaneRef) string {
	var parts []string
	for _, p := range all {
		isTarget := func(ref sockapi.PaneRef) bool { return ref.Matches(p) || !ref.IsSet && !p.Closed && !p.Control }
		if !slices.ContainsFunc(refs, isTarget) {
			continue
		}
		activity := string(p.State)
		if p.Agent != "" {
			activity = p.Agent
		}
		if p.State == sockapi.Running && p.Tool != "" {
			activity += ", last tool " + p.Tool
		}
		parts = append(parts, fmt.Sprintf("pane %d: %s", p.Pane, activity))
	}
	return strings.Join(parts, "; ")
}
