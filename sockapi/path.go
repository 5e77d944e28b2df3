package sockapi

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	// DefaultDir is where sockets go unless another directory is named.
	DefaultDir = "/tmp"

	socketPrefix, socketSuffix = "magmux-", ".sock"
	maxNameLength              = 64
	idCharacters               = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
)

// SocketPath returns the socket of the session called name, a pid or an id, in dir.
func SocketPath(dir, name string) string { return filepath.Join(dir, socketPrefix+name+socketSuffix) }

// getUserSuffix returns the socket suffix that is used when another user owns the standard path. Session names contain
// no dot, so it is unambiguous.
func getUserSuffix() string { return "." + strconv.Itoa(os.Geteuid()) + socketSuffix }

// GetCandidatePaths returns both paths that the session on path could have. They equal path if magmux did not name it.
func GetCandidatePaths(path string) (standard, perUser string) {
	dir, name := filepath.Dir(path), SessionName(path)
	standard, perUser = SocketPath(dir, name), filepath.Join(dir, socketPrefix+name+getUserSuffix())
	if path != standard && path != perUser {
		return path, path
	}
	return standard, perUser
}

// CheckID returns an error if id is not a valid session name.
func CheckID(id string) error {
	if id == "" || len(id) > maxNameLength || strings.Trim(id, idCharacters) != "" {
		return fmt.Errorf("it must be 1 to %d letters, digits, _ or -", maxNameLength)
	}
	if IsAllDigits(id) {
		// endpoint.RemoveStaleSockets would treat it as the socket of an exited process.
		return errors.New("it must not be all digits")
	}
	return nil
}

// SessionName returns the name of the session whose socket is at path.
func SessionName(path string) string {
	name := strings.TrimPrefix(filepath.Base(path), socketPrefix)
	if name, isPerUser := strings.CutSuffix(name, getUserSuffix()); isPerUser {
		return name
	}
	return strings.TrimSuffix(name, socketSuffix)
}
