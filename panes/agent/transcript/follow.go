package transcript

import (
	"time"

	"magmux/panes/agent"
)

const (
	// A missing file cannot be watched, so after each query the search is retried with a backoff that starts at
	// minRetryDelay, until searchTimeout expires.
	minRetryDelay = 15 * time.Millisecond
	searchTimeout = 10 * time.Second
	// fallbackPollInterval applies to a file that cannot be watched: during a turn, and otherwise for searchTimeout.
	fallbackPollInterval = 100 * time.Millisecond
)

// Follow calls notify for each change to the agent's files, until queries is closed. Between turns it waits for file
// system events, with no timer.
func (r *Reader) Follow(queries <-chan agent.TranscriptQuery, notify func(agent.TranscriptUpdate)) {
	defer r.Close()
	var w watcher
	defer w.close()
	lastUpdate := agent.TranscriptUpdate{ExpectsTranscript: true} // the tracker's initial value
	query, hasQuery := <-queries
	var failedAt time.Time
	for queriedAt := time.Now(); hasQuery; {
		startedAt := time.Now()
		query.Elapsed = startedAt.Sub(query.Since)
		update, searching := r.Poll(query)
		pollDuration := time.Since(startedAt)
		hasChanged := update.ExpectsTranscript != lastUpdate.ExpectsTranscript || update.Path != lastUpdate.Path ||
			update.Tentative != lastUpdate.Tentative
		if hasChanged || update.Exchanges != nil || update.StatusFile != nil {
			lastUpdate = agent.TranscriptUpdate{
				ExpectsTranscript: update.ExpectsTranscript, Path: update.Path, Tentative: update.Tentative,
			}
			notify(update)
		}
		if w.setPaths(r.listWatchedPaths(query)) {
			continue // read what was written before the watch began
		}
		if !w.failed {
			failedAt = time.Time{}
		} else if failedAt.IsZero() {
			failedAt = time.Now()
		}
		var retry <-chan time.Time
		if elapsed := time.Since(queriedAt); searching && elapsed < searchTimeout {
			retry = time.After(max(minRetryDelay, elapsed/4, 4*pollDuration))
		} else if w.failed && (query.Turn != 0 || time.Since(failedAt) < searchTimeout) {
			retry = time.After(fallbackPollInterval)
		}
		if next, received, isOpen := w.wait(queries, retry); received {
			query, queriedAt, hasQuery = next, time.Now(), isOpen
		}
	}
}
