package proc

import (
	"os"
	"os/signal"
	"sync"

	"golang.org/x/sys/unix"
)

// watchedChildren is the set of pids that watchStops was called for.
var watchedChildren sync.Map

// watchStops continues a child each time that it stops, until cancel is called. A pidfd reports only the exit.
func watchStops(pid int) (cancel func()) {
	handleChildSignals()
	watchedChildren.Store(pid, nil)
	continueStoppedChild(pid)
	return func() { watchedChildren.Delete(pid) }
}

var handleChildSignals = sync.OnceFunc(func() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGCHLD)
	go func() {
		for range signals {
			for pid := range watchedChildren.Range {
				continueStoppedChild(pid.(int))
			}
		}
	}()
})

func continueStoppedChild(pid int) {
	var info unix.Siginfo
	if unix.Waitid(unix.P_PID, pid, &info, unix.WSTOPPED|unix.WNOHANG, nil) == nil && info.Signo != 0 {
		continueGroup(pid)
	}
}
