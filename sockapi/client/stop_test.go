package client_test

import (
	"errors"
	"testing"
	"time"

	"magmux/sockapi/client"
)

func TestStopTimesOutOnASessionThatNeverExits(t *testing.T) {
	client.SetStopTimeout(t, 200*time.Millisecond)
	for name, repliesToShutdown := range map[string]bool{"after the reply": true, "before the reply": false} {
		t.Run(name, func(t *testing.T) {
			c, session := dialFakeSession(t)
			wait := startCall(func() (struct{}, error) { return struct{}{}, c.Stop(t.Context()) })
			session.sendReply(session.readRequest(), `"ok":true,"result":{}`)
			if repliesToShutdown {
				session.sendReply(session.readRequest(), `"ok":true,"result":{}`)
			}
			if _, err := wait(); !errors.Is(err, client.ErrNotResponding) {
				t.Errorf("Stop returned %v, expected %v", err, client.ErrNotResponding)
			}
		})
	}
}
