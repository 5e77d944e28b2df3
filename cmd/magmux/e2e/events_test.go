package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func formatFieldNames(object any) string {
	return strings.Join(slices.Sorted(maps.Keys(object.(jsonObject))), " ")
}

func TestInitialSnapshotHasStateOfEveryPane(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags("true", "exit 3", idleCommand)...)
	s.waitForDead(0)
	s.waitForDead(1)
	snapshot := s.connect().initialSnapshot
	expect.Equal(t, "fields", formatFieldNames(decodeJSON[jsonObject](t, snapshot.line)), "panes type")
	var actual []string
	for _, p := range snapshot.Panes {
		actual = append(actual, fmt.Sprint(snapshot.Type, " ", p.Pane, " ", p.State, " ", p.ExitCode, " ", p.Dead))
	}
	expected := []string{
		"snapshot 0 completed 0 true",
		"snapshot 1 failed 3 true",
		"snapshot 2 running 0 false",
		"snapshot 3 panel 0 false",
	}
	expect.Equal(t, "panes", actual, expected)
}

func TestPaneStateOmitsUnknownFields(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-e", idleCommand, "--label", "named", "-e", "exit 1", "-e", idleCommand)
	s.waitForDead(1)
	s.call("close_pane", jsonObject{"pane": 2})
	running := s.waitForPane(0, "in sleep", func(p sockapi.PaneState) bool { return p.Command == "sleep" })
	expect.Equal(t, "cmd, and whether pid is alive", []any{running.Cmd, isAlive(running.PID)}, []any{idleCommand, true})

	all := s.call("list", nil)["panes"].([]any)
	for id, expected := range []string{
		"altMode cmd cols command dead exitCode focused label pane pid rows slot startedAt state uid",
		"altMode cmd cols completedAt dead exitCode focused pane rows slot startedAt state uid",
		"closed cmd dead exitCode pane startedAt state uid",
		"altMode cols control dead exitCode focused hidden pane rows state uid",
	} {
		delete(all[id].(jsonObject), "cwd") // not every system reports it
		expect.Equal(t, fmt.Sprint("fields of pane ", id), formatFieldNames(all[id]), expected)
	}
	expect.Equal(t, "the tombstone", all[2].(jsonObject)["state"], "closed")
	actual := []any{all[3].(jsonObject)["control"], all[3].(jsonObject)["hidden"]}
	expect.Equal(t, "the panel", actual, []any{true, true})
}

func TestListSnapshotAndResultsAgree(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-e", "true", "--label", "a", "-e", "exit 2", "-e", idleCommand)
	s.waitForDead(0)
	s.waitForDead(1)
	s.call("close_pane", jsonObject{"pane": 2})
	listed := s.call("list", nil)["panes"]
	expect.Equal(t, "snapshot", decodeJSON[jsonObject](t, s.connect().initialSnapshot.line)["panes"], listed)
	s.sendSignal(syscall.SIGTERM)
	results := decodeJSON[jsonObject](t, s.readResults().line)
	expect.Equal(t, "results", results["panes"], listed)
	_, err := time.Parse(time.RFC3339, results["endedAt"].(string))
	expect.NoError(t, err)
}

func TestExitIsPushedToEverySubscriberWithASnapshot(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "-e", fakeProgramCommand, "--label", "tests")
	other, p := s.connect(), s.openFakeProgram(0)
	p.writeAndSync("first\r\n2 failed\r\n\r\n")
	p.exit(2)
	for _, c := range []*client{s.client, other} {
		exit := decodeJSON[jsonObject](t, c.waitForEvent("exit").line)
		_, err := time.ParseDuration(exit["duration"].(string))
		expect.NoError(t, err)
		delete(exit, "duration")
		expect.Equal(t, "exit", exit, jsonObject{"type": "exit", "pane": 0.0, "exitCode": 2.0, "lastLine": "2 failed"})
		change := c.waitForMessage(func(m message) bool {
			return m.Type == "snapshot" && decodeJSON[jsonObject](t, m.line)["state"] == "failed"
		})
		expectContains(t, string(change.line), `"pane":0`, `"label":"tests"`, `"completedAt"`)
		expectNotContains(t, string(change.line), `"panes"`)
	}
}

func TestTitleAndCommandChangesArePushedAtABoundedRate(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(fakeProgramCommand, shellCommand)...)
	waitForSnapshot := func(part string) {
		s.waitForMessage(func(m message) bool { return m.Type == "snapshot" && strings.Contains(string(m.line), part) })
	}
	p, startTime := s.openFakeProgram(0), time.Now()
	for i := range 300 {
		p.writeAndSync(fmt.Sprintf("\x1b]2;step %d\a", i))
	}
	waitForSnapshot(`"title":"step 299"`)
	if maxSnapshots := 5 + int(10*time.Since(startTime).Seconds()); len(s.unread) > maxSnapshots {
		t.Errorf("%d snapshots in %v", len(s.unread), time.Since(startTime))
	}
	s.sendLine(1, "sleep 600")
	waitForSnapshot(`"command":"sleep"`)
}

func TestClientThatConnectsDuringTeardownGetsResults(t *testing.T) {
	t.Parallel()
	// A pane that ignores signals prolongs the teardown by the grace period.
	const gracePeriod = time.Second
	s := startHeadless(t, paneFlags(ignoreSignalsCommand)...)
	s.waitForText(0, "ignoring-signals")

	// The first connection is still in the listen queue when the session gets SIGTERM.
	startTime := time.Now()
	s.sendSignal(syscall.SIGSTOP)
	queued := s.dial()
	s.sendSignal(syscall.SIGTERM)
	s.sendSignal(syscall.SIGCONT)
	s.waitForEvent("results")

	// The second is made after the results, and may be refused only once the grace period is over.
	if late, err := s.tryDial(); err == nil {
		expect.Equal(t, "messages", getMessageTypes(late.readRemaining()), []string{"snapshot", "results", "shutdown"})
	} else if elapsed := time.Since(startTime); elapsed < gracePeriod {
		t.Errorf("cannot connect %v after SIGTERM: %v", elapsed, err)
	}
	expect.Equal(t, "the first message", queued.nextMessage().Type, "snapshot")
	queued.readResults()
}

func TestShortSessionSendsResultsToEveryClient(t *testing.T) {
	t.Parallel()
	for range 10 {
		s := launchOptions{}.launch(t, "-w", "-e", "exit 3")
		var clients []*client
		for len(clients) < 50 && !s.hasExited() {
			if c, err := s.tryDial(); err == nil {
				clients = append(clients, c)
			}
		}
		for _, c := range clients {
			expect.Equal(t, "the pane's status", c.readResults().Panes[0].ExitCode, 3)
		}
		expect.Equal(t, "status", s.waitForExit().status, 3)
	}
}

func TestEveryReplyPrecedesResults(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, paneFlags(fakeProgramCommand, ignoreSignalsCommand)...)
	s.openFakeProgram(0)
	s.waitForText(1, "ignoring-signals")
	ids := []int{
		s.sendRequest("send", jsonObject{"pane": 0, "text": strings.Repeat("x", 1<<20)}),
		s.sendRequest("close_pane", jsonObject{"pane": 1, "force": true}),
		s.sendRequest("shutdown", nil),
	}
	var succeeded []bool
	for _, id := range ids {
		succeeded = append(succeeded, s.waitForReply(id).OK)
	}
	expect.Equal(t, "replies", succeeded, []bool{false, true, true})
	expectNotContains(t, fmt.Sprint(getMessageTypes(s.unread)), "results")
	s.readResults()
}
