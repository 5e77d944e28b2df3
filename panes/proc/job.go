package proc

import (
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"magmux/panes/agent"
	"magmux/sockapi/procinfo"
)

const (
	// maxJobProcesses bounds the processes inspected in one job, such as a parallel build.
	maxJobProcesses = 12
	// maxAncestors bounds a walk up a tree that changes meanwhile.
	maxAncestors = 64
)

// ListForegroundPrograms returns the programs of the foreground job, parents first.
func (p *Process) ListForegroundPrograms() []agent.Program {
	first, group := p.findForegroundJob()
	var programs []agent.Program
	for _, pid := range listGroupDescendants(first, group) {
		if name := readProcessName(pid); name != "" && !isZombie(pid) {
			programs = append(programs, agent.Program{PID: pid, Name: name, Args: readArguments(pid)})
		}
	}
	if len(programs) == 1 && first == group { // a shell further down a pipeline reads the pipe
		programs[0].IsInteractiveShell = isInteractive(programs[0].Name, programs[0].Args)
	}
	return programs
}

// findForegroundJob returns the foreground process group and its first process: the leader, or the next in a pipeline
// whose leader has exited.
func (p *Process) findForegroundJob() (first, group int) {
	group = p.getForegroundGroup()
	if group > 0 && errors.Is(unix.Kill(group, 0), unix.ESRCH) {
		if rest := listChildren(p.pid, group); len(rest) > 0 {
			return rest[0], group
		}
	}
	return group, group
}

// shellValueFlags are the shell flags whose value could be mistaken for a script.
var shellValueFlags = []string{"-o", "+o", "-O", "+O", "--rcfile", "--init-file", "--init-command", "-C"}

// isInteractive reports whether a program is a shell that was given neither a command nor a script.
func isInteractive(name string, args []string) bool {
	if !isShell(name) || len(args) == 0 {
		return false
	}
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-c":
			return false
		case slices.Contains(shellValueFlags, arg):
			i++
		case !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+"):
			return slices.Contains(args[:i], "-i") // what follows is the script's own
		}
	}
	return true
}

// listGroupDescendants returns pid and those of its descendants that are in a process group.
func listGroupDescendants(pid, group int) []int {
	if pid <= 0 {
		return nil
	}
	pids := []int{pid}
	for i := 0; i < len(pids) && len(pids) < maxJobProcesses; i++ {
		pids = append(pids, listChildren(pids[i], group)...)
	}
	return pids[:min(len(pids), maxJobProcesses)]
}

// IsInForeground reports whether a process is alive and in the terminal's foreground.
func (p *Process) IsInForeground(pid int) bool {
	group, err := unix.Getpgid(pid)
	return err == nil && group == p.getForegroundGroup() && !isZombie(pid)
}

// Contains reports whether a process runs inside the pane: in its session, or started from there.
func (p *Process) Contains(pid int) bool { return descendsFrom(pid, p) }

// AnyContains reports whether any of the processes contains pid, or runs on that terminal.
func AnyContains(all []*Process, pid int, terminal os.FileInfo) bool {
	return descendsFrom(pid, all...) || slices.ContainsFunc(all, func(p *Process) (same bool) {
		p.withMaster(func(int) { // once the master is closed, the name may be another terminal's
			own, _ := os.Stat(p.terminalPath) // SameFile is false for nil
			same = os.SameFile(own, terminal)
		})
		return same
	})
}

func descendsFrom(pid int, from ...*Process) bool {
	for range maxAncestors {
		if pid <= 1 {
			break
		}
		session, _ := unix.Getsid(pid)
		leadsSession := func(p *Process) bool { return session == p.leaderPID && !p.sessionEnded.Load() }
		if slices.ContainsFunc(from, leadsSession) {
			return true
		}
		// Every ancestor between a process and its session's leader is in that session too.
		next := 0
		if session > 1 {
			next = procinfo.ReadStatus(session).ParentPID
		}
		if next == 0 { // the leader has exited, or is outside this container
			next = procinfo.ReadStatus(pid).ParentPID
		}
		pid = next
	}
	return false
}
