//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"magmux/sockapi/procinfo"
)

// A task is the /proc directory of a process or a thread. The task may exit at any moment, so an unreadable file counts
// as empty.
type task string

func (t task) readFile(name string) []byte {
	text, _ := os.ReadFile(string(t) + "/" + name)
	return text
}

// readNumber returns the number after label in one of the task's files.
func (t task) readNumber(name, label string) int64 {
	_, after, _ := strings.Cut(string(t.readFile(name)), label)
	var n int64
	if _, err := fmt.Sscan(after, &n); err != nil {
		return 0
	}
	return n
}

func (t task) readStartTime() string {
	return procinfo.ParseStat(t.readFile("stat")).StartTicks
}

func getProcessTask(pid int) task { return task("/proc/" + strconv.Itoa(pid)) }

// readCPUTime reads the process's CPU clock, which includes its exited threads.
func (t task) readCPUTime() time.Duration {
	const schedulerClock = 2 // as clock_getcpuclockid(3) builds the id
	pid, _ := strconv.Atoi(filepath.Base(string(t)))
	var used unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|schedulerClock), &used)
	return time.Duration(used.Nano())
}

// findProcessesByHome lists the processes whose HOME is dir or is under it. Only this run assigns such a HOME, and
// servers keep it when they leave the process tree.
func findProcessesByHome(dir string) (pids []int) {
	all, _ := procinfo.ListIDs("/proc")
	for _, pid := range all {
		env := append([]byte{0}, getProcessTask(pid).readFile("environ")...)
		if bytes.Contains(env, []byte("\x00HOME="+dir+"\x00")) || bytes.Contains(env, []byte("\x00HOME="+dir+"/")) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// killProcessesByHome rescans after each pass, because a process may fork just before it dies.
func killProcessesByHome(dir string) error {
	for end := time.Now().Add(waitTimeout); time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
		pids := findProcessesByHome(dir)
		if len(pids) == 0 {
			return nil
		}
		for _, pid := range pids {
			if err := syscall.Kill(pid, syscall.SIGKILL); err != nil && !errors.Is(err, syscall.ESRCH) {
				return fmt.Errorf("kill %d: %w", pid, err)
			}
		}
	}
	return fmt.Errorf("processes with a HOME in %s are still running after %v", dir, waitTimeout)
}

// paneMarkerEnv marks a pane program other than this executable.
const paneMarkerEnv = "MUXBENCH_PANE=1"

// listProcesses lists the multiplexer's client and server processes, without the programs in its panes.
func (t *terminal) listProcesses() (found []task) {
	for _, pid := range findProcessesByHome(t.dir) {
		p := getProcessTask(pid)
		exe, _ := os.Readlink(string(p) + "/exe")
		if exe != executablePath && !bytes.Contains(p.readFile("environ"), []byte(paneMarkerEnv)) {
			found = append(found, p)
		}
	}
	return found
}

func listThreads(processes []task) (found []task) {
	for _, p := range processes {
		ids, _ := procinfo.ListIDs(string(p) + "/task")
		for _, id := range ids {
			found = append(found, task(fmt.Sprintf("%s/task/%d", p, id)))
		}
	}
	return found
}

// A cost is the CPU time that a multiplexer used, and the bytes that it sent to the terminal.
type cost struct {
	cpu   time.Duration
	bytes int64
}

// startMeter returns a function that returns the cost since its previous call, or since startMeter.
func (t *terminal) startMeter() func() cost {
	processes := t.listProcesses()
	used := make([]time.Duration, len(processes))
	var last cost
	read := func() cost {
		before := last
		last = cost{t.commandCPU, t.received.Load()}
		for i, p := range processes {
			used[i] = max(used[i], p.readCPUTime()) // an exited process keeps its last value
			last.cpu += used[i]
		}
		return cost{last.cpu - before.cpu, last.bytes - before.bytes}
	}
	read()
	return read
}

// readMemoryMB returns the multiplexer's proportional set size.
func (t *terminal) readMemoryMB() (total float64) {
	for _, p := range t.listProcesses() {
		total += float64(p.readNumber("smaps_rollup", "\nPss:")) / 1000
	}
	return total
}

// countContextSwitches counts by thread, so that an exited thread does not reduce the total of the others.
func (t *terminal) countContextSwitches() map[task]int64 {
	counts := map[task]int64{}
	for _, thread := range listThreads(t.listProcesses()) {
		counts[thread] = thread.readNumber("status", "\nvoluntary_ctxt_switches:") +
			thread.readNumber("status", "\nnonvoluntary_ctxt_switches:")
	}
	return counts
}
