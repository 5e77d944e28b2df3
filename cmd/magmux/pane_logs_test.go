package main

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"magmux/model/effect"
	"magmux/sockapi/expect"
)

func TestLogModeIsAlwaysPrivate(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "old"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"new", "old"} {
		file, err := openPrivateLog(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		info, err := file.Stat()
		if err := errors.Join(err, file.Close()); err != nil {
			t.Fatal(err)
		}
		if info.Mode() != 0o600 {
			t.Errorf("the %s log has mode %v", name, info.Mode())
		}
	}
}

func TestLogRejectsLinksAndFIFOs(t *testing.T) {
	for name, createPath := range map[string]func(target, path string) error{
		"symbolic link": os.Symlink,
		"hard link":     os.Link,
		"pipe":          func(_, path string) error { return syscall.Mkfifo(path, 0o600) },
	} {
		dir := t.TempDir()
		target, path := filepath.Join(dir, "target"), filepath.Join(dir, "log")
		if err := errors.Join(os.WriteFile(target, nil, 0o644), createPath(target, path)); err != nil {
			t.Fatal(err)
		}
		if file, err := openPrivateLog(path); err == nil {
			t.Errorf("a %s was opened", name)
			_ = file.Close()
		}
	}
}

func TestRenamedPaneKeepsItsLogFile(t *testing.T) {
	dir := t.TempDir()
	logs, err := newPaneLogs(dir)
	expect.NoError(t, err)
	expect.NoError(t, logs.write(effect.WriteLog{Pane: 1, Label: "old", Text: []byte("one\n")}))
	expect.NoError(t, logs.write(effect.WriteLog{Pane: 1, Label: "new", Text: []byte("two\n")}))
	text, err := os.ReadFile(filepath.Join(dir, "pane-1-old.log"))
	expect.NoError(t, err)
	expect.Equal(t, "the log", string(text), "one\ntwo\n")
}
