package eventloop

import (
	"cmp"
	"context"
	"slices"
	"time"

	"magmux/model/effect"
	"magmux/model/saved"
	"magmux/model/saved/store"
	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/endpoint"
)

// sessionBatchDelay is how long a response waits for the others, so that the displayed list seldom changes.
const sessionBatchDelay = 100 * time.Millisecond

// querySessions queries the other sessions in e.Dir, and calls report with all the responses so far after each batch.
func querySessions(e effect.QuerySessions, report func(effect.SessionsQueried)) {
	socks, err := endpoint.ListSockets(e.Dir)
	socks = slices.DeleteFunc(socks, func(sock string) bool { return sock == e.OwnSock })
	responses := client.QuerySessions(context.Background(), socks)
	result := effect.SessionsQueried{QuerySessions: e, Err: err}
	if e.WithSaved {
		result.Saved, err = ListSavedSessions(e.Dir)
		result.Err = cmp.Or(result.Err, err)
	}
	reportBatch := func() {
		batch := result
		batch.Sessions = slices.Clone(result.Sessions) // the model keeps the slice
		slices.SortFunc(batch.Sessions, func(a, b sockapi.Session) int { return cmp.Compare(a.Name, b.Name) })
		report(batch)
	}
	for batchTimer := time.After(sessionBatchDelay); ; {
		select {
		case response, isOpen := <-responses:
			if !isOpen {
				result.Done = true
				reportBatch()
				return
			}
			result.Sessions = append(result.Sessions, response)
			if batchTimer == nil {
				batchTimer = time.After(sessionBatchDelay)
			}
		case <-batchTimer:
			batchTimer = nil
			reportBatch()
		}
	}
}

// ListSavedSessions lists the saved sessions whose sockets would be in socketDir. Without a state directory there are
// none.
func ListSavedSessions(socketDir string) ([]saved.Entry, error) {
	stateDir, err := sockapi.GetStateDirectory()
	if err != nil {
		return nil, nil
	}
	return store.List(stateDir, socketDir)
}
