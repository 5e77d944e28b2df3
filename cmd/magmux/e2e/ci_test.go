package e2e

import (
	"os"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// resultsFile is what --results writes.
type resultsFile struct {
	sockapi.Results
	Status int
	Ledger sockapi.LedgerResult
}

func TestResultsHaveThePanesTheStatusAndTheLedger(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, map[string]string{"results.json": "stale"})
	w.expectFailure(`magmux -w --results results.json -e 'read status; exit $status' -e 'magmux send 0 4'`, 4, "pane 0")
	results := decodeJSON[resultsFile](t, []byte(w.readFile("results.json")))
	expect.Equal(t, "statuses", []int{results.Status, results.Panes[0].ExitCode}, []int{4, 4})
	expect.Equal(t, "the sent text", results.Ledger.Entries[0].Text, "4")
	info, err := os.Stat(w.path("results.json"))
	expect.NoError(t, err)
	expect.Equal(t, "its mode", info.Mode(), 0o600)
}

func TestLogHasAllOutputAndStderrHasLastLines(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	const script = `magmux -w --log-dir logs -e 'seq -f "line %g" 5000; printf "\033[31mlast"; exit 1' ` +
		`--label 'unit/tests'`
	out := w.expectFailure(script, 1, "| line 5000\n", "| last\n")
	expectNotContains(t, out.stderr, "line 4900")
	expect.Equal(t, "the log", w.readFile("logs/pane-0-unit-tests.log"), formatNumberedLines(1, 5000, "\n")+"\nlast\n")
}

func TestTimeoutNamesTheUnfinishedPanes(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	const script = `magmux -w --timeout 0.1 --results results.json -e cat --label slow`
	w.expectFailure(script, 124, "timed out", "(slow) had not finished")
	actual := decodeJSON[resultsFile](t, []byte(w.readFile("results.json"))).Status
	expect.Equal(t, "the status in the results file", actual, 124)
}

func TestWaitForIgnoresTheOtherPanes(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	w.expectOutput(`magmux --wait-for tests -e cat -e 'exit 9' -e 'magmux wait 1 --exit; true' --label tests`, "")
}

func TestInvalidOutputFlagsPreventStartup(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, map[string]string{"file": ""})
	w.expectFailure(`magmux -w -e 'touch ran' --results nowhere/results.json`, 1, "--results")
	w.expectFailure(`magmux -w -e 'touch ran' --log-dir file`, 1, "--log-dir")
	w.expectFailure(`magmux -e 'touch ran' --wait-for typo`, 2, "typo")
	expect.Equal(t, "whether it ran", fileExists(w.path("ran")), false)
}
