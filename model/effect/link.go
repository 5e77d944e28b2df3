package effect

import (
	"magmux/model/layout"
	"magmux/panes"
	"magmux/panes/grid/codec"
	"magmux/panes/term"
	"magmux/sockapi"
)

// A link connects a pane to one of its mirrors. It has a RunID, which is also the mirror's run.
type (
	// OpenMirrorLink answers Call with Transfer, and keeps the link that came with the call.
	OpenMirrorLink struct {
		Link, Run RunID
		Call      sockapi.Call
		Transfer  sockapi.PaneTransfer
	}
	// SendPacket sends a packet, whose data is valid only until the next Update.
	// If the mirror is too far behind, it acts as ResyncMirror.
	SendPacket struct {
		Link RunID
		Packet
	}
	// ResyncMirror drops output and state packets until the next snapshot, which LinkDrained requests.
	ResyncMirror struct{ Link RunID }

	// PacketsReceived has the packets of one read.
	PacketsReceived struct {
		Link    RunID
		Packets []Packet
	}
	// LinkDrained reports that a mirror has been sent every queued packet, and needs a snapshot.
	LinkDrained struct{ Link RunID }
	// LinkClosed reports that the other session has closed the link.
	LinkClosed struct{ Link RunID }
)

func (OpenMirrorLink) effect() {}
func (SendPacket) effect()     {}
func (ResyncMirror) effect()   {}

// A Packet is one message on a link.
type Packet struct {
	Kind PacketKind
	Data []byte
}

// A PacketKind is the type of a packet's data. Any change needs a new sockapi.LinkRevision.
type PacketKind byte

// The first four kinds go from the owner to the mirror, and the rest from the mirror to the owner.
const (
	// SnapshotPacket has the state of the emulator, to which later output applies.
	SnapshotPacket PacketKind = iota
	OutputPacket
	StatePacket
	// ClosePacket is the last packet, and has the reason.
	ClosePacket

	InputPacket
	KeystrokePacket
	SizePacket
	// SyncStartPacket and SyncEndPacket enclose input that sync copied from another pane.
	// The data of SyncStartPacket is one byte, the class of that input.
	SyncStartPacket
	SyncEndPacket
)

// CodeKeystroke encodes or decodes the data of a KeystrokePacket.
func CodeKeystroke(c *codec.Codec, keystroke *panes.Keystroke) {
	c.Strings(&keystroke.Name, &keystroke.Text)
	c.Flags(&keystroke.Pasted)
}

// CodeSize encodes or decodes the data of a SizePacket.
func CodeSize(c *codec.Codec, size *layout.Rect) {
	codec.Number(c, &size.W, term.MinSize, term.MaxCols)
	codec.Number(c, &size.H, term.MinSize, term.MaxRows)
}
