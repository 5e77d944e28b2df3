package eventloop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"magmux/model/effect"
	"magmux/model/settings"
	"magmux/sockapi"
)

const (
	hookTimeout     = 30 * time.Second
	maxRunningHooks = 8
	// maxShutdownHooks replaces maxRunningHooks during shutdown, when there is no time to queue.
	maxShutdownHooks = 64
	maxPendingHooks  = 1024
	// bellCooldown follows each bell hook. Starting a process blocks the session's thread, so a flood of bells must
	// not start them continuously.
	bellCooldown = 250 * time.Millisecond
	// maxHookFailures is how many failures are reported again when the session ends.
	maxHookFailures = 5
)

// A hookDispatcher is the part of dispatcher that a hookRunner uses.
type hookDispatcher interface {
	Go(task func())
	reportFailure(text string)
}

// A hookGroup identifies hooks that run one at a time, in event order. Each pane has a group, and all bells share
// another, so that they delay no other hook.
type hookGroup struct {
	isBell bool
	pane   sockapi.PaneID
}

func getHookGroup(e effect.RunHook) hookGroup {
	if e.Event.Event == settings.OnBell {
		return hookGroup{isBell: true}
	}
	return hookGroup{pane: e.Event.Pane}
}

// A hookRunner schedules hook commands, and limits their number and duration.
type hookRunner struct {
	dispatcher hookDispatcher
	// filterEnv returns the environment to run a hook with. It may block.
	filterEnv func(env []string) []string
	timeout   time.Duration
	// ctx is canceled to kill every running hook.
	ctx             context.Context
	cancel          context.CancelCauseFunc
	shutdownStarted chan struct{}
	// unfinished counts the pending and running hooks.
	unfinished sync.WaitGroup

	mu           sync.Mutex
	pending      []effect.RunHook
	running      []hookGroup
	ignoresOrder bool
	// failures are kept for shutDown, because no terminal may be attached when they occur.
	failures []string
}

func newHookRunner(d hookDispatcher, filterEnv func([]string) []string, timeout time.Duration) *hookRunner {
	r := &hookRunner{dispatcher: d, filterEnv: filterEnv, timeout: timeout, shutdownStarted: make(chan struct{})}
	r.ctx, r.cancel = context.WithCancelCause(context.Background())
	return r
}

func (r *hookRunner) queueHook(e effect.RunHook) {
	r.mu.Lock()
	defer r.mu.Unlock()
	isBellOfSamePane := func(other effect.RunHook) bool {
		return getHookGroup(other).isBell && other.Event.Pane == e.Event.Pane
	}
	switch {
	case getHookGroup(e).isBell && slices.ContainsFunc(r.pending, isBellOfSamePane):
	case len(r.pending) == maxPendingHooks:
		r.recordFailure(fmt.Sprintf("hooks were dropped: %d are waiting already", maxPendingHooks))
	default:
		r.unfinished.Add(1)
		r.pending = append(r.pending, e)
		r.startReadyHooks()
	}
}

// startReadyHooks starts the pending hooks that the limits allow. The caller holds r.mu.
func (r *hookRunner) startReadyHooks() {
	r.pending = slices.DeleteFunc(r.pending, func(e effect.RunHook) bool {
		isReady := len(r.running) < maxRunningHooks && !slices.Contains(r.running, getHookGroup(e))
		isReady = isReady || r.ignoresOrder && len(r.running) < maxShutdownHooks
		if isReady {
			r.running = append(r.running, getHookGroup(e))
			r.dispatcher.Go(func() { r.runHook(e) })
		}
		return isReady
	})
}

func (r *hookRunner) runHook(e effect.RunHook) {
	defer r.unfinished.Done()
	e.Env = r.filterEnv(e.Env)
	ctx, cancel := context.WithTimeoutCause(r.ctx, r.timeout, fmt.Errorf("it was stopped after %v", r.timeout))
	defer cancel()
	if err := runHookCommand(ctx, e); err != nil {
		r.mu.Lock()
		r.recordFailure(fmt.Sprintf("the %s hook failed: %v", e.Event.Event, err))
		r.mu.Unlock()
	}
	group := getHookGroup(e)
	if group.isBell {
		select {
		case <-time.After(bellCooldown):
		case <-r.shutdownStarted:
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.Index(r.running, group)
	r.running = slices.Delete(r.running, i, i+1)
	r.startReadyHooks()
}

// recordFailure shows text to the user and keeps it for shutDown. The caller holds r.mu.
func (r *hookRunner) recordFailure(text string) {
	r.dispatcher.reportFailure(text)
	if !slices.Contains(r.failures, text) {
		r.failures = append(r.failures[max(0, len(r.failures)+1-maxHookFailures):], text)
	}
}

// shutDown allows gracePeriod for the unfinished hooks, and returns the most recent failures. After a fifth of that
// time, pending hooks start out of order, so that a hung hook cannot block the last pane's exit hook.
func (r *hookRunner) shutDown(gracePeriod time.Duration) (failures []string) {
	close(r.shutdownStarted)
	orderedPeriod := gracePeriod / 5
	if !waitWithTimeout(orderedPeriod, r.unfinished.Wait) {
		r.startOutOfOrder()
		waitWithTimeout(gracePeriod-orderedPeriod, r.unfinished.Wait)
	}
	r.killAll(shutdownGracePeriod)
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.failures)
}

func (r *hookRunner) startOutOfOrder() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ignoresOrder = true
	r.startReadyHooks()
}

// killAll kills the running hooks, and waits up to timeout for them to exit.
func (r *hookRunner) killAll(timeout time.Duration) {
	r.cancel(errors.New("it was stopped as the session ended"))
	waitWithTimeout(timeout, r.unfinished.Wait)
}
