package proc

// pollsTerminal would need libproc, as readBlockedState does.
func pollsTerminal(int) bool { return false }
