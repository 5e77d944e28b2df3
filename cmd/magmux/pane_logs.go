package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode"

	"golang.org/x/sys/unix"

	"magmux/model/effect"
	"magmux/sockapi"
)

// paneLogs writes each pane's output to its own file, which stays locked while the pane is open.
type paneLogs struct {
	dir       string
	startedAt time.Time

	mu sync.Mutex
	// files holds the log of each open pane. Renaming a pane does not change its file.
	files map[sockapi.PaneID]*os.File
	// notices has a line for each pane whose default file was in use by another session.
	notices []string
	// err is the first failure. The session continues, but its exit status is nonzero.
	err error
}

// maxLogNames bounds the names that are tried for one pane's log.
const maxLogNames = 1000

var errLogInUse = errors.New("another session is writing it")

func newPaneLogs(dir string) (*paneLogs, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, errors.Unwrap(err)
	}
	logs := &paneLogs{dir: dir, startedAt: time.Now(), files: map[sockapi.PaneID]*os.File{}}
	return logs, unix.Access(dir, unix.W_OK|unix.X_OK)
}

// write appends e.Text to the pane's log. It returns an error only for the session's first failure.
func (l *paneLogs) write(e effect.WriteLog) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e.Last && len(e.Text) == 0 {
		return l.recordFailure(l.closeFile(e.Pane))
	}
	file, err := l.getFile(e)
	if file != nil {
		_, writeErr := file.Write(e.Text)
		err = cmp.Or(err, writeErr)
	}
	if e.Last {
		err = cmp.Or(err, l.closeFile(e.Pane))
	}
	return l.recordFailure(err)
}

func (l *paneLogs) recordFailure(err error) error {
	if err == nil || l.err != nil {
		return nil
	}
	l.err = fmt.Errorf("a log is incomplete: %w", err)
	return l.err
}

// getFile returns the pane's log, and reopens one that was renamed or removed. After a removal it also returns an
// error.
func (l *paneLogs) getFile(e effect.WriteLog) (*os.File, error) {
	path := filepath.Join(l.dir, formatLogName(e.Pane, e.Label))
	if file := l.files[e.Pane]; file != nil {
		openedInfo, _ := file.Stat() // SameFile is false for nil
		pathInfo, _ := os.Lstat(file.Name())
		if os.SameFile(openedInfo, pathInfo) {
			return file, nil
		}
		closeErr := l.closeFile(e.Pane)
		reopened, err := openPrivateLog(file.Name())
		if err == nil {
			_ = lockLog(reopened) // appending is safe without the lock
			l.files[e.Pane] = reopened
		}
		return reopened, cmp.Or(closeErr, err)
	}
	for number := 1; number <= maxLogNames; number++ {
		candidate := path
		if number > 1 {
			candidate = fmt.Sprint(strings.TrimSuffix(path, "log"), number, ".log")
		}
		file, err := l.replaceLog(candidate)
		if errors.Is(err, errLogInUse) {
			continue
		} else if err != nil {
			return nil, err
		}
		l.files[e.Pane] = file
		if number > 1 {
			l.notices = append(l.notices, fmt.Sprintf("the log of pane %d is %s: another session was writing %s",
				e.Pane, candidate, filepath.Base(path)))
		}
		return file, nil
	}
	return nil, fmt.Errorf("%s and %d other names: %w", path, maxLogNames-1, errLogInUse)
}

// replaceLog opens and truncates the file at path. It returns errLogInUse if the file is locked, or if a concurrent
// session has written and closed it since this one started.
func (l *paneLogs) replaceLog(path string) (*os.File, error) {
	file, err := openPrivateLog(path)
	if err != nil {
		return nil, err
	}
	err = lockLog(file)
	if info, _ := file.Stat(); info != nil && info.Size() > 0 && info.ModTime().After(l.startedAt) {
		err = errLogInUse
	}
	if err == nil {
		err = file.Truncate(0)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// lockLog succeeds on a file system that has no locks.
func lockLog(file *os.File) error {
	if errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return errLogInUse
	}
	return nil
}

// closeFile fails for a log that was removed while its pane was open.
func (l *paneLogs) closeFile(pane sockapi.PaneID) error {
	file := l.files[pane]
	if file == nil {
		return nil
	}
	delete(l.files, pane)
	info, err := file.Stat()
	if err == nil && info.Sys().(*syscall.Stat_t).Nlink == 0 {
		err = fmt.Errorf("%s was removed", file.Name())
	}
	return cmp.Or(err, file.Close())
}

// close returns the lines to report, and the session's first failure.
func (l *paneLogs) close() (notices []string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for pane := range l.files {
		_ = l.recordFailure(l.closeFile(pane)) // it is returned below
	}
	return l.notices, l.err
}

func formatLogName(pane sockapi.PaneID, label string) string {
	words := strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(append([]string{fmt.Sprint("pane-", pane)}, words...), "-") + ".log"
}

// openPrivateLog opens a log in a directory that other users may be able to write to. It rejects a link, a FIFO, and a
// file that another user owns.
func openPrivateLog(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil {
		stat := info.Sys().(*syscall.Stat_t)
		if !info.Mode().IsRegular() || int(stat.Uid) != os.Geteuid() || stat.Nlink != 1 {
			err = fmt.Errorf("%s is not a regular file with one link that you own", path)
		} else {
			err = file.Chmod(0o600)
		}
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
