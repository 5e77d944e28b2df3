package model

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"magmux/model/effect"
	"magmux/panes/agent"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// FuzzRequests sends each line as a request, with pane output and a step of the clock between lines.
func FuzzRequests(f *testing.F) {
	for _, verb := range sockapi.Verbs {
		atPane, atNone := buildVerbRequests(verb)
		f.Add(strings.Join(append(atPane, atNone), "\n"))
	}
	f.Add(`{"type":"wait","pane":0,"until":"text","pattern":"a+","since":1,"timeout_ms":5}` + "\n" +
		`{"type":"layout","name":"t","ratio":0.3,"masters":2}`)
	f.Add(`{"type":"resize","cols":30,"rows":7}` + "\n" +
		`{"type":"open_pane","argv":["a"],"env":["A=b"],"split":"vertical","ratio":0.1,"focus":true}`)
	f.Add(`{"type":"capture","pane":"a","offset":2,"history":9,"lines":3,"ansi":true,"join":true}` + "\n" +
		`{"type":"send","pane":1,"keys":["ctrl-c"],"force":true}`)
	f.Fuzz(func(t *testing.T, lines string) {
		config := newConfig(60, 12, "a", "b")
		config.Headless = true
		d := newDriver(t, config)
		for line := range strings.Lines(lines) {
			// The event loop completes mirror and take, so the driver would get no reply to them.
			verb := sockapi.DecodeRequest([]byte(line)).Verb
			if d.hasEnded() || slices.Contains(transferVerbs, verb) {
				continue
			}
			d.sendRequest(line)
			d.printOutput(0, "aaa\r\n$ ")
			d.advanceClock(time.Second)
		}
		if state := d.getPaneState(2); state.Cols*state.Rows < 10_000 { // the hidden panel has the window's size
			d.getView()
		}
		d.update(effect.Stop{})
		for id := 1; id <= d.requestCount; id++ {
			expect.Equal(t, fmt.Sprint("replies to call ", id), len(d.getReplies(id)), 1)
		}
	})
}

var transferVerbs = []*sockapi.VerbInfo{sockapi.Mirror.VerbInfo, sockapi.Take.VerbInfo}

// FuzzTranscripts reads lines as each agent's transcript, and delivers the updates to a pane during a turn.
func FuzzTranscripts(f *testing.F) {
	agents := []string{"claude", "codex", "pi", "gemini"}
	for i, name := range []string{"claude-permission", "codex-permission", "pi-turns", "gemini-permission"} {
		files := loadRecording(f, "testdata/recordings/"+name+".tar.gz").files
		for _, path := range slices.Sorted(maps.Keys(files)) {
			const maxLineLength = 1500
			lines := slices.Collect(bytes.Lines(files[path]))
			lines = slices.DeleteFunc(lines, func(line []byte) bool { return len(line) > maxLineLength })
			for some := range slices.Chunk(lines, 4) {
				if strings.HasPrefix(path, "home/") {
					f.Add(uint8(i), slices.Concat(some...))
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, transcript []byte) {
		name := agents[int(which)%len(agents)]
		d := newDriver(t, newConfig(60, 12, name))
		d.job = []agent.Program{{Name: name, PID: 7}}
		d.advanceClock(time.Second)
		d.pressKeys("h i enter")
		last := 0
		log := d.getPane(0).Agent.Adapter().Store.NewLog()
		for line := range bytes.Lines(transcript) {
			log.AddLine(line)
			update := agent.TranscriptUpdate{
				ExpectsTranscript: true,
				Path:              "/transcript",
				Exchanges:         log.TakeChangedExchanges(),
			}
			for _, e := range update.Exchanges {
				if e.Seq < max(1, last) {
					t.Fatalf("exchange %d came after %d", e.Seq, last)
				}
				last = e.Seq
			}
			d.update(effect.TranscriptUpdated{Run: d.getRunID(0), PID: 7, TranscriptUpdate: update})
			d.advanceClock(100 * time.Millisecond)
		}
		expect.Equal(t, "the process being followed", findLastEffect[effect.FollowTranscript](d).PID, 7)
		if screen := strings.Join(d.getScreenRows(), ""); strings.ContainsAny(screen, "\x1b\a\r") {
			t.Fatalf("a control character is on screen: %q", screen)
		}
	})
}
