package eventloop

import (
	"testing"
	"testing/synctest"
	"time"

	"magmux/model/effect"
	"magmux/panes/proc"
	"magmux/sockapi/expect"
)

const focusedRun, otherRun effect.RunID = 1, 2

// measureDelay returns how long the output of run waits to be delivered, on synctest's clock.
func measureDelay(p *inputPriority, run effect.RunID) (delay time.Duration) {
	startTime := time.Now()
	p.runSerialized(run, func() { delay = time.Since(startTime) })
	return delay
}

func TestKeyDelaysOtherPanesForEchoWindow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p inputPriority
		expect.Equal(t, "delay before any key", measureDelay(&p, otherRun), 0)

		p.recordKey(time.Now(), focusedRun)
		expect.Equal(t, "delay of the focused pane", measureDelay(&p, focusedRun), 0)
		expect.Equal(t, "delay of another pane", measureDelay(&p, otherRun), echoWindow)
		p.recordKey(time.Now(), focusedRun)
		expect.Equal(t, "delay in a stream of keys", measureDelay(&p, otherRun), 0)

		time.Sleep(10 * echoWindow)
		p.recordKey(time.Now(), focusedRun)
		time.Sleep(echoWindow / 4)
		expect.Equal(t, "delay of a frame", p.getEchoDelay(time.Now()), echoWindow*3/4)
		expect.Equal(t, "delay of later output", measureDelay(&p, otherRun), echoWindow*3/4)
	})
}

func TestKeyReducesBatchSizeOfOtherPanesForTypingWindow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p inputPriority
		expect.Equal(t, "batch size before any key", p.throttleOutput(otherRun), proc.BatchSize)
		p.recordKey(time.Now(), focusedRun)
		expect.Equal(t, "batch size of the focused pane", p.throttleOutput(focusedRun), proc.BatchSize)
		expect.Equal(t, "batch size of another pane", p.throttleOutput(otherRun), typingBatchSize)
		time.Sleep(typingWindow)
		expect.Equal(t, "batch size after typingWindow", p.throttleOutput(otherRun), proc.BatchSize)
	})
}
