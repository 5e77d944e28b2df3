package proc

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"magmux/sockapi/procinfo"
)

const getTermios, setTermios = unix.TCGETS, unix.TCSETS

func requestPidfd(attributes *syscall.SysProcAttr, pidfd *int) { attributes.PidFD = pidfd }

// waitForPidfd returns once the process has exited or ctx is cancelled, or at once without a pidfd.
func waitForPidfd(ctx context.Context, pidfd int) {
	if unix.SetNonblock(pidfd, true) != nil {
		return
	}
	file := os.NewFile(uintptr(pidfd), "pidfd")
	defer func() { _ = file.Close() }()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	raw, _ := file.SyscallConn() // fails only for a nil file
	_ = raw.Read(func(fd uintptr) bool {
		n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return n > 0
	})
}

func buildProcPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// readProcFile returns nothing for a process that has exited.
func readProcFile(pid int, name string) []byte {
	data, _ := os.ReadFile(buildProcPath(pid, name))
	return data
}

func listProcesses() ([]int, error) { return procinfo.ListIDs("/proc") }

// maxThreads bounds the threads inspected in one process.
const maxThreads = 32

func listThreads(pid int) []int {
	all, _ := procinfo.ListIDs(buildProcPath(pid, "task"))
	return all[:min(len(all), maxThreads)]
}

func readArguments(pid int) []string {
	return trimBlankedArguments(splitAtNULs(readProcFile(pid, "cmdline")))
}

func readEnvironment(pid int) []string { return splitAtNULs(readProcFile(pid, "environ")) }

func listOpenFiles(pid int) (paths []string) {
	descriptors, _ := os.ReadDir(buildProcPath(pid, "fd"))
	for _, fd := range descriptors {
		if path, err := os.Readlink(buildProcPath(pid, "fd/"+fd.Name())); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func readProcessName(pid int) string {
	return strings.TrimSuffix(string(readProcFile(pid, "comm")), "\n")
}

// listChildren returns those of pid's that are in group. Each is listed under the thread that started it.
func listChildren(pid, group int) (pids []int) {
	for _, thread := range listThreads(pid) {
		childList := readProcFile(pid, "task/"+strconv.Itoa(thread)+"/children")
		pids = append(pids, procinfo.ParseIDs(strings.Fields(string(childList)))...)
	}
	return slices.DeleteFunc(pids, func(child int) bool {
		childGroup, _ := unix.Getpgid(child)
		return childGroup != group
	})
}
