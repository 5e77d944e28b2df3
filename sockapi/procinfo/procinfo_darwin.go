package procinfo

import "golang.org/x/sys/unix"

// ReadStatus returns the status of a process. It reports no state other than Stopped and Zombie.
func ReadStatus(pid int) Status {
	const stoppedState, zombieState, tracedFlag = 4, 5, 0x800 // SSTOP, SZOMB and P_TRACED, in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Status{}
	}
	status := Status{ParentPID: int(info.Eproc.Ppid)}
	switch {
	case info.Proc.P_stat == zombieState:
		status.State = Zombie
	case info.Proc.P_stat == stoppedState && info.Proc.P_flag&tracedFlag == 0:
		status.State = Stopped
	}
	return status
}
