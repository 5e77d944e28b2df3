package endpoint

import "golang.org/x/sys/unix"

// getPeerCredentials returns the user and the process at the other end of a socket.
func getPeerCredentials(fd int) (uid, pid int, err error) {
	credentials, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	pid, _ = unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID) // fails once the peer has disconnected
	return int(credentials.Uid), pid, nil
}
