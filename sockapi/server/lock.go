package server

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

// lockTimeout bounds the wait for a process that was stopped while it held the lock.
const lockTimeout = 2 * time.Second

// lockPath lets one process at a time bind path. Without it, two processes that start together could each treat the
// other's socket as stale and remove it.
func lockPath(path string) (unlock func(), err error) {
	path += ".lock"
	for deadline := time.Now().Add(lockTimeout); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0o600)
		if err != nil {
			return nil, err
		}
		err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) && isFileAtPath(file, path) {
			// On a file system without locks, the session starts unprotected.
			return func() { _, _ = os.Remove(path), file.Close() }, nil
		}
		_ = file.Close()
	}
	return nil, fmt.Errorf("cannot lock %s: another process has held it for %v", path, lockTimeout)
}

// isFileAtPath is false for a lock file that its last holder has removed.
func isFileAtPath(file *os.File, path string) bool {
	opened, _ := file.Stat() // SameFile is false for nil
	named, _ := os.Lstat(path)
	return os.SameFile(opened, named)
}
