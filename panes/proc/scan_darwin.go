package proc

// isIDUnused returns false: macOS needs a process table scan.
func isIDUnused(int) bool { return false }
