//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The stages of an agent's turn.
const (
	turnWorking = iota
	turnDone
	turnAnswered
	turnStages
)

// turnTimes holds the clock at each stage.
type turnTimes [turnStages]time.Duration

// stampedAnswer holds the prompt, and the clock just before each stage was written.
const stampedAnswer = "Finished %s at %d %d %d"

// simulateClaude answers each line as Claude Code does: with status reports, a status file and a transcript, in the
// same order and with similar delays.
func simulateClaude() {
	const (
		session    = "5f0c1a52-7d3e-4b8a-9c16-2e4d6f8a0b1c"
		statusLag  = 15 * time.Millisecond
		answerLag  = 100 * time.Millisecond
		promptLine = `{"type":"user","timestamp":%q,"origin":{"kind":"human"},` +
			`"message":{"role":"user","content":%q}}` + "\n"
		answerLine = `{"type":"assistant","timestamp":%q,` +
			`"message":{"role":"assistant","model":"mock","stop_reason":"end_turn",` +
			`"content":[{"type":"text","text":%q}]}}` + "\n" +
			`{"type":"system","subtype":"turn_duration","timestamp":%[1]q}` + "\n"
	)
	root := filepath.Join(os.Getenv("HOME"), ".claude")
	statusPath := fmt.Sprintf("%s/sessions/%d.json", root, os.Getpid())
	transcriptPath := root + "/projects/-bench/" + session + ".jsonl"
	exitOnError(os.MkdirAll(filepath.Dir(statusPath), 0o700))
	exitOnError(os.MkdirAll(filepath.Dir(transcriptPath), 0o700))
	started := getProcessTask(os.Getpid()).readStartTime()

	setStatus := func(status string) {
		text := fmt.Appendf(nil, `{"pid":%d,"sessionId":%q,"procStart":%q,"status":%q}`,
			os.Getpid(), session, started, status)
		exitOnError(os.WriteFile(statusPath, text, 0o600))
	}
	report := func(state, status string) time.Duration {
		at := readClock()
		writeOutput([]byte("\x1b]7501;state=" + state + ":app=claude-code\a"))
		time.Sleep(statusLag)
		setStatus(status)
		return at
	}
	record := func(format, text string) {
		f, err := os.OpenFile(transcriptPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		exitOnError(err)
		_, err = fmt.Fprintf(f, format, time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), text)
		exitOnError(err)
		exitOnError(f.Close())
	}

	report("idle", "idle")
	writeOutput([]byte(string(markReady) + "\n"))
	for prompts := bufio.NewScanner(os.Stdin); prompts.Scan(); {
		prompt := strings.TrimSpace(prompts.Text())
		writeOutput([]byte("> " + prompt + "\n"))
		sleepWithJitter()
		working := report("working", "busy")
		record(promptLine, prompt)
		sleepWithJitter()
		writeOutput([]byte("Finished " + prompt + "\n"))
		done := report("done", "idle")
		time.Sleep(answerLag - statusLag)
		record(answerLine, fmt.Sprintf(stampedAnswer, prompt, working, done, readClock()))
	}
}
