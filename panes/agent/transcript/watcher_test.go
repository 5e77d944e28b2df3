package transcript

import (
	"os"
	"path/filepath"
	"testing"

	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/sockapi/expect"
)

func TestOnlyFilesAreWatched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "own.jsonl")
	appendToFile(t, path, "\n")
	var w watcher
	defer w.close()
	w.setPaths([]string{path})
	expect.Equal(t, "the watches", w.notifier.WatchList(), []string{path})
	w.setPaths(nil)
	expect.Equal(t, "the watch count afterwards", len(w.notifier.WatchList()), 0)
}

func TestFollowDetectsRepeatedFileReplacement(t *testing.T) {
	home := t.TempDir()
	path := home + "/.claude/sessions/1.json"
	appendToFile(t, path, `{"sessionId":"s","status":"first"}`)
	queries, updates := make(chan agent.TranscriptQuery, 1), make(chan agent.TranscriptUpdate)
	queries <- agent.TranscriptQuery{}
	defer close(queries)
	r := newTestReader("claude", new(Registry), program.ProcessDetails{PID: 1, Env: []string{"HOME=" + home}})
	go r.Follow(queries, func(update agent.TranscriptUpdate) { updates <- update })
	expect.Equal(t, "the status", (<-updates).StatusFile.Status, "first")
	for _, status := range []string{"renamed", "deleted", "renamed", "deleted", "renamed"} {
		appendToFile(t, path+".new", `{"sessionId":"s","status":"`+status+`"}`)
		if status == "deleted" {
			expect.NoError(t, os.Remove(path))
		}
		expect.NoError(t, os.Rename(path+".new", path))
		expect.Equal(t, "the status", (<-updates).StatusFile.Status, status)
	}
}
