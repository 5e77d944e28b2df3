package eventloop

import (
	"maps"
	"os"
	"slices"
	"testing"

	"magmux/model/effect"
	"magmux/panes/program"
	"magmux/sockapi/expect"
)

func TestOrphanedProcessIsRemovedAfterItExits(t *testing.T) {
	var table processTable
	startProcess := func(run effect.RunID) (kill func()) {
		spec := program.Spec{Argv: []string{"sleep", "600"}, Env: os.Environ(), Cols: 80, Rows: 24}
		process, err := table.startProcess(run, spec)
		expect.NoError(t, err)
		return func() {
			process.Kill() // under nohup it would ignore a hang-up
			process.HangUp()
			process.Wait()
		}
	}
	expectRunsAfterRelease := func(run effect.RunID, expected ...effect.RunID) {
		t.Helper()
		table.releaseProcess(run)
		if actual := slices.Sorted(maps.Keys(table.byRun)); !slices.Equal(actual, expected) {
			t.Errorf("runs after releaseProcess(%d): actual %v, expected %v", run, actual, expected)
		}
	}
	killFirst := startProcess(1)
	killSecond := startProcess(2)
	expectRunsAfterRelease(1, 1, 2)
	killFirst()
	killSecond()
	expectRunsAfterRelease(2)
}
