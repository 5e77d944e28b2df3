package e2e

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/expect"
	"magmux/sockapi/nowait"
	"magmux/sockapi/peer"
)

// startPeer starts another session with the same socket directory as s.
func (s *session) startPeer(o launchOptions, name string, args ...string) *session {
	s.t.Helper()
	o.env = append(o.env, "MAGMUX_SOCK_DIR="+s.home)
	other := o.launch(s.t, append([]string{"--id", name}, args...)...)
	other.sock = getSocketPath(s.home, name)
	other.client = other.connect()
	return other
}

// startIdlePeer starts a headless peer with one idle pane and space for more.
func (s *session) startIdlePeer(name string) *session {
	s.t.Helper()
	return s.startPeer(launchOptions{env: []string{"COLUMNS=200", "LINES=50"}}, name, paneFlags(idleCommand)...)
}

// fetchPane calls verb, which is mirror or take, and returns the id of the new pane.
func (c *client) fetchPane(verb, source string) int {
	c.t.Helper()
	return int(callAs[sockapi.RemotePaneResult](c, verb, jsonObject{"source": source}).Pane)
}

func (c *client) waitForClosed(id int) {
	c.t.Helper()
	c.waitForPane(id, "closed", func(p sockapi.PaneState) bool { return p.Closed })
}

// countOpenPanes counts the session's open panes with the given uid.
func (c *client) countOpenPanes(uid string) int {
	c.t.Helper()
	return len(slices.DeleteFunc(c.listPanes(), func(p sockapi.PaneState) bool { return p.UID != uid || p.Closed }))
}

// A transferProxy is a fake session named "proxy". It relays a move between two real sessions, so that a test can pause
// it at each step.
type transferProxy struct {
	t           *testing.T
	listener    *net.UnixListener
	destination *net.UnixConn
}

func (s *session) startTransferProxy() *transferProxy {
	s.t.Helper()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: getSocketPath(s.home, "proxy")})
	expect.NoError(s.t, err)
	s.t.Cleanup(func() { _ = listener.Close() })
	expect.NoError(s.t, listener.SetDeadline(time.Now().Add(testTimeout)))
	return &transferProxy{t: s.t, listener: listener}
}

// accept returns the destination's request and its link.
func (g *transferProxy) accept() (request sockapi.Request, link sockapi.Files) {
	g.t.Helper()
	var err error
	g.destination, err = g.listener.AcceptUnix()
	expect.NoError(g.t, err)
	g.t.Cleanup(func() { _ = g.destination.Close() })
	raw, err := g.destination.SyscallConn()
	expect.NoError(g.t, err)
	reader := nowait.NewReader(raw)
	reader.OnDescriptor = func(fd int) { link = append(link, os.NewFile(uintptr(fd), "link")) }
	line, err := bufio.NewReader(reader).ReadBytes('\n')
	expect.NoError(g.t, err)
	return sockapi.DecodeRequest(line), link
}

// sendOffer replies to the destination with offer, and closes offer.
func (g *transferProxy) sendOffer(offer sockapi.Files) {
	g.t.Helper()
	defer offer.Close()
	var fds []int
	for _, file := range offer {
		raw, err := file.SyscallConn()
		expect.NoError(g.t, err)
		expect.NoError(g.t, raw.Control(func(fd uintptr) { fds = append(fds, int(fd)) }))
	}
	line := fmt.Appendf(nil, `{"type":"reply","id":1,"ok":true,"result":{},"descriptors":%d}`+"\n", len(fds))
	// The destination may have timed out, which its own reply reports.
	_, _, _ = g.destination.WriteMsgUnix(line, syscall.UnixRights(fds...), nil)
}

// forward passes a request on to the owner, and closes its link.
func (g *transferProxy) forward(r sockapi.Request, link sockapi.Files, owner *session) (sockapi.Files, error) {
	defer link.Close()
	ctx, stop := context.WithTimeout(context.Background(), testTimeout)
	defer stop()
	peerConn, err := peer.Dial(ctx, owner.sock)
	if err != nil {
		return nil, err
	}
	defer peerConn.Close()
	_, offer, err := peer.Exchange(ctx, peerConn, sockapi.Yield, *r.Args.(*sockapi.LinkArgs), link...)
	return offer, err
}
