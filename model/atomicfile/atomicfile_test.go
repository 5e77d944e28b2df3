package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

func expectFile(t *testing.T, path, contents string) {
	t.Helper()
	data, err := os.ReadFile(path)
	expect.NoError(t, err)
	expect.Equal(t, "contents", string(data), contents)
	info, err := os.Lstat(path)
	expect.NoError(t, err)
	expect.Equal(t, "mode", info.Mode(), 0o600)
	entries, err := os.ReadDir(filepath.Dir(path))
	expect.NoError(t, err)
	expect.Equal(t, "file count", len(entries), 1)
}

func TestWriteAcceptsMaximumNameLength(t *testing.T) {
	path := filepath.Join(t.TempDir(), strings.Repeat("x", 255))
	expect.NoError(t, WriteBytes(path, Options{TempName: ".temp-*", Sync: true}, []byte("new")))
	expect.NoError(t, SyncParentDirectory(path))
	expectFile(t, path, "new")
}

func TestWriteDoesNotFollowSymlinks(t *testing.T) {
	path, target := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "target")
	expect.NoError(t, errors.Join(
		os.WriteFile(target, []byte("old"), 0o600), os.Symlink(target, path), os.Symlink(target, path+".new"),
	))
	expect.NoError(t, WriteBytes(path, Options{TempName: "file.new"}, []byte("new")))
	expectFile(t, path, "new")
	expectFile(t, target, "old")
}

func TestFailedWriteKeepsOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	expect.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	err := Write(path, Options{TempName: ".temp-*"}, func(w io.Writer) error {
		_, _ = io.WriteString(w, "partial")
		return io.ErrShortWrite
	})
	expect.Equal(t, "error is returned", errors.Is(err, io.ErrShortWrite), true)
	expectFile(t, path, "old")
}
