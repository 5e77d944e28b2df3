package eventloop

import "os"

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isSameDevice reports whether path names device. It returns false if device is nil.
func isSameDevice(path string, device os.FileInfo) bool {
	info, _ := os.Stat(path) // SameFile is false for nil
	return os.SameFile(info, device)
}

// getDescriptor replaces File.Fd, which would make file blocking.
func getDescriptor(file *os.File) (fd int) {
	rawConn, _ := file.SyscallConn() // fails only for a nil file
	_ = rawConn.Control(func(number uintptr) { fd = int(number) })
	return fd
}
