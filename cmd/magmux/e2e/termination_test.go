package e2e

import (
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

func TestDetachedJobSurvivesItsShellButNotTheSession(t *testing.T) {
	t.Parallel()
	s := launchOptions{env: []string{"SHELL=" + requireProgram(t, "bash"), "COLUMNS=200"}}.start(t)
	const job = `sh -c 'echo $$ >%NAME; until test -e go; do sleep 0.02; done; echo alive >%NAME.out; exec sleep 600'`
	s.sendLine(0, "nohup "+strings.ReplaceAll(job, "%NAME", "nohup-job")+" & "+
		strings.ReplaceAll(job, "%NAME", "disowned-job")+" & disown")
	pids := []int{s.waitForPID("nohup-job"), s.waitForPID("disowned-job")}
	before := s.getResourceUsage()
	s.sendLine(0, "exit")
	s.waitForClosed(0)
	waitUntil(t, "the pane's terminal to close", func() (any, bool) {
		current := s.getResourceUsage()
		return current, current.descriptors <= before.descriptors-2 // its pidfd and its PTY
	})
	s.sendLine(1, "touch go")
	expect.Equal(t, "the job under nohup", s.waitForFile("nohup-job.out"), "alive")
	expect.Equal(t, "the disowned job", s.waitForFile("disowned-job.out"), "alive")
	s.terminate()
	waitForProcessExit(t, pids...)
}

func TestLogHasOutputPrintedDuringTermination(t *testing.T) {
	t.Parallel()
	const command = `trap 'trap "" HUP TERM; printf " rolled back\nlast"; exit' HUP TERM
		printf working; while :; do sleep 0.02 & wait; done`
	runCases(t, map[string]func(*session){
		"session's end": func(s *session) { s.terminate() },
		"close":         func(s *session) { s.call("close_pane", jsonObject{"pane": 0}) },
		"forced close":  func(s *session) { s.call("close_pane", jsonObject{"pane": 0, "force": true}) },
	}, func(t *testing.T, end func(*session)) {
		s := startHeadless(t, "--log-dir", "logs", "-e", command)
		s.waitForText(0, "working")
		end(s)
		waitUntil(t, "the whole log", func() (any, bool) {
			text := workspace{t, s.home}.readFile("logs/pane-0.log")
			return text, text == "working rolled back\nlast\n"
		})
	})
}
