package eventloop

import (
	"time"

	"magmux/sockapi/nowait"
)

// timeSliceLength is how long work outside the loop runs before it yields.
const timeSliceLength = 100 * time.Microsecond

// A timeSlice makes long computations yield the thread, so that they do not delay keys and other panes.
type timeSlice struct{ startTime time.Time }

func (s *timeSlice) yieldIfExpired() {
	if time.Since(s.startTime) > timeSliceLength {
		nowait.Yield()
		s.startTime = time.Now()
	}
}
