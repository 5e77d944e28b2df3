package endpoint

import "golang.org/x/sys/unix"

// getPeerCredentials returns the user and the process at the other end of a socket.
func getPeerCredentials(fd int) (uid, pid int, err error) {
	credentials, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	return int(credentials.Uid), int(credentials.Pid), nil
}
