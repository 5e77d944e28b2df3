package proc

import (
	"context"
	"syscall"

	"golang.org/x/sys/unix"
)

const getTermios, setTermios = unix.TIOCGETA, unix.TIOCSETA

// macOS has no pidfds, so Wait blocks a thread.
func requestPidfd(*syscall.SysProcAttr, *int) {}
func waitForPidfd(context.Context, int)       {}

func listProcesses() ([]int, error) {
	processes, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	pids := make([]int, len(processes))
	for i := range processes {
		pids[i] = int(processes[i].Proc.P_pid)
	}
	return pids, err
}

func readProcessName(pid int) string {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ""
	}
	return unix.ByteSliceToString(info.Proc.P_comm[:])
}

// listChildren returns those of pid's that are in group.
func listChildren(pid, group int) []int {
	var pids []int
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.pgrp", group)
	for i := range processes {
		if int(processes[i].Eproc.Ppid) == pid {
			pids = append(pids, int(processes[i].Proc.P_pid))
		}
	}
	return pids
}

// listOpenFiles would need libproc.
func listOpenFiles(int) []string { return nil }

func readCommandLine(pid int) (args, env []string) {
	data, _ := unix.SysctlRaw("kern.procargs2", pid) // empty for a process that has exited
	return parseProcessArguments(data)
}

func readArguments(pid int) []string {
	args, _ := readCommandLine(pid)
	return args
}

func readEnvironment(pid int) []string {
	_, env := readCommandLine(pid)
	return env
}
