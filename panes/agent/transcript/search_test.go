package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/sockapi/expect"
)

func formatPiTurn(prompt, answer string, at time.Time) string {
	return fmt.Sprintf(`{"type":"message","timestamp":%q,"message":{"role":"user","content":%q}}
{"type":"message","message":{"role":"assistant","stopReason":"stop","content":%q}}
`, at.Format(time.RFC3339Nano), prompt, answer)
}

// A piHome is a home directory that several pi processes share.
type piHome struct {
	t        *testing.T
	path     string
	registry *Registry
}

func newPiHome(t *testing.T) piHome { return piHome{t, t.TempDir(), new(Registry)} }

func (h piHome) writeTurn(session, prompt string, at time.Time) (path string) {
	path = h.path + "/.pi/agent/sessions/d/" + session + ".jsonl"
	appendToFile(h.t, path, formatPiTurn(prompt, "from "+session, at))
	return path
}

func (h piHome) newReader(env ...string) *Reader {
	process := program.ProcessDetails{Env: append(env, "HOME="+h.path), Dir: h.path + "/project"}
	return newTestReader("pi", h.registry, process)
}

func makeEndingQuery(since time.Time, prompt string) agent.TranscriptQuery {
	return agent.TranscriptQuery{Turn: 1, Since: since, Prompt: prompt, IsTurnEnding: true}
}

// expectBinding polls once. expected is the path, and then "?" if the binding is tentative.
func expectBinding(t *testing.T, r *Reader, query agent.TranscriptQuery, expected string) {
	t.Helper()
	update, _ := r.Poll(query)
	if update.Tentative {
		update.Path += "?"
	}
	expect.Equal(t, "the binding", update.Path, expected)
}

func TestOtherTranscriptWithSamePromptIsNeverConfirmed(t *testing.T) {
	home, now := newPiHome(t), time.Now()
	r, query := home.newReader(), agent.TranscriptQuery{Turn: 1, Since: now, Prompt: "fix it"}
	otherPath := home.writeTurn("other", "fix it", now)
	expectBinding(t, r, query, otherPath+"?")
	own := home.writeTurn("own", "fix it", now.Add(time.Second))
	query.IsTurnEnding, query.Elapsed = true, time.Minute
	expectBinding(t, r, query, "")
	expectBinding(t, r, agent.TranscriptQuery{}, "")

	later := now.Add(time.Minute)
	home.writeTurn("own", "test it", later)
	expect.NoError(t, os.Chtimes(own, later, later))
	expectBinding(t, r, agent.TranscriptQuery{Turn: 2, Since: later, Prompt: "test it", IsTurnEnding: true}, own)
}

func TestConcurrentIdenticalPromptsDoNotSwapTranscripts(t *testing.T) {
	home, now := newPiHome(t), time.Now()
	left, right := home.newReader(), home.newReader()
	query := agent.TranscriptQuery{Turn: 1, Since: now, Screen: "> fix it"}
	rightPath := home.writeTurn("right", "fix it", now.Add(time.Millisecond))
	expectBinding(t, left, query, rightPath+"?")
	home.writeTurn("left", "fix it", now.Add(2*time.Millisecond))
	query.IsTurnEnding = true
	expectBinding(t, right, query, "")
	expectBinding(t, left, query, "")
}

func TestSequentialIdenticalPromptsConfirmOwnTranscripts(t *testing.T) {
	home, now := newPiHome(t), time.Now()
	left, leftQuery := home.newReader(), agent.TranscriptQuery{Turn: 1, Since: now, Prompt: "fix it"}
	right := home.newReader()
	rightQuery := agent.TranscriptQuery{Turn: 1, Since: now.Add(20 * time.Millisecond), Prompt: "fix it"}
	leftPath := home.writeTurn("left", "fix it", now.Add(10*time.Millisecond))
	expectBinding(t, left, leftQuery, leftPath+"?")
	rightPath := home.writeTurn("right", "fix it", now.Add(30*time.Millisecond))
	expectBinding(t, left, leftQuery, "")
	expectBinding(t, right, rightQuery, rightPath+"?")

	leftQuery.IsTurnEnding, rightQuery.IsTurnEnding = true, true
	update, _ := left.Poll(leftQuery)
	expect.Equal(t, "the left response", update.Exchanges[0].Response, "from left")
	expectBinding(t, left, leftQuery, leftPath)
	expectBinding(t, right, rightQuery, rightPath)
}

func TestPromptSuffixDoesNotMatch(t *testing.T) {
	home, now := newPiHome(t), time.Now()
	home.writeTurn("other", "it", now)
	expectBinding(t, home.newReader(), makeEndingQuery(now, "fix it"), "")
}

