package proc

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"magmux/sockapi/procinfo"
)

// scanIntervalFactor times the duration of the last process table scan is the minimum interval between scans, so that
// panes which close together share one.
const scanIntervalFactor = 3

// maxScanDuration caps the recorded duration, so that one slow scan does not delay the next.
const maxScanDuration = 3 * time.Millisecond

// processScanCache is the result of the latest scan.
var processScanCache struct {
	sync.Mutex
	scannedAt    time.Time
	duration     time.Duration
	sessionByPID map[int]int
	err          error
}

// listSessionProcesses returns the processes of a session, as they were at some time during the call.
func listSessionProcesses(session int) (pids []int, err error) {
	requestedAt := time.Now()
	processScanCache.Lock()
	defer processScanCache.Unlock()
	if processScanCache.scannedAt.Before(requestedAt) {
		time.Sleep(time.Until(processScanCache.scannedAt.Add(scanIntervalFactor * processScanCache.duration)))
		processScanCache.scannedAt = time.Now()
		var all []int
		all, processScanCache.err = listProcesses()
		processScanCache.sessionByPID = make(map[int]int, len(all))
		for _, pid := range all {
			processScanCache.sessionByPID[pid], _ = unix.Getsid(pid) // it may have just exited
		}
		processScanCache.duration = min(time.Since(processScanCache.scannedAt), maxScanDuration)
	}
	for pid, sessionID := range processScanCache.sessionByPID {
		if sessionID == session && !isZombie(pid) {
			pids = append(pids, pid)
		}
	}
	return pids, processScanCache.err
}

func isZombie(pid int) bool { return procinfo.ReadStatus(pid).State == procinfo.Zombie }
