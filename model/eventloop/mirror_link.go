package eventloop

import (
	"bufio"
	"encoding/binary"
	"io"
	"os"
	"sync"
	"time"

	"magmux/model/effect"
	"magmux/panes/proc"
	"magmux/sockapi/nowait"
)

const (
	// maxBacklogSize is how many bytes of output are queued for a mirror. Beyond that, a new snapshot is cheaper.
	maxBacklogSize = 1 << 20
	// A packet's header is its kind and the length of its data.
	packetHeaderSize = 1 + 4
	maxPacketSize    = 1 << 30
)

// A mirrorLink is one end of the stream between a pane and its mirror. Sending never blocks.
type mirrorLink struct {
	id     effect.RunID
	socket *os.File
	// ownerPTYPath is the path of the mirrored pane's PTY. It is empty at the owner's end.
	ownerPTYPath string

	mu sync.Mutex
	// changed wakes takeBatch.
	changed sync.Cond
	queued  []byte
	// backlogSize counts the queued bytes of output and state packets.
	backlogSize int
	// While needsSnapshot is set, output and state packets are dropped.
	needsSnapshot bool
	// isSnapshotRequested is set once LinkDrained has asked the model for that snapshot.
	isSnapshotRequested bool
	isClosed            bool
}

func newMirrorLink(id effect.RunID, socket *os.File, ownerPTYPath string) *mirrorLink {
	l := &mirrorLink{id: id, socket: socket, ownerPTYPath: ownerPTYPath}
	l.changed.L = &l.mu
	return l
}

// queuePacket returns false if packet is input and the queue is full.
func (l *mirrorLink) queuePacket(packet effect.Packet) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.changed.Signal()
	switch packet.Kind {
	case effect.OutputPacket, effect.StatePacket:
		if l.backlogSize > maxBacklogSize {
			l.dropBacklog()
		}
		if l.needsSnapshot {
			return true
		}
		l.backlogSize += len(packet.Data)
	case effect.SnapshotPacket:
		l.needsSnapshot = false
		l.isSnapshotRequested = false
	case effect.ClosePacket:
		l.dropBacklog()
	default:
		if len(l.queued)+len(packet.Data) > proc.MaxQueuedBytes {
			return false
		}
	}
	l.queued = append(l.queued, byte(packet.Kind))
	l.queued = binary.BigEndian.AppendUint32(l.queued, uint32(len(packet.Data)))
	l.queued = append(l.queued, packet.Data...)
	return true
}

// dropBacklog empties the queue. The caller holds l.mu.
func (l *mirrorLink) dropBacklog() {
	l.queued = nil
	l.backlogSize = 0
	l.needsSnapshot = true
}

func (l *mirrorLink) requestSnapshot() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dropBacklog()
	l.changed.Signal()
}

// close allows closeGracePeriod for the queued packets to be written.
func (l *mirrorLink) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isClosed = true
	_ = l.socket.SetWriteDeadline(time.Now().Add(closeGracePeriod))
	l.changed.Signal()
}

// takeBatch blocks until there are bytes to write, a snapshot is due, or the link is closed.
func (l *mirrorLink) takeBatch() (batch []byte, isSnapshotDue bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.queued) == 0 && !l.isClosed {
		if l.needsSnapshot && !l.isSnapshotRequested {
			l.isSnapshotRequested = true
			return nil, true
		}
		l.changed.Wait()
	}
	batch = l.queued
	l.queued = nil
	l.backlogSize = 0
	return batch, false
}

func (l *mirrorLink) writePackets(d *dispatcher) {
	defer func() { _ = l.socket.Close() }()
	for {
		switch batch, isSnapshotDue := l.takeBatch(); {
		case isSnapshotDue:
			d.Send(effect.LinkDrained{Link: l.id})
		case batch == nil:
			return
		default:
			_, _ = l.socket.Write(batch) // readPackets reports a failure, after the peer's last packets
		}
	}
}

// readPackets delivers packets that arrived together in one message, so that no other message is handled between a
// key and the packet that describes it.
func (l *mirrorLink) readPackets(d *dispatcher, priority *inputPriority) {
	defer d.Send(effect.LinkClosed{Link: l.id})
	rawConn, _ := l.socket.SyscallConn() // fails only for a nil file
	reader := bufio.NewReaderSize(nowait.NewReader(rawConn), proc.BatchSize)
	for isOpen := true; isOpen; {
		msg := effect.PacketsReceived{Link: l.id}
		for size := 0; size == 0 || reader.Buffered() > 0 && size < proc.BatchSize; {
			var packet effect.Packet
			packet, isOpen = readPacket(reader)
			if !isOpen {
				break
			}
			msg.Packets = append(msg.Packets, packet)
			size += packetHeaderSize + len(packet.Data)
			if packet.Kind == effect.OutputPacket { // it can use the whole time budget of one message
				break
			}
		}
		priority.runSerialized(l.id, func() { d.Send(msg) })
		if reader.Buffered() > 0 {
			nowait.Yield()
		}
	}
}

func readPacket(reader io.Reader) (packet effect.Packet, isComplete bool) {
	var header [packetHeaderSize]byte
	_, err := io.ReadFull(reader, header[:])
	size := binary.BigEndian.Uint32(header[1:])
	if err != nil || size > maxPacketSize {
		return packet, false
	}
	packet = effect.Packet{Kind: effect.PacketKind(header[0]), Data: make([]byte, size)}
	_, err = io.ReadFull(reader, packet.Data)
	return packet, err == nil
}
