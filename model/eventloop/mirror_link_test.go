package eventloop

import (
	"bytes"
	"testing"

	"magmux/model/effect"
	"magmux/panes/proc"
	"magmux/sockapi/expect"
)

func TestLaggingMirrorGetsSnapshotWithoutEarlierOutput(t *testing.T) {
	link := newMirrorLink(1, nil, "")
	for range 1000 {
		link.queuePacket(effect.Packet{Kind: effect.OutputPacket, Data: make([]byte, proc.BatchSize)})
		if limit := maxBacklogSize + 2*proc.BatchSize; len(link.queued) > limit {
			t.Fatalf("%d bytes are queued, expected at most %d", len(link.queued), limit)
		}
	}
	if batch, isSnapshotDue := link.takeBatch(); !isSnapshotDue {
		t.Fatalf("takeBatch returned %d bytes, expected a snapshot request", len(batch))
	}
	link.queuePacket(effect.Packet{Kind: effect.OutputPacket, Data: []byte("before")})
	link.queuePacket(effect.Packet{Kind: effect.SnapshotPacket, Data: []byte("snapshot")})
	link.queuePacket(effect.Packet{Kind: effect.OutputPacket, Data: []byte("after")})
	batch, _ := link.takeBatch()
	var actual []string
	for reader := bytes.NewReader(batch); reader.Len() > 0; {
		packet, _ := readPacket(reader)
		actual = append(actual, string(packet.Data))
	}
	expect.Equal(t, "packets", actual, []string{"snapshot", "after"})
}
