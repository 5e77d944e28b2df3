package server

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
	"magmux/sockapi/expect"
	"magmux/sockapi/peer"
	"magmux/sockapi/sockettest"
)

// echoHost replies to attach with the descriptors received, in reverse order, after some events.
type echoHost struct{ *Server }

func (r echoHost) Connected(c sockapi.Connected) { r.SendSnapshot(c.Client, sockapi.Snapshot{}) }
func (echoHost) Left(sockapi.Left)               {}
func (echoHost) Go(f func())                     { go f() }

func (r echoHost) Requested(request sockapi.Request) {
	args, _ := request.Args.(*sockapi.AttachArgs)
	if request.Err != nil || args == nil || args.IfFree {
		r.Reply(request.Call, sockapi.None{}, request.Err)
		return
	}
	var reversed sockapi.Files
	for _, file := range r.TakeFiles(request.Call) {
		r.Broadcast(sockapi.PaneClosed{})
		reversed = append(sockapi.Files{file}, reversed...)
	}
	r.ReplyWithFiles(request.Call, sockapi.AttachResult{Log: args.Notice}, reversed)
}

func dialEchoHost(t *testing.T, path string) *peer.Conn {
	t.Helper()
	server, err := Listen(path)
	expect.NoError(t, err)
	server.Serve(echoHost{server})
	t.Cleanup(func() { server.Close() })
	conn, err := peer.Dial(t.Context(), path)
	expect.NoError(t, err)
	t.Cleanup(conn.Close)
	return conn
}

// createPipes returns both ends of count pipes.
func createPipes(t *testing.T, count int) (readers, writers sockapi.Files) {
	t.Helper()
	for range count {
		r, w, err := os.Pipe()
		expect.NoError(t, err)
		expect.NoError(t, r.SetReadDeadline(time.Now().Add(30*time.Second)))
		readers, writers = append(readers, r), append(writers, w)
	}
	t.Cleanup(readers.Close)
	return readers, writers
}

// expectPipeContents fails unless pipe contains expected and no process still has its write end.
func expectPipeContents(t *testing.T, pipe *os.File, expected string) {
	t.Helper()
	if actual, err := io.ReadAll(pipe); err != nil || string(actual) != expected {
		t.Errorf("the pipe gave %q, %v; expected %q", actual, err, expected)
	}
}

func TestDescriptorsArePassedWithRequestAndReply(t *testing.T) {
	conn := dialEchoHost(t, sockapi.SocketPath(sockettest.CreateDirectory(t), "relay"))
	for count, size := range []int{0, 1, 1 << 20, 10, 0, 5000, 0, 0, sockapi.MaxDescriptors: 0} {
		readers, writers := createPipes(t, count)
		text := strings.Repeat("x", size)
		args := sockapi.AttachArgs{Notice: text}
		result, actual, err := peer.Exchange(t.Context(), conn, sockapi.Attach, args, writers...)
		expect.NoError(t, err)
		writers.Close()
		if result.Log != text || len(actual) != count {
			t.Fatalf("%d bytes and %d files came back, of %d and %d", len(result.Log), len(actual), size, count)
		}
		for i, file := range actual {
			if flags, _ := unix.FcntlInt(file.Fd(), unix.F_GETFD, 0); flags&unix.FD_CLOEXEC == 0 {
				t.Error("a pane would inherit the descriptor")
			}
			_, err := fmt.Fprint(file, count-1-i)
			expect.NoError(t, err)
		}
		actual.Close()
		for i, pipe := range readers {
			expectPipeContents(t, pipe, fmt.Sprint(i))
		}
	}
}

func TestUnusedDescriptorsAreClosed(t *testing.T) {
	var path string
	for name, send := range map[string]func(*peer.Conn, sockapi.Files){
		"not taken": func(p *peer.Conn, files sockapi.Files) {
			_, _, err := peer.Exchange(t.Context(), p, sockapi.Attach, sockapi.AttachArgs{IfFree: true}, files[0])
			files[1:].Close()
			expect.NoError(t, err)
		},
		"too many": func(p *peer.Conn, files sockapi.Files) {
			_, _, err := peer.Exchange(t.Context(), p, sockapi.Attach, sockapi.AttachArgs{}, files...)
			if !errors.Is(err, sockapi.BadRequest) {
				t.Errorf("actual %v", err)
			}
			p.Close()
		},
		"with a verb that has none": func(p *peer.Conn, files sockapi.Files) {
			_, _, err := peer.Exchange(t.Context(), p, sockapi.List, sockapi.None{}, files...)
			expect.NoError(t, err)
			p.Close()
		},
		"in a reply that is never read": func(_ *peer.Conn, files sockapi.Files) {
			conn, _, err := endpoint.Dial(t.Context(), path)
			expect.NoError(t, err)
			_, err = peer.WriteWithFiles(conn, []byte(`{"type":"attach","id":1,"descriptors":2}`+"\n"), files[:2])
			expect.NoError(t, errors.Join(err, conn.Close()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			readers, writers := createPipes(t, sockapi.MaxDescriptors+1)
			path = sockapi.SocketPath(sockettest.CreateDirectory(t), "relay")
			send(dialEchoHost(t, path), writers)
			writers.Close()
			for _, pipe := range readers {
				expectPipeContents(t, pipe, "")
			}
		})
	}
}
