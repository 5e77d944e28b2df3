package proc

import (
	"os"
	"strings"
)

// readWorkingDirectory returns the resolved path that pid's directory has, or had until it was removed.
func readWorkingDirectory(pid int) string {
	link := buildProcPath(pid, "cwd")
	target, _ := os.Readlink(link)
	// The kernel appends this text for a removed directory, but a name can end in it too.
	if path, hasSuffix := strings.CutSuffix(target, " (deleted)"); hasSuffix && !isSameFile(link, target) {
		return path
	}
	return target
}
