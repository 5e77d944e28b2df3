package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

var (
	soakTime = flag.Duration("soak", 0, "run TestSoak for this duration")
	soakSeed = flag.Uint64("soak.seed", 1, "the seed of TestSoak's work")
)

const (
	soakName           = "soak"
	soakCols, soakRows = 160, 50
	soakConfig         = `{"layout": "grid", "hooks": {
		"exit": "cat >/dev/null", "bell": "exit 1", "turn": "cat >/dev/null", "blocked": "true"
	}}`
	// The permanent panes: one prints numbered lines, and the simulated user works in the other.
	countingPane, userPane = 0, 1
)

// A soak is one background session, and the state that is kept between rounds.
type soak struct {
	*rand.Rand
	fixture attachFixture
	pid     int
	counter *fakePaneProgram
	// counted is how many numbered lines have been printed and read back, up to cursor.
	counted, cursor int
	rounds          int
}

// A round is one attachment of a terminal to the session, during a flood. It closes everything that it opens.
type round struct {
	*soak
	*client
	term *terminal
	// flood is the pane that floods.
	flood int
}

func TestSoak(t *testing.T) {
	if *soakTime == 0 {
		t.Skip("give -soak a duration, or run task soak")
	}
	s := startSoak(t)
	s.fillStores(t)
	names := slices.Sorted(maps.Keys(activities))
	// Run every activity once, so that lazy allocations happen before the first sample.
	for _, flood := range slices.Sorted(maps.Keys(floodCommands)) {
		s.runRound(t, flood, names)
	}
	var samples []soakSample
	for startTime := time.Now(); len(samples) < soakSampleCount; {
		due := startTime.Add(*soakTime * time.Duration(len(samples)+1) / soakSampleCount)
		var resident []int
		for again := true; again; again = time.Now().Before(due) {
			flood := s.pick(slices.Sorted(maps.Keys(floodCommands))...)
			s.runRound(t, flood, []string{s.pick(names...), s.pick(names...), s.pick(names...)})
			resident = append(resident, readResourceUsage(t, s.pid).residentMiB)
		}
		current := s.takeIdleSample(t, samples)
		current.residentMiB = median(resident) // one sample depends on the last flood, and on when the collector ran
		samples = append(samples, current)
		elapsed := time.Since(startTime).Round(time.Second)
		fmt.Printf("%7s %6d rounds %9d lines  %s\n", elapsed, s.rounds, s.counted, current)
	}
	fmt.Printf("seed %d: no line was lost; descriptors, goroutines, threads and children were flat\n", *soakSeed)
	checkMemoryIsFlat(t, samples)
}

func startSoak(t *testing.T) *soak {
	s := &soak{Rand: rand.New(rand.NewPCG(*soakSeed, 0)), fixture: newAttachFixture(t)}
	expect.NoError(t, os.WriteFile(s.fixture.path("config.json"), []byte(soakConfig), 0o600))
	expect.NoError(t, os.WriteFile(s.fixture.path("agent"), []byte(reportingAgent), 0o600))
	options := launchOptions{
		tty: &terminalOptions{cols: soakCols, rows: soakRows},
		env: []string{runtimeTrace, "MAGMUX_CONFIG=" + s.fixture.path("config.json")},
	}
	first := s.fixture.launchOnTerminal(options,
		"attach", soakName, "-e", fakeProgramCommand, "-e", "seq 20000; "+shellCommand)
	first.term.waitForText("ready>")
	c := s.fixture.connect(soakName)
	defer c.disconnect()
	s.pid = c.getCapabilities().PID
	s.counter = (&session{t: t, home: s.fixture.home}).openFakeProgram(countingPane)
	c.call("detach", nil)
	first.waitForExit()
	first.stderr.Reset() // the client traced its goroutines too
	return s
}

func (s *soak) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

// getFixture returns the fixture for a subtest, whose cleanup closes its clients and terminals.
func (s *soak) getFixture(t *testing.T) attachFixture {
	return attachFixture{workspace{t, s.fixture.home}}
}

// runRound runs one round, and ends the soak if it fails.
func (s *soak) runRound(t *testing.T, flood string, names []string) {
	s.rounds++
	passed := t.Run(fmt.Sprint(s.rounds, ":", flood, ":", strings.Join(names, ",")), func(t *testing.T) {
		options := launchOptions{tty: &terminalOptions{cols: soakCols, rows: soakRows}}
		attachClient := s.getFixture(t).launchOnTerminal(options, "attach", soakName)
		r := round{soak: s, client: s.getFixture(t).connect(soakName), term: attachClient.term}
		r.waitForAttached(true)
		r.flood = r.openPane(jsonObject{"cmd": formatFloodCommand(flood, 1<<(20+s.IntN(6))) + "; " + idleCommand})
		for _, name := range names {
			r.runWhileCounting(activities[name])
			r.unread = nil
		}
		r.call("close_pane", jsonObject{"pane": r.flood, "force": true})
		switch s.IntN(4) {
		case 0:
			r.call("detach", nil)
		case 1:
			r.term.pressKeys(prefixKey + "d")
		case 2:
			attachClient.sendSignal(syscall.SIGKILL)
		case 3:
			r.term.closeMaster()
		}
		r.waitForAttached(false)
	})
	if !passed {
		t.Fatal("failed with seed ", *soakSeed)
	}
}

// runWhileCounting prints numbered lines throughout activity, and then checks that it can read back every one.
func (r round) runWhileCounting(activity func(round)) {
	// The history holds maxLines, even if the pane shrinks to two columns.
	const batch, maxLines = 25, 5000
	done, printed := make(chan struct{}), make(chan int, 1)
	go func(last int) {
		defer func() { printed <- last }()
		for end := last + maxLines; last < end; {
			// A failed write shows as lost lines.
			_, _ = r.counter.tty.WriteString(formatNumberedLines(last+1, last+batch, "\r\n") + "\r\n")
			last += batch
			select {
			case <-done:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	}(r.counted)
	func() {
		defer close(done)
		activity(r)
	}()
	var last int
	select {
	case last = <-printed:
	case <-time.After(testTimeout):
		r.t.Fatal("the counting pane is not being read")
	}
	expected := formatNumberedLines(r.counted+1, last, "\n") + "\n"
	var actual sockapi.ReadResult
	waitUntil(r.t, fmt.Sprint("line ", last), func() (any, bool) {
		actual = callAs[sockapi.ReadResult](r.client, "read", jsonObject{"pane": countingPane, "since": r.cursor})
		return actual.Cursor, strings.HasSuffix(actual.Text, fmt.Sprintln("line", last))
	})
	expect.Equal(r.t, "the numbered lines", actual.Text, expected)
	r.counted = last
	r.cursor = int(actual.Cursor)
}
