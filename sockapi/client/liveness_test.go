package client

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"magmux/sockapi/expect"
)

// newTestMonitor returns a monitor whose session responds at once until stopped is set.
func newTestMonitor(stopped *atomic.Bool, probeCount *atomic.Int64) *livenessMonitor {
	return &livenessMonitor{probe: func(timeout time.Duration) bool {
		probeCount.Add(1)
		if stopped.Load() {
			<-time.After(timeout)
			return false
		}
		return true
	}}
}

func TestLongCallsLastUntilTheSessionStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stopped atomic.Bool
		var probeCount atomic.Int64
		monitor := newTestMonitor(&stopped, &probeCount)
		first, stopFirst := monitor.watch(t.Context())
		defer stopFirst()
		second, stopSecond := monitor.watch(t.Context())

		<-time.After(time.Hour)
		expect.NoError(t, first.Err())
		expect.NoError(t, second.Err())
		if count := probeCount.Load(); count > int64(time.Hour/lastProbeInterval)+5 {
			t.Errorf("two calls made %d probes in an hour, and expected to share them", count)
		}

		stopSecond()
		stopped.Store(true)
		<-first.Done()
		expect.Equal(t, "the cause", context.Cause(first), ErrNotResponding)

		stopped.Store(false)
		third, stopThird := monitor.watch(t.Context())
		defer stopThird()
		<-time.After(time.Minute)
		expect.NoError(t, third.Err())
	})
}

func TestQuickCallMakesNoProbe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var probeCount atomic.Int64
		_, stop := newTestMonitor(new(atomic.Bool), &probeCount).watch(t.Context())
		stop()
		<-time.After(time.Hour)
		expect.Equal(t, "probes", probeCount.Load(), 0)
	})
}
