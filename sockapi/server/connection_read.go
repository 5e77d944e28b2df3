package server

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"golang.org/x/sys/unix"

	"magmux/sockapi"
	"magmux/sockapi/peer"
)

// runReader passes the client's requests to the host, no faster than the client reads the replies.
func (c *connection) runReader(s *Server) {
	host := s.host
	host.Connected(sockapi.Connected{Client: c.id})
	defer host.Left(sockapi.Left{Client: c.id})
	in := peer.NewReader(c.raw)
	defer in.CloseFiles()
	for {
		line, overlong, err := readLine(in.Reader)
		if len(bytes.TrimSpace(line)) > 0 {
			var request sockapi.Request
			if overlong {
				request = sockapi.NewOverlongRequest(line)
			} else {
				request = sockapi.DecodeRequest(line)
			}
			request.Client, request.PID = c.id, c.pid
			if !c.waitToOpenCall(request.Call) {
				return
			}
			if request.Descriptors != 0 {
				files, err := in.TakeFiles(request.Descriptors)
				request.Err = cmp.Or(request.Err, err)
				s.storeFiles(&request.Call, files)
			}
			if request.Verb == sockapi.Shutdown.VerbInfo && request.Err == nil {
				c.deferShutdownEvent()
			}
			host.Requested(request)
		}
		if errors.Is(err, io.EOF) {
			c.waitForHangUp()
		}
		if err != nil {
			c.disconnect()
			return
		}
	}
}

// readLine returns the next line, or the start of one that is over MaxLineBytes. It
// is valid until the next read.
func readLine(r *bufio.Reader) (line []byte, overlong bool, err error) {
	var long []byte
	for {
		line, err = r.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if long == nil && !more {
			return line, false, err
		}
		overlong = overlong || len(long)+len(bytes.TrimRight(line, "\r\n")) > sockapi.MaxLineBytes
		if !overlong {
			long = append(long, line...)
		}
		if !more {
			return long, overlong, err
		}
	}
}

// waitForHangUp returns once the client can no longer read. A client that has closed only its write side, as nc and
// socat do, still receives replies and events.
func (c *connection) waitForHangUp() {
	_ = c.raw.Read(func(fd uintptr) bool {
		_, err := unix.Write(int(fd), nil)
		return err != nil && !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR)
	})
}

func isReadable(fd uintptr) bool {
	for {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		if !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}
