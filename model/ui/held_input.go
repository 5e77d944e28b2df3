package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model/event"
)

// inputHoldTimeout limits the wait for a pane that is slow to start, as no key works in the meantime.
const inputHoldTimeout = 2 * time.Second

// heldInput queues keys and pastes while their destination is not known yet, as when a new pane is starting.
type heldInput struct {
	isHolding bool
	messages  []tea.Msg
}

type (
	// inputReplayed delivers one held message. As an event, it follows the command that the previous one invoked.
	inputReplayed struct {
		event.SessionEvent
		terminal event.TerminalID
		msg      tea.Msg
	}
	// inputResumed ends a hold, after the command that the input was held for.
	inputResumed struct {
		event.SessionEvent
		terminal event.TerminalID
	}
)

func (c *Client) holdInput() {
	c.heldInput.isHolding = true
	c.setTimer(inputHoldTimeout, inputHoldExpired)
}

// releaseInput ends a hold. It drops the held input unless hasDestination is set: input that was typed for
// a pane which failed to open, or for another session, must not reach the focused pane.
func (c *Client) releaseInput(hasDestination bool) {
	if hasDestination {
		for _, msg := range c.heldInput.messages {
			c.session.Publish(inputReplayed{terminal: c.id, msg: msg})
		}
	}
	c.heldInput = heldInput{}
	c.stopTimer(inputHoldExpired)
}
