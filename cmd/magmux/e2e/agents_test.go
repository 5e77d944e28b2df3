package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"magmux/sockapi"
	"magmux/sockapi/expect"
)

// fakeClaudeFiles runs a fakePaneProgram under Claude Code's name, with a status file like the real one's.
var fakeClaudeFiles = map[string]string{"claude": `#!/bin/sh
mkdir -p "$HOME/.claude/sessions"
echo "{\"sessionId\":\"session$MAGMUX_PANE\"}" >"$HOME/.claude/sessions/$$.json"
` + fakeProgramCommand}

// A fakeAgent is a fakePaneProgram that behaves like Claude Code.
type fakeAgent struct{ *fakePaneProgram }

func (s *session) openFakeAgent(pane int) fakeAgent {
	s.t.Helper()
	a := fakeAgent{s.openFakeProgram(pane)}
	a.write("\x1b[?2004h\x1b]7501;?\a\x1b[c")
	a.expectInput("\x1b]7501;?\x1b\\\x1b[?62;22;52c")
	a.writeAndSync(drawInputBox(""))
	a.reportState("idle")
	return a
}

func drawInputBox(text string) string { return "\x1b[H\x1b[2J────\r\n❯ " + text }

func (a fakeAgent) reportState(state string) {
	a.session.t.Helper()
	a.writeAndSync("\x1b]7501;app=claude-code:state=" + state + "\a")
}

// acceptPrompt reads one pasted prompt and its Enter, and starts a turn.
func (a fakeAgent) acceptPrompt(prompt string) {
	a.session.t.Helper()
	a.expectInput(pasteStart + prompt + pasteEnd)
	a.write(drawInputBox("[Pasted text]"))
	a.expectInput("\r")
	a.writeAndSync(drawInputBox(""))
	a.reportState("working")
	a.appendTranscript(fmt.Sprintf(`{"type":"user","message":{"content":%q}}`, prompt))
}

// submitPrompt sends a prompt and accepts it. The reply to send arrives only after the agent's echo.
func (a fakeAgent) submitPrompt(prompt string) {
	a.session.t.Helper()
	id := a.session.sendRequest("send", jsonObject{"pane": a.pane, "text": prompt})
	a.acceptPrompt(prompt)
	a.session.waitForReply(id)
}

// finishTurn reports done, and only then writes the response to the transcript.
func (a fakeAgent) finishTurn(text string) {
	a.session.t.Helper()
	a.reportState("done")
	a.appendTranscript(fmt.Sprintf(`{"type":"assistant","message":{"stop_reason":"end_turn","content":%q}}
{"type":"system","subtype":"turn_duration"}`, text))
}

func (a fakeAgent) appendTranscript(lines string) {
	t := a.session.t
	path := a.session.path(fmt.Sprintf(".claude/projects/p/session%d.jsonl", a.pane))
	expect.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	expect.NoError(t, err)
	_, err = fmt.Fprintln(file, lines)
	expect.NoError(t, err)
	expect.NoError(t, file.Close())
}

func (s *session) waitForTurn(pane, turn int) sockapi.PaneState {
	s.t.Helper()
	return s.waitForPane(pane, "at the end of the turn", func(p sockapi.PaneState) bool {
		return p.Turn == turn && p.State == sockapi.AwaitingInput
	})
}

func TestEachSendSubmitsExactlyOnce(t *testing.T) {
	t.Parallel()
	s := launchOptions{files: fakeClaudeFiles}.start(t, "-e", "./claude")
	a := s.openFakeAgent(0)
	for n, prompt := range []string{
		"fix the lint errors",
		"fix the lint errors",
		"two\nlines",
		strings.Repeat("long ", 20_000),
	} {
		id := s.sendRequest("send", jsonObject{"pane": 0, "text": prompt})
		a.acceptPrompt(prompt) // its status query also shows that nothing else was typed
		s.waitForReply(id)
		a.finishTurn(fmt.Sprint("answer ", n))
		expect.Equal(t, "response", s.waitForTurn(0, n+1).Response, fmt.Sprint("answer ", n))
	}
	turns := callAs[sockapi.TranscriptResult](s.client, "transcript", jsonObject{"turns": 2}).Turns
	expect.Equal(t, "transcript", []string{turns[0].Prompt, turns[1].Response}, []string{"two\nlines", "answer 3"})
}

func TestSendIsRejectedWhileAgentHasDraft(t *testing.T) {
	t.Parallel()
	s := launchOptions{files: fakeClaudeFiles, tty: &terminalOptions{}}.start(t, "-e", "./claude")
	a := s.openFakeAgent(0)
	s.term.pressKeys("delete the branch after")
	a.expectInput("delete the branch after")
	s.expectError("busy", "send", jsonObject{"text": "status?"})
	s.term.pressKeys(" merging\r")
	a.expectInput(" merging\r")
	a.submitPrompt("status?")
}

func TestTwoAgentsInOneDirectoryKeepTheirOwnTurns(t *testing.T) {
	t.Parallel()
	s := launchOptions{files: fakeClaudeFiles}.start(t, "-w", "-e", "./claude", "-e", "./claude")
	builder, other := s.openFakeAgent(0), s.openFakeAgent(1)
	for _, a := range []fakeAgent{builder, other} {
		a.submitPrompt("build")
	}
	builder.writeAndSync("\x1b[?2004l\x1b[?2004h\x1b]0;✳ idle\a\x1b]133;A\a")
	other.finishTurn("second response")
	s.waitForTurn(1, 1)
	expect.Equal(t, "the builder", []any{s.getPane(0).State, s.getPane(0).Response}, []any{sockapi.Running, ""})
	actual := callAs[sockapi.ExplainResult](s.client, "explain", jsonObject{"pane": 0}).Why
	expectContains(t, actual, "working", "report")
	builder.finishTurn("first response")
	results := decodeJSON[sockapi.Results](t, s.readResults().line).Panes
	expected := []string{"first response", "second response"}
	expect.Equal(t, "answers", []string{results[0].Response, results[1].Response}, expected)
	expect.Equal(t, "status", s.waitForExit().status, 0)
}

func TestAgentStartedFromShellIsDetectedUntilItExits(t *testing.T) {
	t.Parallel()
	s := launchOptions{files: fakeClaudeFiles}.start(t, "-e", "sh -i")
	s.expectError("unsupported", "transcript", jsonObject{})
	s.sendLine(0, "./claude")
	a := s.openFakeAgent(0)
	s.waitForPane(0, "the agent", func(p sockapi.PaneState) bool {
		return p.Controller == "claude" && p.Agent == "ready" && p.Command == "claude"
	})
	a.exit(1)
	s.waitForPane(0, "without its agent", func(p sockapi.PaneState) bool { return p.Agent == "left" })
}

func TestAgentEventsAreAcceptedOnlyFromInsidePane(t *testing.T) {
	t.Parallel()
	hook := func(event string) string { return fmt.Sprintf("echo '%s' | %s hook; ", event, binaryPath) }
	s := startHeadless(t, "-e", hook(`{"hook_event_name":"UserPromptSubmit","prompt":"hi"}`)+
		hook(`{"hook_event_name":"Stop","last_assistant_message":"hello"}`)+"exec cat")
	state := s.waitForTurn(0, 1)
	expect.Equal(t, "turn", []string{state.Prompt, state.Response, state.InputSignal}, []string{"hi", "hello", "ctrl"})
	s.expectError("bad_request", "agent", jsonObject{"pane": 0, "event": "UserPromptSubmit"})
	expect.Equal(t, "the state after an event from outside the pane", s.getPane(0).Agent, "finished")
}
