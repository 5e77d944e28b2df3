package proc

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// DuplicateNonblocking returns a duplicate of a terminal's descriptor that waits in Go's
// poller and has deadlines. The flag that it sets is shared with the original.
func DuplicateNonblocking(original int) (*os.File, error) {
	fd, err := unix.FcntlInt(uintptr(original), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	file := os.NewFile(uintptr(fd), "terminal")
	if err := file.SetDeadline(time.Time{}); err != nil { // NewFile does not report that the poller refused it
		err = fmt.Errorf("descriptor %d cannot be polled; "+
			"if it is /dev/tty, use the terminal's own device: %w", original, err)
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
