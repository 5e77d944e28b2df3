package tty

import "time"

const (
	// frameInterval is the minimum time between frames, except for those that echo a key.
	frameInterval = 8 * time.Millisecond
	// resizeInterval is the minimum time between frames of different sizes, each of which redraws every cell.
	resizeInterval = 40 * time.Millisecond
	// floodInterval is the time between frames of output that is too fast to read, until it pauses for floodPause.
	floodInterval = 32 * time.Millisecond
	floodPause    = 2 * time.Millisecond
	// sendDelay lets a driver receive the reply to a send and read the echo, before one frame paints both.
	sendDelay = 2 * time.Millisecond
)

// FrameTimerExpired is the message that a FramePacer's timer sends.
type FrameTimerExpired struct{ pacer *FramePacer }

// A FramePacer limits the rate of the frames that do not echo a key. The zero value is ready to use.
type FramePacer struct {
	lastFrameAt, lastResizedFrameAt, lastOutputAt time.Time
	delayedUntil                                  time.Time
	// isResizePending is set if the next frame has a new size.
	isResizePending bool
	// wasFlooded is set if the last frame showed output that was too fast to read.
	wasFlooded   bool
	timer        *time.Timer
	isTimerArmed bool
}

// GetDelay returns the time from now until the next frame is due.
func (p *FramePacer) GetDelay(now time.Time) time.Duration {
	getRemaining := func(start time.Time, interval time.Duration) time.Duration { return start.Add(interval).Sub(now) }
	delay := max(getRemaining(p.lastFrameAt, frameInterval), p.delayedUntil.Sub(now))
	if p.isResizePending {
		delay = max(delay, getRemaining(p.lastResizedFrameAt, resizeInterval))
	}
	if p.wasFlooded {
		delay = max(delay, min(getRemaining(p.lastFrameAt, floodInterval), getRemaining(p.lastOutputAt, floodPause)))
	}
	return delay
}

// RecordOutput records that a pane produced output.
func (p *FramePacer) RecordOutput(now time.Time) { p.lastOutputAt = now }

// RecordResize records that the terminal's size has changed.
func (p *FramePacer) RecordResize() { p.isResizePending = true }

// RecordSend delays the next frame by sendDelay, unless one is already scheduled: a stream of send requests must not
// delay frames indefinitely.
func (p *FramePacer) RecordSend(now time.Time) {
	if !p.isTimerArmed {
		p.delayedUntil = now.Add(sendDelay)
	}
}

// RecordFrame records a paced frame. isFlooded is set if its output was too fast to read.
func (p *FramePacer) RecordFrame(now time.Time, isFlooded bool) {
	p.lastFrameAt = now
	p.wasFlooded = isFlooded
	if p.isResizePending {
		p.lastResizedFrameAt = now
	}
	p.isResizePending = false
}

// RecordEchoFrame records a frame that echoed a key, which does not delay the next frame.
func (p *FramePacer) RecordEchoFrame() { p.isResizePending = false }

// ArmTimer sends FrameTimerExpired to loop after delay, unless the timer is already armed.
func (p *FramePacer) ArmTimer(loop EventLoop, delay time.Duration) {
	switch {
	case p.isTimerArmed:
	case p.timer == nil:
		p.timer = time.AfterFunc(delay, func() { loop.Send(FrameTimerExpired{p}) })
	default:
		p.timer.Reset(delay)
	}
	p.isTimerArmed = true
}

// HandleTimer allows the timer to be armed again, if msg came from it.
func (p *FramePacer) HandleTimer(msg FrameTimerExpired) {
	if msg.pacer == p {
		p.isTimerArmed = false
	}
}

// Close stops the timer.
func (p *FramePacer) Close() {
	if p.timer != nil {
		p.timer.Stop()
	}
}
