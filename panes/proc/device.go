package proc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// terminalAlias stands for the controlling terminal of whichever process uses it.
const terminalAlias = "/dev/tty"

// terminalDirectories are where a terminal's own device file can be.
var terminalDirectories = []string{"/dev/pts", "/dev"}

// ResolveTerminalAlias replaces each of fds that was opened as /dev/tty, as under xargs -o, with the terminal's
// own device. On macOS kqueue rejects the alias, and in a process that it is passed to it means another terminal.
// A descriptor stays as it is if the device cannot be opened: Nonblocking reports it where that matters.
func ResolveTerminalAlias(fds ...int) {
	var alias unix.Stat_t
	if unix.Stat(terminalAlias, &alias) != nil {
		return
	}
	for _, fd := range fds {
		if !isDevice(fd, uint64(alias.Rdev)) { //nolint:unconvert // it is an int32 on macOS
			continue
		}
		if device, err := openTerminalDevice(fd); err == nil {
			_ = unix.Dup2(device, fd) // fails only for a bad descriptor
			_ = unix.Close(device)
		}
	}
}

func isDevice(fd int, number uint64) bool {
	var status unix.Stat_t
	return unix.Fstat(fd, &status) == nil && hasDeviceNumber(&status, number)
}

func hasDeviceNumber(status *unix.Stat_t, number uint64) bool {
	return status.Mode&unix.S_IFMT == unix.S_IFCHR && uint64(status.Rdev) == number //nolint:unconvert // as above
}

// openTerminalDevice returns a new descriptor for the terminal behind aliasFd.
func openTerminalDevice(aliasFd int) (int, error) {
	number, err := getTerminalDeviceNumber(aliasFd)
	if err != nil {
		return 0, err
	}
	// After su the device file is another user's, but a standard stream may have it open.
	for _, fd := range []int{unix.Stdin, unix.Stdout, unix.Stderr} {
		flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
		if flags&unix.O_ACCMODE == unix.O_RDWR && isDevice(fd, number) && isControllingTerminal(fd) {
			return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 3)
		}
	}
	path, err := findDevicePath(number)
	if err != nil {
		return 0, err
	}
	// O_NONBLOCK keeps open from waiting for a modem's carrier.
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return 0, err
	}
	if !isControllingTerminal(fd) { // a container's /dev/pts uses the same numbers for other terminals
		return 0, errors.Join(fmt.Errorf("%s is not the controlling terminal", path), unix.Close(fd))
	}
	return fd, unix.SetNonblock(fd, false)
}

func isControllingTerminal(fd int) bool {
	_, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	return err == nil
}

// findDevicePath searches for the file of a character device, as devname(3) does.
func findDevicePath(number uint64) (string, error) {
	for _, directory := range terminalDirectories {
		entries, _ := os.ReadDir(directory) // macOS has no /dev/pts
		for _, entry := range entries {
			var status unix.Stat_t
			path := filepath.Join(directory, entry.Name())
			if unix.Lstat(path, &status) == nil && hasDeviceNumber(&status, number) {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("no file in /dev has the device number %#x", number)
}
