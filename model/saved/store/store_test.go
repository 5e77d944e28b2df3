package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"magmux/model/saved"
	"magmux/sockapi/expect"
)

const fixturePath = "../testdata/version1.json"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestWritePreservesUnusableAndRepairedFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "work.json")
	for contents, preserveExisting := range map[string]bool{
		"": false, `{"version": 1`: false, `{"version": 9}`: false, string(must(os.ReadFile(fixturePath))): true,
	} {
		expect.NoError(t, os.WriteFile(path, []byte(contents), 0o600))
		for _, session := range []saved.Session{*must(Read(fixturePath)), {}} {
			err := Write(path, session, preserveExisting)
			if _, ok := errors.AsType[*saved.UnusableFileError](err); !ok {
				t.Errorf("Write over %.20q returned %v, expected an UnusableFileError", contents, err)
			}
			expect.Equal(t, "contents", string(must(os.ReadFile(path))), contents)
		}
	}
}

func TestFilesArePrivateAndSeparatedBySocketDirectory(t *testing.T) {
	session := *must(Read(fixturePath))
	state, sockets, link := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "link")
	expect.NoError(t, os.Symlink(sockets, link))
	socketPath := sockets + "/magmux-work.sock"
	defaultPath, path := GetPath(state, "/tmp/magmux-work.sock"), GetPath(state, socketPath)
	expect.Equal(t, "default path", defaultPath, state+"/sessions/work.json")
	expect.Equal(t, "path through a symlink", GetPath(state, link+"/magmux-work.sock"), path)
	expect.Equal(t, "entries before the first save", must(List(state, sockets)), nil)

	expect.NoError(t, Write(path, session, true))
	expect.NoError(t, os.WriteFile(path+tempSuffix, nil, 0o644))
	expect.NoError(t, Write(path, session, false))
	expect.Equal(t, "file mode", must(os.Stat(path)).Mode().String(), "-rw-------")
	expect.Equal(t, "directory mode", must(os.Stat(getSessionsDirectory(state))).Mode().String(), "drwx------")
	expect.NoError(t, os.WriteFile(defaultPath, nil, 0o600))
	expected := []saved.Entry{{Name: "work", Sock: socketPath, Path: path, Session: session}}
	expect.Equal(t, "entries", must(List(state, sockets)), expected)
	entries := must(List(state, "/tmp"))
	expect.Equal(t, "an invalid file is listed", len(entries) == 1 && entries[0].Err != nil, true)

	expect.NoError(t, Write(path, saved.Session{}, false))
	expect.Equal(t, "file count after saving no panes", len(must(os.ReadDir(getSessionsDirectory(state)))), 1)
}
