package server

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
)

// acceptRetryDelay is the wait after running out of descriptors.
const acceptRetryDelay = 50 * time.Millisecond

// A socket accepts a server's connections. It binds its path again when a client finds the file removed.
type socket struct {
	// originalPath is where it was first bound.
	originalPath string
	registration *endpoint.Registration
	// startGoroutine and addConnection are set by serve.
	startGoroutine func(func())
	addConnection  func(*net.UnixConn)
	accepting      sync.WaitGroup

	mu       sync.Mutex
	listener *net.UnixListener
	path     string
	file     os.FileInfo
	unlinked bool
}

func openSocket(path string) (*socket, error) {
	listener, registration, err := bindAndRegister(path)
	if err != nil {
		return nil, err
	}
	s := &socket{originalPath: path, registration: registration}
	s.setListener(listener, path)
	return s, nil
}

func (s *socket) setListener(listener *net.UnixListener, path string) {
	listener.SetUnlinkOnClose(false)
	s.listener, s.path = listener, path
	s.file, _ = os.Lstat(path) // if it was already removed, there is nothing to unlink later
}

func (s *socket) hasFile() bool {
	current, err := os.Lstat(s.path)
	return err == nil && os.SameFile(current, s.file)
}

func (s *socket) serve(startGoroutine func(func()), addConnection func(*net.UnixConn)) {
	s.startGoroutine, s.addConnection = startGoroutine, addConnection
	s.startAccepting(func() { endpoint.RemoveStaleSockets(filepath.Dir(s.originalPath)) })
	startGoroutine(func() { s.registration.Serve(s.restore) })
}

// startAccepting calls prepare, and then accepts from the present listener until its deadline is set.
func (s *socket) startAccepting(prepare func()) {
	listener := s.listener
	s.accepting.Add(1)
	s.startGoroutine(func() {
		defer s.accepting.Done()
		defer func() { _ = listener.Close() }()
		prepare()
		for {
			switch conn, err := listener.AcceptUnix(); {
			case err == nil:
				s.addConnection(conn)
			case errors.Is(err, os.ErrDeadlineExceeded):
				s.acceptBacklog(listener)
				return
			default:
				time.Sleep(acceptRetryDelay)
			}
		}
	})
}

// acceptBacklog accepts the clients that connected just before the path was removed.
func (s *socket) acceptBacklog(listener *net.UnixListener) {
	_ = listener.SetDeadline(time.Now().Add(acceptRetryDelay))
	raw, _ := listener.SyscallConn() // fails only for a nil listener
	for {
		var waiting bool
		_ = raw.Control(func(fd uintptr) { waiting = isReadable(fd) })
		if !waiting {
			return
		}
		conn, err := listener.AcceptUnix()
		if err != nil {
			return
		}
		s.addConnection(conn)
	}
}

// restore binds the socket again if its file was removed. The requesting client reports any failure.
func (s *socket) restore() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unlinked || s.hasFile() {
		return
	}
	_ = os.MkdirAll(filepath.Dir(s.originalPath), 0o700)
	_, perUser := sockapi.GetCandidatePaths(s.originalPath)
	for _, path := range []string{s.originalPath, perUser} { // another user may have taken the first meanwhile
		if listener, err := bindSocket(path); err == nil {
			_ = s.listener.SetDeadline(time.Now())
			s.setListener(listener, path)
			s.startAccepting(func() {})
			return
		}
	}
}

// unlink releases the session's name. It keeps a file that another session has created at the path.
func (s *socket) unlink() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unlinked = true
	s.registration.Close()
	if s.hasFile() {
		_ = os.Remove(s.path)
	}
}

func (s *socket) close() {
	s.unlink()
	_ = s.listener.SetDeadline(time.Now())
	s.accepting.Wait()
	_ = s.listener.Close() // in case serve was never called
}
