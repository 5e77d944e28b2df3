package proc

import "golang.org/x/sys/unix"

// getTerminalDeviceNumber returns the number of the device behind a descriptor of /dev/tty.
func getTerminalDeviceNumber(aliasFd int) (uint64, error) {
	number, err := unix.IoctlGetUint32(aliasFd, unix.TIOCGDEV)
	return uint64(number), err
}
