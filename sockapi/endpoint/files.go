// Package endpoint finds, checks and dials the socket files of this user's sessions.
package endpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"magmux/sockapi"
)

// maxPathLength excludes the NUL that terminates the path.
const maxPathLength = len(syscall.RawSockaddrUnix{}.Path) - 1

// ResolveSocketPath takes a sockapi.SocketPath, and returns the path on which this user's session of that name listens
// or would listen. That is path itself, unless another user owns it or owned it when the session started.
func ResolveSocketPath(path string) string {
	standard, perUser := sockapi.GetCandidatePaths(path)
	info, err := os.Lstat(standard)
	isForeign := err == nil && !isOwnFile(info)
	if isForeign || IsOwnSocket(perUser) && IsBound(perUser) || err != nil && IsRegistered(perUser) {
		return perUser
	}
	return standard
}

// CheckDir returns an error if the socket of the session called name cannot be created in dir.
func CheckDir(dir, name string) error {
	switch info, err := os.Stat(dir); {
	case err != nil:
		return errors.Unwrap(err)
	case !info.IsDir():
		return syscall.ENOTDIR
	case len(sockapi.SocketPath(dir, name)) > maxPathLength:
		return fmt.Errorf("the socket's path would be longer than %d bytes", maxPathLength)
	}
	return nil
}

// ListSockets returns the paths of this user's sockets in dir, live or not.
// It includes those of running sessions whose files were removed, which Dial restores.
func ListSockets(dir string) (paths []string, err error) {
	paths, err = listSocketFiles(dir)
	for _, entry := range listRegistryEntries(dir) {
		if path := entry.socketPath; !slices.Contains(paths, path) && entry.isLive() {
			paths = append(paths, ResolveSocketPath(path))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

func listSocketFiles(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		name := entry.Name()
		isSession, _ := filepath.Match(sockapi.SocketPath("", "*"), name) // the pattern is valid
		if path := filepath.Join(dir, name); entry.Type() == fs.ModeSocket && isSession && IsOwnSocket(path) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// IsBound is false only if no process is bound to the socket at path. A stream connection is inconclusive, because
// macOS refuses one when the listen queue is full. Linux and macOS both refuse a datagram connection with EPROTOTYPE
// before they check that queue, and with ECONNREFUSED only if nothing is bound.
func IsBound(path string) bool {
	conn, err := net.DialUnix("unixgram", nil, &net.UnixAddr{Net: "unixgram", Name: path})
	if err == nil {
		_ = conn.Close()
	}
	return !errors.Is(err, syscall.ECONNREFUSED) && !errors.Is(err, fs.ErrNotExist)
}

// IsOwnSocket reports whether path is a socket file that this user owns.
func IsOwnSocket(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == fs.ModeSocket && isOwnFile(info)
}

func isOwnFile(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }

// RemoveStaleSockets removes the sockets that killed sessions left in dir: only this user's, and only those named by an
// unused pid.
func RemoveStaleSockets(dir string) {
	paths, _ := listSocketFiles(dir) // an unreadable directory is skipped
	for _, path := range paths {
		// The second check detects a new session that has just been assigned that pid.
		if isUnusedPID(sockapi.SessionName(path)) && IsOwnSocket(path) && isUnusedPID(sockapi.SessionName(path)) {
			_ = os.Remove(path)
		}
	}
}

// isUnusedPID reports whether text is a pid in its plain decimal form, which no process has.
func isUnusedPID(text string) bool {
	pid, err := strconv.ParseInt(text, 10, 32)
	isPID := err == nil && pid > 0 && text == strconv.Itoa(int(pid))
	return isPID && errors.Is(syscall.Kill(int(pid), 0), syscall.ESRCH)
}
