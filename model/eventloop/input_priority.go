package eventloop

import (
	"sync"
	"sync/atomic"
	"time"

	"magmux/model/effect"
	"magmux/panes/proc"
)

const (
	// echoWindow is how long the output of other panes is delayed after a key: for the program to echo the key, and
	// for the terminal, which also needs a CPU, to display the echo.
	echoWindow = time.Millisecond
	// For typingWindow after a key, other panes are read in batches of typingBatchSize bytes. A flood then runs
	// slower, and the next key waits behind less output.
	typingWindow    = time.Second
	typingBatchSize = 2 << 10
)

// An inputPriority gives the user's keys priority over the output of the unfocused panes.
type inputPriority struct {
	// deliveryMu allows only one batch at a time to wait for the loop, so that a key waits behind one batch however
	// many panes are flooding.
	deliveryMu sync.Mutex
	lastKey    atomic.Pointer[keystroke]
}

type keystroke struct {
	time time.Time
	run  effect.RunID
}

// recordKey records a key for run. Only the loop may call it.
func (p *inputPriority) recordKey(now time.Time, run effect.RunID) {
	// A stream of keys must not delay the other panes indefinitely.
	if key := p.lastKey.Load(); key == nil || now.Sub(key.time) > 4*echoWindow {
		p.lastKey.Store(&keystroke{now, run})
	}
}

// getEchoDelay returns how long anything but the echo of the last key should wait.
func (p *inputPriority) getEchoDelay(now time.Time) time.Duration {
	if key := p.lastKey.Load(); key != nil {
		return key.time.Add(echoWindow).Sub(now)
	}
	return 0
}

// throttleOutput sleeps through the echoWindow of a key for another run, and returns the batch size for run. Delaying
// a flood soon blocks its program too, which frees a CPU for the program that must echo the key.
func (p *inputPriority) throttleOutput(run effect.RunID) (batchSize int) {
	key := p.lastKey.Load()
	if key == nil || key.run == run {
		return proc.BatchSize
	}
	elapsed := time.Since(key.time)
	if elapsed >= typingWindow {
		return proc.BatchSize
	}
	time.Sleep(echoWindow - elapsed)
	return typingBatchSize
}

// runSerialized throttles run, and then calls deliver while no other output is being delivered.
func (p *inputPriority) runSerialized(run effect.RunID, deliver func()) {
	p.throttleOutput(run)
	p.deliveryMu.Lock()
	defer p.deliveryMu.Unlock()
	deliver()
}
