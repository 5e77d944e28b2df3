// Package server accepts the clients of a session's socket, reads their requests and queues their output.
package server

import (
	"net"
	"slices"
	"sync"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/endpoint"
)

const (
	// MaxClients is how many connections are served at once. More are closed.
	MaxClients = 1024
	// finalWriteTimeout is how long a client has to read the results and the shutdown event.
	finalWriteTimeout = 1500 * time.Millisecond
)

// A Host is what a Server serves. Its methods are called from many goroutines.
type Host interface {
	// Connected, Requested and Left deliver a message. While they block, that client's requests are not read.
	Connected(sockapi.Connected)
	Requested(sockapi.Request)
	Left(sockapi.Left)
	// Go runs one of the server's goroutines, so that the host can recover any panic.
	Go(func())
}

// A Server is a session's socket. None of the methods that send
// ever waits for a client.
type Server struct {
	socket        *socket
	host          Host
	shutdownError string
	// writers counts the goroutines that Close waits for.
	writers sync.WaitGroup

	mu          sync.Mutex
	connections map[sockapi.ClientID]*connection
	lastID      sockapi.ClientID
	// callFiles has the descriptors of the open calls, by Call.FilesID.
	callFiles   map[uint64]sockapi.Files
	lastFilesID uint64
	// final is set by Finish, for the clients that come after it.
	final *finalMessages
	// timedOutCount counts the clients that were disconnected before they read the results.
	timedOutCount int
}

type finalMessages struct {
	snapshot, results, resultsAndShutdown []byte
	deadline                              time.Time
}

// Listen binds the socket. Clients can connect at once, and wait for Serve.
func Listen(path string) (*Server, error) {
	socket, err := openSocket(path)
	if err != nil {
		return nil, err
	}
	return &Server{
		socket:      socket,
		connections: map[sockapi.ClientID]*connection{},
		callFiles:   map[uint64]sockapi.Files{},
	}, nil
}

// Serve removes stale sockets from the directory and then accepts clients, in the background.
func (s *Server) Serve(host Host) {
	s.host = host
	s.socket.serve(host.Go, s.addConnection)
}

func (s *Server) addConnection(conn *net.UnixConn) {
	c := newConnection(conn)
	var err error
	c.pid, err = endpoint.GetPeerPID(conn)

	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || len(s.connections) >= MaxClients {
		_ = conn.Close()
		return
	}
	s.lastID++
	c.id = s.lastID
	s.connections[c.id] = c
	s.writers.Add(1)
	s.host.Go(func() {
		defer s.writers.Done()
		complete := c.runWriter()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.connections, c.id)
		if !complete {
			s.timedOutCount++
		}
	})
	if s.final != nil {
		c.sendFinalMessages(s.final)
	} else {
		s.host.Go(func() { c.runReader(s) })
	}
}

func (s *Server) getConnection(id sockapi.ClientID) *connection {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.connections[id]
}

// SendSnapshot sends a new client its snapshot. Broadcasts reach it from then on.
func (s *Server) SendSnapshot(id sockapi.ClientID, snapshot sockapi.Snapshot) {
	if c := s.getConnection(id); c != nil {
		c.sendSnapshot(sockapi.EncodeEvent(snapshot))
	}
}

// Reply answers a call with the verb's result, or with err.
func (s *Server) Reply(call sockapi.Call, result any, err error) { s.sendReply(call, result, err, nil) }

func (s *Server) sendReply(call sockapi.Call, result any, err error, files sockapi.Files) {
	if call.FilesID != 0 {
		s.TakeFiles(call).Close()
	}
	c := s.getConnection(call.Client)
	if c == nil {
		files.Close()
		return
	}
	var line []byte
	if call.ID != nil {
		line = sockapi.EncodeReply(call.ID, result, err, len(files))
	}
	c.sendReply(call, line, files)
}

// Broadcast sends a live event to every client whose queue has capacity.
func (s *Server) Broadcast(event sockapi.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	encoded := sync.OnceValue(func() []byte { return sockapi.EncodeEvent(event) })
	for _, c := range s.connections {
		c.sendDroppable(queuedLine{class: liveEvent, lossCount: 1}, encoded)
	}
}

// ForwardOutput sends a pane's output to each of subscribers whose queue has capacity.
func (s *Server) ForwardOutput(subscribers []sockapi.ClientID, output sockapi.Output) {
	encoded := sync.OnceValue(func() []byte { return sockapi.EncodeEvent(output) })
	for _, id := range subscribers {
		if c := s.getConnection(id); c != nil {
			c.sendDroppable(queuedLine{class: paneOutput, lossCount: len(output.Data), pane: output.Pane}, encoded)
		}
	}
}

// Finish sends the results and shutdown events to every client, including those that connect later.
func (s *Server) Finish(results sockapi.Results) {
	s.mu.Lock()
	defer s.mu.Unlock()
	encoded := sockapi.EncodeEvent(results)
	s.final = &finalMessages{
		results:            encoded,
		snapshot:           sockapi.EncodeEvent(sockapi.Snapshot(results.ListResult)),
		resultsAndShutdown: slices.Concat(encoded, sockapi.EncodeEvent(sockapi.ShutdownEvent{})),
		deadline:           time.Now().Add(finalWriteTimeout),
	}
	for _, c := range s.connections {
		c.sendFinalMessages(s.final)
	}
}

// Unlink removes the socket's path, unless another session has taken it since.
func (s *Server) Unlink() { s.socket.unlink() }

// SetFailure sets the text of ShutdownEvent.Error. It must precede Close.
func (s *Server) SetFailure(text string) { s.shutdownError = text }

// Close removes the socket and waits for clients to read what Finish sent. It returns how many timed out.
func (s *Server) Close() (timedOutCount int) {
	s.socket.close()
	s.mu.Lock()
	for _, c := range s.connections {
		if s.final == nil {
			c.disconnect()
		}
		c.sendDeferredShutdownEvent(sockapi.ShutdownEvent{Error: s.shutdownError})
	}
	for _, files := range s.callFiles {
		files.Close()
	}
	s.mu.Unlock()
	s.writers.Wait()
	return s.timedOutCount
}

// TakeFiles transfers ownership of a call's descriptors to the caller. Reply closes any that were not taken.
func (s *Server) TakeFiles(call sockapi.Call) sockapi.Files {
	s.mu.Lock()
	defer s.mu.Unlock()
	files := s.callFiles[call.FilesID]
	delete(s.callFiles, call.FilesID)
	return files
}

// storeFiles holds a call's descriptors, so that the request itself stays a plain value.
func (s *Server) storeFiles(call *sockapi.Call, files sockapi.Files) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastFilesID++
	call.FilesID = s.lastFilesID
	s.callFiles[call.FilesID] = files
}

// ReplyWithFiles is Reply with descriptors, which it closes once they are sent or cannot be.
func (s *Server) ReplyWithFiles(call sockapi.Call, result any, files sockapi.Files) {
	s.sendReply(call, result, nil, files)
}
