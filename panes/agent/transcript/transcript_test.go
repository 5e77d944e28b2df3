package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/sockapi/expect"
)

func getStore(name string) *agent.Store {
	a, _ := agent.DetectAgent([]agent.Program{{Name: name}})
	return a.Store
}

func appendToFile(t *testing.T, path, text string) {
	t.Helper()
	expect.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	expect.NoError(t, err)
	_, err = f.WriteString(text)
	expect.NoError(t, err)
	expect.NoError(t, f.Close())
}

func formatClaudeTurn(prompt string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":%q}}
{"type":"assistant","message":{"stop_reason":"end_turn","content":[{"type":"text","text":"re"}]}}
{"type":"assistant","message":{"stop_reason":"end_turn","content":[{"type":"text","text":%[1]q}]}}
{"type":"system","subtype":"turn_duration"}
`, prompt)
}

func expectResponses(t *testing.T, exchanges []agent.Exchange, prompts ...string) {
	t.Helper()
	isResponseTo := func(e agent.Exchange, prompt string) bool { return e.Response == "re\n\n"+prompt && e.IsFinal }
	if !slices.EqualFunc(exchanges, prompts, isResponseTo) {
		t.Fatalf("actual %+v, expected the responses to %q", exchanges, prompts)
	}
}

func newTestReader(name string, registry *Registry, p program.ProcessDetails) *Reader {
	return NewReader(getStore(name), func() []program.ProcessDetails { return []program.ProcessDetails{p} }, registry)
}

func TestEachClaudeKeepsItsOwnSession(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd[name]")
	startSession := func(pid int, session string) {
		path := fmt.Sprintf("%s/sessions/%d.json", dir, pid)
		_ = os.Remove(path)
		appendToFile(t, path, fmt.Sprintf(`{"sessionId":%q,"procStart":"5"}`, session))
		appendToFile(t, dir+"/projects/p/"+session+".jsonl", formatClaudeTurn(session))
	}
	process := program.ProcessDetails{PID: 1, Start: "5", Env: []string{"HOME=/nowhere", "CLAUDE_CONFIG_DIR=" + dir}}
	r := newTestReader("claude", new(Registry), process)
	for _, session := range []string{"first", "cleared"} {
		startSession(1, session)
		startSession(2, "other")
		update, _ := r.Poll(agent.TranscriptQuery{})
		expectResponses(t, update.Exchanges, session)
	}
	process.Start = "6"
	if update, _ := newTestReader("claude", new(Registry), process).Poll(agent.TranscriptQuery{}); update.Path != "" {
		t.Errorf("a dead process's session was bound: %s", update.Path)
	}
}

func TestSessionIsIdentifiedByDirectoryTimeAndPrompt(t *testing.T) {
	home, now := t.TempDir(), time.Now()
	write := func(name, dir, prompt string, at time.Time) string {
		path := home + "/.pi/agent/sessions/d/" + name + ".jsonl"
		appendToFile(t, path, fmt.Sprintf(`{"type":"session","cwd":%q}
{"type":"message","timestamp":%q,"message":{"role":"user","content":%q}}
`, dir, at.Format(time.RFC3339Nano), prompt))
		return path
	}
	write("earlier", "/p", "fix it", now.Add(-time.Minute))
	write("elsewhere", "/q", "fix it", now)
	write("another", "/p", "test it", now.Add(3*time.Second))
	registry := new(Registry)
	for i, query := range []agent.TranscriptQuery{
		{Since: now, Prompt: "fix it", IsTurnEnding: true},
		{Since: now, Screen: "> fix\nit"},
	} {
		r := newTestReader("pi", registry, program.ProcessDetails{Env: []string{"HOME=" + home}, Dir: "/p"})
		if update, searching := r.Poll(query); update.Path != "" || !searching {
			t.Fatalf("bound %q before the agent's own transcript existed", update.Path)
		}
		own := write(fmt.Sprint("own", i), "/p", "fix it", now)
		if update, _ := r.Poll(query); update.Path != own {
			t.Fatalf("bound %q, expected %q", update.Path, own)
		}
	}
}

func TestPartialAndUnknownLinesAreTolerated(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.jsonl")
	appendToFile(t, path, "\n[1]\n{broken\n"+`{"type":"user","message":7,"timestamp":[]}`+"\n")
	f, err := openTail(getStore("claude"), path, 1)
	expect.NoError(t, err)
	for _, b := range []byte(formatClaudeTurn("héllo")) {
		appendToFile(t, path, string([]byte{b}))
		f.readAppended()
	}
	expectResponses(t, f.takeUnread(), "héllo")
}

func TestAHugeTranscriptIsReadFromItsTail(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.jsonl")
	appendToFile(t, path, formatClaudeTurn("oldest"))
	expect.NoError(t, os.Truncate(path, 200<<20))
	longRecord := `{"x":"` + strings.Repeat("x", 1<<20) + "\"}\n"
	appendToFile(t, path, "\n"+formatClaudeTurn("a")+formatClaudeTurn("b")+longRecord+formatClaudeTurn("c"))
	for n, expected := range map[int][]string{2: {"b", "c"}, 10: {"a", "b", "c"}} {
		exchanges, err := ReadLastExchanges(getStore("claude"), path, n)
		expect.NoError(t, err)
		expectResponses(t, exchanges, expected...)
	}
}

func TestFollowReportsAppendedExchanges(t *testing.T) {
	home := t.TempDir()
	path := home + "/.claude/projects/p/s.jsonl"
	appendToFile(t, home+"/.claude/sessions/1.json", `{"sessionId":"s"}`)
	appendToFile(t, path, formatClaudeTurn("a"))
	queries, updates := make(chan agent.TranscriptQuery, 1), make(chan agent.TranscriptUpdate)
	queries <- agent.TranscriptQuery{}
	defer close(queries)
	r := newTestReader("claude", new(Registry), program.ProcessDetails{PID: 1, Env: []string{"HOME=" + home}})
	go r.Follow(queries, func(update agent.TranscriptUpdate) { updates <- update })
	expectResponses(t, (<-updates).Exchanges, "a")
	for _, prompt := range []string{"b", "c"} {
		appendToFile(t, path, formatClaudeTurn(prompt))
		expectResponses(t, (<-updates).Exchanges, prompt)
	}
}

func TestAmbiguousPromptBindsNoSession(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"a", "b"} {
		const record = `{"type":"message","message":{"role":"user","content":"fix it"}}` + "\n"
		appendToFile(t, home+"/.pi/agent/sessions/d/"+name+".jsonl", record)
	}
	r := newTestReader("pi", new(Registry), program.ProcessDetails{Env: []string{"HOME=" + home}})
	query := agent.TranscriptQuery{Since: time.Now(), Prompt: "fix it", IsTurnEnding: true}
	if update, searching := r.Poll(query); update.Path != "" || !searching {
		t.Errorf("bound %q, expected no binding", update.Path)
	}
}
