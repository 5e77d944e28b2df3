package agent

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"magmux/panes/term"
	"magmux/sockapi/expect"
)

func TestDetectAgent(t *testing.T) {
	for job, expected := range map[string]string{
		"claude --resume": "claude", "/x/claude.exe": "claude",
		"sh -c x|node /x/@anthropic-ai/claude-code/cli.js": "claude",
		"npm exec codex|node /x/.bin/codex|/x/codex":       "codex", "node --no-warnings /x/bin/gemini": "gemini",
		"/x/.opencode": "opencode", "pi": "pi",
		"codex --profile review": "codex", "codex -C review review": "",
		"claude -p hi": "", "node /x/codex exec hi|/x/codex": "", "gemini --prompt=hi": "", "opencode run hi": "",
		"vim claude": "", "node server.js pi": "", "python pi.py": "", "./pi.sh": "",
	} {
		var programs []Program
		for line := range strings.SplitSeq(job, "|") {
			programs = append(programs, Program{PID: 1, Args: strings.Fields(line)})
		}
		if a, _ := DetectAgent(programs); (a == nil) != (expected == "") || a != nil && a.Name != expected {
			t.Errorf("%s: detected %+v, expected %q", job, a, expected)
		}
	}
}

// For any sequence of signals, each turn ends exactly once, in order, and every deadline advances.
func TestEveryTurnEndsExactlyOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawChoice := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
		now, screen := time.Unix(1e9, 1), term.New(new(term.Parser), term.Options{Cols: 40, Rows: 8})
		var tracker Tracker
		tracker.SetScreen(screen)
		tracker.HandleStart(now, drawChoice("claude", "sh"))
		var ended, submitted TurnID
		var seq int
		advanceClock := func(duration time.Duration) {
			end := now.Add(duration)
			for n, due := 0, tracker.Deadline(); !due.IsZero() && !due.After(end); n, due = n+1, tracker.Deadline() {
				if due.After(now) {
					now = due
				}
				tracker.Tick(now)
				if n > 100 {
					t.Fatalf("the deadline does not advance: %s", tracker.ExplainStatus())
				}
			}
			now = end
		}
		checkInvariants := func(*rapid.T) {
			for _, e := range tracker.TakeEvents() {
				switch turn := e.Turn; {
				case turn.ID == 0:
				case turn.ID != ended+1 || turn.Outcome == TurnOpen:
					t.Fatalf("after turn %d ended: %+v", ended, turn)
				case turn.Outcome != TurnBlocked:
					ended++
				}
			}
			if tracker.IsIdle() && (tracker.PID() == 0 || submitted > ended) {
				t.Fatalf("idle, although %s", tracker.ExplainStatus())
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"": checkInvariants,
			"report": func(*rapid.T) {
				reported := drawChoice("working", "done", "idle", "error", "blocked", "clear")
				tracker.HandleStatusReport(now, "state="+reported+drawChoice("", "", ":id=a", ":app=pi", ":msg=aGk"))
			},
			"process": func(*rapid.T) {
				name := drawChoice("claude", "codex", "pi", "gemini", "opencode", "bash")
				program := Program{PID: len(name), Name: name, IsInteractiveShell: name == "bash"}
				tracker.HandleForegroundJob(now, []Program{program})
			},
			"output": func(*rapid.T) {
				screen.Write([]byte(drawChoice(
					"x\r\n", "\x1b]0;◐ a\a", "\x1b]0;✳ a\a", "\x1b]0;✋ a\a", "\x1b[?2004h", "\x1b[?2004l", "\x1b[2J",
					"\x1b[?25l\r\n❯ 1. a\r\n2. b", "\r\n▣ a\r\n╹▀\r\n", "esc interrupt", "\r\n┃ enter confirm")))
				tracker.HandleOutput(now)
			},
			"transcript": func(t *rapid.T) {
				seq += rapid.IntRange(0, 1).Draw(t, "new")
				outcomes := []Outcome{TurnOpen, TurnFinished, TurnErrored, TurnInterrupted}
				e := Exchange{Seq: seq, Response: "r", Outcome: rapid.SampledFrom(outcomes).Draw(t, "outcome")}
				e.IsFinal = rapid.Bool().Draw(t, "isFinal")
				tracker.HandleTranscriptUpdate(now, TranscriptUpdate{
					ExpectsTranscript: true, Path: drawChoice("a", "a", "b"), Exchanges: []Exchange{e},
				})
			},
			"status file": func(*rapid.T) {
				tracker.HandleTranscriptUpdate(now, TranscriptUpdate{StatusFile: &ProcessStatus{
					Status: drawChoice("busy", "idle", "waiting", "shell"), WaitingFor: drawChoice("", "dialog open"),
				}})
			},
			"hook": func(*rapid.T) {
				event := drawChoice("PreToolUse", "PermissionRequest", "Stop", "SessionStart", "SessionEnd")
				tracker.HandleHook(now, HookCall{Event: event})
			},
			"submit": func(*rapid.T) {
				submitted = max(submitted, tracker.SubmitPrompt(now, drawChoice("hi", "/clear")))
			},
			"enter": func(*rapid.T) { tracker.RecordEnter(now, true) },
			"esc":   func(*rapid.T) { tracker.RecordKey(now, "esc") },
			"time": func(t *rapid.T) {
				advanceClock(rapid.SampledFrom([]time.Duration{1e6, 2e8, 3e9, 6e10}).Draw(t, "duration"))
			},
		})
		tracker.HandleExit(now, false)
		checkInvariants(t)
		if ended < submitted || !tracker.Deadline().IsZero() {
			t.Fatalf("after the exit, %d turns of %d have ended", ended, submitted)
		}
	})
}

func TestAdapterRequiresOnlyName(t *testing.T) {
	aider := &Adapter{Name: "aider"}
	defer func(known []*Adapter) { adapters = known }(adapters)
	adapters = []*Adapter{aider}
	named, _ := DetectAgent([]Program{{Args: []string{"aider"}}})
	script, _ := DetectAgent([]Program{{Args: []string{"node", "server.js"}}})
	actual := []*Adapter{named, findAdapterByAppName("aider"), script, findAdapterByAppName("")}
	expect.Equal(t, "adapters", actual, []*Adapter{aider, aider, nil, nil})
}
