package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"magmux/cmd/magmux/agenttest/mock"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func TestRunCompletesGoal(t *testing.T) {
	runForEachAPI(t, func(t *testing.T, startAPI startAPIFunc) {
		r := startFakeAgent(t)
		output := r.startPilot(
			startAPI(t, newInstructionScript("one", "two")), "--pane", "agent", "--steps", "2", "--max-turns", "2",
		).expectExit(0)
		expectContains(t, output, "▶ step 1/2: one", "did two", "finished: ")
		expect.Equal(t, "prompts", r.readFile("prompts"), "one\ntwo\n")
		ledger := r.expectRunFinished(false, "the goal[send_to_session finish]")
		expectContains(t, ledger.Run.Summary, "did one", "did two", "your last instruction")
		expect.Equal(t, "counts", ledger.LedgerCounts, sockapi.LedgerCounts{Sent: 2, Done: 2})
		expect.Equal(t, "run", fmt.Sprint(ledger.Run.Goal, ledger.Run.Steps, ledger.Run.Model), "the goal2test-model")
	})
}

func TestMaxTurnsEndsRun(t *testing.T) {
	runForEachAPI(t, func(t *testing.T, startAPI startAPIFunc) {
		r := startFakeAgent(t)
		r.startPilot(
			startAPI(t, newConstantScript(newToolCall("send_to_session", sendArgs{"again"}))), "--max-turns", "2",
		).expectExit(1)
		expect.Equal(t, "prompts", r.readFile("prompts"), "again\nagain\n")
		r.expectRunFinished(true, "--max-turns 2")
	})
}

func TestFailedRunReportsItsReason(t *testing.T) {
	runForEachAPI(t, func(t *testing.T, startAPI startAPIFunc) {
		r := startFakeAgent(t)
		for _, c := range []struct {
			reason string
			script mock.Script
		}{
			{"not reached: too hard", newConstantScript(newToolCall("finish", finishArgs{false, "too hard"}))},
			{"without calling finish: All done.", newConstantScript(mock.Reply{Text: "All done."})},
			{"without calling finish", newConstantScript(newToolCall("no_such_tool", finishArgs{}))},
			{"without calling finish", newConstantScript(newToolCall("send_to_session", sendArgs{" "}))},
			{"no such model", newConstantScript(mock.Reply{Status: http.StatusBadRequest, Text: "no such model"})},
		} {
			expectContains(t, r.startPilot(startAPI(t, c.script)).expectExit(1), c.reason)
			r.expectRunFinished(true, c.reason)
		}
		r.startPilot(nil).expectExit(1)
		r.expectRunFinished(true, "no endpoint is set up")
		expect.Equal(t, "prompts", r.readFile("prompts"), "")
	})
}

func TestFailedTurnIsReportedToModel(t *testing.T) {
	t.Parallel()
	r := startFakeAgent(t)
	r.startPilot(startAnthropicAPI(t, newInstructionScript("fail", "retry"))).expectExit(0)
	expectContains(t, r.expectRunFinished(false, "turn failed: overloaded").Run.Summary, "did retry")
}

func TestAgentExitFailsRun(t *testing.T) {
	t.Parallel()
	r := startFakeAgent(t)
	r.startPilot(startAnthropicAPI(t, newInstructionScript("crash", "more"))).expectExit(1)
	r.expectRunFinished(true, "pane 0")
}

func TestSignalFinishesRun(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		signal        syscall.Signal
		prompt, state string
	}{{syscall.SIGINT, "hang", "working"}, {syscall.SIGTERM, "risky", "blocked"}, {syscall.SIGHUP, "hang", "working"}} {
		r := startFakeAgent(t)
		p := r.startPilot(startAnthropicAPI(t, newInstructionScript(c.prompt)))
		r.waitForAgentStatus(c.state)
		expect.NoError(t, p.cmd.Process.Signal(c.signal))
		p.expectExit(128 + int(c.signal))
		r.expectRunFinished(true, "stopped by a signal")
	}
}

func TestModelRequestIsCanceledWhenRunEnds(t *testing.T) {
	runForEachAPI(t, func(t *testing.T, startAPI startAPIFunc) {
		r, asked := startFakeAgent(t), make(chan struct{}, 2)
		env := startAPI(t, func(mock.Turn) mock.Reply {
			asked <- struct{}{}
			<-t.Context().Done()
			return mock.Reply{}
		})
		p := r.startPilot(env)
		<-asked
		expect.NoError(t, p.cmd.Process.Signal(syscall.SIGINT))
		p.expectExit(130)
		r.expectRunFinished(true, "stopped by a signal")

		p = r.startPilot(env)
		<-asked
		expect.NoError(t, r.client.Stop(r.ctx))
		expectContains(t, p.expectExit(1), "session has closed")
	})
}

func TestTurnContinuesAfterUserAnswersDialogs(t *testing.T) {
	t.Parallel()
	r := startFakeAgent(t, "untrusted")
	p := r.startPilot(startAnthropicAPI(t, newInstructionScript("risky", "next")))
	for _, c := range []struct{ question, promptsSoFar string }{
		{"trust this folder?", ""}, {"may I build?", "risky\n"}, {"may I deploy?", "risky\n"},
	} {
		p.waitForOutput("waiting for you to answer in pane 0: " + c.question)
		expect.Equal(t, "prompts", r.readFile("prompts"), c.promptsSoFar)
		r.approveDialog()
	}
	p.expectExit(0)
	expect.Equal(t, "prompts", r.readFile("prompts"), "risky\nnext\n")
	expect.Equal(
		t, "counts", r.expectRunFinished(false, "did risky").LedgerCounts, sockapi.LedgerCounts{Sent: 2, Done: 2},
	)
}

func TestRunRequiresSessionAndAnotherPane(t *testing.T) {
	t.Parallel()
	expectContains(t, startProcess(t, nil, os.Args[0], "--goal", "x").expectExit(1), "MAGMUX_SOCK is not set")
	r := startFakeAgent(t)
	expectContains(t, r.startPilot(nil, "--pane", "nobody").expectExit(1), "nobody")
	list, err := r.client.List(r.ctx)
	expect.NoError(t, err)
	expectContains(t, r.startPilot([]string{"MAGMUX_PANE_UID=" + list.Panes[0].UID}).expectExit(1), "own pane")
}

func TestInvalidFlagsAreRejected(t *testing.T) {
	t.Parallel()
	for expectedError, args := range map[string][]string{
		"--goal is required":  {"--goal", " "},
		"--max-turns must":    {"--goal", "x", "--max-turns", "0"},
		"--steps must":        {"--goal", "x", "--steps", "21"},
		"unexpected argument": {"--goal", "two", "words"},
		"not defined":         {"--bogus"},
	} {
		expectContains(t, startProcess(t, nil, os.Args[0], args...).expectExit(2), expectedError)
	}
	expectContains(t, startProcess(t, nil, os.Args[0], "--help").expectExit(0), "--max-turns N")
	expectContains(t, startProcess(t, nil, os.Args[0], "--version").expectExit(0), "magmux-pilot version dev")
}

func TestTruncateReportKeepsBothEnds(t *testing.T) {
	actual := truncateReport("first" + strings.Repeat("é", maxReportSize) + "end")
	expectContains(t, actual, "firsté", "bytes omitted", "éend")
	expect.Equal(t, "short and whole", len(actual) < maxReportSize+100 && utf8.ValidString(actual), true)
}
