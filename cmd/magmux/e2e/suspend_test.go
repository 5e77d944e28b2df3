package e2e

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

// sessionKinds has both ways to start a command: directly on a terminal, and under the supervisor when headless.
var sessionKinds = map[string]func(*testing.T, ...string) *session{
	"terminal": startOnTerminal,
	"headless": startHeadless,
}

func TestStoppedProgramWithoutShellIsContinued(t *testing.T) {
	t.Parallel()
	runCases(t, sessionKinds, func(t *testing.T, start func(*testing.T, ...string) *session) {
		s := start(t, paneFlags(`echo a; kill -STOP $$; echo b`, `sh -c 'echo a; kill -STOP $$; echo b'; echo c`)...)
		s.waitForText(0, "a\nb")
		s.waitForText(1, "a\nb\nc")
	})
}

func TestProgramThatHandlesCtrlZWithoutShellIsContinued(t *testing.T) {
	t.Parallel()
	const program = `stty raw; echo reading; head -c1 >/dev/null; stty sane
		trap 'echo continued; exit' CONT; kill -TSTP 0; while :; do sleep 0.05; done`
	runCases(t, sessionKinds, func(t *testing.T, start func(*testing.T, ...string) *session) {
		s := start(t, "-e", program)
		s.waitForText(0, "reading")
		s.call("send", jsonObject{"pane": 0, "keys": []string{"ctrl-z"}})
		s.waitForText(0, "continued")
	})
}

func TestStoppedJobOfInteractiveShellStaysStopped(t *testing.T) {
	t.Parallel()
	const program = `read line; trap 'echo continued' CONT; echo waiting; while :; do sleep 0.05; done`
	s := startHeadless(t, paneFlags(shellCommand, program)...)
	s.sendLine(0, `sh -c 'echo $$ >job; exec sleep 600'`)
	job := s.waitForPID("job")
	s.call("send", jsonObject{"pane": 0, "keys": []string{"ctrl-z"}})
	s.waitForText(0, "Stopped")

	// The other pane gets the key later, so its SIGCONT shows that the checks of the first have run.
	s.sendLine(1, "")
	s.waitForText(1, "waiting")
	s.call("send", jsonObject{"pane": 1, "keys": []string{"ctrl-z"}})
	s.waitForText(1, "continued")
	state, err := exec.Command(requireProgram(t, "ps"), "-o", "state=", "-p", strconv.Itoa(job)).Output()
	expect.NoError(t, err)
	expect.Equal(t, "the job is stopped", strings.HasPrefix(string(state), "T"), true)
}
