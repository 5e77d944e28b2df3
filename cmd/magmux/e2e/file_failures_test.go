package e2e

import (
	"os"
	"testing"

	"magmux/sockapi/expect"
)

func TestKillReportsFilesThatCouldNotBeWritten(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, map[string]string{"out/keep": ""})
	w.expectOutput(`magmux start -s a --results out/r.json --log-dir out/logs -e 'echo first; exec cat'`, "a\n")
	w.waitForFile("out/logs/pane-0.log")
	w.expectFailure(`rm -r out; magmux kill a`, 1,
		"a log is incomplete", "pane-0.log was removed", "cannot write --results")
	w.expectFailure(`magmux list -s a`, 121)
}

func TestBackgroundSessionThatEndsByItselfLogsItsReport(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, map[string]string{"out/keep": ""})
	w.expectOutput(`magmux start -s a -w --results out/r.json \
		-e 'until test -e go; do sleep 0.02; done; exit 3'`, "a\n")
	w.expectOutput(`rm -r out; touch go`, "")
	waitUntil(t, "the report", func() (any, bool) {
		log, _ := os.ReadFile(w.path(".local/state/magmux/logs/a.log"))
		return string(log), containsAll(string(log), []string{"failed with status 3", "cannot write --results"})
	})
}

func TestKillReportsFailedLastSave(t *testing.T) {
	t.Parallel()
	d := newAttachFixture(t)
	d.startDetached("work").call("save", nil)
	d.expectFailure(`cd .local/state/magmux; rm -r sessions; touch sessions
		magmux rename -s work 0 changed >/dev/null; magmux kill work`, 1, "this session is not saved")
}

func TestConcurrentSessionsUseSeparateLogFiles(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	first := w.launch(`magmux -w --log-dir logs -e 'echo amd64; until test -e go; do sleep 0.02; done; echo ok'`)
	w.waitForFile("logs/pane-0.log")
	w.expectFailure(`magmux -w --log-dir logs -e 'echo arm64' && touch go`, 0, "the log of pane 0 is logs/pane-0.2.log")
	expect.Equal(t, "the first session", first.waitForExit(), processResult{})
	expect.Equal(t, "the first log", w.readFile("logs/pane-0.log"), "amd64\nok\n")
	expect.Equal(t, "the second log", w.readFile("logs/pane-0.2.log"), "arm64\n")

	w.expectOutput(`magmux -w --log-dir logs -e 'echo again'; cat logs/pane-0.log`, "again\n")
}

func TestClosedPanesReleaseTheirLogs(t *testing.T) {
	t.Parallel()
	s := startHeadless(t, "--log-dir", "logs", "-e", idleCommand)
	before := s.getResourceUsage()
	for range 10 {
		exited := s.openPane(jsonObject{"cmd": "true"})
		s.waitForDead(exited)
		s.call("close_pane", jsonObject{"pane": exited})
		s.call("close_pane", jsonObject{"pane": s.openPane(jsonObject{"cmd": idleCommand})})
	}
	s.waitForNoLeak(before)
	expect.Equal(t, "the outcome", s.terminate(), processResult{})
}
