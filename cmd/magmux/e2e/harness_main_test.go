package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// testTimeout bounds every wait in a test.
const testTimeout = 90 * time.Second

// scratchDir holds the binary and every session's home. Its path is short, because a socket's path has a length limit.
var scratchDir, binaryPath string

func TestMain(m *testing.M) {
	// The tests mostly wait, so more of them can run than there are cores.
	_ = flag.Set("test.parallel", "8")
	flag.Parse()
	if signal.Ignored(syscall.SIGHUP) { // under nohup, which the sessions would inherit
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	err := buildBinary()
	status := 1
	if err == nil {
		status = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(scratchDir)
	os.Exit(status)
}

func buildBinary() (err error) {
	scratchDir, err = os.MkdirTemp("", "mx")
	if err != nil {
		return err
	}
	scratchDir, err = filepath.EvalSymlinks(scratchDir)
	if err != nil {
		return err
	}
	binaryPath = filepath.Join(scratchDir, "magmux")
	race := fmt.Sprint("-race=", isRaceEnabled())
	out, err := exec.Command("go", "build", race, "-buildvcs=false", "-o", binaryPath, "..").CombinedOutput()
	if err != nil {
		return fmt.Errorf("cannot build magmux: %w\n%s", err, out)
	}
	return os.Chmod(scratchDir, 0o711) // one test runs it as another user
}

func isRaceEnabled() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// trackSources walks the product's sources, so that go test invalidates its cached result when they change. It must be
// called from inside a test.
var trackSources = sync.OnceFunc(func() {
	_ = filepath.WalkDir("../../..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return nil
	})
})

// waitUntil calls poll until it returns true. On a timeout, it fails the test with the last observed value.
func waitUntil(t *testing.T, description string, poll func() (observed any, ok bool)) {
	t.Helper()
	deadline := time.Now().Add(testTimeout)
	for interval := time.Millisecond; ; interval = min(2*interval, 25*time.Millisecond) {
		observed, ok := poll()
		if ok {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s; last observed:\n%+v", description, observed)
		}
		time.Sleep(interval)
	}
}

// runCases runs a parallel subtest for every case of a table.
func runCases[C any](t *testing.T, cases map[string]C, test func(*testing.T, C)) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

func expectContains(t *testing.T, text string, expected ...string) {
	t.Helper()
	if !containsAll(text, expected) {
		t.Errorf("expected all of %q in:\n%.4000s", expected, text)
	}
}

func expectNotContains(t *testing.T, text string, unexpected ...string) {
	t.Helper()
	for _, part := range unexpected {
		if strings.Contains(text, part) {
			t.Errorf("expected no %q in %.4000q", part, text)
		}
	}
}

func containsAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

// requireProgram returns the path of a program, or skips the test.
func requireProgram(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skip(program, "is not installed")
	}
	return path
}

// formatNumberedLines returns "line N" for each N from first to last, joined by separator.
func formatNumberedLines(first, last int, separator string) string {
	var lines []string
	for i := first; i <= last; i++ {
		lines = append(lines, fmt.Sprint("line ", i))
	}
	return strings.Join(lines, separator)
}
