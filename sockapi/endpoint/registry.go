package endpoint

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"magmux/sockapi"
)

// The registry records which sessions are running, even after a cleaner of /tmp has removed their sockets. Each session
// holds a FIFO open in the state directory. Opening it for writing succeeds only while that process runs, and a byte
// written to it makes the session bind its socket again. Its name is SOCKET@DIRECTORY@HOST@PID, where DIRECTORY and
// HOST are hashes.

const registrySeparator = "@"

func getRegistryDirectory() (string, error) {
	state, err := sockapi.GetStateDirectory()
	return filepath.Join(state, "running"), err
}

func hashValues(values ...any) string {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, values...) // writing to a hash never fails
	return fmt.Sprintf("%016x", hash.Sum64())
}

// hashDirectory gives the same result after dir has been removed. The device number distinguishes the /tmp of each
// container that shares a home directory.
func hashDirectory(dir string) string {
	existing, _ := filepath.Abs(dir) // without a working directory there is no such socket either
	for removed := ""; ; {
		var stat syscall.Stat_t
		resolved, err := filepath.EvalSymlinks(existing)
		if err == nil && syscall.Stat(resolved, &stat) == nil || existing == filepath.Dir(existing) {
			return hashValues(stat.Dev, filepath.Join(resolved, removed))
		}
		existing, removed = filepath.Dir(existing), filepath.Join(filepath.Base(existing), removed)
	}
}

func hashHost() string {
	host, _ := os.Hostname() // without one, all such machines count as the same
	return hashValues(host)
}

// A registryEntry is the FIFO of a session that is running, or that was killed.
type registryEntry struct{ path, socketPath, directoryHash, hostHash, pid string }

// readRegistry leaves only the socket's file name in socketPath.
func readRegistry() (entries []registryEntry) {
	registry, err := getRegistryDirectory()
	if err != nil {
		return nil
	}
	files, _ := os.ReadDir(registry) // it is missing until a session has run
	for _, file := range files {
		if parts := strings.Split(file.Name(), registrySeparator); len(parts) == 4 && file.Type() == os.ModeNamedPipe {
			path := filepath.Join(registry, file.Name())
			entries = append(entries, registryEntry{path, parts[0], parts[1], parts[2], parts[3]})
		}
	}
	return entries
}

// listRegistryEntries returns the entries for the sockets in dir.
func listRegistryEntries(dir string) (entries []registryEntry) {
	directoryHash := hashDirectory(dir)
	for _, entry := range readRegistry() {
		if entry.directoryHash == directoryHash {
			entry.socketPath = filepath.Join(dir, entry.socketPath)
			entries = append(entries, entry)
		}
	}
	return entries
}

// write reports whether the entry's session is running. It never blocks.
func (e registryEntry) write(data []byte) (live bool) {
	fd, err := syscall.Open(e.path, syscall.O_WRONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = syscall.Close(fd) }()
	if len(data) > 0 {
		_, _ = syscall.Write(fd, data) // a full FIFO has a request in it already
	}
	return true
}

func (e registryEntry) isLive() bool { return e.write(nil) }

// IsRegistered reports whether a running session was started on socketPath.
func IsRegistered(socketPath string) bool {
	return slices.ContainsFunc(listRegistryEntries(filepath.Dir(socketPath)), func(e registryEntry) bool {
		return e.socketPath == socketPath && e.isLive()
	})
}

// requestRestore asks the session of socketPath's name to bind its socket again, and reports whether it is running.
func requestRestore(socketPath string) bool {
	standard, _ := sockapi.GetCandidatePaths(filepath.Clean(socketPath))
	return slices.ContainsFunc(listRegistryEntries(filepath.Dir(socketPath)), func(e registryEntry) bool {
		return (e.socketPath == standard || e.socketPath == filepath.Clean(socketPath)) && e.write([]byte{0})
	})
}

// A Registration is a session's own entry. It is nil for a session that has no usable state directory.
type Registration struct{ fifo *os.File }

// Register adds the session on socketPath to the registry.
func Register(socketPath string) *Registration {
	registry, err := getRegistryDirectory()
	if err != nil || os.MkdirAll(registry, 0o700) != nil {
		return nil
	}
	parts := []string{
		filepath.Base(socketPath), hashDirectory(filepath.Dir(socketPath)), hashHost(), fmt.Sprint(os.Getpid()),
	}
	path := filepath.Join(registry, strings.Join(parts, registrySeparator))
	_ = syscall.Mkfifo(path, 0o600) // a killed session with this pid may have left it
	// os.OpenFile would keep a FIFO out of the poller on macOS.
	fd, err := syscall.Open(path, syscall.O_RDWR|syscall.O_NONBLOCK|syscall.O_CLOEXEC|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil
	}
	return &Registration{os.NewFile(uintptr(fd), path)}
}

// Serve removes the entries that killed sessions left on this host, and then calls restore for each request.
func (r *Registration) Serve(restore func()) {
	if r == nil {
		return
	}
	hostHash := hashHost()
	for _, entry := range readRegistry() {
		if entry.hostHash == hostHash && isUnusedPID(entry.pid) && !entry.isLive() {
			_ = os.Remove(entry.path)
		}
	}
	for requests := make([]byte, 512); ; {
		if _, err := r.fifo.Read(requests); err != nil {
			return
		}
		restore()
	}
}

// Close removes the entry.
func (r *Registration) Close() {
	if r != nil && r.fifo.Close() == nil {
		_ = os.Remove(r.fifo.Name())
	}
}
