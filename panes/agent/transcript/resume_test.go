package transcript

import (
	"path/filepath"
	"testing"

	"magmux/panes/agent"
	"magmux/panes/program"
)

func TestResumePreservesSequenceNumbers(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "projects/p/s.jsonl")
	appendToFile(t, dir+"/sessions/1.json", `{"sessionId":"s"}`)
	appendToFile(t, path, formatClaudeTurn("old")+formatClaudeTurn("last read")+formatClaudeTurn("missed"))
	process := program.ProcessDetails{PID: 1, Env: []string{"CLAUDE_CONFIG_DIR=" + dir}}
	r := newTestReader("claude", new(Registry), process)
	r.Resume(agent.TranscriptBinding{Path: path, Last: agent.Exchange{Seq: 40, Prompt: "last read"}})
	appendToFile(t, path, formatClaudeTurn("new"))
	update, _ := r.Poll(agent.TranscriptQuery{})
	expectResponses(t, update.Exchanges, "last read", "missed", "new")
	for i, e := range update.Exchanges {
		if e.Seq != 40+i {
			t.Errorf("%q has Seq %d, expected %d", e.Prompt, e.Seq, 40+i)
		}
	}
}
