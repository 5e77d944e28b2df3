package proc

import (
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"magmux/panes/program"
	"magmux/sockapi/procinfo"
)

// ListJobProcesses describes a process and those that it has started in its own job, parents first.
func ListJobProcesses(pid int) (processes []program.ProcessDetails) {
	group, err := unix.Getpgid(pid)
	if err != nil {
		return nil
	}
	for _, pid := range listGroupDescendants(pid, group) {
		files := slices.DeleteFunc(listOpenFiles(pid), func(path string) bool { return filepath.Ext(path) != ".jsonl" })
		processes = append(processes, program.ProcessDetails{
			PID:   pid,
			Env:   readEnvironment(pid),
			Dir:   readWorkingDirectory(pid),
			Start: procinfo.ReadStatus(pid).StartTicks,
			Files: files,
		})
	}
	return processes
}
