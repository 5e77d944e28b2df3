package eventloop

import (
	"fmt"
	"sync"

	"magmux/model/effect"
	"magmux/panes/agent"
	"magmux/panes/agent/transcript"
	"magmux/panes/proc"
	"magmux/panes/program"
)

// transcriptReaders follows the transcript of each running agent, and reads transcripts for clients.
type transcriptReaders struct {
	dispatcher *dispatcher
	followers  map[effect.RunID]transcriptFollower
	registry   transcript.Registry
	// readMu serializes the reads for clients, which bounds their memory use.
	readMu sync.Mutex
}

// A transcriptFollower is the goroutine that follows one agent process. Closing queries stops it.
type transcriptFollower struct {
	pid     int
	queries chan agent.TranscriptQuery
}

func (r *transcriptReaders) followTranscript(e effect.FollowTranscript) {
	follower, exists := r.followers[e.Run]
	if exists && follower.pid != e.PID {
		r.stopFollower(e.Run)
	}
	if e.Store == nil {
		return
	}
	if follower.pid != e.PID {
		follower = r.startFollower(e)
	}
	select {
	case <-follower.queries: // only the latest query matters
	default:
	}
	follower.queries <- e.Query
}

func (r *transcriptReaders) startFollower(e effect.FollowTranscript) transcriptFollower {
	follower := transcriptFollower{e.PID, make(chan agent.TranscriptQuery, 1)}
	r.followers[e.Run] = follower
	listProcesses := func() []program.ProcessDetails { return proc.ListJobProcesses(e.PID) }
	reader := transcript.NewReader(e.Store, listProcesses, &r.registry)
	r.dispatcher.Go(func() {
		err := callWithRecover(func() error {
			reader.Resume(e.Binding)
			reader.Follow(follower.queries, func(update agent.TranscriptUpdate) {
				r.dispatcher.Send(effect.TranscriptUpdated{Run: e.Run, PID: e.PID, TranscriptUpdate: update})
			})
			return nil
		})
		if err != nil {
			r.dispatcher.reportFailure("an agent's transcript is no longer followed: " + err.Error())
		}
	})
	return follower
}

// stopFollower does not wait for the goroutine, which may be blocked in a hung file system.
func (r *transcriptReaders) stopFollower(run effect.RunID) {
	close(r.followers[run].queries)
	delete(r.followers, run)
}

func (r *transcriptReaders) stopAll() {
	for run := range r.followers {
		r.stopFollower(run)
	}
}

func (r *transcriptReaders) readTranscript(e effect.ReadTranscript) {
	r.dispatcher.Go(func() {
		r.readMu.Lock()
		defer r.readMu.Unlock()
		result := effect.TranscriptRead{ID: e.ID}
		result.Err = callWithRecover(func() (err error) {
			result.Exchanges, err = transcript.ReadLastExchanges(e.Store, e.Path, e.Turns)
			return err
		})
		r.dispatcher.Send(result)
	})
}

// callWithRecover converts a panic in read to an error, so that a bug in an agent's adapter does not end the session.
func callWithRecover(read func() error) (err error) {
	defer func() {
		if panicValue := recover(); panicValue != nil {
			err = fmt.Errorf("a fault in magmux: %v", panicValue)
		}
	}()
	return read()
}
