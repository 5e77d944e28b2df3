package endpoint

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
	"magmux/sockapi/sockettest"
)

func TestCheckDirRejectsMissingDirectoryAndLongPath(t *testing.T) {
	dir := sockettest.CreateDirectory(t)
	file, deep := filepath.Join(dir, "file"), filepath.Join(dir, strings.Repeat("d", 100))
	expect.NoError(t, os.WriteFile(file, nil, 0o600))
	expect.NoError(t, os.Mkdir(deep, 0o700))
	for path, ok := range map[string]bool{dir: true, file: false, deep: false, filepath.Join(dir, "missing"): false} {
		if err := CheckDir(path, "ci"); (err == nil) != ok {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestRemoveStaleSocketsRemovesOnlyThoseOfUnusedPIDs(t *testing.T) {
	dir := sockettest.CreateDirectory(t)
	const dead = "99999991" // more than any system's largest pid
	kept := []string{strconv.Itoa(os.Getpid()), "0" + dead, "-" + dead, "ci"}
	for _, name := range append(kept, dead) {
		sockettest.CreateStaleSocket(t, sockapi.SocketPath(dir, name))
	}
	expect.NoError(t, os.WriteFile(sockapi.SocketPath(dir, "99999992"), nil, 0o600))
	expect.NoError(t, os.Symlink(sockapi.SocketPath(dir, "ci"), sockapi.SocketPath(dir, "99999993")))
	RemoveStaleSockets(dir)
	var expected []string
	for _, name := range append(kept, "99999992", "99999993") {
		expected = append(expected, sockapi.SocketPath(dir, name))
	}
	slices.Sort(expected)
	if remaining, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(remaining, expected) {
		t.Fatalf("left %q, expected %q", remaining, expected)
	}
}
