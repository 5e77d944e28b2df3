package model

import (
	"encoding/json/v2"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"magmux/model/effect"
	"magmux/panes/agent"
	"magmux/panes/agent/transcript"
	"magmux/panes/program"
	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// markerLag is the maximum delay between a marker and the detection of its state.
const markerLag = 900 * time.Millisecond

// markedStates has the predicate that a pane's state must satisfy after each kind of marker.
var markedStates = map[string]func(s sockapi.PaneState) bool{
	"working":         func(s sockapi.PaneState) bool { return s.Agent == "working" && s.State == sockapi.Running },
	"idle":            func(s sockapi.PaneState) bool { return s.Agent == "ready" || s.Agent == "finished" },
	"done":            func(s sockapi.PaneState) bool { return hasAnswer(s) && !s.Background },
	"done:background": func(s sockapi.PaneState) bool { return hasAnswer(s) && s.Background },
	"blocked":         func(s sockapi.PaneState) bool { return s.InputSignal == "perm" && s.Blocked != "" },
	"interrupted":     func(s sockapi.PaneState) bool { return s.Agent == "ready" && s.Interrupted },
	"error": func(s sockapi.PaneState) bool {
		return s.Agent == "errored" && strings.Contains(s.Error, "refuses")
	},
	"exit": func(s sockapi.PaneState) bool { return s.Agent == "left" },
}

func hasAnswer(s sockapi.PaneState) bool {
	return s.State == sockapi.AwaitingInput && s.Agent == "finished" &&
		s.Response != "" && s.Model != "" && !s.CompletedAt.IsZero()
}

// A replay plays a recording to a model, and reads its files as the event loop would.
type replay struct {
	*driver
	*recording
	home   string
	reader *transcript.Reader
	hint   agent.TranscriptQuery
	// handledCount is the number of effects that processEffects has handled.
	handledCount int
	// states has each snapshot with its time.
	states []At
}

func TestEveryRecordingReplays(t *testing.T) {
	paths, _ := filepath.Glob("testdata/recordings/*.tar.gz")
	expect.Equal(t, "there are recordings", len(paths) > 0, true)
	for _, path := range paths {
		for _, inputSource := range []string{"user", "driver"} {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".tar.gz")+"/"+inputSource, func(t *testing.T) {
				r := &replay{recording: loadRecording(t, path), home: t.TempDir()}
				r.play(t, inputSource == "driver")
				r.checkMarkers(t)
			})
		}
	}
}

func (r *replay) play(t *testing.T, usesSocket bool) {
	config := newConfig(100, 30, "./launch")
	config.Started = time.UnixMilli(r.StartMS)
	r.driver = newDriver(t, config)
	words := slices.DeleteFunc(strings.Fields(r.Command), func(word string) bool { return strings.Contains(word, "=") })
	r.job = []agent.Program{{PID: r.PID, Name: words[0], Args: words}}
	var sent bool
	for _, s := range r.events {
		r.advanceClockTo(r.getEventTime(s))
		text, pasted := strings.CutPrefix(strings.TrimSuffix(s.Text, ansi.BracketedPasteEnd), ansi.BracketedPasteStart)
		key := map[string]string{"\r": "enter", "\x1b": "esc", "\x1b[B": "down", "4": "4"}[s.Text]
		switch {
		case s.Source == "o":
			r.printOutput(0, s.Text)
		case s.Path != "":
			r.changeFile(t, r.home, s)
			r.readFiles()
		case s.Source != "i":
		case pasted && usesSocket:
			quoted, _ := json.Marshal(text)
			r.sendRequest(fmt.Sprintf(`{"type":"send","force":true,"enter":false,"text":%s}`, quoted))
			sent = true
		case pasted:
			r.update(tea.PasteMsg{Content: text})
		case key != "" && sent:
			r.sendRequest(fmt.Sprintf(`{"type":"send","keys":[%q]}`, key))
		case key != "":
			r.pressKeys(key)
		}
		r.processEffects()
	}
	r.advanceClockTo(r.clock.Add(time.Second))
}

