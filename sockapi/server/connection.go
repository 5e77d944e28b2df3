package server

import (
	"errors"
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/nowait"
	"magmux/sockapi/peer"
)

// The limits on one client's open calls. At either limit, its next request is not read.
const (
	maxOpenCalls     = 1024
	maxOpenCallBytes = 2 * sockapi.MaxLineBytes
)

// A connection is one client's socket and the lines queued for it.
type connection struct {
	id   sockapi.ClientID
	pid  int
	conn *net.UnixConn
	raw  syscall.RawConn

	mu sync.Mutex
	// hasOutput wakes the writer, and hasCapacity wakes the reader.
	hasOutput, hasCapacity sync.Cond
	queue                  outputQueue
	// isWriting is set while the writer holds lines that were removed from the queue.
	isWriting                    bool
	openCallCount, openCallBytes int
	awaitingInOrder              bool
	snapshotSent, disconnected   bool
	final                        *finalMessages
	// awaitsTeardown delays the ShutdownEvent of a client that sent shutdown, so that it reports the outcome.
	awaitsTeardown bool
}

func newConnection(conn *net.UnixConn) *connection {
	c := &connection{conn: conn}
	c.raw, _ = conn.SyscallConn() // fails only for a nil connection
	c.hasOutput.L, c.hasCapacity.L = &c.mu, &c.mu
	return c
}

func (c *connection) enqueue(item queuedLine) {
	c.queue.add(item)
	c.hasOutput.Signal()
}

func (c *connection) sendSnapshot(snapshot []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.snapshotSent {
		c.snapshotSent = true
		c.enqueue(queuedLine{line: snapshot})
	}
}

// sendDroppable queues a line that may be dropped. It calls encode only if the queue has capacity.
func (c *connection) sendDroppable(item queuedLine, encode func() []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case !c.snapshotSent || c.final != nil:
	case c.queue.isFull(item.class):
		c.queue.recordLoss(item)
	default:
		item.line = encode()
		c.enqueue(item)
	}
}

// waitToOpenCall waits until the client may open another call, and reports whether the session still accepts calls.
func (c *connection) waitToOpenCall(call sockapi.Call) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for !c.disconnected && c.final == nil && (c.awaitingInOrder ||
		c.queue.isFull(mandatory) || c.openCallCount >= maxOpenCalls || c.openCallBytes >= maxOpenCallBytes) {
		c.hasCapacity.Wait()
	}
	c.openCallCount++
	c.openCallBytes += call.LineBytes
	c.awaitingInOrder = call.InOrder
	return c.final == nil
}

// sendReply completes a call. If nothing is queued, it writes as much of line as the socket accepts from the caller's
// goroutine, which avoids waking the writer.
func (c *connection) sendReply(call sockapi.Call, line []byte, files sockapi.Files) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.openCallCount--
	c.openCallBytes -= call.LineBytes
	c.awaitingInOrder = c.awaitingInOrder && !call.InOrder
	c.hasCapacity.Signal()
	if len(line) > 0 && files == nil && c.queue.isEmpty() && !c.isWriting && c.final == nil {
		line = line[nowait.Write(c.raw, line):]
	}
	if len(line) > 0 && c.final == nil && !c.disconnected {
		c.enqueue(queuedLine{line: line, files: files})
	} else {
		files.Close()
	}
}

func (c *connection) deferShutdownEvent() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.awaitsTeardown = c.final == nil
}

// sendDeferredShutdownEvent does nothing for a client whose ShutdownEvent was sent with the results.
func (c *connection) sendDeferredShutdownEvent(event sockapi.ShutdownEvent) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.awaitsTeardown {
		c.awaitsTeardown = false
		c.enqueue(queuedLine{line: sockapi.EncodeEvent(event)})
	}
}

// sendFinalMessages queues the last lines.
func (c *connection) sendFinalMessages(final *finalMessages) {
	c.sendSnapshot(final.snapshot)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.awaitsTeardown {
		c.enqueue(queuedLine{line: final.results})
	} else {
		c.enqueue(queuedLine{line: final.resultsAndShutdown})
	}
	c.final = final
	c.hasCapacity.Signal()
	if !c.disconnected {
		_ = c.conn.SetWriteDeadline(final.deadline.Add(-finalWriteTimeout / 2))
	}
}

func (c *connection) disconnect() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.disconnected = true
	c.queue.closeFiles()
	c.hasOutput.Signal()
	c.hasCapacity.Signal()
	_ = c.conn.SetWriteDeadline(time.Now())
}

// takeBatch waits for lines to write. It returns none once there will be no more.
func (c *connection) takeBatch() ([]byte, sockapi.Files) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isWriting = false
	for c.queue.isEmpty() && !c.disconnected && (c.final == nil || c.awaitsTeardown) {
		c.hasOutput.Wait()
	}
	if c.disconnected {
		return nil, nil
	}
	c.isWriting = true
	c.hasCapacity.Signal()
	files := c.queue.peekFiles()
	return c.queue.takeBatch(), files
}

// runWriter writes the queue until the client disconnects or the session ends. It returns false if the final write
// timed out.
func (c *connection) runWriter() (complete bool) {
	for {
		batch, files := c.takeBatch()
		if len(batch) == 0 {
			c.close()
			return true
		}
		if err := c.writeAll(batch, files); errors.Is(err, os.ErrDeadlineExceeded) {
			c.close()
			return false
		} else if err != nil {
			// The client no longer reads, but its requests are still executed. Closing the read side lets the reader
			// reach the end of them and disconnect.
			_ = c.conn.CloseRead()
		}
	}
}

func (c *connection) writeAll(batch []byte, files sockapi.Files) error {
	defer files.Close()
	if files == nil {
		batch = batch[nowait.Write(c.raw, batch):]
	}
	for len(batch) > 0 {
		n, err := peer.WriteWithFiles(c.conn, batch, files)
		if n > 0 {
			files = nil
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			err = c.handleWriteTimeout()
		}
		batch = batch[n:]
		if err != nil {
			return err
		}
	}
	return nil
}

// handleWriteTimeout runs after a write deadline expires. Halfway through finalWriteTimeout it drops the optional lines
// and enlarges the socket buffer. The kernel's buffer outlives magmux, so even a stopped client can read its results
// later.
func (c *connection) handleWriteTimeout() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.disconnected:
		return net.ErrClosed
	case time.Now().After(c.final.deadline):
		return os.ErrDeadlineExceeded
	}
	c.queue.dropOptionalLines()
	_ = c.conn.SetWriteBuffer(4 << 20)
	return c.conn.SetWriteDeadline(c.final.deadline)
}

// close drains the socket first, because unread input would turn the client's EOF into a connection reset.
func (c *connection) close() {
	if c.conn.CloseRead() == nil {
		// Not by conn.Read, which would wait for a reader that is in waitForHangUp.
		_ = c.raw.Control(func(fd uintptr) {
			var discard [4096]byte
			for n := 1; n > 0; {
				n, _ = syscall.Read(int(fd), discard[:])
			}
		})
	}
	_ = c.conn.Close()
}
