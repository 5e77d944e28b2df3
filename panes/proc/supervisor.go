package proc

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// When a session's leader exits, the kernel sends SIGHUP to the foreground process group. That kills the tee in
// `make > >(tee log)` before it has written the end of its input. A supervisor is this same binary, which leads
// the session in the command's place, and exits once the rest of the command's process group has finished.

const (
	// supervisorName is a supervisor's argv[0]. The program's path and its argv follow.
	supervisorName = "magmux-supervisor"
	// startResultFD is a pipe on which a supervisor writes its startResult.
	startResultFD = 3

	// backgroundTimeout is how long after a command's exit any process of its group may run, such as a daemon.
	backgroundTimeout = 2 * time.Second
	// filterHangUpStatus replaces the status 0 of a command whose filter had not finished its output.
	filterHangUpStatus = 128 + int(unix.SIGHUP)
)

// filterTimeout replaces backgroundTimeout for a process that is still working through piped input that has ended.
var filterTimeout = 30 * time.Second

// A startResult has the pid of the forked process even if its exec failed, as that must be reaped too.
type startResult struct {
	PID     int32
	Started bool
}

// errNotSupervised means that the program did not start. Starting it directly either works or gives the cause.
var errNotSupervised = errors.New("the supervisor could not start the program")

// Any binary that can start a process can thus be its supervisor, and skips the initialization of later packages.
func init() {
	if len(os.Args) > 2 && os.Args[0] == supervisorName {
		syscall.Exit(supervise(os.Args[1], os.Args[2:]))
	}
}

// startSupervisor returns once the supervisor has started the program.
func (p *Process) startSupervisor(path string, argv []string, options *syscall.ProcAttr) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return errNotSupervised
	}
	defer func() { _ = reader.Close() }()
	options.Files = append(options.Files, writer.Fd())
	argv = slices.Concat([]string{supervisorName, path}, argv)
	p.leaderPID, err = syscall.ForkExec(getExecutablePath(), argv, options)
	_ = writer.Close()
	if err != nil {
		return errNotSupervised
	}
	var result startResult
	_ = binary.Read(reader, binary.NativeEndian, &result) // a supervisor that died leaves it zero
	p.pid = cmp.Or(int(result.PID), p.leaderPID)
	if !result.Started {
		p.reap()
		return errNotSupervised
	}
	return nil
}

// supervise runs the program as the terminal's foreground process group, and returns the status to exit with.
func supervise(path string, argv []string) int {
	syscall.CloseOnExec(startResultFD)
	pid, err := syscall.ForkExec(path, argv, &syscall.ProcAttr{
		Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: getSupervisedAttributes(),
	})
	if err != nil { // the forked process took the terminal before its exec
		pid, _ = unix.IoctlGetInt(syscall.Stdin, unix.TIOCGPGRP)
	}
	pipe := os.NewFile(startResultFD, "start result")
	// If the session has died, the terminal is hung up next.
	_ = binary.Write(pipe, binary.NativeEndian, startResult{PID: int32(pid), Started: err == nil})
	_ = pipe.Close()
	if err != nil {
		return 1
	}
	status := waitForSupervised(pid)
	return cmp.Or(status, waitForGroup(pid))
}

// waitForGroup returns once the process group is empty, or has run past its timeout.
// The status is filterHangUpStatus if a filter is still running then, and otherwise 0.
func waitForGroup(group int) (status int) {
	start := time.Now()
	deadline := start.Add(backgroundTimeout)
	for delay := time.Millisecond; ; delay = min(2*delay, 50*time.Millisecond) {
		members := listGroupMembers(group)
		switch hasFilter := slices.ContainsFunc(members, isFinishingInput); {
		case hasFilter && time.Since(start) > filterTimeout:
			fmt.Fprintf(os.Stderr,
				"\nmagmux: hanging up on processes %v, which still run %v after the command's exit\n",
				members, filterTimeout)
			return filterHangUpStatus
		case hasFilter:
			deadline = time.Now().Add(backgroundTimeout)
		case len(members) == 0 || time.Now().After(deadline):
			return 0
		}
		time.Sleep(delay)
	}
}

// listGroupMembers returns the living processes of a group in the caller's own session.
func listGroupMembers(group int) []int {
	if unix.Kill(-group, 0) != nil { // the usual case needs no scan
		return nil
	}
	pids, _ := listSessionProcesses(os.Getpid()) // without a process table there is nothing to wait for
	return slices.DeleteFunc(pids, func(pid int) bool {
		memberGroup, _ := unix.Getpgid(pid)
		return memberGroup != group
	})
}
