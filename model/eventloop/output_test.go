package eventloop

import (
	"fmt"
	"testing"
	"time"

	"magmux/panes/proc"
	"magmux/sockapi/expect"
)

func TestBatchSizeAdaptsToProcessingTime(t *testing.T) {
	stream := newOutputStream(nil)
	for i, step := range []struct {
		duration     time.Duration
		expectedSize int64
	}{
		{targetBatchDuration / 10, proc.BatchSize},
		{4 * targetBatchDuration, proc.BatchSize / 4},
		{time.Second, minBatchSize},
		{0, 2 * minBatchSize},
		{0, 4 * minBatchSize},
	} {
		stream.adjustBatchSize(int(stream.batchSize.Load()), step.duration)
		expect.Equal(t, fmt.Sprint("batch size after step ", i), stream.batchSize.Load(), step.expectedSize)
	}
}
