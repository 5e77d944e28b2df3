package eventloop

import (
	"os"
	"time"

	"magmux/model/effect"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/server"
)

// mirrorLinks holds the session's links between a pane and its mirror, in both roles. Only the loop accesses it.
type mirrorLinks struct {
	dispatcher *dispatcher
	server     *server.Server
	priority   *inputPriority
	processes  *processTable
	byID       map[effect.RunID]*mirrorLink
}

// openLink starts reading and writing socket. See mirrorLink for ownerPTYPath.
func (m *mirrorLinks) openLink(id effect.RunID, socket *os.File, ownerPTYPath string) {
	link := newMirrorLink(id, socket, ownerPTYPath)
	m.byID[id] = link
	m.dispatcher.Go(func() { link.writePackets(m.dispatcher) })
	m.dispatcher.Go(func() { link.readPackets(m.dispatcher, m.priority) })
}

// openOwnerLink opens the link to a mirror of one of this session's panes.
func (m *mirrorLinks) openOwnerLink(e effect.OpenMirrorLink) {
	files := m.server.TakeFiles(e.Call)
	if files[0].SetDeadline(time.Time{}) != nil { // a blocking read would stop the session's only thread
		files.Close()
		m.server.Reply(e.Call, nil, sockapi.BadRequest.Errorf("the link is not a non-blocking socket"))
		m.dispatcher.queueResult(effect.LinkClosed{Link: e.Link})
		return
	}
	if process := m.processes.get(e.Run); process != nil {
		e.Transfer.Terminal = process.TerminalPath()
	}
	m.openLink(e.Link, files[0], "")
	m.server.Reply(e.Call, e.Transfer, nil)
}

func (m *mirrorLinks) sendPacket(e effect.SendPacket) {
	if link := m.byID[e.Link]; link != nil {
		link.queuePacket(e.Packet)
	}
}

func (m *mirrorLinks) resyncMirror(id effect.RunID) {
	if link := m.byID[id]; link != nil {
		link.requestSnapshot()
	}
}

// forwardInput sends the user's input for a mirror to the pane's owner. Query responses are not sent, because the
// owner's emulator produces them.
func (m *mirrorLinks) forwardInput(e effect.Write) {
	link := m.byID[e.Run]
	if link == nil || e.Source != program.SourceUser {
		return
	}
	if !link.queuePacket(effect.Packet{Kind: effect.InputPacket, Data: e.Data}) {
		m.dispatcher.queueResult(effect.Delivered{Run: e.Run, Source: e.Source, Err: program.ErrFull})
	}
}

func (m *mirrorLinks) closeLink(id effect.RunID) {
	if link := m.byID[id]; link != nil {
		link.close()
		delete(m.byID, id)
	}
}

func (m *mirrorLinks) closeAll() {
	for id := range m.byID {
		m.closeLink(id)
	}
}

// isMirroredDevice reports whether device is the PTY of a pane that this session mirrors.
func (m *mirrorLinks) isMirroredDevice(device os.FileInfo) bool {
	for _, link := range m.byID {
		if isSameDevice(link.ownerPTYPath, device) {
			return true
		}
	}
	return false
}
