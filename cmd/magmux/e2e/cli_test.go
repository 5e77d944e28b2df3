package e2e

import (
	"strings"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

func startWorkspaceSession(t *testing.T, flags string) workspace {
	t.Helper()
	w := newWorkspace(t, map[string]string{"bin/agent": reportingAgent})
	w.expectOutput("magmux start -s work "+flags, "work\n")
	return w
}

func TestSubcommandsTypeWaitAndRead(t *testing.T) {
	t.Parallel()
	w := startWorkspaceSession(t, `-e 'stty -echo; echo up; cat' --label api -e 'exit 3'`)
	w.expectOutput(`magmux wait api --text '^up'; magmux send api one; echo two | magmux send 0 -
		magmux wait api --text 'tw.'`, "up\ntwo\n")
	w.expectOutput(`magmux wait api --quiet 10ms; magmux capture api
		magmux -s work capture api --lines 1`, "up\none\ntwo\ntwo\n")
	w.expectOutput(`magmux read api --since 1`, "one\ntwo\n")
	actual := decodeJSON[sockapi.ReadResult](t, []byte(w.runScript(`magmux read api --json`).stdout)).Cursor
	expect.Equal(t, "the cursor", actual, 3)
	expected := processResult{status: 3, stdout: "1\n"}
	expect.Equal(t, "the first to exit", w.runScript(`magmux wait api 1 --exit`), expected)
	expectContains(t, w.runScript(`magmux list`).stdout, "0     api    running", "1     -      failed (3)")
	w.expectOutput(`magmux send api --keys ctrl-d; magmux wait api --exit; magmux respawn api`, "")
}

func TestSubcommandsManagePanesAndNotes(t *testing.T) {
	t.Parallel()
	w := startWorkspaceSession(t, "-e cat")
	w.expectOutput(`magmux resize 200 50; mkdir sub; cd sub; magmux open 'basename "$PWD"' --label a
		magmux wait a --exit; magmux capture a`, "2\nsub\n")
	w.expectOutput(`magmux open --label b -- echo '$HOME' -n; magmux wait b --exit; magmux capture b`, "3\n$HOME -n\n")
	w.expectOutput(`magmux focus a; magmux status hi; magmux tint green; magmux overlay a hi --style success
		magmux close a -s work`, "")
	w.expectOutput(`magmux set k all; magmux set b k one; magmux get k; magmux get b k; magmux notes
		magmux unset k; magmux notes`, "all\none\nk  all\n")
	w.expectFailure(`magmux get k`, 1, "no note")
	actual := w.runScript(`magmux pilot start --goal tidy; magmux ledger; magmux capabilities; magmux explain 0`).stdout
	expectContains(t, actual, "tidy", "protocol: 1\n", "pane 0 is")
}

func TestEachFailureHasItsStatus(t *testing.T) {
	t.Parallel()
	w := startWorkspaceSession(t, `-e 'echo hello; cat' --label api -e true --label gone`)
	w.expectOutput(`magmux wait api --text hello`, "hello\n")
	w.expectFailure(`magmux wait api --text never --timeout 1`, 124, "pane 0 (api) is running", "hello")
	expectContains(t, w.expectFailure(`magmux capture nope --json`, 122, "nope").stdout, `"code":"no_such_pane"`)
	w.expectFailure(`magmux wait gone --text never`, 120)
	w.expectFailure(`magmux list -s other`, 121, "no session")
	for _, usageError := range []string{
		`capture ''`, `capture`, `capture 0 1`, `capture 0 --lines x`,
		`list -s ''`, `list --nope`, `ask api`, `close -s work`,
		`wait api`, `wait api --exit --settled`, `wait api --text '('`, `send api "$(printf '\377')"`, `start work`,
	} {
		w.expectFailure("magmux "+usageError, 2, "magmux: ")
	}
}

func TestSessionSelectionPrecedence(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	w.expectOutput(`magmux sessions; magmux sessions --json`, "[]\n")
	w.expectFailure(`magmux list`, 121)
	w.expectOutput(`magmux start -s a -e cat --label api; magmux set name a`, "a\n")
	w.expectFailure(`magmux close api`, 2, "no default session")
	w.expectFailure(`magmux kill`, 2, "no default session")
	w.expectFailure(`MAGMUX_SOCK=$HOME/magmux-gone.sock magmux list`, 121)
	w.expectOutput(`magmux start --id b; magmux set -s b name b`, "b\n")
	w.expectFailure(`magmux list`, 121, "a, b")
	expectContains(t, w.runScript(`magmux sessions`).stdout, "\na ", " api\nb ", " 0 1 2\n")
	w.expectOutput(`export MAGMUX_SOCK=$HOME/magmux-a.sock
		magmux get name; magmux get name -s b; magmux kill`, "a\nb\n")
	w.expectOutput(`magmux get name; magmux kill b; magmux sessions`, "b\n")
}

func TestOnlyCallersOwnPaneIsRejected(t *testing.T) {
	t.Parallel()
	w := startWorkspaceSession(t, `-e true --label me`)
	w.expectOutput(`magmux start -s own -e '
		for try in "wait me --exit" "wait 0 --exit" "wait --exit" "ask me hi" "run 0 hi" "subscribe me" \
			"wait me --exit -s work"; do
			magmux $try 2>>errors; printf "$? "
		done
		env -u MAGMUX_PANE magmux wait me --exit 2>>errors; echo "$?."' --label me
		magmux wait me -s own --text '\.$'`, "own\n2 2 2 2 2 2 0 2.\n")
	expect.Equal(t, "the error count", strings.Count(w.readFile("errors"), "own pane"), 7)
}

func TestCallersPaneIsDetectedWithoutEnvironmentAfterSetsid(t *testing.T) {
	t.Parallel()
	requireProgram(t, "setsid")
	newWorkspace(t, nil).expectOutput(`magmux start -s own -e '
		setsid -w env -i "$(command -v magmux)" wait me --exit --timeout 5 -s "$MAGMUX_SOCK" 2>errors
		echo "$?."' --label me
		magmux wait me --text '\.$'; grep -c 'own pane' errors`, "own\n2.\n1\n")
}

func TestTimedOutRunStillReportsItsStatus(t *testing.T) {
	t.Parallel()
	requireProgram(t, "bash")
	requireProgram(t, "dash")
	w := startWorkspaceSession(t, `-e bash --label marked -e dash --label plain`)
	const hold = `'until test -e go; do sleep 0.05; done; (exit 7)' --timeout 1 2>&1 | grep -o 'turn [0-9]*'`
	w.expectOutput(`set +e; magmux run marked true; magmux run plain true 2>/dev/null
		magmux run plain `+hold+`; magmux run marked `+hold+`
		touch go; magmux wait marked --turn 2; echo $?
		magmux run marked true; magmux wait marked --turn 2; echo $?`, "turn 2\n7\n7\n")
}

func TestStartInheritsNoDescriptors(t *testing.T) {
	t.Parallel()
	// cat exits only once no process holds its pipe open.
	newWorkspace(t, nil).expectOutput(`magmux start -s work -e cat 2>&1 3>&1 9>&1 | cat; magmux focus`, "work\n")
}

func TestFailedStartReportsItsCause(t *testing.T) {
	t.Parallel()
	w := startWorkspaceSession(t, "-e cat")
	w.expectFailure(`magmux start -s work`, 1, "another session is running")
	w.expectFailure(`magmux start -s 42`, 1, "all digits")
	w.expectFailure(`magmux start --sock-dir nowhere`, 1, "nowhere", "no such file")
	w.expectFailure(`magmux start -g missing`, 1, "missing", "no such file")
	w.expectFailure(`magmux start --theme pink`, 2, "pink")
	w.expectFailure(`SHELL=/nowhere/sh magmux start -e cat`, 1, "/nowhere/sh")
	w.expectOutput(`magmux focus`, "")
}

func TestEventsAndSubscribeStreamUntilEnd(t *testing.T) {
	t.Parallel()
	const command = `while ! test -s raw; do printf "\033[1m"; done; printf end`
	w := startWorkspaceSession(t, `-e '`+command+`' --results results.json`)
	events := w.launch(`magmux events >events`)
	waitUntil(t, "a snapshot", func() (any, bool) { return nil, w.runScript(`test -s events`).status == 0 })
	w.expectOutput(`magmux subscribe >raw; magmux subscribe; magmux kill work; test -s results.json`, "")
	expectContains(t, w.readFile("raw"), "\x1b[1mend")
	expect.Equal(t, "events", events.waitForExit(), processResult{})
	expectContains(t, w.readFile("events"), `{"type":"snapshot"`, `{"type":"exit"`, `{"type":"shutdown"}`)
}

func TestControlCharactersArePrintedOnlyWithANSIFlag(t *testing.T) {
	t.Parallel()
	w := startWorkspaceSession(t, `-e "$(printf 'echo "\033[1mbold"; cat')"`)
	out := w.runScript(`magmux wait --text bold; magmux set k "$(printf 'a\033[2J\302\233')"
		magmux list; magmux capture; magmux read; magmux get k; magmux get k --json; magmux wait --exit --timeout 0.2`)
	expectNotContains(t, out.stdout+out.stderr, "\x1b", "\u009b")
	expectContains(t, w.runScript(`magmux capture --ansi`).stdout, "\x1b[")
}

func TestCompletionsHaveLiveLabels(t *testing.T) {
	t.Parallel()
	w := startWorkspaceSession(t, `-e cat --label api -e cat`)
	expectContains(t, w.runScript(`magmux __complete send ''`).stdout, "api\t", "1\t")
	expectContains(t, w.runScript(`magmux __complete list -s ''`).stdout, "work\n")
	expectNotContains(t, w.runScript(`magmux __complete send api ''`).stdout, "api")
	expectContains(t, w.runScript(`magmux completion bash; magmux --help`).stdout, "__start_magmux", "capture ")
}

func TestAskPrintsResponseOrError(t *testing.T) {
	t.Parallel()
	w := startWorkspaceSession(t, `-e 'mkdir api; cd api; agent' --label api`)
	w.expectOutput(`magmux ask api this`, "did this in api\n")
	w.expectFailure(`magmux ask api fail`, 119, "overloaded")
	w.expectFailure(`magmux ask api hang --timeout 2`, 124, "wait --turn 3")
	w.expectOutput(`magmux send api --keys enter; magmux wait api --turn 3`, "did hang in api\n")
	w.expectFailure(`magmux ask api 'fix it'`, 123, "approve Bash: npm test")
	w.expectFailure(`magmux send api yes`, 123)
}

func TestRunExitsWithCommandsStatusOrUnknown(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	w.expectOutput(`SHELL=`+requireProgram(t, "bash")+` magmux start -s work; magmux run 0 'echo hi'`, "work\nhi\n")
	actual := w.runScript(`magmux run 0 'echo no; (exit 7)'`)
	expect.Equal(t, "a failure", actual, processResult{status: 7, stdout: "no\n"})
	w.expectOutput(`magmux open --label plain -- sh -i`, "4\n")
	expect.Equal(t, "the output", w.expectFailure(`magmux run plain 'echo hi'`, 125, "unknown").stdout, "hi\n")
}
