package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"magmux/model/eventloop"
	"magmux/sockapi/sanitize"
)

// A sessionLog records the errors of a background session, whose stderr has no reader. The zero value, used by other
// sessions, does nothing.
type sessionLog struct {
	path string
	// stderr is the open log file, once stderr has been redirected to it.
	stderr *os.File
}

func (l *sessionLog) open() (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return nil, err
	}
	return openPrivateLog(l.path)
}

// redirectStderr replaces the descriptor itself, so that the runtime's fatal errors go there too.
func (l *sessionLog) redirectStderr(firstLines []string) {
	file, err := l.open()
	if err == nil {
		l.stderr = file
		err = unix.Dup2(int(file.Fd()), syscall.Stderr)
	}
	if err != nil {
		printWarning("the session has no log: " + err.Error())
		return
	}
	for _, line := range firstLines {
		printWarning(line)
	}
}

// copyReport appends the session's exit report, and any panic, unless stderr already goes to the file.
func (l *sessionLog) copyReport(report []string, failure error) {
	report = slices.Clone(report)
	for i, line := range report {
		report[i] = sanitize.SanitizeLine(line)
	}
	if errors.Is(failure, eventloop.ErrPanic) {
		report = append(report, failure.Error())
	}
	if l.path == "" || l.stderr != nil || len(report) == 0 {
		return
	}
	file, err := l.open()
	if err != nil {
		return // there is nowhere to report this error
	}
	for _, line := range report {
		_, _ = fmt.Fprintln(file, "magmux:", line)
	}
	_ = file.Close()
}

func (l *sessionLog) removeIfEmpty() {
	if info, err := l.stderr.Stat(); err == nil && info.Size() == 0 {
		_ = os.Remove(l.path)
	}
}
