package endpoint

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"magmux/sockapi"
	"magmux/sockapi/expect"
	"magmux/sockapi/sockettest"
)

func TestDialRejectsOwnSocketFileWithForeignListener(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can listen as another user")
	}
	path := sockapi.SocketPath(sockettest.CreateDirectory(t), "swapped")
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	expect.NoError(t, err)
	defer func() { _ = unix.Close(fd) }()
	expect.NoError(t, unix.Bind(fd, &unix.SockaddrUnix{Name: path}))
	listenResult := make(chan error)
	go func() {
		runtime.LockOSThread() // the raw call changes this thread alone
		defer runtime.UnlockOSThread()
		const nobody, unchanged = 65534, ^uintptr(0)
		if _, _, errno := unix.RawSyscall(unix.SYS_SETRESUID, unchanged, nobody, unchanged); errno != 0 {
			listenResult <- errno
			return
		}
		err := unix.Listen(fd, 1)
		_, _, _ = unix.RawSyscall(unix.SYS_SETRESUID, unchanged, 0, unchanged)
		listenResult <- err
	}()
	if err := <-listenResult; err != nil {
		t.Skip("cannot listen as another user:", err)
	}
	_, _, err = Dial(t.Context(), path)
	if !errors.Is(err, fs.ErrPermission) || !strings.Contains(err.Error(), "another user") {
		t.Errorf("actual %v", err)
	}
}
