package eventloop

import (
	"fmt"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"magmux/model"
	"magmux/model/effect"
)

const (
	// shutdownGracePeriod is how long processes have to exit when the session ends, before they are killed.
	shutdownGracePeriod = time.Second
	// abortTimeout is how long shutdown may continue after a second signal, to send the results. Closing a window or
	// the timeout command often sends two signals.
	abortTimeout = 100 * time.Millisecond
)

// processesTerminated is sent after the last output of the session's processes.
type processesTerminated struct{}

// quitAfterLogs is called for each msg after the Finish effect. If panes are logged, the loop keeps running while the
// processes are terminated, so that their last output is logged.
func (l *eventLoop) quitAfterLogs(msg tea.Msg) tea.Cmd {
	if _, isTerminated := msg.(processesTerminated); isTerminated || l.options.WriteLog == nil {
		return tea.Quit
	}
	if l.isTerminating {
		return nil
	}
	l.isTerminating = true
	readersDone := l.outputs.listReaderDoneChannels()
	return func() tea.Msg {
		l.processes.terminateAll(shutdownGracePeriod)
		waitWithTimeout(flushTimeout, func() {
			for _, done := range readersDone {
				<-done
			}
		})
		return processesTerminated{}
	}
}

// shutDown stops every component. It takes at most about two seconds, or five if a hook hangs.
func (l *eventLoop) shutDown() {
	if !l.isFinished {
		// After a failed start or a panic, clients still get their results if the model can produce them.
		l.applyFinalMessage(model.At{Time: time.Now(), Msg: effect.Stop{}}, true)
		l.finish = effect.Finish{}
	}
	// This writes the incomplete last lines of the logs whose output did not close in time.
	l.applyFinalMessage(effect.CloseLogs{}, false)
	l.timers.stopAll()
	l.outputs.cancelAllScans()
	l.transcripts.stopAll()
	l.mirrors.closeAll()
	l.transfers.closeAll()
	var wg sync.WaitGroup
	wg.Go(l.outputs.pendingWrites.Wait)
	wg.Go(func() { l.tasks.shutDown(&l.finish) })
	wg.Go(func() { l.processes.terminateAll(shutdownGracePeriod) })
	wg.Go(l.files.shutDown)
	wg.Go(l.attachments.shutDown)
	wg.Wait()
	if l.options.Finalize != nil {
		l.options.Finalize(&l.finish)
	}
	l.server.SetFailure(strings.Join(l.finish.Failures, "; "))
	if clientCount := l.server.Close(); clientCount > 0 {
		line := fmt.Sprintf("clients that did not read their results in time: %d", clientCount)
		l.finish.Report = append(l.finish.Report, line)
	}
}

// applyFinalMessage updates the model after the loop has stopped, and executes only its log writes and, if
// sendsResults is set, its replies and results.
func (l *eventLoop) applyFinalMessage(msg tea.Msg, sendsResults bool) {
	defer l.dispatcher.recoverPanic()
	l.options.Model.Update(msg)
	for _, e := range l.takeEffects() {
		switch e.(type) {
		case effect.WriteLog:
			l.executeEffect(e)
		case effect.Reply, effect.Finish:
			if sendsResults {
				l.executeEffect(e)
			}
		}
	}
}

// abort ends the session without waiting for any process, client or terminal. An attach client restores its own
// terminal.
func (l *eventLoop) abort() {
	l.processes.terminateAll(0)
	l.tasks.hooks.killAll(abortTimeout)
	if l.options.Terminal != nil {
		l.options.Terminal.RestoreNow()
	}
	l.server.Unlink()
}

// waitWithTimeout calls wait, and reports whether it returned within timeout.
func waitWithTimeout(timeout time.Duration, wait func()) bool {
	done := make(chan struct{})
	go func() {
		defer close(done)
		wait()
	}()
	select {
	case <-done:
		return true
	case <-time.After(timeout):
		return false
	}
}
