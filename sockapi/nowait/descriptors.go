package nowait

import "syscall"

// controlBufferSize holds the control message for more descriptors than magmux ever sends at once.
const controlBufferSize = 128

func (r *Reader) readOnce(fd uintptr, p []byte) (int, error) {
	if r.OnDescriptor == nil {
		return read(fd, p)
	}
	if r.control == nil {
		r.control = make([]byte, controlBufferSize)
	}
	return receiveMessage(fd, p, r.control, r.OnDescriptor)
}

func forEachDescriptor(control []byte, handleDescriptor func(fd int)) {
	messages, _ := syscall.ParseSocketControlMessage(control) // the kernel wrote it
	for i := range messages {
		fds, _ := syscall.ParseUnixRights(&messages[i]) // other kinds have none
		for _, fd := range fds {
			handleDescriptor(fd)
		}
	}
}
