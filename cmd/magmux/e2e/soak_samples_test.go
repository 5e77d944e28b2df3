package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

// soakSampleCount is how many times a soak is measured. The first quarter of the samples are the warm-up.
const (
	soakSampleCount = 24
	quarter         = soakSampleCount / 4
)

// runtimeTrace makes Go's runtime report goroutines and collections on stderr, which is a background session's log.
const runtimeTrace = "GODEBUG=schedtrace=250,scheddetail=1,gctrace=1"

var (
	// liveGoroutine excludes status 6, a dead goroutine that is kept for reuse.
	liveGoroutine = regexp.MustCompile(`(?m)^  G\d+: status=(?:[^6]|\d\d)\(`)
	liveHeap      = regexp.MustCompile(` \d+->\d+->(\d+) MB, `)
)

// A soakSample is the session's resource usage between rounds.
type soakSample struct {
	resourceUsage
	goroutines, threads int
	// heapMiB is the smallest live heap since the last sample. It varies far less than resident memory.
	heapMiB int
	// opened counts the panes so far, and replaced counts the entries evicted from the ledger.
	opened, replaced int
}

func (r soakSample) String() string {
	return fmt.Sprintf("%4d MiB resident %3d MiB heap %3d descriptors %3d goroutines %2d threads %2d children "+
		"%6d panes opened %6d ledger entries replaced",
		r.residentMiB, r.heapMiB, r.descriptors, r.goroutines, r.threads, r.children, r.opened, r.replaced)
}

// takeIdleSample fails unless, after the warm-up, every count falls back to its warm-up level.
func (s *soak) takeIdleSample(t *testing.T, earlier []soakSample) (current soakSample) {
	t.Helper()
	current.heapMiB = s.readMinimumHeap(t, earlier)
	c := s.getFixture(t).connect(soakName)
	defer c.disconnect()
	current.opened = int(c.initialSnapshot.Panes[len(c.initialSnapshot.Panes)-1].Pane)
	current.replaced = c.countDroppedEntries()

	warmUp := earlier[:min(len(earlier), quarter)]
	isWithin := func(tolerance int, count func(soakSample) int) bool {
		return len(warmUp) < quarter || count(current) <= median(collectValues(warmUp, count))+tolerance
	}
	waitUntil(t, fmt.Sprint("the counts to fall to those of the warm-up: ", warmUp), func() (any, bool) {
		current.goroutines = s.countGoroutines(t)
		current.resourceUsage = readResourceUsage(t, s.pid)
		threads, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", s.pid))
		expect.NoError(t, err)
		current.threads = len(threads)
		return current, isWithin(0, func(r soakSample) int { return r.children }) &&
			isWithin(2, func(r soakSample) int { return r.descriptors }) &&
			isWithin(2, func(r soakSample) int { return r.goroutines }) &&
			// Go never ends a thread, so this is the peak number of system calls that blocked at once.
			isWithin(12, func(r soakSample) int { return r.threads })
	})
	return current
}

func (s *soak) getLogPath() string {
	return s.fixture.path(".local/state/magmux/logs/" + soakName + ".log")
}

// readMinimumHeap returns the previous sample's value if there has been no collection since.
func (s *soak) readMinimumHeap(t *testing.T, earlier []soakSample) int {
	t.Helper()
	text, err := os.ReadFile(s.getLogPath())
	expect.NoError(t, err)
	var sizes []int
	for _, match := range liveHeap.FindAllSubmatch(text, -1) {
		sizes = append(sizes, decodeJSON[int](t, match[1]))
	}
	if len(sizes) > 0 {
		return slices.Min(sizes)
	} else if len(earlier) == 0 {
		t.Fatal("found no collection in the session's log")
	}
	return earlier[len(earlier)-1].heapMiB
}

// countGoroutines truncates the log, and reads the next complete listing.
func (s *soak) countGoroutines(t *testing.T) int {
	t.Helper()
	expect.NoError(t, os.Truncate(s.getLogPath(), 0))
	var listings []string
	waitUntil(t, "a listing of goroutines", func() (any, bool) {
		text, err := os.ReadFile(s.getLogPath())
		listings = strings.Split(string(text), "SCHED ")
		return err, len(listings) > 2
	})
	count := len(liveGoroutine.FindAllString(listings[1], -1))
	if count == 0 {
		t.Fatalf("found no goroutines in:\n%.2000s", listings[1])
	}
	return count
}

// checkMemoryIsFlat fails if the last quarter's samples are all above those of the quarter after the warm-up.
func checkMemoryIsFlat(t *testing.T, samples []soakSample) {
	t.Helper()
	const rounding = 1 // they are in whole MiB
	checkFlat := func(description string, size func(soakSample) int) {
		early, late := collectValues(samples[quarter:2*quarter], size), collectValues(samples[3*quarter:], size)
		fmt.Printf("%s: %d to %d MiB after the warm-up, %d to %d at the end\n",
			description, slices.Min(early), slices.Max(early), slices.Min(late), slices.Max(late))
		if slices.Min(late) > slices.Max(early)+rounding {
			t.Error(description, "is not flat")
		}
	}
	checkFlat("the heap", func(r soakSample) int { return r.heapMiB })
	checkFlat("resident memory", func(r soakSample) int { return r.residentMiB })
}

func collectValues(samples []soakSample, getValue func(soakSample) int) (values []int) {
	for _, r := range samples {
		values = append(values, getValue(r))
	}
	return values
}

func median(values []int) int { return slices.Sorted(slices.Values(values))[len(values)/2] }
