package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"magmux/sockapi/procinfo"
)

// namespace is a network namespace's name in /proc. It also identifies every process that an agent started, including
// daemons, which a process group does not.
type namespace string

// initializeNamespace enables loopback in this process's network namespace. It rejects a namespace that has an
// interface up, and so is not new: an agent could reach the network, and killOtherProcesses would kill unrelated
// processes.
func initializeNamespace() (namespace, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return "", err
	}
	for _, link := range interfaces {
		if link.Flags&net.FlagUp != 0 {
			return "", fmt.Errorf("not in a new network namespace: %s is up", link.Name)
		}
	}
	own, err := getNamespace(os.Getpid())
	if err != nil {
		return "", err
	}
	const launcherAndSetsid = 2
	if len(own.listOtherProcesses()) > launcherAndSetsid {
		return "", errors.New("not in a new network namespace: other processes share it")
	}
	return own, enableLoopback()
}

func getNamespace(pid int) (namespace, error) {
	name, err := os.Readlink(fmt.Sprintf("/proc/%d/ns/net", pid))
	return namespace(name), err
}

func enableLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return os.NewSyscallError("socket", err)
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return os.NewSyscallError("bring up lo", unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
}

// listOtherProcesses lists the live processes in the namespace, except this one.
func (n namespace) listOtherProcesses() []int {
	pids, _ := procinfo.ListIDs("/proc")
	return slices.DeleteFunc(pids, func(pid int) bool {
		other, err := getNamespace(pid)
		return pid == os.Getpid() || err != nil || other != n
	})
}

// killOtherProcesses repeats until none is left, because a process may fork before it is killed.
func (n namespace) killOtherProcesses() {
	for range 500 {
		pids := n.listOtherProcesses()
		if len(pids) == 0 {
			return
		}
		for _, pid := range pids {
			_ = unix.Kill(pid, unix.SIGKILL) // it may have exited already
		}
		time.Sleep(10 * time.Millisecond)
	}
}
