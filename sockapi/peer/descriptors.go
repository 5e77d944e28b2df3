package peer

// A request or reply of an internal verb may carry open descriptors. They are sent with the line's first byte, and its
// field "descriptors" counts them. One read can return several lines, so the receiver queues them in order.

import (
	"bufio"
	"net"
	"os"
	"slices"
	"syscall"

	"magmux/sockapi"
	"magmux/sockapi/nowait"
)

// A Reader reads a connection, and queues the descriptors received until TakeFiles removes them.
type Reader struct {
	*bufio.Reader
	files sockapi.Files
}

// NewReader returns a reader of the connection raw.
func NewReader(raw syscall.RawConn) *Reader {
	in, reader := new(Reader), nowait.NewReader(raw)
	reader.OnDescriptor = func(fd int) {
		if file := os.NewFile(uintptr(fd), "a passed descriptor"); len(in.files) < 8*sockapi.MaxDescriptors {
			in.files = append(in.files, file)
		} else {
			_ = file.Close()
		}
	}
	in.Reader = bufio.NewReader(reader)
	return in
}

// TakeFiles removes and returns the count oldest descriptors.
func (in *Reader) TakeFiles(count int) (sockapi.Files, error) {
	if count < 0 || count > sockapi.MaxDescriptors {
		return nil, sockapi.BadRequest.Errorf("descriptors must be from 0 to %d", sockapi.MaxDescriptors)
	}
	if count > len(in.files) {
		in.CloseFiles()
		return nil, sockapi.Unsupported.Errorf(
			"its descriptors did not arrive: a forwarded socket cannot carry them, " +
				"and a process at its limit of open files cannot take them")
	}
	files := slices.Clip(in.files[:count])
	in.files = in.files[count:]
	return files, nil
}

// CloseFiles closes the descriptors that were not taken.
func (in *Reader) CloseFiles() {
	in.files.Close()
	in.files = nil
}

// WriteWithFiles writes at least the first byte of data, and the files with it.
func WriteWithFiles(conn *net.UnixConn, data []byte, files sockapi.Files) (int, error) {
	if len(files) == 0 {
		return conn.Write(data)
	}
	fds := make([]int, len(files))
	for i, file := range files {
		raw, err := file.SyscallConn() // File.Fd could make it blocking
		if err == nil {
			err = raw.Control(func(fd uintptr) { fds[i] = int(fd) })
		}
		if err != nil {
			return 0, err
		}
	}
	n, _, err := conn.WriteMsgUnix(data, syscall.UnixRights(fds...), nil)
	return max(n, 0), err
}
