package tty

import (
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/sockapi/expect"
)

func TestFrameDelay(t *testing.T) {
	atMillis := func(ms int) time.Time { return time.UnixMilli(int64(1e6 + ms)) }
	for name, c := range map[string]struct {
		pacer                FramePacer
		nowMillis, dueMillis int
	}{
		"steady output":         {FramePacer{lastOutputAt: atMillis(7)}, 7, 8},
		"after a send":          {FramePacer{delayedUntil: atMillis(22)}, 20, 22},
		"flood in progress":     {FramePacer{lastOutputAt: atMillis(9), wasFlooded: true}, 9, 11},
		"flood that has ended":  {FramePacer{lastOutputAt: atMillis(3), wasFlooded: true}, 5, 8},
		"flood without a pause": {FramePacer{lastOutputAt: atMillis(31), wasFlooded: true}, 31, 32},
		"first resize":          {FramePacer{isResizePending: true}, 1, 8},
		"second resize":         {FramePacer{lastResizedFrameAt: atMillis(0), isResizePending: true}, 1, 40},
		"output after a resize": {FramePacer{lastResizedFrameAt: atMillis(0)}, 1, 8},
	} {
		c.pacer.lastFrameAt = atMillis(0)
		now := atMillis(c.nowMillis)
		expect.Equal(t, name, c.pacer.GetDelay(now), atMillis(c.dueMillis).Sub(now))
	}
}

// A channelLoop is an EventLoop that delivers its messages to a channel.
type channelLoop chan tea.Msg

func (channelLoop) Go(task func())     { go task() }
func (l channelLoop) Send(msg tea.Msg) { l <- msg }

func TestArmedFrameTimerKeepsItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pacer FramePacer
		loop := make(channelLoop)
		for range 2 {
			startTime := time.Now()
			pacer.ArmTimer(loop, frameInterval)
			pacer.HandleTimer(FrameTimerExpired{new(FramePacer)}) // from another terminal
			pacer.ArmTimer(loop, time.Hour)
			pacer.HandleTimer((<-loop).(FrameTimerExpired))
			expect.Equal(t, "time until the timer expired", time.Since(startTime), frameInterval)
		}
	})
}
