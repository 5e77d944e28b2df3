package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"magmux/sockapi/expect"
)

// A workspace is a home directory in which scripts run, with magmux and its own bin directory on PATH.
type workspace struct {
	t    *testing.T
	home string
}

// newWorkspace writes files as executables. Sessions that scripts leave running are killed when the test ends.
func newWorkspace(t *testing.T, files map[string]string) workspace {
	t.Helper()
	setUp := launchOptions{files: files, script: "true"}.launch(t)
	setUp.waitForExit()
	w := workspace{t, setUp.home}
	t.Cleanup(func() {
		w.runScript(`for sock in "$HOME"/magmux-*.sock; do ! test -S "$sock" || magmux kill "$sock" --timeout 20; done`)
	})
	return w
}

func (w workspace) path(name string) string { return filepath.Join(w.home, name) }

func (w workspace) launch(script string, env ...string) *session {
	w.t.Helper()
	path := w.path("bin") + ":" + scratchDir + ":" + os.Getenv("PATH")
	env = append(env, "HOME="+w.home, "MAGMUX_SOCK_DIR="+w.home, "PATH="+path)
	s := launchOptions{env: env, script: "cd; " + script}.launch(w.t)
	w.t.Cleanup(func() {
		if !s.hasExited() { // a script's children would keep its pipes open
			_ = syscall.Kill(-s.pid(), syscall.SIGTERM)
		}
	})
	return s
}

func (w workspace) runScript(script string, env ...string) processResult {
	w.t.Helper()
	return w.launch(script, env...).waitForExit()
}

// expectOutput runs a script that must succeed, print exactly stdout, and print nothing on stderr.
func (w workspace) expectOutput(script, stdout string) {
	w.t.Helper()
	expect.Equal(w.t, script, w.runScript("set -e; "+script), processResult{stdout: stdout})
}

// expectFailure runs a script that must exit with status, and print all of words on stderr.
func (w workspace) expectFailure(script string, status int, words ...string) processResult {
	w.t.Helper()
	out := w.runScript(script)
	expect.Equal(w.t, script+" (stderr: "+out.stderr+")", out.status, status)
	expectContains(w.t, out.stderr, words...)
	return out
}

func (w workspace) readFile(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(w.path(name))
	expect.NoError(w.t, err)
	return string(data)
}

// waitForFile waits until a file in the home directory ends with a newline, and returns its content without that.
func (w workspace) waitForFile(name string) (content string) {
	w.t.Helper()
	waitUntil(w.t, "the file "+name, func() (any, bool) {
		data, err := os.ReadFile(w.path(name))
		var isComplete bool
		content, isComplete = strings.CutSuffix(string(data), "\n")
		return cmp.Or[any](err, content), isComplete
	})
	return content
}

// waitForPID returns the process id that a pane writes to a file.
func (w workspace) waitForPID(name string) int {
	w.t.Helper()
	pid, err := strconv.Atoi(w.waitForFile(name))
	expect.NoError(w.t, err)
	return pid
}

// waitForLink waits until the symbolic link points to the file name in the home directory.
func (w workspace) waitForLink(link, name string) {
	w.t.Helper()
	waitUntil(w.t, "the link to point at "+name, func() (any, bool) {
		target, _ := os.Readlink(link)
		return target, target == w.path(name)
	})
}

// checkNoRaces fails the test with each report that the race detector has left in the home.
func (w workspace) checkNoRaces() {
	reports, _ := filepath.Glob(w.path("race.*"))
	for _, path := range reports {
		report, _ := os.ReadFile(path)
		w.t.Errorf("%s", report)
	}
}

// reportingAgent reports its state with OSC 7501, and writes each prompt to a file. It blocks for approval on a prompt
// that starts with "fix", works on "hang" until the next line of input, and reports an error on "fail".
const reportingAgent = `#!/bin/sh
report() { printf '\033]7501;state=%s:app=fake:msg=%s\033\\' "$1" "$(printf %s "$2" | base64)"; }
report idle
while read -r prompt; do
	report working
	printf '%s\n' "$prompt" >>prompts
	case $prompt in
	fix*) report blocked 'approve Bash: npm test'; read -r key; report working ;;
	hang) read -r key ;;
	fail) report error overloaded; continue ;;
	esac
	echo "did $prompt in ${PWD##*/}"
	report done
done
`
