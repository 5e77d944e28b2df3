package server

import (
	"net"
	"syscall"
)

// listenPrivately creates a socket that has mode 0600 from the start. On macOS that needs the process-wide umask, so a
// session listens before it starts a pane or creates a file.
func listenPrivately(path string) (*net.UnixListener, error) {
	defer syscall.Umask(syscall.Umask(0o177))
	return net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
}
