package e2e

import (
	"fmt"
	"math"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// The limits that docs/limits.md gives, and a background session's history.
const soakTombstones, soakHistory = 1000, 50_000

// fillStores fills every bounded store to its limit, so that any later growth is a leak.
func (s *soak) fillStores(t *testing.T) {
	c := s.getFixture(t).connect(soakName)
	defer c.disconnect()
	for range soakTombstones + 1 {
		c.call("close_pane", jsonObject{"pane": c.openPane(jsonObject{"argv": []string{"cat", "-u"}})})
		c.unread = nil
	}

	// Later ledger entries replace these, so these have about as much text.
	sink := c.openPane(jsonObject{"cmd": "stty -echo -icanon; echo ready; cat >/dev/null"})
	c.waitForText(sink, "ready")
	for c.countDroppedEntries() == 0 {
		const batch = 100 // their replies fit in a client's output queue
		for range batch - 1 {
			c.sendRequest("send", jsonObject{"pane": sink, "text": fmt.Sprintf("%032d", s.Uint64()), "enter": false})
		}
		c.call("send", jsonObject{"pane": sink, "keys": []string{"space"}})
		c.unread = nil
	}
	c.call("close_pane", jsonObject{"pane": sink})

	_, err := s.counter.tty.WriteString(formatNumberedLines(1, 2*soakHistory, "\r\n") + "\r\n")
	expect.NoError(t, err)
	c.waitForText(countingPane, fmt.Sprint("line ", 2*soakHistory))
	s.counted = 2 * soakHistory
	s.cursor = int(callAs[sockapi.ReadResult](c, "read", jsonObject{"pane": countingPane}).Cursor)
}

// countDroppedEntries requests no ledger entries: that reply would be larger than the rest of the session's memory.
func (c *client) countDroppedEntries() int {
	c.t.Helper()
	return callAs[sockapi.LedgerResult](c, "ledger", jsonObject{"since": math.MaxInt32}).Dropped
}
