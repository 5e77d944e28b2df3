package proc

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// leaderExitTimeout is how long a terminated program has to exit before the scan for its jobs. Most exit at once and
// leave none, which can be detected without a scan.
const leaderExitTimeout = 20 * time.Millisecond

// listSessionMembers returns the living processes of the program's session: the program,
// its children, and the jobs of a shell, but not what called setsid.
func (p *Process) listSessionMembers() []int {
	p.scanMu.Lock()
	defer p.scanMu.Unlock()
	exited := p.hasExited()
	if exited && !p.sessionEnded.Load() && (isIDUnused(p.leaderPID) || p.isLeaderPIDReused()) {
		p.sessionEnded.Store(true)
	}
	if p.sessionEnded.Load() {
		return nil
	}
	pids, err := listSessionProcesses(p.leaderPID)
	if err != nil && !exited {
		return []int{p.pid, p.leaderPID}
	}
	p.sessionEnded.Store(err == nil && exited && len(pids) == 0)
	return pids
}

// isLeaderPIDReused reports whether another process has the pid of the exited leader, which is possible only once the
// session is empty. An adopted program may remain a zombie.
func (p *Process) isLeaderPIDReused() bool {
	return !errors.Is(unix.Kill(p.leaderPID, 0), unix.ESRCH) && (!p.adopted || !isZombie(p.leaderPID))
}

func (p *Process) closeMaster() {
	_ = p.master.Close()
	p.exitStatusPipe.closeReadEnd()
}

// HangUp closes the terminal, and so sends only the signals that the kernel sends for any terminal. It does nothing to
// a transferred process.
func (p *Process) HangUp() {
	if !p.finishTransfer() {
		p.closeMaster()
	}
}

// FlushOutput waits up to timeout for ReadOutput to deliver all that has been printed so far.
func (p *Process) FlushOutput(timeout time.Duration) {
	for deadline := time.Now().Add(timeout); p.hasUndeliveredOutput() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

// Terminate signals each process in the session once, and discards the queued input. The terminal stays open until
// HangUp, for what the programs print as they exit. It does nothing to a transferred process.
func (p *Process) Terminate() {
	if p.finishTransfer() {
		return
	}
	sendSignals := func(pid int) {
		for _, signal := range []unix.Signal{unix.SIGHUP, unix.SIGTERM, unix.SIGCONT} {
			_ = unix.Kill(pid, signal) // it may have just exited
		}
	}
	p.discardInput()
	signaledGroup := !p.hasExited()
	if signaledGroup {
		sendSignals(-p.pid)
		select {
		case <-p.exited:
		case <-time.After(leaderExitTimeout):
		}
	}
	for _, pid := range p.listSessionMembers() {
		// A supervisor exits after its command. Ending it sooner would send that command a second SIGHUP.
		if group, _ := unix.Getpgid(pid); !signaledGroup || group != p.pid && pid != p.leaderPID {
			sendSignals(pid)
		}
	}
}

// WaitForSessionExit waits up to limit for the whole session to end, and reports whether it has.
func (p *Process) WaitForSessionExit(limit time.Duration) bool {
	if p.transferred.Load() {
		return true
	}
	deadline := time.NewTimer(limit)
	defer deadline.Stop()
	select {
	case <-p.exited:
	case <-deadline.C:
		return false
	}
	// The others are not children of this process, so there is nothing to wait on.
	for delay := time.Millisecond; len(p.listSessionMembers()) > 0; delay = min(2*delay, 100*time.Millisecond) {
		select {
		case <-time.After(delay):
		case <-deadline.C:
			return false
		}
	}
	return true
}

// IsSessionEnded reports whether the whole session has ended or has been transferred.
func (p *Process) IsSessionEnded() bool {
	return p.transferred.Load() || p.hasExited() && len(p.listSessionMembers()) == 0
}

// Kill sends SIGKILL to every process in the session, and retries for those forked meanwhile.
func (p *Process) Kill() {
	const attempts, attemptTimeout = 10, 30 * time.Millisecond
	for range attempts {
		for _, pid := range p.listSessionMembers() {
			_ = unix.Kill(pid, unix.SIGKILL)
		}
		if p.WaitForSessionExit(attemptTimeout) {
			return
		}
	}
}

func (p *Process) discardInput() {
	p.input.mu.Lock()
	defer p.input.mu.Unlock()
	p.input.paused = true
	p.input.dropAll()
}
