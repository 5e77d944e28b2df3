package nowait

import "syscall"

func read(fd uintptr, p []byte) (int, error)  { return syscall.Read(int(fd), p) }
func write(fd uintptr, p []byte) (int, error) { return syscall.Write(int(fd), p) }

// isTerminalEmpty returns false, because on macOS a read costs no more than the query.
func isTerminalEmpty(uintptr) bool { return false }

func receiveMessage(fd uintptr, p, control []byte, handleDescriptor func(fd int)) (int, error) {
	// The descriptors arrive without close-on-exec, and no pane may inherit them.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	n, controlLength, _, _, err := syscall.Recvmsg(int(fd), p, control, 0)
	if err != nil {
		return 0, err
	}
	forEachDescriptor(control[:controlLength], func(fd int) {
		syscall.CloseOnExec(fd)
		handleDescriptor(fd)
	})
	return n, nil
}
