package proc

import (
	"testing"
	"time"

	"magmux/sockapi/expect"
)

func TestSessionEndsOnlyAfterLastJobExits(t *testing.T) {
	// The job has its own process group, so only the session uses the id.
	p, err := Start(newScriptSpec("set -m; trap '' HUP; sleep 600 &"))
	expect.NoError(t, err)
	defer p.Kill()
	p.Wait()
	expect.Equal(t, "the id is unused", isIDUnused(p.pid), false)
	expect.Equal(t, "the session has ended", p.IsSessionEnded(), false)
	expect.Equal(t, "member count", len(p.listSessionMembers()), 1)
	defer p.HangUp()
	p.Terminate()
	expect.Equal(t, "the session has exited", p.WaitForSessionExit(time.Minute), true)

	p, err = Start(newScriptSpec("true"))
	expect.NoError(t, err)
	defer p.HangUp()
	p.Wait()
	expect.Equal(t, "unused after a program with no jobs", isIDUnused(p.pid), canProbeIDs())
}
