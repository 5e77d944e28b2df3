package eventloop

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/model/settings"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// unlimitedTimeout is a timeout that no test reaches.
const unlimitedTimeout = 5 * time.Minute

// A hookFixture runs hooks in a temporary directory. It is their hookDispatcher.
type hookFixture struct {
	*hookRunner
	t        *testing.T
	dir      string
	reported chan string
}

func newHookFixture(t *testing.T, timeout time.Duration) *hookFixture {
	f := &hookFixture{t: t, dir: t.TempDir(), reported: make(chan string, 2*maxPendingHooks)}
	f.hookRunner = newHookRunner(f, slices.Clone, timeout)
	return f
}

func (f *hookFixture) Go(task func())            { go task() }
func (f *hookFixture) reportFailure(text string) { f.reported <- text }

func (f *hookFixture) newEffect(hook settings.Hook, pane sockapi.PaneID, command string) effect.RunHook {
	return effect.RunHook{
		Command: command, Dir: f.dir, Env: []string{"PATH=" + os.Getenv("PATH"), "WORD=hello"},
		Event: effect.HookEvent{Event: hook, PaneState: sockapi.PaneState{Pane: pane}},
	}
}

func (f *hookFixture) queueCommand(hook settings.Hook, pane sockapi.PaneID, command string) {
	f.queueHook(f.newEffect(hook, pane, command))
}

// createFIFO creates a FIFO that synchronizes a hook with the test.
func (f *hookFixture) createFIFO(name string) {
	expect.NoError(f.t, syscall.Mkfifo(filepath.Join(f.dir, name), 0o600))
}

func (f *hookFixture) expectFile(name, expected string) {
	f.t.Helper()
	if actual, err := os.ReadFile(filepath.Join(f.dir, name)); string(actual) != expected || err != nil {
		f.t.Errorf("%s: actual %q, %v; expected %q", name, actual, err, expected)
	}
}

func (f *hookFixture) expectCounts(runningCount, pendingCount int) {
	f.t.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	expect.Equal(f.t, "running hooks", len(f.running), runningCount)
	expect.Equal(f.t, "pending hooks", len(f.pending), pendingCount)
}

func TestHookReceivesEventAsJSONOnStdin(t *testing.T) {
	f := newHookFixture(t, unlimitedTimeout)
	e := f.newEffect(settings.OnExit, 3, `{ cat; echo $WORD; (: </dev/tty) 2>/dev/null || echo no terminal; } >out`)
	e.Event.Title = "$(touch bad) <'a'>\n"
	f.queueHook(e)
	if failures := f.shutDown(unlimitedTimeout); failures != nil {
		t.Error(failures)
	}
	const eventJSON = `{"event":"exit","pane":3,"state":"","exitCode":0,"dead":false,"title":"$(touch bad) <'a'>\n"}`
	f.expectFile("out", eventJSON+"\nhello\nno terminal\n")
}

func TestHookCommandErrors(t *testing.T) {
	f := newHookFixture(t, unlimitedTimeout)
	f.createFIFO("held")
	for command, expected := range map[string]string{
		"true":              "<nil>",
		"echo noise >&2":    "<nil>",
		"echo free >held &": "<nil>",
		"echo out; exit 3":  "exit status 3",
		"kill -KILL $$":     "signal: killed",
		`seq 99999 >&2; printf '\033[31mno \007luck\033[m\r\n\n' >&2; false`: "no luck (exit status 1)",
	} {
		e := f.newEffect(settings.OnTurn, 0, command)
		e.Event.Response = strings.Repeat("unread", 100_000)
		if err := runHookCommand(context.Background(), e); fmt.Sprint(err) != expected {
			t.Errorf("%s: actual %v, expected %s", command, err, expected)
		}
	}
	f.expectFile("held", "free\n")
	e := f.newEffect(settings.OnTurn, 0, "true")
	e.Dir += "/removed"
	if err := runHookCommand(context.Background(), e); err != nil {
		t.Errorf("hook in a removed directory: %v", err)
	}
}

func TestHooksOfOnePaneRunInOrder(t *testing.T) {
	f := newHookFixture(t, unlimitedTimeout)
	f.createFIFO("gate")
	f.createFIFO("other")
	f.queueCommand(settings.OnBlocked, 0, "echo open >gate; echo 1 >>out")
	f.queueCommand(settings.OnTurn, 0, "echo 2 >>out")
	f.queueCommand(settings.OnExit, 0, "echo 3 >>out")
	f.queueCommand(settings.OnExit, 1, "echo ran >other")
	f.expectFile("other", "ran\n")
	f.expectFile("gate", "open\n")
	f.shutDown(unlimitedTimeout)
	f.expectFile("out", "1\n2\n3\n")
}

func TestPendingBellsAreCoalesced(t *testing.T) {
	f := newHookFixture(t, unlimitedTimeout)
	f.createFIFO("gate")
	f.queueCommand(settings.OnBell, 0, "echo open >gate")
	for range 10_000 {
		f.queueCommand(settings.OnBell, 0, "echo 0 >>out")
		f.queueCommand(settings.OnBell, 1, "echo 1 >>out")
	}
	f.expectCounts(1, 2)
	f.expectFile("gate", "open\n")
	f.shutDown(unlimitedTimeout)
	f.expectFile("out", "0\n1\n")
}

func TestHookCountIsLimited(t *testing.T) {
	f := newHookFixture(t, unlimitedTimeout)
	for pane := range sockapi.PaneID(maxRunningHooks + maxPendingHooks + 1) {
		f.queueCommand(settings.OnExit, pane, "exec sleep 600")
	}
	f.expectCounts(maxRunningHooks, maxPendingHooks)
	expect.Equal(t, "reported failure", <-f.reported, "hooks were dropped: 1024 are waiting already")
	f.shutDown(0)
	f.unfinished.Wait()
}

func TestHungHookTimesOut(t *testing.T) {
	f := newHookFixture(t, time.Millisecond)
	f.queueCommand(settings.OnTurn, 0, "sleep 600")
	const expected = "the turn hook failed: it was stopped after 1ms"
	expect.Equal(t, "reported failure", <-f.reported, expected)
	expect.Equal(t, "failures at shutdown", f.shutDown(unlimitedTimeout), []string{expected})
}

func TestHungHookDoesNotBlockLastHook(t *testing.T) {
	f := newHookFixture(t, unlimitedTimeout)
	f.createFIFO("child")
	f.createFIFO("last")
	f.queueCommand(settings.OnTurn, 0, "sleep 600 >child; true")
	f.queueCommand(settings.OnExit, 0, "echo ran >last")
	child, err := os.Open(filepath.Join(f.dir, "child"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = child.Close() }()
	f.startOutOfOrder()
	f.expectFile("last", "ran\n")
	f.shutDown(0)
	_, _ = child.Read(make([]byte, 1)) // returns once the hook's child has exited too
	f.unfinished.Wait()
	if !slices.Contains(f.failures, "the turn hook failed: it was stopped as the session ended") {
		t.Errorf("failures %q do not include the killed hook", f.failures)
	}
}