func (r *replay) advanceClockTo(end time.Time) {
	for len(r.timers) > 0 && r.timers[0].Time.Before(end) {
		r.advanceClock(r.timers[0].Time.Sub(r.clock))
		r.processEffects()
	}
	r.clock = end
}

func (r *replay) processEffects() {
	for ; r.handledCount < len(r.effects); r.handledCount++ {
		switch e := r.effects[r.handledCount].(type) {
		case effect.FollowTranscript:
			r.hint = e.Query
			if r.reader == nil && e.Store != nil {
				processes := []program.ProcessDetails{
					{PID: e.PID, Env: []string{"HOME=" + r.home}, Dir: "/tmp/demo/project"},
				}
				listProcesses := func() []program.ProcessDetails { return processes }
				r.reader = transcript.NewReader(e.Store, listProcesses, new(transcript.Registry))
			}
			r.readFiles()
		case effect.Broadcast:
			if snapshot, ok := e.Event.(sockapi.PaneSnapshot); ok {
				r.states = append(r.states, At{Time: r.clock, Msg: snapshot.PaneState})
			}
		}
	}
}

func (r *replay) readFiles() {
	if r.reader != nil {
		update, _ := r.reader.Poll(r.hint)
		r.update(effect.TranscriptUpdated{Run: r.getRunID(0), PID: r.PID, TranscriptUpdate: update})
	}
}

// getStatesBetween returns the state at from, and each one after it until to.
func (r *replay) getStatesBetween(from, to time.Time) (states []sockapi.PaneState) {
	for _, at := range r.states {
		if state := at.Msg.(sockapi.PaneState); at.Time.Before(from) {
			states = []sockapi.PaneState{state}
		} else if at.Time.Before(to) {
			states = append(states, state)
		}
	}
	return states
}

func (r *replay) checkMarkers(t *testing.T) {
	markers := slices.DeleteFunc(slices.Clone(r.events), func(s recordedEvent) bool { return s.Source != "m" })
	var lastAnswer sockapi.PaneState
	for i, marker := range markers {
		at, next := r.getEventTime(marker), r.clock
		if i+1 < len(markers) {
			next = r.getEventTime(markers[i+1])
		}
		is := markedStates[marker.Text]
		if strings.HasPrefix(marker.Text, "blocked") {
			is = markedStates["blocked"]
		}
		states := r.getStatesBetween(at, at.Add(markerLag))
		found := slices.IndexFunc(states, is)
		if found < 0 {
			t.Fatalf("%s at %.2f s was not found: %+v\n%s", marker.Text, marker.T, states, r.formatSignals())
		}
		state := states[found]
		t.Logf("%s: turn %d %q %q %q %q %q",
			marker.Text, state.Turn, state.Prompt, state.Response, state.Tool, state.Blocked, state.Error)
		switch {
		case marker.Text == "working":
			rest := r.getStatesBetween(at, next)
			hasStopped := func(s sockapi.PaneState) bool { return !is(s) || s.AnswerPending }
			if slices.ContainsFunc(rest[min(found, len(rest)):], hasStopped) {
				t.Fatalf("the work from %.2f s was reported as finished too early: %+v\n%s",
					marker.T, rest, r.formatSignals())
			}
		case strings.HasPrefix(marker.Text, "done"):
			// Some scenarios get the same short answer to each prompt.
			isRepeated := state.Response == lastAnswer.Response && state.Prompt == lastAnswer.Prompt
			if state.Turn == lastAnswer.Turn || state.Response == "Starting step 1." || isRepeated {
				t.Fatalf("the answer at %.2f s belongs to another turn: %+v\n%s", marker.T, state, r.formatSignals())
			}
			lastAnswer = state
		}
	}
}

func (r *replay) formatSignals() (text string) {
	for _, note := range r.getPane(0).Agent.SignalHistory() {
		text += fmt.Sprintf("%.2f %v: %s\n", note.At.Sub(r.config.Started).Seconds(), note.Signal, note.Text)
	}
	return text
}
