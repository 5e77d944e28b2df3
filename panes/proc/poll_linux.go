package proc

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The numbers on amd64 of system calls that newer architectures lack, and that package unix does not name there.
const sysPoll, sysSelect, sysEpollWait = 7, 23, 232

// maxPolledDescriptors bounds the part of a poll or select set that is read.
const maxPolledDescriptors = 1024

// pollsTerminal reports whether a thread sleeps until one of several descriptors is readable, a terminal among them.
func pollsTerminal(thread int) bool {
	var number int
	var first, second int64
	if _, err := fmt.Sscanf(string(readProcFile(thread, "syscall")), "%d %v %v", &number, &first, &second); err != nil {
		return false
	}
	var descriptors []int
	switch isAMD64 := runtime.GOARCH == "amd64"; {
	case number == unix.SYS_EPOLL_PWAIT || number == unix.SYS_EPOLL_PWAIT2 || isAMD64 && number == sysEpollWait:
		descriptors = listEpollReads(thread, first)
	case number == unix.SYS_PPOLL || isAMD64 && number == sysPoll:
		descriptors = listPollReads(thread, first, second)
	case number == unix.SYS_PSELECT6 || isAMD64 && number == sysSelect:
		descriptors = listSelectReads(thread, second, first)
	}
	return slices.ContainsFunc(descriptors, func(fd int) bool { return isTerminalDescriptor(thread, fd) })
}

func isTerminalDescriptor(thread, descriptor int) bool {
	file, _ := os.Readlink(buildProcPath(thread, fmt.Sprint("fd/", descriptor)))
	return file == "/dev/tty" || strings.HasPrefix(file, "/dev/pts/")
}

func listEpollReads(thread int, epollDescriptor int64) (descriptors []int) {
	for line := range strings.Lines(string(readProcFile(thread, fmt.Sprint("fdinfo/", epollDescriptor)))) {
		var descriptor, events int
		_, err := fmt.Sscanf(line, "tfd: %d events: %x", &descriptor, &events)
		if err == nil && events&unix.EPOLLIN != 0 {
			descriptors = append(descriptors, descriptor)
		}
	}
	return descriptors
}

func listPollReads(thread int, address, count int64) (descriptors []int) {
	entries := make([]unix.PollFd, min(max(count, 0), maxPolledDescriptors))
	readMemory(thread, address, entries)
	for _, entry := range entries {
		if entry.Events&unix.POLLIN != 0 {
			descriptors = append(descriptors, int(entry.Fd))
		}
	}
	return descriptors
}

func listSelectReads(thread int, address, count int64) (descriptors []int) {
	const wordBits = 64
	count = min(max(count, 0), maxPolledDescriptors)
	words := make([]uint64, (count+wordBits-1)/wordBits)
	readMemory(thread, address, words)
	for descriptor := range int(count) {
		if words[descriptor/wordBits]>>(descriptor%wordBits)&1 != 0 {
			descriptors = append(descriptors, descriptor)
		}
	}
	return descriptors
}

// readMemory fills items from a thread's memory, and leaves them zero if that cannot be read.
func readMemory[T any](thread int, address int64, items []T) {
	file, err := os.Open(buildProcPath(thread, "mem"))
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	data := make([]byte, binary.Size(items))
	if _, err := file.ReadAt(data, address); err == nil {
		_, _ = binary.Decode(data, binary.NativeEndian, items) // data has the size of items
	}
}