func TestPiWithReportTokenIsNeverBoundByPrompt(t *testing.T) {
	home, now := newPiHome(t), time.Now()
	path := home.writeTurn("other", "fix it", now)
	r, query := home.newReader("OSC7577_TOKEN=x"), makeEndingQuery(now, "fix it")
	expectBinding(t, r, query, "")
	query.ReportCleared = true
	expectBinding(t, r, query, path)
}

func TestPiSessionDirectoriesFollowItsPrecedence(t *testing.T) {
	home, now := newPiHome(t), time.Now()
	query := makeEndingQuery(now, "hello")
	expectDirectory := func(name string, env ...string) {
		t.Helper()
		path := filepath.Join(home.path, name, "s.jsonl")
		appendToFile(t, path, formatPiTurn("hello", "hi", now))
		expectBinding(t, home.newReader(env...), query, path)
	}
	appendToFile(t, home.path+"/.pi/agent/settings.json", `{"sessionDir":"~/user"}`)
	expectDirectory("user")
	appendToFile(t, home.path+"/project/.pi/settings.json", `{"sessionDir":"local"}`)
	expectDirectory("project/local")
	expectDirectory("variable", "PI_CODING_AGENT_SESSION_DIR=../variable")
	query.SessionDirectory = home.path + "/flag"
	expectDirectory("flag", "PI_CODING_AGENT_SESSION_DIR=../variable")
}

const (
	geminiSession = "4ecd1a93-ad59-4e7d-a246-90c3340f28e9"
	geminiHeader  = `{"sessionId":"` + geminiSession + `","kind":"main"}` + "\n"
	geminiPrompt  = `{"id":"a","type":"user","content":[{"text":"hello"}]}` + "\n" + `{"$set":{}}` + "\n"
)

func newGeminiReader(t *testing.T) (r *Reader, path string) {
	home := t.TempDir()
	r = newTestReader("gemini", new(Registry), program.ProcessDetails{Env: []string{"HOME=" + home}})
	return r, home + "/.gemini/tmp/p/chats/session-2027-01-08T12-09-4ecd1a93.jsonl"
}

func TestGeminiResponseIsReadAfterFileIsRecreated(t *testing.T) {
	answer := fmt.Sprintf("%0300d", 1) // longer than the file that it replaces
	for _, wasBound := range []bool{false, true} {
		r, path := newGeminiReader(t)
		query := agent.TranscriptQuery{Turn: 1, Since: time.Now(), Prompt: "hello"}
		appendToFile(t, path, geminiHeader+geminiPrompt)
		if wasBound {
			expectBinding(t, r, query, path+"?")
		}
		expect.NoError(t, os.Remove(path))
		appendToFile(t, path, `{"id":"b","type":"gemini","model":"m","content":"`+answer+`"}`+"\n")
		query.IsTurnEnding = true
		update, _ := r.Poll(query)
		expect.Equal(t, "the response", update.Exchanges[0].Response, answer)
		expect.Equal(t, "tentative", update.Tentative, false)
	}
}

func TestASessionNamedOnTheCommandLineIsBoundBeforeAnyPrompt(t *testing.T) {
	r, path := newGeminiReader(t)
	appendToFile(t, path, geminiHeader+geminiPrompt)
	expectBinding(t, r, agent.TranscriptQuery{InitialSession: "4ecd1a93-0000-4e7d-a246-90c3340f28e9"}, "")
	update, _ := r.Poll(agent.TranscriptQuery{InitialSession: geminiSession})
	expect.Equal(t, "the path and the id", []string{update.Path, update.SessionID}, []string{path, geminiSession})
}

func TestAResumedGeminiSessionIsListedAcrossItsFiles(t *testing.T) {
	_, first := newGeminiReader(t)
	second := strings.Replace(first, "12-09", "12-09-1", 1)
	appendToFile(t, first, geminiHeader+geminiPrompt)
	appendToFile(t, second, geminiHeader+strings.Replace(geminiPrompt, "hello", "again", 1))
	appendToFile(t, strings.Replace(first, "12-09", "12-08", 1), `{"sessionId":"4ecd1a93-other"}`+"\n"+geminiPrompt)
	exchanges, err := ReadLastExchanges(getStore("gemini"), second, 10)
	expect.NoError(t, err)
	var prompts []string
	for _, e := range exchanges {
		prompts = append(prompts, e.Prompt)
	}
	expect.Equal(t, "the prompts", prompts, []string{"hello", "again"})
}
