package transcript

import (
	"slices"
	"strings"

	"magmux/panes/agent"
)

// resumeDepth is the number of trailing exchanges that are searched for the last one read.
const resumeDepth = 4

// Resume continues reading a transcript that another reader had bound, and preserves its sequence numbers.
func (r *Reader) Resume(b agent.TranscriptBinding) {
	if b.Path == "" {
		return
	}
	t, err := openTail(r.store, b.Path, resumeDepth)
	if err != nil {
		return // Poll searches for it as usual
	}
	r.updateLocation()
	r.bind(t)
	r.reportedPath = b.Path
	if b.Tentative {
		r.tentative = &tentativeBinding{promptAt: b.Last.At}
	}
	if len(t.unread) == 0 {
		return
	}
	first := b.Last.Seq + 1
	for i, e := range slices.Backward(t.unread) {
		if b.Last.Seq > 0 && e.At.Equal(b.Last.At) && strings.HasPrefix(e.Prompt, b.Last.Prompt) {
			t.unread, first = t.unread[i:], b.Last.Seq
			break
		}
	}
	shift := first - t.unread[0].Seq
	for i := range t.unread {
		t.unread[i].Seq += shift
	}
	t.log.Renumber(shift)
}
