package model

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"magmux/model/effect"
	"magmux/model/session"
	"magmux/panes/agent"
	"magmux/panes/program"
)

const fakeAgentPID = 77

func formatStatusReport(state, message string) string {
	return "\x1b]7501;state=" + state + ":msg=" + base64.StdEncoding.EncodeToString([]byte(message)) + "\a"
}

// startClaude returns a session in which every pane runs a ready Claude Code that has no transcript.
func startClaude(t *testing.T, config session.Config, args ...string) *driver {
	d := newDriver(t, config)
	d.job = []agent.Program{{PID: fakeAgentPID, Name: "claude", Args: append([]string{"claude"}, args...)}}
	d.advanceClock(time.Second)
	for i := range config.Commands {
		d.update(effect.TranscriptUpdated{Run: d.getRunID(i), PID: fakeAgentPID})
		d.showInputBox(i, "claude")
		d.printOutput(i, formatStatusReport("idle", ""))
	}
	return d
}

// startAgent returns a session whose pane runs the named agent, which has shown only its input box.
func startAgent(t *testing.T, name string) *driver {
	d := newDriver(t, newConfig(100, 30, name))
	d.job = []agent.Program{{PID: fakeAgentPID, Name: name, Args: []string{name}}}
	d.advanceClock(time.Second)
	d.showInputBox(0, name)
	return d
}

// startReportingAgent starts a session whose first pane runs an agent that is ready for a prompt.
func startReportingAgent(t *testing.T, config session.Config) *driver {
	d := newDriver(t, config)
	d.reportState(0, "idle")
	d.advanceClock(time.Second)
	return d
}

func (d *driver) reportStates(states ...string) {
	for _, state := range states {
		state, message, _ := strings.Cut(state, " ")
		d.printOutput(0, formatStatusReport(state, message))
	}
}

// reportState prints an OSC 7501 status report in a pane.
func (d *driver) reportState(paneID int, state string, message ...string) {
	for _, text := range message {
		state += ":msg=" + base64.StdEncoding.EncodeToString([]byte(text))
	}
	d.printOutput(paneID, "\x1b]7501;state="+state+"\a")
}

// playTurn plays a whole turn for a prompt that has just been queued.
func (d *driver) playTurn(paneID int, ending string, message ...string) {
	d.advanceClock(enterDelay)
	d.reportState(paneID, "working")
	d.advanceClock(3 * time.Second)
	d.reportState(paneID, ending, message...)
	d.advanceClock(time.Second)
}

// recordTurn adds an exchange to the transcript of pane 0. The exchange is finished unless response is empty.
func (d *driver) recordTurn(seq int, prompt, response string) {
	e := agent.Exchange{Seq: seq, Prompt: prompt, Response: response}
	if response != "" {
		e.Outcome, e.IsFinal = agent.TurnFinished, true
	}
	d.recordExchange(e)
}

func (d *driver) recordExchange(e agent.Exchange) {
	d.update(effect.TranscriptUpdated{
		Run:               d.getRunID(0),
		PID:               fakeAgentPID,
		ExpectsTranscript: true,
		Path:              "/t",
		Exchanges:         []agent.Exchange{e},
	})
}

// sendPrompt sends text to pane 0, advances the clock past its Enter, and returns the reply.
func (d *driver) sendPrompt(text string) string {
	id := d.sendRequest(fmt.Sprintf(`{"type":"send","pane":0,"text":%q}`, text))
	d.advanceClock(2 * enterDelay)
	return d.getReply(id)
}

func formatPaste(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

const (
	drawMenu  = clearScreen + "\x1b[?25l  Implement this plan?\r\n  › 1. Yes\r\n    2. No\r\n  enter select"
	drawField = clearScreen + "\x1b[?25h  Which colour?\r\n    1. Red\r\n  ❯ 2. \x1b7"
)

// inputBoxes draws each agent's empty input box from the top of the screen, and leaves the cursor in it.
var inputBoxes = map[string]string{
	"claude":   "────\r\n❯ \r\n────\x1b[2;3H",
	"codex":    "\r\n› ",
	"pi":       "────\r\n\r\n────\x1b[2;1H",
	"gemini":   "▄▄▄▄\r\n > \r\n▀▀▀▀\x1b[2;4H",
	"opencode": "┃\r\n┃\r\n┃\r\n┃  Build · model\r\n╹▀▀▀\x1b[2;4H",
}

const clearScreen = "\x1b[H\x1b[2J"

// showInputBox draws the input box of the named agent in a pane, which from then on echoes sent text.
func (d *driver) showInputBox(paneID int, name string) {
	d.echoingRuns = append(d.echoingRuns, d.getRunID(paneID))
	d.printOutput(paneID, "\x1b[?2004h\x1b[?25h"+clearScreen+inputBoxes[name]+ansi.SaveCursor)
}

// echoInput shows the start of a paste in the input box, and empties the box at Enter or Ctrl-U.
func (d *driver) echoInput(w effect.Write) {
	if !slices.Contains(d.echoingRuns, w.Run) {
		return
	}
	data := strings.TrimSuffix(string(w.Data), ansi.BracketedPasteEnd)
	text, isPaste := strings.CutPrefix(data, ansi.BracketedPasteStart)
	switch {
	case isPaste:
		echo := ansi.Truncate(strings.Join(strings.Fields(text), " "), 10, "")
		d.queueResult(effect.Output{Run: w.Run, Data: []byte(echo)})
	case strings.ContainsAny(text, "\r\x15"):
		d.queueResult(effect.Output{Run: w.Run, Data: []byte(ansi.RestoreCursor + ansi.EraseLineRight)})
	}
}

// setForeground makes every later inspection find job in the foreground.
func (d *driver) setForeground(job agent.Program) {
	d.foreground, d.job = program.Foreground{PID: job.PID, Name: job.Name}, []agent.Program{job}
}

// reportForeground delivers an inspection that finds the program name running in dir.
func (d *driver) reportForeground(paneID int, name, dir string) {
	d.foreground = program.Foreground{PID: fakeAgentPID, Name: name, Dir: dir}
	d.job = []agent.Program{{PID: fakeAgentPID, Name: name, Args: []string{name}, IsInteractiveShell: name == "sh"}}
	d.update(effect.Inspected{Run: d.getRunID(paneID), Foreground: d.foreground, Job: d.job})
	d.foreground, d.job = program.Foreground{}, nil
}

const conversationID = "6df24723-a22c-4ab6-9839-1ea12eaf143c"

func (d *driver) startConversation(paneID int) {
	d.reportForeground(paneID, "claude", "/project")
	d.update(effect.TranscriptUpdated{
		Run:               d.getRunID(paneID),
		PID:               fakeAgentPID,
		ExpectsTranscript: true,
		Path:              "/t/" + conversationID + ".jsonl",
	})
}
