package sockapi

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestFindPaneAgreesWithDecodingTheWholeSnapshot(t *testing.T) {
	uids := rapid.SampledFrom([]string{"a-1", "a-10", "b-1"})
	texts := rapid.SampledFrom([]string{"", "x", `{"pane":7,"uid":"a-1"}`, `,"uid":"b-1"`, `\`})
	rapid.Check(t, func(t *rapid.T) {
		var snapshot Snapshot
		for id := range PaneID(rapid.IntRange(0, 6).Draw(t, "panes")) {
			snapshot.Panes = append(snapshot.Panes, PaneState{
				Pane:   id,
				UID:    uids.Draw(t, "uid"),
				Closed: rapid.Bool().Draw(t, "closed"),
				Title:  texts.Draw(t, "title"),
				PID:    100 + int(id),
			})
		}
		uid := uids.Draw(t, "searched uid")
		var expected PaneState
		for _, p := range slices.Backward(snapshot.Panes) {
			if p.UID == uid && !p.Closed {
				expected = p
				break
			}
		}
		actual, found := FindPane(EncodeEvent(snapshot), uid)
		if found != (expected.PID != 0) || actual.PID != expected.PID || actual.Title != expected.Title {
			t.Fatalf("actual %+v, %v; expected %+v", actual, found, expected)
		}
	})
}
