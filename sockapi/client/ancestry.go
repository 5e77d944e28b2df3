package client

import (
	"os"
	"slices"

	"magmux/sockapi/procinfo"
)

// ListAncestors returns the pids of this process and its ancestors, nearest first, excluding init.
func ListAncestors() (pids []int) {
	for pid := os.Getpid(); pid > 1 && !slices.Contains(pids, pid); pid = procinfo.ReadStatus(pid).ParentPID {
		pids = append(pids, pid)
	}
	return pids
}
