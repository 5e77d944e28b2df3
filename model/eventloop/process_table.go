package eventloop

import (
	"errors"
	"maps"
	"os"
	"slices"
	"sync"

	"magmux/model/effect"
	"magmux/panes/proc"
	"magmux/panes/program"
)

// A processTable holds every process whose Unix session may still have members. It is safe for concurrent use.
type processTable struct {
	mu    sync.Mutex
	byRun map[effect.RunID]*proc.Process
	// orphanedRuns are the runs whose processes have outlived their panes.
	orphanedRuns []effect.RunID
	// forkMu is read-locked while a process is forked, so that stopSpawning misses none. It guards isClosed.
	forkMu   sync.RWMutex
	isClosed bool
}

func (t *processTable) get(run effect.RunID) *proc.Process {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byRun[run]
}

func (t *processTable) add(run effect.RunID, process *proc.Process) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byRun == nil {
		t.byRun = map[effect.RunID]*proc.Process{}
	}
	t.byRun[run] = process
}

func (t *processTable) remove(run effect.RunID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byRun, run)
}

func (t *processTable) startProcess(run effect.RunID, spec program.Spec) (*proc.Process, error) {
	t.forkMu.RLock()
	defer t.forkMu.RUnlock()
	if t.isClosed {
		return nil, errors.New("the session is ending")
	}
	process, err := proc.Start(spec)
	if err != nil {
		return nil, err
	}
	t.add(run, process)
	return process, nil
}

// containsClient reports whether the process pid, or its terminal device, belongs to a pane.
func (t *processTable) containsClient(pid int, device os.FileInfo) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return proc.AnyContains(slices.Collect(maps.Values(t.byRun)), pid, device)
}

// releaseProcess removes the process of a closed pane, unless shutdown would still have to terminate it. The exit of
// a non-child process is not reported and the loop does not poll, so each call also rechecks the earlier orphans.
func (t *processTable) releaseProcess(run effect.RunID) {
	t.mu.Lock()
	runs := append(slices.Clip(t.orphanedRuns), run)
	t.orphanedRuns = nil
	t.mu.Unlock()
	runs = slices.DeleteFunc(runs, func(run effect.RunID) bool {
		process := t.get(run)
		hasExited := process == nil || process.IsSessionEnded()
		if hasExited {
			t.remove(run)
		}
		return hasExited
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.orphanedRuns = append(t.orphanedRuns, runs...)
}

// stopSpawning makes startProcess fail from now on, and returns every process.
func (t *processTable) stopSpawning() []*proc.Process {
	t.forkMu.Lock()
	t.isClosed = true
	t.forkMu.Unlock()
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.byRun))
}
