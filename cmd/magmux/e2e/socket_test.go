package e2e

import (
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"magmux/sockapi/expect"
)

const nobodyUID = 65534

func TestSocketIsNamedByPidOrInsteadByID(t *testing.T) {
	t.Parallel()
	id := "A-z_9" + strings.Repeat("x", 20)
	s := startHeadless(t, "--id", id, "-e", `echo "$MAGMUX_SOCK" >sock`)
	expect.Equal(t, "MAGMUX_SOCK", s.waitForFile("sock"), getSocketPath(s.home, id))
	expect.Equal(t, "the pid's socket exists", fileExists(getSocketPath(s.home, s.pid())), false)
}

func TestInvalidIDIsIgnoredWithWarning(t *testing.T) {
	t.Parallel()
	runCases(t, map[string]string{
		"digits": "1234",
		"a path": "../x",
		"empty":  "",
		"long":   strings.Repeat("x", 65),
		"accent": "é",
	}, func(t *testing.T, id string) {
		s := startHeadless(t, "--id="+id, "-e", idleCommand)
		expect.Equal(t, "the socket", s.call("capabilities", nil)["sock"], any(getSocketPath(s.home, s.pid())))
		expectContains(t, s.terminate().stderr, "ignoring --id")
	})
}

func TestLiveIDIsRejectedAndStaleSocketReplaced(t *testing.T) {
	t.Parallel()
	first := startHeadless(t, "--id", "work", "-e", idleCommand)
	again := []string{"--id", "work", "--sock-dir", first.home}
	out := launchOptions{}.run(t, append(again, "-e", idleCommand)...)
	expect.Equal(t, "status", out.status, 1)
	expectContains(t, out.stderr, "another session", first.sock)
	first.connect()

	first.sendSignal(syscall.SIGKILL)
	first.waitForExit()
	second := launchOptions{}.launch(t, append(again, "-e", idleCommand)...)
	second.sock = first.sock
	actual := second.connect().call("capabilities", nil)["pid"]
	expect.Equal(t, "the pid of the listener", actual, any(float64(second.pid())))
}

func TestRegularFileAtSocketPathIsKept(t *testing.T) {
	t.Parallel()
	options := launchOptions{files: map[string]string{"magmux-work.sock": "user data\n"}}
	s := options.launch(t, "--id", "work", "-e", idleCommand)
	expect.Equal(t, "status", s.waitForExit().status, 1)
	expect.Equal(t, "the file", s.waitForFile("magmux-work.sock"), "user data")
}

func TestSockDirFlagOverridesVariableAndIsExported(t *testing.T) {
	t.Parallel()
	options := launchOptions{files: map[string]string{"run/keep": ""}}
	s := options.launch(t, "--sock-dir", "run", "-e", `echo "$MAGMUX_SOCK_DIR" >dir`)
	s.sock = getSocketPath(s.path("run"), s.pid())
	s.connect()
	expect.Equal(t, "MAGMUX_SOCK_DIR", s.waitForFile("dir"), s.path("run"))
}

func TestWithoutAUsableDirectoryTheSocketIsInTmp(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("d", 100)
	o := launchOptions{env: []string{"MAGMUX_SOCK_DIR"}, files: map[string]string{"file": "", long + "/keep": ""}}
	runCases(t, map[string]string{
		"none given": "",
		"missing":    "absent",
		"a file":     "file",
		"too long":   long,
	}, func(t *testing.T, dir string) {
		s := o.launch(t, "--sock-dir="+dir, "-e", idleCommand)
		s.sock = getSocketPath("/tmp", s.pid())
		s.connect()
		expect.Equal(t, "a line on stderr", strings.Contains(s.terminate().stderr, "ignoring --sock-dir"), dir != "")
		expect.Equal(t, "the socket exists", fileExists(s.sock), false)
	})
}

// createStaleSocket creates a socket with no listener.
func createStaleSocket(t *testing.T, path string) string {
	t.Helper()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	expect.NoError(t, err)
	listener.SetUnlinkOnClose(false)
	expect.NoError(t, listener.Close())
	return path
}

func TestStartupRemovesOnlyOwnSocketsOfDeadPIDs(t *testing.T) {
	t.Parallel()
	const noPid = 1<<22 + 100 // above any system's limit
	running := startHeadless(t, paneFlags(idleCommand)...)
	dir := running.home
	finished := exec.Command("true")
	expect.NoError(t, finished.Run())
	stale := []string{
		createStaleSocket(t, getSocketPath(dir, noPid)),
		createStaleSocket(t, getSocketPath(dir, finished.Process.Pid)),
	}
	kept := []string{running.sock, getSocketPath(dir, noPid+1), getSocketPath(dir, noPid+2)}
	expect.NoError(t, os.WriteFile(kept[1], nil, 0o600))
	for _, name := range []any{
		"named",
		os.Getpid(),
		0,
		-noPid,
		"0" + strconv.Itoa(noPid),
		"+" + strconv.Itoa(noPid),
		1<<32 + noPid,
	} {
		kept = append(kept, createStaleSocket(t, getSocketPath(dir, name)))
	}
	kept = append(kept, createStaleSocket(t, filepath.Join(dir, strconv.Itoa(noPid)+".sock")))
	expect.NoError(t, os.Symlink(kept[3], kept[2]))
	if os.Geteuid() == 0 {
		kept = append(kept, createStaleSocket(t, getSocketPath(dir, noPid+3)))
		expect.NoError(t, os.Chown(kept[len(kept)-1], nobodyUID, nobodyUID))
	}

	launchOptions{}.run(t, "--sock-dir", dir, "-w", "-e", "true")
	for _, path := range stale {
		expect.Equal(t, path+" exists", fileExists(path), false)
	}
	for _, path := range kept {
		expect.Equal(t, path+" exists", fileExists(path), true)
	}
}

func TestSocketIsPrivateFromTheStartAndPanesKeepTheUmask(t *testing.T) {
	t.Parallel()
	s := launchOptions{script: `umask 002; exec "$@"`}.launch(t, "-e", "umask")
	info, err := os.Lstat(s.sock)
	for err != nil && !s.hasExited() { // poll without sleeping, to see the mode that it is created with
		info, err = os.Lstat(s.sock)
	}
	expect.NoError(t, err)
	expect.Equal(t, "mode", info.Mode(), fs.ModeSocket|0o600)
	s.connect().waitForText(0, "002")
}

func TestPeerOfAnotherUserIsRejected(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can connect despite the socket's mode")
	}
	probe := exec.Command(binaryPath, "--version")
	probe.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobodyUID, Gid: nobodyUID}}
	if err := probe.Run(); err != nil {
		t.Skip("cannot run as another user:", err)
	}
	s := launchOptions{uid: nobodyUID}.launch(t, paneFlags(idleCommand)...)
	expect.Equal(t, "messages", getMessageTypes(s.dial().readRemaining()), nil)
}
