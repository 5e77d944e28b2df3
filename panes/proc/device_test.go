package proc

import (
	"errors"
	"os"
	"testing"

	"magmux/sockapi/expect"
)

func TestNonblockingRefusesDescriptorThatPollerRejects(t *testing.T) {
	// Both epoll and kqueue reject /dev/null, as kqueue does /dev/tty.
	file, err := os.Open(os.DevNull)
	expect.NoError(t, err)
	defer func() { _ = file.Close() }()
	_, err = DuplicateNonblocking(int(file.Fd()))
	expect.Equal(t, "the error is ErrNoDeadline", errors.Is(err, os.ErrNoDeadline), true)
}
