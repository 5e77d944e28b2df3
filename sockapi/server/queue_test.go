package server

import (
	"bytes"
	"encoding/json/v2"
	"testing"

	"pgregory.net/rapid"

	"magmux/sockapi"
)

func TestDeliveredAndDroppedCountsSumToOffered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var q outputQueue
		var wire []byte
		var offered, accounted struct{ replies, events, output int }
		offer := func(item queuedLine) {
			if rapid.Bool().Draw(t, "full") {
				q.recordLoss(item)
			} else {
				q.add(item)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"reply": func(*rapid.T) {
				q.add(queuedLine{line: sockapi.EncodeReply([]byte("1"), sockapi.None{}, nil, 0)})
				offered.replies++
			},
			"event": func(*rapid.T) {
				offer(queuedLine{line: sockapi.EncodeEvent(sockapi.PaneClosed{}), class: liveEvent, lossCount: 1})
				offered.events++
			},
			"output": func(t *rapid.T) {
				item := sockapi.Output{Pane: 2, Data: rapid.SliceOfN(rapid.Byte(), 1, 9).Draw(t, "data")}
				offer(queuedLine{sockapi.EncodeEvent(item), paneOutput, len(item.Data), item.Pane, nil})
				offered.output += len(item.Data)
			},
			"write": func(*rapid.T) { wire = append(wire, q.takeBatch()...) },
		})
		q.add(queuedLine{line: sockapi.EncodeEvent(sockapi.ShutdownEvent{})})
		if rapid.Bool().Draw(t, "shed") {
			q.dropOptionalLines()
		}
		for !q.isEmpty() {
			wire = append(wire, q.takeBatch()...)
		}

		for line := range bytes.Lines(wire) {
			var event struct {
				Type         string
				Count, Bytes int
				Data         []byte
			}
			if err := json.Unmarshal(line, &event, sockapi.DecodeOptions); err != nil {
				t.Fatal(err)
			}
			switch event.Type {
			case "reply":
				accounted.replies++
			case "pane_closed":
				accounted.events++
			}
			accounted.events += event.Count
			accounted.output += event.Bytes + len(event.Data)
		}
		lastLine := sockapi.EncodeEvent(sockapi.ShutdownEvent{})
		if accounted != offered || !bytes.HasSuffix(wire, lastLine) || q.bytes != [3]int{} {
			t.Fatalf("offered %+v, accounted for %+v, in\n%s", offered, accounted, wire)
		}
	})
}
