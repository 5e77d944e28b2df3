package client

import (
	"testing"
	"time"
)

// SetStopTimeout replaces stopTimeout until the end of the test.
func SetStopTimeout(t *testing.T, timeout time.Duration) {
	original := stopTimeout
	stopTimeout = timeout
	t.Cleanup(func() { stopTimeout = original })
}
