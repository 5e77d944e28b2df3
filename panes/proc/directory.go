package proc

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"magmux/panes/program"
)

// getLocalPath returns "" for a path on another host, such as one from a shell behind ssh.
func getLocalPath(r program.DirectoryReport) string {
	if r.Host == "" || strings.EqualFold(r.Host, "localhost") {
		return r.Path
	}
	hostname, _ := os.Hostname()
	// One of the two names may lack the domain.
	local, reported := strings.ToLower(hostname)+".", strings.ToLower(r.Host)+"."
	if strings.HasPrefix(local, reported) || strings.HasPrefix(reported, local) {
		return r.Path
	}
	return ""
}

// findLogicalDirectory returns the working directory of pid by the path that was used to enter it,
// symbolic links included, if that still names it. It returns the report's path if the system hides
// the directory, as it does for another user's process.
func findLogicalDirectory(pid int, report program.DirectoryReport) string {
	physical, reported := readWorkingDirectory(pid), getLocalPath(report)
	if physical == "" || isSameDirectory(reported, physical) {
		return reported
	}
	// After `cd link && program`, no prompt has reported the directory.
	if inherited := program.Getenv(readEnvironment(pid), "PWD"); isSameDirectory(inherited, physical) {
		return inherited
	}
	return physical
}

func isSameDirectory(logical, physical string) bool {
	if logical == physical {
		return true
	}
	return filepath.IsAbs(logical) && filepath.Clean(logical) == logical && isSameFile(logical, physical)
}

func isSameFile(firstPath, secondPath string) bool {
	first, _ := os.Stat(firstPath) // SameFile is false for nil
	second, _ := os.Stat(secondPath)
	return os.SameFile(first, second)
}

// CanEnterDirectory reports whether path can be a working directory.
func CanEnterDirectory(path string) bool {
	return path != "" && unix.Access(path+"/", unix.X_OK) == nil
}

// FindNearestDirectory returns path if it can be entered, or else the closest ancestor that can.
func FindNearestDirectory(path string) string {
	for path != filepath.Dir(path) && !CanEnterDirectory(path) {
		path = filepath.Dir(path)
	}
	return path
}
