package e2e

import "testing"

func TestRepeatedMovesLeakNoDescriptors(t *testing.T) {
	t.Parallel()
	first := launchOptions{env: []string{"COLUMNS=200", "LINES=50"}}.start(t, "--id", "first", "-e", idleCommand)
	second := first.startIdlePeer("second")
	first.openPane(jsonObject{"cmd": "read status; exit $status", "label": "moved"})
	moveThereAndBack := func() int {
		second.fetchPane("take", "first:moved")
		return first.fetchPane("take", "second:moved")
	}
	pane := moveThereAndBack()
	firstUsage, secondUsage := first.getResourceUsage(), second.getResourceUsage()
	for range 20 {
		pane = moveThereAndBack()
	}
	first.waitForNoLeak(firstUsage)
	second.waitForNoLeak(secondUsage)
	first.sendLine(pane, "7")
	if status := first.waitForExitEvent(pane).ExitCode; status != 7 {
		t.Errorf("exit status %d, expected 7", status)
	}
}
