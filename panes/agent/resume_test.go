package agent

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"magmux/panes/term"
	"magmux/sockapi/expect"
)

const testSession = "01a2d546-5bef-7321-96bf-047be9223a62"

// newTrackerFor returns a tracker that has seen a process with the arguments in argv, which are separated by "|".
func newTrackerFor(argv string) *Tracker {
	tracker := new(Tracker)
	tracker.SetScreen(term.New(new(term.Parser), term.Options{Cols: 80, Rows: 24}))
	tracker.HandleForegroundJob(time.Now(), []Program{{PID: 7, Args: strings.Split(argv, "|")}})
	return tracker
}

func formatResumeCommand(tracker *Tracker) string {
	argv, _ := tracker.ResumeCommand()
	return strings.ReplaceAll(strings.Join(argv, "|"), testSession, "ID")
}

func formatResumeReport(argv ...string) string {
	for i, arg := range argv {
		argv[i] = base64.StdEncoding.EncodeToString([]byte(arg))
	}
	return "pid=7:argv=" + strings.Join(argv, ",")
}

func TestAResumeCommandKeepsFlagsAndDropsThePrompt(t *testing.T) {
	for started, expected := range map[string]string{
		"claude|--add-dir|../shared lib|--model|opus|fix the tests": "claude|--resume|ID|--add-dir|../shared lib|" +
			"--model|opus",
		"claude|fix|--allowedTools|Read|Bash(git *)|--tools|": "claude|--resume|ID|--allowedTools|Read|Bash(git *)|" +
			"--tools|",
		"claude|-c|--dangerously-skip-permissions|go": "claude|--resume|ID|" +
			"--dangerously-skip-permissions",
		"claude|--resume|old|--fork-session|--model=opus|-w|tree":  "claude|--resume|ID|--model=opus",
		"claude|-r|--append-system-prompt|-p|--|--prompt":          "claude|--resume|ID|--append-system-prompt|-p",
		"claude|--unknown|value|--unknown-too|fix the tests":       "claude|--resume|ID|--unknown=value|--unknown-too",
		"/opt/claude/versions/2.1.358|--verbose":                   "claude|--resume|ID|--verbose",
		"codex|--sandbox|read-only|-p|review|fix":                  "codex|resume|ID|--sandbox|read-only|-p|review",
		"codex|-c|a=b|resume|--last|-sread-only|-i|a.png|b.png":    "codex|resume|ID|-c|a=b|-s|read-only",
		"node|/bin/codex|fork|old|--search|go on":                  "codex|resume|ID|--search",
		"pi|-nt|--api-key|secret|-c|-xt|bash|@a.md|one|two":        "pi|--session|ID|-nt|-xt|bash",
		"node|/bin/gemini|-yr|latest|-e|a|--sandbox|false|hello":   "gemini|--resume|ID|-y|-e|a|--sandbox|false",
		"gemini|-i|fix it|--approval-mode=plan|--resume=3":         "gemini|--resume|ID|--approval-mode=plan",
		"opencode|../p|--prompt|fix|-c|--fork|--agent|plan|--auto": "opencode|--session|ID|--agent|plan|--auto",
	} {
		tracker := newTrackerFor(started)
		tracker.HandleTranscriptUpdate(time.Now(), TranscriptUpdate{Path: "/h/" + testSession + ".jsonl"})
		expect.Equal(t, started, formatResumeCommand(tracker), expected)
	}
}

func TestAResumeCommandNamesOnlyAConfirmedSession(t *testing.T) {
	for _, c := range []struct {
		update   TranscriptUpdate
		expected string
	}{
		{TranscriptUpdate{Path: "/h/session-01a2d546.jsonl", SessionID: testSession}, "gemini|--resume|ID|-y"},
		{TranscriptUpdate{Path: "/h/session-01a2d546.jsonl", SessionID: testSession, Tentative: true}, "gemini|-y"},
		{TranscriptUpdate{Path: "/h/session-01a2d546.jsonl"}, "gemini|-y"},
		{TranscriptUpdate{Path: "/h/01a2d546-5bef-7321-96bf;reboot;23a62.jsonl"}, "gemini|-y"},
		{TranscriptUpdate{}, "gemini|-y"},
	} {
		tracker := newTrackerFor("gemini|-y|--resume|latest")
		tracker.HandleTranscriptUpdate(time.Now(), c.update)
		expect.Equal(t, "the command for "+c.update.Path, formatResumeCommand(tracker), c.expected)
	}
}

func TestPiReportsItsSessionDirectoriesAndFlags(t *testing.T) {
	tracker := newTrackerFor("pi")
	tracker.HandleResumeReport(time.Now(),
		formatResumeReport("pi", "--agent-dir", "/a", "--session-dir", "/s", "--session", testSession, "-t", "read"))
	hint := tracker.TranscriptHint()
	expect.Equal(t, "the session", hint.Session, testSession)
	expect.Equal(t, "the directories", hint.AgentDirectory+hint.SessionDirectory, "/a/s")
	tracker.HandleTranscriptUpdate(time.Now(), TranscriptUpdate{Path: "/s/2027_" + testSession + ".jsonl"})
	const expected = "pi|--session|ID|--agent-dir|/a|--session-dir|/s|-t|read"
	expect.Equal(t, "the command", formatResumeCommand(tracker), expected)
}
