package proc

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"testing"
)

func TestChildOfAnyThreadIsListed(t *testing.T) {
	for range 2 { // each keeps its thread, so one at most has the first
		child, started := exec.Command("sleep", "600"), make(chan error)
		go func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			started <- child.Start()
			<-t.Context().Done()
		}()
		if err := <-started; err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = child.Process.Kill(), child.Wait() })
		if job := listGroupDescendants(os.Getpid(), syscall.Getpgrp()); !slices.Contains(job, child.Process.Pid) {
			t.Errorf("%d is not among %v", child.Process.Pid, job)
		}
	}
}
